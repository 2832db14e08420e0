package dev.berth.core.example;

import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.hard;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static dev.berth.core.model.Ack.Outcome.STARTED;
import static dev.berth.core.model.Ack.Outcome.STOPPED;
import static dev.berth.core.model.Ack.Outcome.STUCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What changes while a host has yet to answer. */
class SlowHostsTest {
    private final Scenario pool = new Scenario();

    SlowHostsTest() {
        pool.nodes(node("a", 4).confirms(true).lease(Duration.ofMinutes(2)));
    }

    private Scenario.Outcome becomes(Liveness liveness) {
        return pool.send(new LivenessChange(Map.of("a", liveness)));
    }

    @Test
    void aStartThatWaitsForRoomGoesToAFreeNodeOnceItsRulesAllowThat() {
        pool.nodes(node("b", 4));
        pool.adopt(service("old", 4), "a");
        pool.stop("old");
        pool.submit(service("new", 4).never(List.of("b"))).expect();

        pool.submit(service("new", 4)).expect("start new/0 on b: requested");
    }

    @Test
    void aWorkloadThatGrowsWhileItMigratesOverloadsItsTargetAtOnce() {
        pool.nodes(node("b", 4));
        pool.adopt(service("vm", 1).migrate(true), "a");
        pool.adopt(service("other", 2), "b");
        pool.move("vm", "b").expect("stop vm/0 on a: manual live to b");

        Scenario.Outcome grown = pool.submit(service("vm", 3).migrate(true));

        assertThat(grown.decisions()).contains("stop other/0 on b: overloaded to a");
        assertThat(grown.warnings()).isEmpty();
    }

    @Test
    void aStartThatWaitsForRoomGoesToANodeThatComesUp() {
        pool.adopt(service("old", 4), "a");
        pool.stop("old");
        pool.submit(service("new", 4)).expect();

        pool.nodes(node("b", 4)).expect("start new/0 on b: requested");
    }

    @Test
    void anInstanceThatIsStartedAgainDoesNotFleeItsOwnOldCopy() {
        pool.adopt(service("web", 4), "a");
        pool.nodes(node("b", 4));
        pool.stop("web");
        pool.start("web").expect();

        pool.ack("web", 0, STOPPED);

        assertThat(pool.running("web")).containsExactly("a");
    }

    @Test
    void aStuckCopyKeepsItsRivalsAway() {
        pool.adopt(service("old", 1), "a");
        pool.nodes(node("b", 1));
        pool.stop("old");
        pool.ack("old", 0, STUCK);

        pool.submit(service("new", 1).apart(hard("old"))).expect("start new/0 on b: requested");
    }

    @Test
    void aRestartThatHasGrownWaitsForItsRoom() {
        pool.adopt(service("old", 2), "a");
        pool.adopt(service("web", 2).run(command("v1")), "a");
        pool.stop("old");
        pool.submit(service("web", 4).run(command("v2")));

        pool.ack("web", 0, STOPPED).expect();
        pool.ack("old", 0, STOPPED).expect("start web/0 on a: requested");
    }

    @Test
    void aGangStartsTogetherOnceAllItsRoomIsFree() {
        pool.adopt(service("old", 4), "a");
        pool.nodes(node("b", 4));
        pool.stop("old");
        pool.submit(service("solver", 4).instances(times(2)).gang(true)).expect();

        pool.ack("old", 0, STOPPED);

        assertThat(pool.running("solver")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aMigrationArrivesAndStopsIfItsTargetHasGoneMeanwhile() {
        pool.nodes(node("b", 4).confirms(true));
        pool.adopt(service("db", 1), "b");
        pool.adopt(service("vm", 1).migrate(true).after(needs("db")), "a");
        pool.move("vm", "b");
        pool.stop("db");

        assertThat(pool.ack("vm", 0, STOPPED).decisions()).contains("stop vm/0 on b: dependency");
    }

    @Test
    void aServiceThatIsDrainedInTheMiddleOfARestartIsNotHeldToItsCap() {
        pool.policy(Policy.builder().groups(List.of(group("lab", 1, false))));
        pool.adopt(service("web", 2).group("lab").run(command("v1")), "a");
        pool.submit(service("web", 2).group("lab").run(command("v2")));

        pool.nodes(node("a", 4).mode(NodeMode.DRAIN), node("b", 4)).expect();
        pool.ack("web", 0, STOPPED).expect("start web/0 on b: requested");
    }

    @Test
    void aRollingDrainCanBeCalledOff() {
        pool.adopt(service("web", 1).instances(times(2)), "a", "a");
        pool.nodes(node("a", 4).mode(NodeMode.DRAIN), node("b", 4).confirms(true))
                .expect("stop web/0 on a: drained to b");
        pool.nodes(node("a", 4).mode(NodeMode.ACTIVE)).expect();
        pool.ack("web", 0, STOPPED);

        pool.ack("web", 0, STARTED).expect();
    }

    @Test
    void aRunThatChangedWhileItsNodeWasLostIsRestartedOnItsReturn() {
        pool.adopt(service("web", 1).run(command("v1")), "a");
        becomes(Liveness.LOST);
        pool.submit(service("web", 1).run(command("v2")));

        becomes(Liveness.LIVE).expect("stop web/0 on a: requested");
    }

    @Test
    void aJobOnALostNodeIsNotTakenToHaveFinished() {
        pool.adopt(
                job("batch", 1, 5)
                        .recovery(new Recovery(
                                1, 3, Duration.ofHours(1), 1, Recovery.IfNodeLost.WAIT, Duration.ZERO, false, 0)),
                "a");
        becomes(Liveness.LOST);

        pool.advance(Duration.ofMinutes(10)).expect();
    }
}
