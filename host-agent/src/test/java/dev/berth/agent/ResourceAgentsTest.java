package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.adoption;
import static dev.berth.agent.TestHost.processesIn;
import static dev.berth.agent.TestHost.start;
import static dev.berth.agent.TestHost.stop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.api.AckDetail;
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

/** The resource agent here runs the file {@code on-ACTION} first, if the test has written one. */
@EnabledOnOs(OS.LINUX)
class ResourceAgentsTest {
    private static final Run THING = new Run.Ocf("test:Thing", Map.of());

    private final Path directory;
    private final TestHost host;

    ResourceAgentsTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        TestHost.script(directory, "resource.d/test/Thing", """
                [ "$1" = monitor ] || [ "$1" = meta-data ] || say "$1"
                [ -e "on-$1" ] && . "./on-$1"
                case $1 in
                  start | migrate_from) touch running ;;
                  stop | migrate_to) rm -f running ;;
                  monitor) [ -e running ] || exit 7 ;;
                esac
                """);
        host = new TestHost(directory);
    }

    @AfterEach
    void leaveNothingRunning() throws IOException {
        host.close();
        TestHost.killProcessesIn(directory);
    }

    @Test
    void itGetsItsParametersAndIsCleanedUpWhenAMonitorFails() throws IOException {
        on("start", "say \"$OCF_RESOURCE_INSTANCE $OCF_RESKEY_ip $OCF_RESKEY_CRM_meta_timeout $#\"");
        host.tell(start(1, new Run.Ocf("ocf:test:Thing", Map.of("ip", "$(x); y"))), "STARTED 1");
        Files.delete(directory.resolve("running"));
        host.awaitAck("FAILED 1");

        assertThat(host.trace()).containsExactly("start", "db $(x); y 30000 1", "stop");
    }

    @Test
    void aStartThatHangsIsKilledAndStopped() throws IOException {
        on("start", "sleep 600");
        host.tell(start(1, new Run.Ocf("test:Thing", Map.of("CRM_meta_timeout", "1500"))), "FAILED 1");

        assertThat(host.trace()).containsExactly("start", "stop");
        assertThat(host.detail("FAILED 1").cause()).startsWith("start timed out after 1");
        assertThat(host.detail("FAILED 1").hard()).isFalse();
        assertThat(processesIn(directory)).isEmpty();
    }

    @Test
    void aStopThatFailsIsStuckUntilItWorks() throws IOException {
        host.tell(start(1, THING), "STARTED 1");
        on("stop", "exit 6");
        host.tell(stop(1), "STUCK 1");
        Files.delete(directory.resolve("on-stop"));
        host.awaitAck("STOPPED 1");

        assertThat(host.acks).containsExactly("STARTED 1", "STUCK 1", "STOPPED 1");
        assertThat(host.detail("STUCK 1").cause()).isEqualTo("stop returned 6 (not configured)");
    }

    @Test
    void wrongParametersFailAndLeaveNothingStuck() throws IOException {
        on("start", "echo ocf-exit-reason:no ip >&2; exit 6");
        on("stop", "echo later; exit 6");
        host.tell(start(1, THING), "FAILED 1");

        assertThat(host.acks).containsExactly("FAILED 1");
        assertThat(host.detail("FAILED 1"))
                .isEqualTo(new AckDetail("start returned 6 (not configured): no ip", "ocf-exit-reason:no ip", true));
    }

    @Test
    void aLiveMoveMigratesAndFallsBackOnAStopAndAStart() throws IOException {
        String ends = "say \"$OCF_RESKEY_CRM_meta_migrate_source>$OCF_RESKEY_CRM_meta_migrate_target\"";
        on("migrate_to", ends);
        on("migrate_from", ends);
        host.tell(new Order.Start(DB, 1, THING, Map.of(), false, "b", 0), "STARTED 1");
        host.tell(new Order.Stop(DB, 1, "c", true, false, null), "STOPPED 1");
        on("migrate_from", "exit 3");
        host.tell(new Order.Start(DB, 2, THING, Map.of(), false, "c", 0), "STARTED 2");

        assertThat(host.trace())
                .containsExactly("migrate_from", "b>a", "migrate_to", "a>c", "stop", "migrate_from", "stop", "start");
    }

    @Test
    void whatAnotherManagerStartedIsAdoptedEvenIfDegraded() throws IOException {
        on("monitor", "exit 190");
        host.tell(adoption(1, THING), "STARTED 1");

        assertThat(host.trace()).isEmpty();
    }

    @Test
    void eachActionHasItsOwnTimeoutThenTheParametersThenTheAdvisedOne() throws IOException {
        on("meta-data", """
                echo '<?xml version="1.0"?><!DOCTYPE resource-agent SYSTEM "ra-api-1.dtd"><resource-agent><actions>
                <action name="start" timeout="2m"/><action name="stop" timeout="45"/><action name="stop" timeout="9s"/>
                <action name="stop" timeout="1h" depth="10"/></actions></resource-agent>'""");
        for (String action : List.of("start", "stop", "migrate_to")) {
            on(action, "say $OCF_RESKEY_CRM_meta_timeout");
        }
        host.tell(start(1, THING), "STARTED 1");
        host.tell(new Order.Stop(DB, 1, "b", true, false, null), "STOPPED 1");
        Run own =
                new Run.Ocf("test:Thing", Map.of("CRM_meta_timeout", "70000"), Map.of("stop", Duration.ofSeconds(80)));
        host.tell(start(2, own), "STARTED 2");
        host.close();
        try (TestHost next = new TestHost(directory)) {
            next.tell(stop(2), "STOPPED 2");
        }

        assertThat(String.join(" ", host.trace()))
                .isEqualTo("start 120000 migrate_to 30000 stop 45000 start 70000 stop 80000");
    }

    @Test
    void anAdoptedCopyWhoseProbeIsUnclearIsStuckAndLeftAloneUntilItIsClear() throws IOException {
        on("monitor", "say monitor; exit 1");
        host.tell(adoption(1, THING), "STUCK 1");
        host.until("it was probed again", () -> host.trace().size() >= 3);
        assertThat(host.trace()).containsOnly("monitor");
        assertThat(host.detail("STUCK 1").cause()).isEqualTo("monitor returned 1 (generic error)");

        Files.delete(directory.resolve("on-monitor"));

        host.awaitAck("FAILED 1");
        assertThat(host.trace()).endsWith("stop").doesNotContain("start");
    }

    @Test
    void anAdoptedCopyThatIsNotAllowedIsStuckUntilTheSchedulerGivesItUp() throws IOException {
        TestHost.script(directory, "resource.d/other/Thing", "say other");
        Order.Start adopted = adoption(1, new Run.Ocf("other:Thing", Map.of()));
        host.tell(new Order.Stop(DB, 1, null, true, false, adopted), "STUCK 1");
        host.tell(adoption(2, new Run.Ocf("other:Thing", Map.of())), "STUCK 2");
        assertThat(host.detail("STUCK 2").cause()).startsWith("not allowed on this host");

        host.tell();
        host.until("it is given up", () -> !Files.exists(directory.resolve("state/instances/db.0")) && !host.hasWork());
        host.tell(adoption(3, new Run.Ocf("other:Thing", Map.of())), "STUCK 3");

        assertThat(host.trace()).isEmpty();
    }

    @Test
    void aFrozenCopyIsNeitherCheckedNorStoppedEvenByTheNextAgent() throws IOException {
        Order.Start frozen =
                Order.Start.builder(DB, 2).run(THING).adopted(true).frozen(true).build();
        host.tell(new Order.Start(DB, 1, THING, Map.of(), false, null, host.lease.epoch()), "STARTED 1");
        host.tell(frozen, "STARTED 2");
        host.close();
        on("monitor", "say monitor; exit 7");

        try (TestHost next = new TestHost(directory)) {
            next.until("it has looked around", () -> true);
            next.tell(frozen, "STARTED 2");
            assertThat(next.trace()).containsExactly("start");

            next.tell(adoption(3, THING), "FAILED 3");
            assertThat(next.trace()).containsExactly("start", "monitor", "stop");
        }
    }

    @Test
    void onlyAnAllowedAgentInsideTheRootRuns() throws IOException {
        TestHost.script(directory, "Outside", "say outside");
        TestHost.script(directory, "resource.d/other/Thing", "say other");
        int generation = 0;
        for (String name :
                List.of("..:Outside", "test:../../Outside", directory + ":Outside", "other:Thing", "test:None", "")) {
            generation++;
            host.tell(start(generation, new Run.Ocf(name, Map.of())), "FAILED " + generation);
        }
        host.tell(start(9, new Run.Ocf("test:Thing", Map.of("a=b", "c"))), "FAILED 9");

        assertThat(host.trace()).isEmpty();
    }

    @Test
    void aStartThatOutlivedItsAgentCannotFinishAfterTheStop() throws IOException {
        on("start", "say waiting; sleep 600");
        host.tell(start(1, THING));
        host.until("it hangs", () -> host.trace().contains("waiting"));
        host.close();

        try (TestHost next = new TestHost(directory)) {
            next.tell(stop(1), "STOPPED 1");
            assertThat(processesIn(directory)).isEmpty();
        }
    }

    @Test
    void atTheLeasesEndADaemonThatWillNotStopIsKilled() throws IOException {
        on("start", "flock held sleep 600 &");
        on("stop", "flock held true");
        host.close();
        try (TestHost leased = new TestHost(directory, Lease.of(Duration.ofSeconds(2)), Duration.ofHours(1))) {
            leased.tell(new Order.Start(DB, 1, THING, Map.of(), false, null, leased.lease.epoch()), "STARTED 1");
            leased.until("it is fenced", () -> !leased.hasWork());

            assertThat(processesIn(directory)).isEmpty();
            assertThat(leased.outlivesLease()).isFalse();
        }
    }

    @Test
    void fenceWorkThatCannotBeStoppedOutlivesTheLease() throws IOException {
        on("stop", "exit 1");
        host.close();
        try (TestHost leased = new TestHost(directory, Lease.of(Duration.ofSeconds(2)), Duration.ofHours(1))) {
            Order.Start start = new Order.Start(DB, 1, THING, Map.of(), false, null, leased.lease.epoch());
            leased.tell(start, "STARTED 1");
            leased.until("a stop is tried", () -> leased.trace().contains("stop"));
            leased.tell(start, "STUCK 1");

            assertThat(leased.outlivesLease()).isTrue();
        }
    }

    private void on(String action, String commands) throws IOException {
        Files.writeString(directory.resolve("on-" + action), commands + "\n");
    }
}
