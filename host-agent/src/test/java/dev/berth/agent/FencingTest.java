package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.processesIn;
import static dev.berth.agent.TestHost.stop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What happens at a lease's end. Each lease is long and nearly over, so there is plenty of time to stop in. */
@EnabledOnOs(OS.LINUX)
class FencingTest {
    private static final Run THING = new Run.Ocf("test:Thing", Map.of());
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration LEFT = Duration.ofSeconds(2);

    private final Path directory;

    FencingTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    @Test
    void workStopsBeforeWhatItRunsAfter() throws IOException {
        onStop("say \"stopping $BERTH_WORKLOAD\"; sleep 0.2; say \"stopped $BERTH_WORKLOAD\"");
        try (TestHost host = new TestHost(directory, Lease.resumed(HOUR, LEFT), HOUR)) {
            host.tell(fence(host, "disk"), fence(host, "db", "disk"), fence(host, "web", "db", "disk"));
            host.until("all are interrupted", () -> host.count("INTERRUPTED 1") == 3);

            assertThat(host.trace())
                    .containsExactly(
                            "stopping web",
                            "stopped web",
                            "stopping db",
                            "stopped db",
                            "stopping disk",
                            "stopped disk");
            assertThat(host.detail("INTERRUPTED 1").cause()).contains("lease ran out");
        }
    }

    @Test
    void aStopThatHangsHoldsUpTheNextOnlyForItsShare() throws IOException {
        onStop("[ $BERTH_WORKLOAD = disk ] || sleep 600");
        try (TestHost host = new TestHost(directory, Lease.of(LEFT), HOUR)) {
            host.tell(fence(host, "disk"), fence(host, "db", "disk"));
            host.awaitAck("INTERRUPTED 1");

            assertThat(host.outlivesLease()).isTrue();
        }
    }

    @Test
    void aStopUnderWayBeginsAgainWithTheTimeThatIsLeft() throws IOException {
        onStop("say $OCF_RESKEY_CRM_meta_timeout; [ $OCF_RESKEY_CRM_meta_timeout != 3600000 ] || sleep 600");
        try (TestHost host = new TestHost(directory, Lease.resumed(Duration.ofSeconds(800), LEFT), HOUR)) {
            host.tell(fence(host, "db"), "STARTED 1");
            host.tell(stop(1));
            host.until("it has stopped", () -> !host.hasWork());

            assertThat(host.trace()).hasSize(2).startsWith("3600000");
            assertThat(Long.parseLong(host.trace().get(1))).isBetween(60_000L, 100_000L);
            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void anInterruptionIsToldOnceEvenIfTheAgentEndsBeforeKafkaIsBack() throws IOException {
        onStop("true");
        try (TestHost host = new TestHost(directory, Lease.resumed(HOUR, LEFT), HOUR)) {
            host.kafkaIsAway = true;
            host.tell(fence(host, "db"), "INTERRUPTED 1");
        }
        try (TestHost host = new TestHost(directory)) {
            Order.Start again = Order.Start.builder(DB, 2)
                    .run(THING)
                    .adopted(true)
                    .fenceEpoch(host.lease.epoch())
                    .build();
            host.tell(again, "STARTED 2");

            assertThat(host.acks).containsExactly("INTERRUPTED 1", "STARTED 2");
            assertThat(host.detail("INTERRUPTED 1").cause()).contains("lease ran out");
        }
    }

    @Test
    void whatIsNotAllowedIsNeverRunEvenAsFenceWork() throws IOException {
        TestHost.script(directory, "resource.d/other/Thing", "say $1");
        Run forbidden = new Run.Ocf("other:Thing", Map.of());
        try (TestHost host = new TestHost(directory)) {
            host.tell(TestHost.adoption(1, forbidden), "STUCK 1");
            host.tell(
                    Order.Start.builder(DB, 2)
                            .run(forbidden)
                            .adopted(true)
                            .fenceEpoch(host.lease.epoch())
                            .build(),
                    "STUCK 2");
            host.tell(new Order.Stop(DB, 2, null, false, false, null));
            host.until("it is written off", () -> !host.hasWork());

            assertThat(host.trace()).isEmpty();
        }
    }

    @Test
    void daemonsAreKilledEvenIfTheStopCannotBeLaunched() throws IOException {
        TestHost.script(directory, "resource.d/test/Thing", "[ $1 != start ] || { setsid sleep 600 & }");
        try (TestHost host = new TestHost(directory, Lease.resumed(HOUR, LEFT), HOUR)) {
            host.tell(fence(host, "db"), "STARTED 1");
            assertThat(processesIn(directory)).isNotEmpty();
            Path log = directory.resolve("state/logs/db.0.log");
            Files.delete(log);
            Files.createDirectory(log);

            host.until("the daemon is gone", () -> processesIn(directory).isEmpty());
        }
    }

    private static Order.Start fence(TestHost host, String workload, String... after) {
        return Order.Start.builder(new Instance(workload, 0), 1)
                .run(THING)
                .fenceEpoch(host.lease.epoch())
                .after(List.of(after))
                .build();
    }

    private void onStop(String commands) throws IOException {
        TestHost.script(directory, "resource.d/test/Thing", "[ $1 = stop ] || exit 0\n" + commands);
    }
}
