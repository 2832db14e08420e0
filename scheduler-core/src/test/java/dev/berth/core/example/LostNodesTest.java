package dev.berth.core.example;

import static dev.berth.core.example.Specs.changes;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static dev.berth.core.example.Specs.times;
import static dev.berth.core.model.Ack.Outcome.FAILED;
import static dev.berth.core.model.Ack.Outcome.STARTED;
import static dev.berth.core.model.Ack.Outcome.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.Fact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Recovery.IfNodeLost;
import dev.berth.core.report.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a node's loss does to work under way, and how its work comes back. */
class LostNodesTest {
    private static final Duration LEASE = Duration.ofMinutes(2);

    private final Scenario pool = new Scenario();

    LostNodesTest() {
        pool.nodes(node("a", 4).confirms(true).lease(LEASE));
    }

    private Scenario.Outcome becomes(Liveness liveness) {
        return pool.send(new LivenessChange(Map.of("a", liveness)));
    }

    private Scenario.Outcome reportsEpoch(long epoch) {
        return pool.send(new CapacityReport("a", Amounts.NONE, Map.of(), Map.of(), true, LEASE, epoch));
    }

    private static Recovery ifLost(IfNodeLost promise) {
        return new Recovery(1, 3, Duration.ofHours(1), 1, promise, Duration.ZERO, false, 0);
    }

    private void drainTwo(IfNodeLost promise) {
        pool.adopt(service("web", 1).instances(times(2)).recovery(ifLost(promise)), "a", "a");
        pool.nodes(node("a", 4).mode(NodeMode.DRAIN), node("b", 4)).expect("stop web/0 on a: drained to b");
    }

    @Test
    void aMoveThatWasPutOffLeavesAsLost() {
        drainTwo(IfNodeLost.REPLACE);

        assertThat(becomes(Liveness.LOST).decisions()).contains("stop web/1 on a: lost to b");
    }

    @Test
    void aMoveOffALostNodeBeginsOnlyOnceTheInstanceMayBeReplaced() {
        drainTwo(IfNodeLost.WAIT);
        becomes(Liveness.LOST).expect();

        pool.ack("web", 0, STOPPED).expect("start web/0 on b: drained");

        pool.send(step().fenced(List.of("a"))).expect("stop web/1 on a: lost to b", "start web/1 on b: lost");
    }

    @Test
    void aDependentRestartsOnItsReturnIfItsTargetHadABreak() {
        pool.nodes(node("b", 4).confirms(true));
        pool.adopt(service("db", 1), "b");
        pool.adopt(service("app", 1).after(needs("db")).recovery(ifLost(IfNodeLost.WAIT)), "a");
        becomes(Liveness.LOST);
        pool.ack("db", 0, FAILED).expect("stop db/0 on b: failed", "start db/0 on b: failed");
        pool.ack("db", 0, STARTED).expect();

        becomes(Liveness.LIVE).expect("stop app/0 on a: dependency");
    }

    @Test
    void aRestartThatBeginsOnALostNodeGivesUpItsPlaceThere() {
        pool.nodes(node("b", 4).confirms(true));
        pool.adopt(service("db", 1).recovery(ifLost(IfNodeLost.WAIT)), "a");
        pool.adopt(service("app", 1).after(needs("db")), "b");
        pool.submit(service("db", 1).recovery(ifLost(IfNodeLost.WAIT)).run(command("v2")));
        becomes(Liveness.LOST);
        pool.ack("app", 0, STOPPED).expect("stop db/0 on a: requested");

        assertThat(pool.use("a").instances()).isEqualTo(pool.use("a").leaving());
    }

    @Test
    void aDisplacedServiceThatBecomesAJobIsHeldToItsCap() {
        pool.policy(Policy.builder().groups(List.of(group("lab", 1, false))));
        pool.adopt(service("web", 2).group("lab"), "a");
        pool.send(step().fenced(List.of("a")));
        pool.submit(job("web", 2, 10).group("lab"));

        pool.nodes(node("b", 4)).expect();
    }

    @Test
    void anInstanceForEachNodeIsNotWantedOnALostOneWhereItWaitedToRestart() {
        pool.submit(service("logs", 1).instances(new InstanceCount.All()), service("old", 3));
        pool.ack("logs", 0, STARTED);
        pool.ack("old", 0, STARTED);
        pool.send(
                step().stop(List.of("old")).workloads(changes(service("logs", 2).instances(new InstanceCount.All()))));
        pool.ack("logs", 0, FAILED).expect("stop logs/0 on a: failed");

        becomes(Liveness.LOST).expect();
        assertThat(pool.engine().workload("logs").orElseThrow().waiting()).isZero();
    }

    @Test
    void targetsAreAdoptedBeforeTheirDependents() {
        pool.submit(service("app", 1).after(needs("db")), service("db", 1));
        pool.ack("db", 0, STARTED);
        pool.ack("app", 0, STARTED);
        becomes(Liveness.LOST);

        becomes(Liveness.LIVE).expect("start db/0 on a: adopted", "start app/0 on a: adopted");
    }

    @Test
    void adoptionDoesNotConfirmAStartThatWasNeverAcknowledged() {
        pool.submit(service("db", 1), service("app", 1).after(needs("db")));
        becomes(Liveness.LOST);

        becomes(Liveness.LIVE).expect("start db/0 on a: adopted");
        pool.ack("db", 0, STARTED).expect("start app/0 on a: requested");
    }

    @Test
    void workThatAnAgentMayHaveToBeginAgainIsAdoptedInOrder() {
        reportsEpoch(1);
        pool.submit(service("db", 1), service("app", 1).after(needs("db")));
        pool.ack("db", 0, STARTED);
        pool.ack("app", 0, STARTED);
        becomes(Liveness.LOST);

        reportsEpoch(2).expect("start db/0 on a: adopted");
        pool.ack("db", 0, STARTED).expect("start app/0 on a: adopted");
    }

    @Test
    void fenceWorkIsIssuedAgainInOrder() {
        Recovery fence = ifLost(IfNodeLost.FENCE);
        reportsEpoch(1);
        pool.submit(
                service("app", 1).after(needs("db")).recovery(fence),
                service("db", 1).recovery(fence));
        pool.ack("db", 0, STARTED);
        pool.ack("app", 0, STARTED);

        reportsEpoch(2).expect("start db/0 on a: adopted");
        pool.ack("db", 0, STARTED).expect("start app/0 on a: adopted");
    }

    @Test
    void workThatBecomesFenceWorkWaitsUntilItsAgentHasHeard() {
        reportsEpoch(1);
        pool.submit(service("db", 1).recovery(ifLost(IfNodeLost.WAIT)));
        pool.ack("db", 0, STARTED);
        pool.nodes(node("b", 4));
        pool.submit(service("db", 1).recovery(ifLost(IfNodeLost.FENCE))).expect("start db/0 on a: adopted");
        becomes(Liveness.LOST);
        pool.advance(Duration.ofHours(1)).expect();
        assertThat(pool.engine().explainWait("db").orElseThrow().findings())
                .extracting(Finding::detail)
                .anyMatch(detail -> detail.contains("has not confirmed that it is fence work"));

        reportsEpoch(2).expect("start db/0 on a: adopted");
        pool.ack("db", 0, STARTED);
        becomes(Liveness.LOST);
        pool.advance(LEASE).expect("stop db/0 on a: lost to b", "start db/0 on b: lost");
    }

    @Test
    void aRestartedAgentsAckOfTheStartBeforeIsNoCauseForAWarning() {
        reportsEpoch(1);
        pool.submit(service("db", 1).recovery(ifLost(IfNodeLost.FENCE)));
        pool.ack("db", 0, STARTED);
        reportsEpoch(2).expect("start db/0 on a: adopted");

        Scenario.Outcome late = pool.send(new Ack(new InstanceId("db", 0), STARTED, 1L, "a"));

        assertThat(late.events(Fact.class)).isEmpty();
    }

    @Test
    void adoptedFenceWorkWaitsUntilItsAgentHasHeard() {
        reportsEpoch(1);
        pool.nodes(node("b", 4));
        pool.adopt(service("db", 1).recovery(ifLost(IfNodeLost.FENCE)), "a");
        becomes(Liveness.LOST);
        pool.advance(Duration.ofHours(1)).expect();
        pool.send(step().fenced(List.of("a"))).expect("stop db/0 on a: lost to b", "start db/0 on b: lost");
    }
}
