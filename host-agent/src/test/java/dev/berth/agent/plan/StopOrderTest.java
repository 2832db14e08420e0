package dev.berth.agent.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.agent.state.Copy;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StopOrderTest {
    private static final Duration TIME = Duration.ofSeconds(12);

    @Test
    void aChainSharesTheTimeAndOtherWorkHasAllOfIt() {
        assertThat(turns(copy("disk"), copy("db", "disk"), copy("web", "db", "disk"), copy("alone", "elsewhere")))
                .containsExactly("8 to 10", "4 to 6", "0 to 2", "0 to 6");
    }

    @Test
    void whatSeveralRunAfterWaitsForTheLongestChain() {
        assertThat(turns(copy("disk"), copy("log", "disk"), copy("db", "disk"), copy("web", "db", "disk")))
                .containsExactly("8 to 10", "0 to 3", "4 to 6", "0 to 2");
    }

    @Test
    void aCycleEndsInTime() {
        List<Copy> copies = List.of(copy("a", "b"), copy("b", "a"));
        StopOrder order = new StopOrder(copies);

        assertThat(copies)
                .allSatisfy(copy -> assertThat(order.turn(copy, TIME).force()).isLessThan(TIME));
    }

    private static List<String> turns(Copy... copies) {
        StopOrder order = new StopOrder(List.of(copies));
        return List.of(copies).stream()
                .map(copy -> order.turn(copy, TIME))
                .map(turn -> turn.begin().toSeconds() + " to " + turn.force().toSeconds())
                .toList();
    }

    private static Copy copy(String workload, String... after) {
        return Copy.starting(Order.Start.builder(new Instance(workload, 0), 1)
                .after(List.of(after))
                .build());
    }
}
