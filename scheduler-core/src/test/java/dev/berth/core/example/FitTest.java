package dev.berth.core.example;

import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FitTest {
    private static final Policy.Builder FIT = Policy.builder().strategy(Strategy.FIT);

    private final Scenario pool = new Scenario();

    @BeforeEach
    void twoNodes() {
        pool.nodes(node("a", 8).capacity("card", 1), node("b", 32).capacity("card", 1));
    }

    private static WorkloadSpec.Builder training() {
        return WorkloadSpec.named("train").demand(new Amounts(Map.of("cpu", 8_000L, "card", 1_000L)));
    }

    private List<CommonDemand> counted() {
        return pool.engine().entities().stream()
                .filter(CommonDemand.class::isInstance)
                .map(CommonDemand.class::cast)
                .toList();
    }

    @Test
    void leavesRoomForWhatWasAskedForAndHasGone() {
        pool.policy(FIT);
        pool.submit(training());
        pool.remove("train");

        pool.submit(service("web", 4));

        assertThat(pool.running("web")).containsExactly("b");
    }

    @Test
    void fillsTheFirstNodeWhereNothingIsStranded() {
        pool.policy(FIT);

        pool.submit(service("web", 1).instances(times(3)));

        assertThat(pool.running("web")).containsExactly("a", "a", "a");
    }

    @Test
    void aDemandThatNoNodeCouldTakeMisleadsNothing() {
        pool.policy(FIT);
        pool.submit(training(), service("slip", 1e9));
        pool.remove("train");

        pool.submit(service("web", 4));

        assertThat(pool.running("web")).containsExactly("b");
    }

    @Test
    void aPoolThatTurnsToFitCountsWhatItHasAndThenWhatIsAdded() {
        pool.submit(service("web", 1).instances(times(3)));
        assertThat(counted()).isEmpty();

        pool.policy(FIT);
        pool.submit(service("web", 1).instances(times(5)));
        pool.submit(service("web", 1).instances(times(4)));

        assertThat(counted()).containsExactly(new CommonDemand(0, Specs.amounts("cpu", 1), 5));
    }

    @Test
    void rareDemandsShareTheTableAndLeaveACommonOneInIt() {
        pool.policy(FIT);
        pool.submit(service("common", 1).instances(times(10)));

        pool.submit(IntStream.range(0, 200)
                .mapToObj(i -> service("rare" + i, 2 + i / 1000.0))
                .toArray(WorkloadSpec.Builder[]::new));

        assertThat(counted()).hasSize(CommonDemand.PLACES).contains(new CommonDemand(0, Specs.amounts("cpu", 1), 10));
        assertThat(counted().stream().mapToLong(CommonDemand::instances).sum()).isEqualTo(210);
    }
}
