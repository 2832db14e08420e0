package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.command;
import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.hard;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.likes;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Preference;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fine points of moves and restarts. */
class MovingRulesTest {
    private final Scenario pool = new Scenario();

    MovingRulesTest() {
        pool.nodes(node("a", 4), node("b", 4));
    }

    @Test
    void theEarlierOfTwoReasonsCountsAndAStartAfterAWaitIsRequested() {
        pool.submit(service("web", 1).only(List.of("a")).require("!has(node.labels.broken)"));

        pool.nodes(node("a").mode(NodeMode.DRAIN).label("broken", "yes"))
                .expect("stop web/0 on a: drained", "wait web: no-node");
        pool.nodes(node("a").mode(NodeMode.ACTIVE).label("broken", null)).expect("start web/0 on a: requested");
    }

    @Test
    void aRestartInPlaceKeepsItsRoomCountersAndQuota() {
        pool.policy(Policy.builder().counters(amounts("licence", 0)).groups(List.of(group("g", 1, false))));
        WorkloadSpec.Builder cad = service("cad", 5).group("g").counters(amounts("licence", 1));
        pool.adopt(cad.run(command("v1")), "a");
        pool.nodes(node("a").mode(NodeMode.CORDON));

        pool.submit(cad.run(command("v2"))).expect("stop cad/0 on a: requested", "start cad/0 on a: requested");
    }

    @Test
    void anOptionalMoveKeepsItsCountersAndQuota() {
        pool.policy(Policy.builder().counters(amounts("licence", 0)).groups(List.of(group("g", 1, false))));
        WorkloadSpec.Builder cad = service("cad", 2).group("g").counters(amounts("licence", 1));
        pool.adopt(cad, "a");

        pool.submit(cad.prefer(likes("b", 1))).expect("stop cad/0 on a: preferred to b", "start cad/0 on b: preferred");
    }

    @Test
    void anOverloadMovesOnlyWhatDemandsTheExceededDimension() {
        pool.adopt(service("old", 3), "a");
        pool.adopt(WorkloadSpec.named("young"), "a");

        pool.nodes(node("a", 2)).expect("stop old/0 on a: overloaded to b", "start old/0 on b: overloaded");
    }

    @Test
    void aPreferredMoveGoesToTheBestScoreAmongThoseThatBeatTheBar() {
        pool.nodes(node("c", 40), node("d", 400));
        pool.policy(Policy.builder().weighers(List.of(new WeigherSpec("free/cpu", 100, null))));
        pool.adopt(service("web", 1), "a");

        pool.submit(service("web", 1)
                        .stickiness(1.0)
                        .prefer(List.of(
                                new Preference("b", null, 3),
                                new Preference("c", null, 2),
                                new Preference("d", null, 1))))
                .expect("stop web/0 on a: preferred to c", "start web/0 on c: preferred");
    }

    @Test
    void aRebalanceDoesNotGoWhereAPreferenceWouldUndoIt() {
        pool.adopt(service("web", 1).instances(times(2)).prefer(likes("a", 0.1)), "a", "a");
        pool.nodes(node("b", 40));

        pool.rebalance().expect();
    }

    @Test
    void anEvacuationIgnoresStickinessEvictsNothingAndLeavesTiedInstances() {
        pool.policy(Policy.builder().preemption(true).stickiness(Double.POSITIVE_INFINITY));
        pool.adopt(service("low", 3), "b");
        pool.submit(service("agent", 0).instances(new InstanceCount.All()));
        pool.adopt(service("small", 1), "a");
        pool.adopt(service("big", 3).priority(9), "a");

        pool.nodes(node("a").mode(NodeMode.EVACUATE))
                .expect("stop small/0 on a: drained to b", "start small/0 on b: drained");
    }

    @Test
    void aUnitIsNotGatheredAtTheCostOfAFollowerThatWouldEvictTheNewMember() {
        Scenario full = new Scenario();
        full.policy(Policy.builder().preemption(true));
        full.nodes(node("a", 4), node("b", 4));
        full.submit(
                service("db", 0),
                service("web", 1).instances(times(3)).with(hard("db")).priority(3));

        assertThat(full.submit(service("cache", 2).with(hard("db")))
                        .expect("wait cache: no-room")
                        .warnings())
                .isEmpty();
    }

    @Test
    void anEvacuationMovesAUnitWholeOrNotAtAll() {
        pool.nodes(node("b", 2));
        pool.submit(service("db", 2), service("web", 1).with(hard("db")));

        pool.nodes(node("a").mode(NodeMode.EVACUATE)).expect();
        pool.nodes(node("b", 3))
                .expect(
                        "stop db/0 on a: drained to b",
                        "stop web/0 on a: drained to b",
                        "start db/0 on b: drained",
                        "start web/0 on b: drained");
    }

    @Test
    void aMoveThatPassesOverTheBestNodeForAFollowersSakeDoesNotClaimTheBestScore() {
        pool.nodes(node("c", 2));
        pool.adopt(service("db", 1), "a");
        pool.adopt(service("web", 0).instances(times(2)).with(hard("db")).never(List.of("b")), "a", "a");

        assertThat(pool.nodes(node("a").mode(NodeMode.EVACUATE))
                        .events(InstanceFact.Placed.class)
                        .findFirst())
                .hasValueSatisfying(placed -> assertThat(
                                List.of(placed.node(), placed.choice().basis()))
                        .containsExactly("c", Choice.Basis.MOVE));
    }

    @Test
    void anEvacuationRespectsAHold() {
        pool.adopt(job("running", 3, 60), "b");
        pool.adopt(service("web", 1), "a");
        pool.submit(job("wide", 4, 60));
        pool.advance(Duration.ofMinutes(15));

        pool.nodes(node("a").mode(NodeMode.EVACUATE)).expect();
        pool.nodes(node("a").mode(NodeMode.DRAIN)).expect("stop web/0 on a: drained to b", "start web/0 on b: drained");
    }

    @Test
    void aMovesFreedomFromPreferencesCoversItsUnitAndEndsWithARestart() {
        pool.submit(service("db", 1), service("web", 1).with(hard("db")).prefer(likes("a", 5)));

        assertThat(pool.move("db", "b").decisions())
                .contains("stop db/0 on a: manual to b", "stop web/0 on a: together to b");
        pool.nodes(node("a", 8)).expect();
        pool.submit(service("db", 1).run(command("v2")));

        assertThat(pool.running("db")).containsExactly("a");
    }

    @Test
    void aMoveDoesNotBindARebalance() {
        pool.nodes(node("a", 40));
        pool.submit(service("web", 1));
        pool.move("web", "b");

        pool.rebalance().expect("stop web/0 on b: rebalanced to a", "start web/0 on a: rebalanced");
    }

    @Test
    void aFollowerThatAlsoRunsAfterLeavesAsTogetherOrAsDependency() {
        pool.submit(
                service("db", 1).migrate(true),
                service("web", 1).with(hard("db")).after(needs("db")));

        pool.move("db", "b")
                .expect(
                        "stop web/0 on a: together to b",
                        "stop db/0 on a: manual live to b",
                        "start db/0 on b: manual",
                        "start web/0 on b: together");
        pool.stop("db").expect("stop web/0 on b: dependency", "stop db/0 on b: requested", "wait web: dependency");
    }

    @Test
    void anInstanceThatNeedsARestartDoesNotMoveLive() {
        pool.submit(service("vm", 1).migrate(true).run(command("v1")));

        assertThat(pool.submit(service("vm", 1).migrate(true).run(command("v2")).never(List.of("a")))
                        .events(Decision.Stop.class))
                .singleElement()
                .matches(stop -> !stop.live() && "b".equals(stop.to()));
    }

    @Test
    void aChangedRunAndAnOptionalMoveWaitForAStartOnlyEntry() {
        WorkloadSpec.Builder web = service("web", 1).after(List.of(new Dependency(List.of("dns"), 1, true)));
        pool.submit(service("dns", 0), web.prefer(likes("a", 1)));
        pool.stop("dns");

        pool.submit(web.run(command("v2")).prefer(likes("b", 1))).expect();
        pool.start("dns");

        assertThat(pool.running("web")).containsExactly("b");
    }

    @Test
    void anyOtherRestartGivesUpItsRoomWhileAStartOnlyEntryDoesNotHold() {
        pool.submit(
                service("dns", 0),
                service("db", 0),
                service("web", 1)
                        .only(List.of("a"))
                        .after(List.of(new Dependency(List.of("dns"), 1, true), Dependency.on("db"))));
        pool.stop("dns");

        assertThat(pool.submit(service("db", 0).run(command("v2"))).decisions())
                .contains("stop web/0 on a: dependency", "wait web: dependency");
        assertThat(pool.use("a").used().of("cpu")).isZero();
    }

    @Test
    void aFollowerOfLabelsJoinsAGangThatComesAfterIt() {
        Map<String, String> web = Map.of("tier", "web");
        pool.adopt(service("proxy", 1).with(List.of(new Affinity(null, web, null, null))), "a");
        pool.submit(service("web", 1)
                .labels(web)
                .only(List.of("b"))
                .instances(times(2))
                .gang(true));

        assertThat(pool.running("proxy")).containsExactly("b");
    }
}
