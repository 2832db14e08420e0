package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.changes;
import static dev.berth.core.example.Specs.given;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Ack;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.WorkloadChange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fine points of what a step may say. */
class InputRulesTest {
    private final Scenario pool = new Scenario();

    InputRulesTest() {
        pool.nodes(node("a", 2), node("b", 2));
    }

    @Test
    void anUnknownNameRefusesAllButRemoveAndAcks() {
        pool.stop("ghost").expectRefusal("stop", "ghost");
        pool.start("ghost").expectRefusal("start", "ghost");
        pool.move("ghost", null).expectRefusal("move", "ghost");
        pool.send(step().clear(List.of("ghost"))).expectRefusal("clear", "ghost");
        pool.send(step().fenced(List.of("ghost"))).expectRefusal("fenced", "ghost");
        pool.adopt(service("web", 1), "ghost").expectRefusal("runningOn", "ghost");
        pool.remove("ghost").expectWarning("ghost");
        pool.send(step().removeNodes(List.of("ghost"))).expectWarning("ghost");
        pool.send(step().acks(List.of(new Ack(new InstanceId("ghost", 0), Ack.Outcome.STARTED, null, null))))
                .expectWarning("ghost");
    }

    @Test
    void contradictionsAreRefused() {
        pool.policy(Policy.builder().groups(List.of(new GroupSpec("g", new Allowance.Plain(1000), 0.5, false, false))))
                .expectRefusal("both a quota and a share");
        pool.policy(Policy.builder().stickiness(-1)).expectRefusal("stickiness");
        pool.submit(service("web", 1).stickiness(-1.0)).expectRefusal("stickiness");
        pool.submit(service("web", 1), service("web", 2)).expectRefusal("duplicate workload web");
    }

    @Test
    void aCounterThatAWorkloadNamesCannotBeDropped() {
        pool.policy(Policy.builder().counters(amounts("licence", 1)));
        pool.submit(service("cad", 1).counters(amounts("licence", 1)));

        pool.policy(Policy.builder().counters(amounts("other", 1))).expectRefusal("cad", "licence");
    }

    @Test
    void aRefusedChangeOfPolicyStrandsNothingThatWaits() {
        pool.submit(service("old", 2).instances(times(2)), service("new", 2));
        pool.send(step().policy(given(Policy.builder().repack(true).build())).stop(List.of("ghost")))
                .expectRefusal("ghost");

        pool.stop("old");

        assertThat(pool.running("new")).containsExactly("a");
    }

    @Test
    void aCycleOfWithOnLabelsIsAllowed() {
        List<Affinity> withTheApp = List.of(new Affinity(null, Map.of("app", "shop"), null, null));

        pool.submit(
                        service("web", 1).labels(Map.of("app", "shop")).with(withTheApp),
                        service("db", 1).labels(Map.of("app", "shop")).with(withTheApp))
                .expect("start web/0 on a: requested", "start db/0 on a: requested");
    }

    @Test
    void aMoveTakesTheLowestNumberAndItsDestinationIgnoresSpread() {
        pool.submit(service("web", 1).instances(times(2)).spread("node"));

        pool.move("web", "b").expect("stop web/0 on a: manual to b", "start web/0 on b: manual");
    }

    @Test
    void aMoveAndARebalanceInAPausedPoolTakeEffectOnResume() {
        pool.submit(service("db", 0));
        pool.adopt(service("web", 1).instances(times(2)).spread("node"), "a", "a");
        pool.policy(Policy.builder().paused(true));

        pool.move("db", "b").expect();
        pool.rebalance().expect();
        pool.resume();

        assertThat(pool.running("db")).containsExactly("b");
        assertThat(pool.running("web")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void stoppingOrRemovingWhatIsFrozenWaitsForTheThaw() {
        pool.submit(service("db", 1).frozen(false), service("web", 1));
        pool.submit(service("db", 1).frozen(true));
        pool.nodes(node("b").mode(NodeMode.FROZEN));

        pool.stop("db").expect();
        pool.remove("web").expect();
        pool.submit(service("db", 1)).expect("stop db/0 on a: requested");
        pool.nodes(node("b").mode(NodeMode.ACTIVE)).expect("stop web/0 on b: requested");
    }

    @Test
    void aGivenStoppedTakesEffectThoughNothingElseChanged() {
        pool.submit(service("web", 1));

        pool.send(step().workloads(List.of(new WorkloadChange(service("web", 1).build(), true, List.of()))))
                .expect("stop web/0 on a: requested");
    }

    @Test
    void growthIsJudgedAfterTheStepsOwnStopsAndWithoutEviction() {
        pool.policy(Policy.builder().preemption(true).stickiness(Double.POSITIVE_INFINITY));
        pool.adopt(service("db", 1).priority(9), "a");
        pool.adopt(service("web", 1), "a");

        pool.submit(service("db", 2).priority(9)).expectRefusal("no room for its grown demand");
        pool.send(step().workloads(changes(service("db", 2).priority(9))).stop(List.of("web")))
                .expect("stop web/0 on a: requested");
    }

    @Test
    void growthIsJudgedInTheGrownDimensionsOnly() {
        pool.nodes(node("a").capacity("memory", 8));
        pool.adopt(service("db", 3), "a");

        pool.submit(service("db", 3).demand(new Amounts(Map.of("cpu", 3000L, "memory", 4000L))))
                .expect();
    }

    @Test
    void aFinishedJobCountsAsItsInstancesAndIsRememberedForADay() {
        List<Dependency> both = List.of(new Dependency(List.of("setup"), 2, false));
        pool.submit(job("setup", 1, 5).instances(times(2)));
        pool.advance(Duration.ofHours(24));

        pool.submit(service("web", 1).after(both)).expect("start web/0 on a: requested");
        pool.advance(Duration.ofMinutes(5)).expect();
        pool.submit(service("late", 1).after(both)).expect("wait late: dependency");
        pool.stop("web");
        pool.start("web").expect("start web/0 on a: requested");
    }

    @Test
    void aFinishedJobIsForgottenWhenItsNameIsUsedAgain() {
        pool.submit(job("setup", 1, 5));
        pool.advance(Duration.ofMinutes(5));
        pool.submit(job("setup", 1, 6));

        pool.submit(service("web", 1).after(needs("setup"))).expect("wait web: dependency");
    }

    @Test
    void aNewNameHasNoControlCharacterButAnyNameCanBeRemoved() {
        pool.nodes(node("a\nb")).expectRefusal("a\\x0ab has a control character");
        pool.submit(service("web", 1).labels(Map.of("tier\u001b", "x")))
                .expectRefusal("workload web", "control character");
        pool.remove("a\0b").expectWarning("there is no workload");
    }
}
