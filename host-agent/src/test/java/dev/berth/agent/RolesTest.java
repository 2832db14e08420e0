package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.stop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.api.Clone;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import dev.berth.client.api.Role;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The resource agent here keeps its role in a file for each name, and runs {@code on-ACTION} first, if there is one. */
@EnabledOnOs(OS.LINUX)
class RolesTest {
    private static final Run.Ocf QUIET = new Run.Ocf("test:Thing", Map.of("CRM_meta_notify", "false"));
    private static final Run.Ocf NOTIFIED = new Run.Ocf("test:Thing", Map.of());
    private static final Clone PAIR = new Clone(2, 1, 1);

    private final Path directory;
    private TestHost host;

    RolesTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        TestHost.script(directory, "resource.d/test/Thing", """
                file=role-$OCF_RESOURCE_INSTANCE
                case $1 in
                meta-data | monitor) ;;
                notify) say "$OCF_RESKEY_CRM_meta_notify_type-$OCF_RESKEY_CRM_meta_notify_operation" ;;
                *) say "$1" ;;
                esac
                [ -e "on-$1" ] && . "./on-$1"
                case $1 in
                start) [ -e "$file" ] || echo 0 >"$file" ;;
                promote) echo 8 >"$file" ;;
                demote) [ -e "$file" ] || exit 7; echo 0 >"$file" ;;
                stop) rm -f "$file" ;;
                monitor) exit $(cat "$file" 2>/dev/null || echo 7) ;;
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
    void aPromotionWaitsForItsEpochAndIsOnlyAcknowledgedAgainInTheNext() throws IOException {
        on("monitor", "echo >>monitors");
        host.tell(
                order(QUIET)
                        .role(Role.PROMOTED)
                        .roleSeq(2)
                        .roleEpoch(host.lease.epoch() + 1)
                        .build(),
                "STARTED 1");
        host.until(
                "it has had turns",
                () -> Files.readAllLines(directory.resolve("monitors")).size() >= 3);
        assertThat(host.trace()).containsExactly("start");

        host.tell(promotion(QUIET, 3).build(), "PROMOTED 3");
        restartAgent();
        host.tell(promotion(QUIET, 4).build(), "PROMOTED 4");
        host.tell(order(QUIET).roleSeq(5).build(), "DEMOTED 5");

        assertThat(host.trace()).containsExactly("start", "promote", "demote");
    }

    @Test
    void aFailedPromotionIsDemotedAndStoppedAndALateDemotionIsAnswered() throws IOException {
        on("promote", "exit 1");

        host.tell(promotion(QUIET, 2).build(), "FAILED 1");
        host.tell(order(QUIET).roleSeq(3).build(), "DEMOTED 3");

        assertThat(host.trace()).containsExactly("start", "promote", "demote", "stop");
        assertThat(host.acks).containsExactly("STARTED 1", "FAILED 1", "DEMOTED 3");
        assertThat(host.detail("FAILED 1").cause()).isEqualTo("promote returned 1 (generic error)");
    }

    @Test
    void aReplicaThatBecomesAPrimaryByItselfHasFailed() throws IOException {
        host.tell(order(QUIET).build(), "STARTED 1");
        Files.move(
                Files.writeString(directory.resolve("draft"), "8"),
                directory.resolve("role-db"),
                StandardCopyOption.ATOMIC_MOVE);

        host.awaitAck("FAILED 1");

        assertThat(host.trace()).containsExactly("start", "demote", "stop");
        assertThat(host.detail("FAILED 1").cause()).contains("found it promoted");
    }

    @Test
    void aPrimarysFailureIsToldBeforeTheScoreThatItsStopDeletes() throws IOException {
        on("start", "crm_master -l reboot -v 10");
        on("stop", "crm_master -l reboot -D");
        host.tell(promotion(QUIET, 2).build(), "PROMOTED 2");

        Files.delete(directory.resolve("role-db"));
        host.awaitAck("a master-db=null");

        assertThat(host.acks).endsWith("FAILED 1", "a master-db=null");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPrimaryThatWasThereAlreadyIsDemotedBeforeItIsConfirmed(boolean adopted) throws IOException {
        Files.writeString(directory.resolve("role-db"), "8");

        host.tell(order(QUIET).adopted(adopted).build(), "STARTED 1");

        assertThat(host.trace()).endsWith("demote").doesNotContain("stop");
    }

    @Test
    void aPromotionThatItsAgentDidNotSeeOutIsUndoneByTheNext() throws IOException {
        on("promote", "sleep 600");
        host.tell(promotion(QUIET, 2).build());
        host.until("it is being promoted", () -> host.trace().contains("promote"));
        restartAgent();

        host.tell(order(QUIET).roleSeq(3).build(), "DEMOTED 3");

        assertThat(host.trace()).containsExactly("start", "promote", "demote");
        assertThat(TestHost.processesIn(directory))
                .noneMatch(process -> process.info().command().orElse("").endsWith("sleep"));
    }

    @Test
    @Tag("long")
    void aDemotionThatHangsDoesNotHoldUpTheStopAtALeasesEnd() throws IOException {
        host.close();
        host = new TestHost(
                directory, Lease.resumed(Duration.ofSeconds(16), Duration.ofSeconds(4)), Duration.ofHours(1));
        on("demote", "sleep 600");
        host.tell(promotion(QUIET, 2).fenceEpoch(host.lease.epoch()).build(), "PROMOTED 2");

        host.awaitAck("INTERRUPTED 1");

        assertThat(host.trace()).containsExactly("start", "promote", "demote", "stop");
    }

    @Test
    void withoutAResourceAgentARoleIsOnlyAcknowledged() {
        host.tell(promotion(QUIET, 2).run(null).copies(null).build(), "PROMOTED 2");
        host.tell(order(QUIET).run(null).copies(null).roleSeq(3).build(), "DEMOTED 3");

        assertThat(host.acks).containsExactly("STARTED 1", "PROMOTED 2", "DEMOTED 3");
    }

    @Test
    void aReplicaHearsWhatItMissedBeforeItTakesOverFromAVanishedPrimary() throws IOException {
        host.define(resource(NOTIFIED, PAIR, new Peer(1, "b", State.PROMOTED, false)));
        host.tell(order(NOTIFIED).build(), "STARTED 1");
        restartAgent();
        on("notify", """
                [ $OCF_RESKEY_CRM_meta_notify_type = pre ] || env | sed -n 's/^OCF_RESKEY_CRM_meta_//p' >$OCF_RESKEY_CRM_meta_notify_operation""");

        host.define(resource(NOTIFIED, PAIR, new Peer(0, "a", State.PROMOTING, false)));
        host.tell(promotion(NOTIFIED, 2).build(), "PROMOTED 2");
        host.tell(stop(1), "STOPPED 1");

        assertThat(String.join(" ", host.trace()))
                .isEqualTo("start post-start pre-demote post-demote pre-stop post-stop"
                        + " pre-promote promote post-promote pre-demote demote post-demote pre-stop stop");
        assertThat(Files.readAllLines(directory.resolve("stop")))
                .contains(
                        "clone=0",
                        "clone_max=2",
                        "clone_node_max=1",
                        "globally_unique=false",
                        "promotable=true",
                        "master_max=1",
                        "notify_stop_uname=b",
                        "notify_stop_resource=db:1",
                        "notify_active_uname=a b",
                        "notify_master_uname= ");
    }

    @Test
    void aCopyKeepsTheNameAndTheVariablesThatItStartedWith() throws IOException {
        on("stop", "say $OCF_RESOURCE_INSTANCE/$OCF_RESKEY_CRM_meta_clone_max");
        Order.Start.Builder scaled = Order.Start.builder(DB, 2).run(QUIET).copies(new Clone(3, 3, 0));

        host.tell(TestHost.start(1, QUIET), "STARTED 1");
        host.tell(scaled.adopted(true).build(), "STARTED 2");
        host.tell(
                Order.Start.builder(DB, 3).run(QUIET).copies(new Clone(3, 3, 0)).build(), "STARTED 3");
        host.tell(stop(3), "STOPPED 3");

        assertThat(host.trace()).containsExactly("start", "stop", "db/", "start", "stop", "db:0/3");
    }

    @Test
    void aStrayIsReportedAndThenDemotedAndStoppedUnderItsOwnName() throws IOException {
        Clone unique = new Clone(3, 3, 1);
        Files.writeString(directory.resolve("role-db:1"), "8");
        on("monitor", "crm_attribute -t crm_config -n primary -v stray");
        host.define(resource(QUIET, unique));
        host.tell();
        host.awaitAck("STRAY 0");
        assertThat(host.trace()).isEmpty();

        Instance meaningless = new Instance("db", 7);
        host.tell(
                Order.Stop.builder(meaningless, 9)
                        .awaited(true)
                        .stray(true)
                        .ends(Order.Start.builder(meaningless, 9)
                                .run(QUIET)
                                .copies(unique)
                                .adopted(true)
                                .build())
                        .build(),
                "STOPPED 9");

        assertThat(host.trace()).containsExactly("demote", "stop");
        assertThat(directory.resolve("role-db:1")).doesNotExist();
        assertThat(host.acks).containsExactly("STRAY 0", "STOPPED 9");
    }

    @Test
    void onlyWhatCouldRunHereAndHasNoOrderIsProbedAndAnErrorIsNoStray() throws IOException {
        on(
                "monitor",
                "[ $OCF_RESKEY_CRM_meta_interval != 0 ] || { say probe $BERTH_WORKLOAD; [ $BERTH_WORKLOAD = stray ]; exit; }");
        TestHost.script(directory, "resource.d/other/Thing", "say not allowed");
        host.define(resource(QUIET, null));
        host.define(new Resource("twin", QUIET, null, null, List.of(), List.of(), List.of()));
        host.define(new Resource("banned", NOTIFIED, null, null, List.of("a"), List.of(), List.of()));
        host.define(new Resource("elsewhere", NOTIFIED, null, List.of("b"), List.of(), List.of(), List.of()));
        host.define(new Resource(
                "forbidden", new Run.Ocf("other:Thing", Map.of()), null, null, List.of(), List.of(), List.of()));
        host.define(new Resource("broken", NOTIFIED, null, null, List.of(), List.of(), List.of()));
        host.tell(TestHost.start(1, QUIET), "STARTED 1");
        host.until("the probes are done", () -> host.trace().contains("probe broken") && host.isIdle());

        host.define(new Resource("stray", NOTIFIED, null, null, List.of(), List.of(), List.of()));
        host.tell(TestHost.start(1, QUIET), "STRAY 0");

        assertThat(host.trace()).containsExactlyInAnyOrder("start", "probe broken", "probe stray");
        assertThat(host.acks).containsExactly("STARTED 1", "STRAY 0");
    }

    @Test
    void aScoreGoesOutBeforeTheAckOfItsActionAndMonitorsAreByRole() throws IOException {
        Run.Ocf timed = new Run.Ocf(
                "test:Thing",
                QUIET.params(),
                Map.of("monitor_promoted", Duration.ofSeconds(41)),
                Map.of("monitor", Duration.ofHours(1), "monitor_promoted", Duration.ofMillis(10)));
        on("start", "$HA_SBIN_DIR/crm_master -l reboot -v 5");
        on("promote", "crm_attribute -p -v 10");
        on("monitor", "say $OCF_RESKEY_CRM_meta_role $OCF_RESKEY_CRM_meta_interval $OCF_RESKEY_CRM_meta_timeout");

        host.tell(promotion(timed, 2).adopted(false).build(), "PROMOTED 2");
        host.until("it was monitored as a primary", () -> host.trace().size() >= 4);

        assertThat(host.acks).containsExactly("a master-db=5", "STARTED 1", "a master-db=10", "PROMOTED 2");
        assertThat(host.trace()).startsWith("start", "Unpromoted 3600000 30000", "promote", "Promoted 10 41000");
    }

    private void restartAgent() throws IOException {
        host.close();
        host = new TestHost(directory);
    }

    private static Order.Start.Builder order(Run run) {
        return Order.Start.builder(DB, 1).run(run).copies(PAIR);
    }

    private Order.Start.Builder promotion(Run run, long seq) {
        return order(run).adopted(true).role(Role.PROMOTED).roleSeq(seq).roleEpoch(host.lease.epoch());
    }

    private static Resource resource(Run.Ocf run, @Nullable Clone copies, Peer... peers) {
        return new Resource("db", run, copies, null, List.of(), List.of(peers), List.of());
    }

    private void on(String action, String commands) throws IOException {
        Files.move(
                Files.writeString(directory.resolve("draft"), commands + "\n"),
                directory.resolve("on-" + action),
                StandardCopyOption.ATOMIC_MOVE);
    }
}
