package dev.berth.agent;

import static dev.berth.agent.TestHost.start;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What goes wrong with one copy leaves the host's other work alone. */
@EnabledOnOs(OS.LINUX)
class FaultIsolationTest {
    private static final Run PROGRAM = new Run.Command(List.of("program"));
    private static final Run THING = new Run.Ocf("test:Thing", Map.of());
    private static final Instance ODD = new Instance("a\0b", 0);

    private final Path directory;

    FaultIsolationTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        TestHost.script(directory, "program", "exec sleep 600");
        TestHost.script(directory, "resource.d/test/Thing", "[ $1 != monitor ] || [ $BERTH_WORKLOAD = db ] || exit 7");
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    static Stream<Run> runs() {
        return Stream.of(PROGRAM, THING);
    }

    @ParameterizedTest
    @MethodSource("runs")
    void aNameThatNoProgramCanBeGivenFailsAloneAlsoAfterARestart(Run run) throws IOException {
        Order.Start odd = Order.Start.builder(ODD, 2).run(run).build();
        // As an agent that died of this start would leave it.
        leave(Copy.starting(odd));

        for (int life = 0; life < 2; life++) {
            try (TestHost host = new TestHost(directory)) {
                List<String> expected = life == 0
                        ? List.of("INTERRUPTED 2", "FAILED 2", "STARTED 1")
                        : List.of("FAILED 2", "STARTED 1");
                host.tell(odd, start(1, run));
                host.until("both are answered", () -> host.acks.size() == expected.size());

                assertThat(host.acks).containsExactlyInAnyOrderElementsOf(expected);
            }
        }
    }

    @Test
    void anExceptionInAStartFailsThatCopy() throws IOException {
        // Java refuses to put this node's name into an environment, with an unchecked exception.
        try (TestHost host = new TestHost(directory, "a\0", Lease.of(Duration.ofHours(1)), Duration.ofSeconds(30))) {
            host.tell(
                    start(1, PROGRAM),
                    Order.Start.builder(new Instance("idle", 0), 2).build());
            host.until("both are answered", () -> host.acks.size() == 2);

            assertThat(host.acks).containsExactlyInAnyOrder("FAILED 1", "STARTED 2");
        }
    }

    @Test
    void aCopyWhoseCheckAndStopThrowIsStuckAndNeverSaidToBeGone() throws IOException {
        Order.Start broken = Order.Start.builder(new Instance("broken", 0), 2)
                .run(new Run.Ocf("test:Thing", Map.of("CRM_meta_timeout", "no number")))
                .build();
        leave(Copy.starting(broken).running());

        try (TestHost host = new TestHost(directory)) {
            host.tell(broken, "STUCK 2");
            host.tell(Order.Stop.builder(broken.instance(), 2).awaited(true).build(), start(1, PROGRAM));
            host.awaitAck("STARTED 1");

            assertThat(host.acks).containsOnly("STUCK 2", "STARTED 1");
        }
    }

    private void leave(Copy copy) throws IOException {
        try (StateDirectory state =
                StateDirectory.open(directory.resolve("state"), new HostSettings("p", "a", "berth.", Map.of()))) {
            state.save(copy);
        }
    }
}
