package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.hard;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static dev.berth.core.example.Specs.times;
import static dev.berth.core.model.Ack.Outcome.FAILED;
import static dev.berth.core.model.Ack.Outcome.FINISHED;
import static dev.berth.core.model.Ack.Outcome.STARTED;
import static dev.berth.core.model.Ack.Outcome.STOPPED;
import static dev.berth.core.model.Ack.Outcome.STUCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.Decision;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fine points of waiting for hosts. */
class HostRulesTest {
    private static final Duration LEASE = Duration.ofMinutes(2);

    private final Scenario pool = new Scenario();

    HostRulesTest() {
        pool.nodes(
                node("a", 4).confirms(true).lease(LEASE),
                node("b", 4).confirms(true).lease(LEASE));
    }

    private Scenario.Outcome become(String node, Liveness liveness) {
        return pool.send(new LivenessChange(Map.of(node, liveness)));
    }

    private static Recovery recovery(int maxFailures, int retries) {
        return new Recovery(
                1, maxFailures, Duration.ofHours(1), retries, Recovery.IfNodeLost.REPLACE, Duration.ZERO, false, 0);
    }

    @Test
    void aDurationRunsFromTheConfirmedStart() {
        pool.submit(job("batch", 1, 5));
        pool.advance(Duration.ofMinutes(3));
        pool.ack("batch", 0, STARTED);

        pool.advance(Duration.ofMinutes(4)).expect();
        pool.advance(Duration.ofMinutes(1)).expect("stop batch/0 on a: finished");
    }

    @Test
    void aServiceThatFinishesHasFailed() {
        pool.adopt(service("web", 1), "a");

        pool.ack("web", 0, FINISHED).expect("stop web/0 on a: failed", "start web/0 on a: failed");
    }

    @Test
    void aTargetStopsOnceItsDependentIsStuck() {
        pool.adopt(service("db", 1), "a");
        pool.adopt(service("web", 1).after(needs("db")), "b");

        pool.stop("db").expect("stop web/0 on b: dependency", "wait web: dependency");
        pool.ack("web", 0, STUCK).expect("stop db/0 on a: requested");
    }

    @Test
    void aLiveMoveWaitsForTheStopOfAFollowerThatItWouldLeaveBehind() {
        pool.adopt(service("db", 1).migrate(true), "a");
        pool.adopt(service("web", 1).with(hard("db")).after(needs("db")), "a");

        pool.move("db", "b").expect("stop web/0 on a: together to b");
        pool.ack("web", 0, STOPPED).expect("stop db/0 on a: manual live to b");
    }

    @Test
    void aStartWaitsForTheStopOfACountersHolder() {
        pool.policy(Policy.builder().counters(amounts("licence", 1)));
        pool.adopt(service("old", 1).counters(amounts("licence", 1)), "b");
        pool.stop("old");

        pool.submit(service("new", 1).counters(amounts("licence", 1))).expect();
        pool.ack("old", 0, STOPPED).expect("start new/0 on a: requested");
    }

    @Test
    void aStopWithNoDestinationIsNeverPutOff() {
        pool.adopt(service("web", 1).instances(times(2)).only(List.of("a")), "a", "a");

        pool.nodes(node("a").mode(NodeMode.DRAIN))
                .expect("stop web/0 on a: drained", "stop web/1 on a: drained", "wait web: no-node");
    }

    @Test
    void retriesCountAcrossNodesUntilTheyAreCleared() {
        pool.submit(job("batch", 1, 5).recovery(recovery(1, 1)));
        pool.ack("batch", 0, FAILED).expect("stop batch/0 on a: failed to b", "start batch/0 on b: failed");

        pool.ack("batch", 0, FAILED).expect("stop batch/0 on b: failed").expectWarning("given up");
        pool.send(step().clear(List.of("batch"))).expect("start batch/0 on b: requested");
    }

    @Test
    void aMissingAckIsWarnedOfOnce() {
        pool.submit(service("web", 1));

        assertThat(pool.advance(Duration.ofHours(1)).warnings())
                .singleElement()
                .asString()
                .contains("node a");
    }

    @Test
    void aBanLeavesTheOtherInstancesOnTheNode() {
        pool.adopt(service("web", 1).instances(times(2)).recovery(recovery(1, 10)), "a", "a");

        pool.ack("web", 0, FAILED).expect("stop web/0 on a: failed to b", "start web/0 on b: failed");
    }

    @Test
    void aNodeThatWasFencedWithoutFallingSilentIsLostUntilAnEntryNamesIt() {
        pool.send(step().fenced(List.of("a")));

        pool.submit(service("web", 1).only(List.of("a"))).expect("wait web: no-node");
        pool.nodes(node("a")).expect("start web/0 on a: requested");
    }

    @Test
    void aMigrationThatArrivesOnADrainingNodeMovesOn() {
        pool.adopt(service("vm", 1).migrate(true), "a");
        pool.move("vm", "b");
        pool.nodes(node("b").mode(NodeMode.DRAIN)).expect();

        pool.ack("vm", 0, STOPPED);

        assertThat(pool.ack("vm", 0, STOPPED).decisions()).containsExactly("start vm/0 on a: drained");
    }

    @Test
    void aStuckStopEndsAHoldThatCountedOnItsRoom() {
        pool.policy(Policy.builder().holdAfter(Duration.ZERO));
        pool.adopt(job("batch", 1, 60), "a");
        pool.adopt(service("web", 1), "a");
        pool.stop("web");
        pool.submit(service("wide", 4).only(List.of("a")));
        assertThat(pool.heldNodes()).containsExactly("a");

        pool.ack("web", 0, STUCK);

        assertThat(pool.heldNodes()).isEmpty();
    }

    @Test
    void aStuckStopThatLeavesItsNodeOverloadedMovesAnother() {
        pool.adopt(service("old", 2), "a");
        pool.adopt(service("young", 2), "a");
        pool.nodes(node("a", 2)).expect("stop young/0 on a: overloaded to b");

        pool.ack("young", 0, STUCK).expect("stop old/0 on a: overloaded to b");
    }

    @Test
    void aStuckStopThatLeavesItsNodeOverloadedIsWarnedOf() {
        pool.adopt(service("web", 4), "a");
        pool.send(step().stop(List.of("web")).nodes(List.of(node("a", 2).build())));

        pool.ack("web", 0, STUCK).expectWarning("node a is overloaded");
    }

    @Test
    void whatIsStuckIsNotEvictedAgain() {
        pool.policy(Policy.builder().preemption(true));
        pool.adopt(service("low", 1).only(List.of("a")), "a");
        pool.submit(service("urgent", 4).priority(1).only(List.of("a")))
                .expect("stop low/0 on a: preempted for urgent", "wait low: no-room");

        assertThat(pool.ack("low", 0, STUCK).expect("wait urgent: no-room").warnings())
                .singleElement()
                .asString()
                .contains("stuck");
    }

    @Test
    void whatRestartsOnAnOverloadedNodeMovesOnceThereIsRoom() {
        pool.nodes(node("b", 1));
        pool.adopt(service("web", 3).run(command("v1")), "a");
        pool.nodes(node("a", 2));
        pool.submit(service("web", 3).run(command("v2"))).expect("stop web/0 on a: requested");
        pool.nodes(node("b", 4));

        assertThat(pool.ack("web", 0, STOPPED).events(Decision.Start.class))
                .extracting(Decision.Start::node)
                .containsExactly("b");
    }

    @Test
    void whatStillWaitsIsAdoptedWhenItsLostNodeIsRemovedAndAddedAgain() {
        pool.adopt(service("web", 1).only(List.of("a")), "a");
        become("a", Liveness.LOST).expect("stop web/0 on a: lost", "wait web: no-node");
        pool.send(step().removeNodes(List.of("a")));

        pool.nodes(node("a", 4)).expect("start web/0 on a: adopted");
    }
}
