package dev.berth.core.example;

import static dev.berth.core.example.Specs.group;
import static dev.berth.core.example.Specs.hard;
import static dev.berth.core.example.Specs.job;
import static dev.berth.core.example.Specs.likes;
import static dev.berth.core.example.Specs.needs;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Policy;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fine points of choosing a node, and of the order of the queue. */
class ChoosingRulesTest {
    private final Scenario pool = new Scenario();

    @Test
    void roomIsCheckedOnlyWhereItIsDemanded() {
        pool.nodes(node("a", 1).capacity("memory", 1));
        pool.adopt(service("hog", 3), "a");

        pool.submit(WorkloadSpec.named("cache").demand(new Amounts(Map.of("cpu", 0L, "memory", 1000L))))
                .expect("start cache/0 on a: requested");
    }

    @Test
    void theLastNodeIsRememberedUntilTheWorkloadIsRemoved() {
        pool.nodes(node("a", 2), node("b", 2));
        pool.adopt(service("web", 1), "b");
        pool.stop("web");

        pool.start("web").expect("start web/0 on b: requested");
        pool.remove("web");
        pool.submit(service("web", 1)).expect("start web/0 on a: requested");
    }

    @Test
    void aTieGoesToTheLowestNameByCodePoint() {
        pool.nodes(node("🚢", 1), node("ｚ", 1));

        pool.submit(service("web", 1)).expect("start web/0 on ｚ: requested");
    }

    @Test
    void nodesWithoutTheSpreadLabelShareOneValue() {
        pool.nodes(node("a", 8), node("b", 8), node("c", 2).label("rack", "r1"));

        pool.submit(service("web", 1).instances(times(2)).spread("rack"));

        assertThat(pool.running("web")).containsExactly("a", "c");
    }

    @Test
    void aNodeWithoutTheByLabelSatisfiesNoWithAndBreaksNoApart() {
        List<Affinity> rackOfDb = List.of(new Affinity("db", Map.of(), "rack", null));
        pool.nodes(node("a", 8));

        pool.submit(
                        service("db", 1),
                        service("near", 1).with(rackOfDb),
                        service("far", 1).apart(rackOfDb))
                .expect("start db/0 on a: requested", "start far/0 on a: requested", "wait near: no-node");
    }

    @Test
    void aMemberThatAlsoSharesALabelWithItsTargetCountsInItsUnit() {
        pool.nodes(node("a", 8), node("b", 4).label("rack", "r1"));

        pool.submit(
                        service("db", 1),
                        service("web", 1)
                                .with(List.of(
                                        new Affinity("db", Map.of(), null, null),
                                        new Affinity("db", Map.of(), "rack", null))))
                .expect("start db/0 on b: requested", "start web/0 on b: requested");
    }

    @Test
    void aSoftRuleCountsOnceHoweverManyInstancesMatch() {
        pool.nodes(node("a", 8), node("b", 8));
        pool.adopt(service("db", 0).instances(times(3)).stickiness(Double.POSITIVE_INFINITY), "a", "a", "a");

        pool.submit(service("web", 1)
                        .with(List.of(new Affinity("db", Map.of(), null, 2.0)))
                        .prefer(likes("b", 3)))
                .expect("start web/0 on b: requested");
    }

    @Test
    void aMembersLabelRuleIsMetByAnotherMemberOfItsUnit() {
        Map<String, String> tier = Map.of("tier", "db");
        pool.nodes(node("a", 8), node("b", 4));
        pool.adopt(service("other", 0).labels(tier), "b");

        pool.submit(
                        service("db", 1).labels(tier),
                        service("app", 1).with(List.of(hard("db").get(0), new Affinity(null, tier, null, null))))
                .expect("start db/0 on a: requested", "start app/0 on a: requested");
    }

    @Test
    void aUnitGoesWhereItsMembersCanShareALabelsDomain() {
        Map<String, String> tier = Map.of("tier", "db");
        pool.nodes(node("a", 8), node("b", 4).label("rack", "r1"));

        pool.submit(
                        service("db", 1).labels(tier),
                        service("app", 1).with(List.of(hard("db").get(0), new Affinity(null, tier, "rack", null))))
                .expect("start db/0 on b: requested", "start app/0 on b: requested");
    }

    @Test
    void aChangedPerNodeStopsAndStartsWithTheLowestFreeNumber() {
        pool.nodes(node("a", 8), node("b", 8), node("c", 8));
        pool.submit(service("web", 1).instances(new InstanceCount.PerNode(Map.of("a", 1, "b", 1))));

        pool.submit(service("web", 1).instances(new InstanceCount.PerNode(Map.of("b", 1))))
                .expect("stop web/0 on a: requested");
        pool.submit(service("web", 1).instances(new InstanceCount.PerNode(Map.of("b", 1, "c", 1))))
                .expect("start web/0 on c: requested");
        pool.move("web", "a").expectRefusal("cannot be moved");
    }

    @Test
    void aStoppedWorkloadLendsNoPriority() {
        pool.submit(
                service("other", 1),
                service("db", 1),
                service("web", 0).after(needs("db")).priority(9));
        pool.stop("web");

        pool.nodes(node("a", 1)).expect("start other/0 on a: requested");
    }

    @Test
    void aTargetByLabelInheritsPriorityAndThatCountsInEvictions() {
        pool.policy(Policy.builder().preemption(true));
        pool.nodes(node("a", 1));
        pool.submit(service("batch", 1).priority(5));

        pool.submit(
                service("db", 1).labels(Map.of("tier", "db")),
                service("web", 0)
                        .with(List.of(new Affinity(null, Map.of("tier", "db"), null, null)))
                        .priority(9));

        assertThat(pool.running("db")).containsExactly("a");
        assertThat(pool.running("batch")).isEmpty();
    }

    @Test
    void aReplacedWorkloadKeepsItsPlaceInLine() {
        pool.submit(service("first", 1), service("second", 1));
        pool.submit(service("first", 1).labels(Map.of("version", "2")));

        pool.nodes(node("a", 1)).expect("start first/0 on a: requested");
    }

    @Test
    void havingJustLostItsPlaceLastsOnePass() {
        pool.nodes(node("a", 1));
        pool.submit(service("early", 1).never(List.of("a")), service("late", 1));
        pool.nodes(node("a").mode(NodeMode.DRAIN)).expect("stop late/0 on a: drained", "wait late: no-node");

        pool.nodes(node("b", 1)).expect("start early/0 on b: requested");
    }

    @Test
    void aGangThatPartlyFitsWaitsAsAGang() {
        pool.nodes(node("a", 2));

        pool.submit(service("mpi", 1).instances(times(3)).gang(true)).expect("wait mpi: gang");
    }

    @Test
    void aHoldEndsWhenItsHolderCouldNoLongerFitThere() {
        pool.nodes(node("a", 4));
        pool.submit(job("running", 2, 60), job("wide", 4, 60));
        pool.advance(Duration.ofMinutes(15));
        pool.submit(job("small", 1, 60)).expect("wait small: held");

        pool.nodes(node("a", 3)).expect("start small/0 on a: requested");

        assertThat(pool.heldNodes()).isEmpty();
    }

    @Test
    void aGroupsFiguresAreItsOwnAndInTheQuotaDimension() {
        pool.policy(Policy.builder()
                .groups(List.of(group("physics", 6, false), group("physics.hep", 4, false)))
                .groupOrder("group.waiting + 1"));
        pool.nodes(node("a", 6));

        pool.submit(service("sim", 2).group("physics.hep").instances(times(5)));

        assertThat(pool.engine().groups().stream().map(use -> List.of(use.name(), use.key(), use.quota(), use.inUse())))
                .containsExactlyInAnyOrder(
                        List.of("physics", 1.0, 2.0, 0.0),
                        List.of("<none>", 1.0, 0.0, 0.0),
                        List.of("physics.hep", 7.0, 4.0, 4.0));
    }
}
