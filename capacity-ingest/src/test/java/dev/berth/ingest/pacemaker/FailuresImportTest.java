package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.PROMOTE;
import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.UNCLEAN;
import static dev.berth.ingest.pacemaker.Cib.operation;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failed operations, lost quorum and nodes that leave. */
class FailuresImportTest {
    private static final PacemakerImporter.Choices FENCED = new PacemakerImporter.Choices(true, false, false);
    private static final String FAILED_STOP = START + operation("stop", 4, 1);

    private final Cib cib = new Cib();

    @Test
    void afterOneFailedStartTheGuestStartsOnTheOtherNode() {
        Imported imported = Imported.of(
                new PacemakerImporter(Clock.systemUTC(), FENCED), Imported.sample("pacemaker-failed-start.xml"));
        assertThat(imported.nodesOf("guest")).containsExactly("n1");
        assertThat(imported.steps()).contains("timeouts: {start: 2m}");
        assertThat(imported.then("stop: [guest]")
                        .then("{nodes: [{name: n1, confirms: true}], start: [guest]}")
                        .then("acks: [{workload: guest, instance: 0, outcome: failed}]")
                        .then("acks: [{workload: guest, instance: 0, outcome: stopped}]")
                        .nodesOf("guest"))
                .containsExactly("n2");
    }

    @ParameterizedTest
    @CsvSource({
        "block, 1, a",
        "stop, 1, a",
        "standby, 1, a",
        "restart, 1, b",
        "restart, 5, a",
        "fence, 1, ''",
        "ignore, 1, b"
    })
    void aFailedStopWithoutFencing(String onFail, int code, String node) {
        cib.resources.append(failing("r", "stop", onFail, ""));
        prefer("r", "b");
        cib.runs("r", "a", START + operation("stop", 4, code));
        assertThat(nodes("r")).isEqualTo(node);
    }

    @Test
    void whatRunsAfterABlockedResourceStopsAndWhatItNeedsStays() {
        cib.resources.append(
                "<group id='g'>" + primitive("base", "") + primitive("r", "") + primitive("top", "") + "</group>");
        List.of("base", "top").forEach(id -> cib.runs(id, "a", START));
        cib.runs("r", "a", FAILED_STOP);
        Imported drained = cib.imported().then("nodes: [{name: a, mode: drain}]");
        assertThat(nodes("top")).isEmpty();
        assertThat(drained.nodesOf("base")).isEqualTo(drained.nodesOf("r")).containsExactly("a");
    }

    @Test
    void aFollowerLeavesABlockedInstanceAndTheRestOfThatInstanceStays() {
        cib.resources.append("<clone id='c'><group id='g'>" + primitive("one", "") + primitive("two", "")
                + "</group></clone>" + primitive("r", "resource-stickiness=100"));
        cib.constraints.append("<rsc_colocation id='with' rsc='r' with-rsc='c' score='INFINITY'/>");
        List.of("one", "r").forEach(id -> cib.runs(id, "a", START));
        cib.runs("two", "a", FAILED_STOP);
        List.of("one", "two").forEach(id -> cib.runs(id, "b", START));
        assertThat(nodes("r")).isEqualTo("b");
        assertThat(nodes("one")).isEqualTo("a b");
    }

    @Test
    void anUnmanagedResourceOutsideItsGroupHoldsNothingBack() {
        cib.resources.append(primitive("base", "target-role=Stopped") + primitive("r", "is-managed=false"));
        cib.constraints.append("<rsc_order id='o' first='base' then='r'/>");
        List.of("base", "r").forEach(id -> cib.runs(id, "a", START));
        assertThat(nodes("base")).isEmpty();
        assertThat(nodes("r")).isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({"restart, a", "block, a", "stop, ''", "standby, b"})
    void someResponsesOutlastTheStopThatFollowed(String onFail, String node) {
        cib.resources.append(failing("r", "monitor", onFail, ""));
        prefer("r", "a");
        cib.runs("r", "a", START + operation("monitor", 3, 1) + operation("stop", 4, 0));
        assertThat(nodes("r")).isEqualTo(node);
    }

    @Test
    void aMonitorThatSucceedsAgainEndsTheBlock() {
        cib.resources.append(failing("r", "monitor", "block", ""));
        prefer("r", "b");
        cib.runs("r", "a", START + operation("monitor", 3, 1) + operation("monitor", 4, 0));
        assertThat(nodes("r")).isEqualTo("b");
    }

    @Test
    void aBlockDoesNotExpire() {
        cib.resources.append(failing("r", "monitor", "block", "failure-timeout=1min"));
        prefer("r", "b");
        cib.runs("r", "a", START + operation("monitor", 3, 1).replace("/>", " last-rc-change='1000'/>"));
        assertThat(nodes("r")).isEqualTo("a");
    }

    @ParameterizedTest
    @CsvSource({"stop, ''", "ignore, b c"})
    void oneInstancesFailureCountsForItsClone(String onFail, String nodes) {
        cib.resources.append("<clone id='c'>" + failing("r", "monitor", onFail, "migration-threshold=1") + "</clone>");
        cib.runs("r", "a", START + operation("monitor", 3, 1));
        cib.transients.put("a", "fail-count-r#monitor_10000=1");
        assertThat(nodes("r")).isEqualTo(nodes);
    }

    @Test
    void aFailedInstanceOfAUniqueCloneCostsNoSibling() {
        cib.resources.append(
                "<clone id='c'>" + set("meta_attributes", "globally-unique=true clone-max=6 clone-node-max=2")
                        + primitive("r", "") + "</clone>");
        cib.runs("r:0", "a", START);
        cib.runs("r:1", "a", operation("start", 3, 1));
        cib.transients.put("a", "fail-count-r:1#start_0=INFINITY");
        assertThat(nodes("r")).isEqualTo("a a b b c c");
    }

    @ParameterizedTest
    @CsvSource({"0, ''", "2, a"})
    void aFatalCodeCountsUnlessTheOperationTimedOut(int status, String node) {
        cib.resources.append(primitive("r", ""));
        cib.runs("r", "a", START + operation("monitor", 3, 6).replace("op-status='0'", "op-status='" + status + "'"));
        assertThat(nodes("r")).isEqualTo(node);
    }

    @Test
    void multipleActiveBlocksAWholeGroup() {
        cib.resources.append("<group id='g'>" + set("meta_attributes", "multiple-active=block") + primitive("one", "")
                + primitive("two", "") + "</group>");
        List.of("one", "two").forEach(id -> cib.runs(id, "a", START));
        cib.runs("one", "b", START);
        cib.transients.put("a", "standby=on");
        assertThat(nodes("one")).isEqualTo("a b");
        assertThat(nodes("two")).isEqualTo("a");
    }

    @Test
    void ofTwoCopiesTheOneWithItsFollowersStays() {
        cib.resources.append(primitive("base", "resource-stickiness=9") + primitive("r", "resource-stickiness=9"));
        cib.constraints.append("<rsc_colocation id='with' rsc='r' with-rsc='base' score='INFINITY'/>");
        List.of("base", "r").forEach(id -> cib.runs(id, "c", START));
        cib.runs("base", "a", START);
        assertThat(nodes("base")).isEqualTo("c");
    }

    @Test
    void underFreezeWhatRunsIsLookedAfterAndNothingIsAdded() {
        loseQuorum("freeze");
        cib.resources.append(
                primitive("moving", "") + primitive("idle", "") + "<clone id='c'>" + primitive("r", "") + "</clone>");
        prefer("moving", "b");
        List.of("moving", "r").forEach(id -> cib.runs(id, "a", START));
        assertThat(List.of(nodes("moving"), nodes("idle"), nodes("r"))).containsExactly("b", "", "a");
    }

    @Test
    void underFreezeNoReplicaIsPromoted() {
        loseQuorum("freeze");
        cib.resources.append("<master id='m'>" + primitive("db", "") + "</master>");
        cib.runs("db", "a", START + PROMOTE);
        cib.runs("db", "b", START);
        cib.transients.putAll(Map.of("a", "master-db=10", "b", "master-db=5"));
        assertThat(cib.imported().primariesOf("db")).containsExactly("a");
        assertThat(cib.imported().then("nodes: [{name: a, mode: drain}]").primariesOf("db"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"stop, c", "freeze, c", "demote, c", "suicide, c", "ignore, b"})
    void withoutQuorumTheOtherPartitionIsLeftAlone(String policy, String node) {
        loseQuorum(policy);
        cib.options = cib.options.replace("stonith-enabled=false", "have-watchdog=true");
        cib.resources.append(primitive("r", ""));
        prefer("r", "b");
        cib.runs("r", "c", START);
        cib.states.put("c", UNCLEAN);
        assertThat(nodes("r")).isEqualTo(node);
    }

    @Test
    void workOfTheOtherPartitionStartsHereOnceItsNodeIsFencedAndThawed() {
        cib.quorum = false;
        cib.options = "have-watchdog=true no-quorum-policy=freeze";
        cib.resources.append(primitive("r", ""));
        cib.runs("r", "c", START);
        cib.states.put("c", UNCLEAN);
        assertThat(cib.imported()
                        .then("{nodes: [{name: c, mode: drain}], fenced: [c]}")
                        .nodesOf("r"))
                .containsExactly("a");
    }

    @Test
    void underShutdownLockAResourceWaitsForItsNode() {
        cib.options += " shutdown-lock=true";
        cib.resources.append(primitive("r", ""));
        cib.runs("r", "c", START);
        cib.transients.put("c", "shutdown=1699999999");
        assertThat(nodes("r")).isEmpty();
        assertThat(cib.imported().then("nodes: [{name: c, mode: active}]").nodesOf("r"))
                .containsExactly("c");
    }

    @ParameterizedTest
    @CsvSource({"0, ''", "1h, ''", "1min, a"})
    void aLockOfANodeThatIsDownHoldsUntilItsLimit(String limit, String node) {
        cib.options += " shutdown-lock=true shutdown-lock-limit=" + limit;
        cib.resources.append(primitive("r", ""));
        cib.runs("r", "c", operation("stop", 4, 0));
        cib.states.put("c", "in_ccm='0' crmd='0' join='down' expected='down'");
        String xml = cib.xml().replace("<lrm_resource id='r'", "<lrm_resource id='r' shutdown-lock='1699999000'");
        Imported imported = Imported.of(new PacemakerImporter(Clock.systemUTC(), FENCED), Imported.piped(xml));
        assertThat(String.join(" ", imported.nodesOf("r"))).isEqualTo(node);
    }

    private void loseQuorum(String policy) {
        cib.quorum = false;
        cib.options += " no-quorum-policy=" + policy;
    }

    private void prefer(String id, String node) {
        cib.constraints.append("<rsc_location id='l' rsc='" + id + "' node='" + node + "' score='50'/>");
    }

    private static String failing(String id, String action, String onFail, String meta) {
        return primitive(id, meta)
                .replace(
                        "</primitive>",
                        "<operations><op name='%s' interval='%d' on-fail='%s'/></operations></primitive>"
                                .formatted(action, action.equals("monitor") ? 10 : 0, onFail));
    }

    private String nodes(String id) {
        return String.join(" ", cib.imported(FENCED).nodesOf(id));
    }
}
