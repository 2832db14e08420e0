package dev.berth.core.example;

import static dev.berth.core.example.Specs.amounts;
import static dev.berth.core.example.Specs.node;
import static dev.berth.core.example.Specs.service;
import static dev.berth.core.example.Specs.step;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What a host says of itself, against what operators have set. */
class ReportsTest {
    private final Scenario pool = new Scenario();

    private static CapacityReport report(double cpu) {
        return new CapacityReport("a", amounts("cpu", cpu), Map.of("rack", "r1"), Map.of());
    }

    @Test
    void aFirstReportAddsTheNodeAndTheSameOneAgainIsNoNews() {
        pool.submit(service("web", 2));

        pool.send(report(4)).expect("start web/0 on a: requested");

        assertThat(pool.engine().isNews(report(4))).isFalse();
        assertThat(pool.engine().isNews(report(5))).isTrue();
    }

    @Test
    void aNodeHasTheAbilitiesOfItsLastReportAndAnUnknownOneIsHarmless() {
        pool.submit(service("web", 2));
        Abilities later = new Abilities(Set.of("command", "teleport"));

        pool.send(new CapacityReport(
                        "a", amounts("cpu", 4), Map.of(), Map.of(), false, null, 0, later, null, List.of()))
                .expect("start web/0 on a: requested");
        assertThat(pool.use("a").abilities()).isEqualTo(later);

        pool.send(report(4)).expect();
        assertThat(pool.use("a").abilities().names()).containsExactly("command", "fence", "migrate", "ocf");
    }

    @Test
    void anOperatorsCapacityOutlastsReportsUntilItIsDeleted() {
        pool.send(report(8));
        pool.nodes(node("a", 2));
        pool.submit(service("web", 4)).expect("wait web: no-room");

        pool.send(report(16)).expect();
        pool.nodes(node("a").withoutCapacity("cpu")).expect("start web/0 on a: requested");

        assertThat(pool.use("a").limit()).isEqualTo(amounts("cpu", 16));
    }

    @Test
    void anOperatorsLabelModeAndReserveOutlastReports() {
        pool.nodes(node("a").label("rack", "r2").reserved("cpu", 1).mode(NodeMode.CORDON));
        pool.submit(service("web", 1).require("node.labels.rack == 'r2'"));

        pool.send(report(4)).expect();
        pool.nodes(node("a").mode(NodeMode.ACTIVE)).expect("start web/0 on a: requested");

        assertThat(pool.use("a").limit()).isEqualTo(amounts("cpu", 3));
    }

    @Test
    void aRemovedNodeStaysRemovedUntilAnOperatorAddsIt() {
        pool.send(report(4));
        pool.send(step().removeNodes(List.of("a")));
        pool.submit(service("web", 1)).expect("wait web: no-node");

        pool.send(report(8)).expect();
        pool.nodes(node("a")).expect("start web/0 on a: requested");
    }

    @Test
    void aReportThatShrinksANodeStopsNothingThatHasNowhereToGo() {
        pool.send(report(4));
        pool.submit(service("web", 3));

        pool.send(report(2)).expect().expectWarning("node a is overloaded");
    }

    @Test
    void aSecondAgentIsRefusedWithBothNamed() {
        pool.send(reportOf("alder", 1));

        pool.send(reportOf("birch", 2)).expectRefusal("node a", "alder", "birch");

        assertThat(pool.engine().isNews(reportOf("alder", 1))).isFalse();
        pool.send(reportOf("alder", 3)).expect();
        assertThat(pool.engine().isNews(reportOf("alder", 3))).isFalse();
    }

    @Test
    void aLostNodeWithWaitWorkPassesToAnotherAgentOnlyOnceItIsFenced() {
        pool.send(reportOf("alder", 1));
        pool.submit(Specs.service("db", 1).run(Specs.command("db")));
        pool.send(new LivenessChange(Map.of("a", Liveness.LOST))).expectWarning("db may still run");
        pool.advance(Duration.ofHours(1));

        pool.send(reportOf("birch", 2)).expectRefusal("birch waits for fenced: [a]", "db");

        pool.send(Specs.step().fenced(List.of("a")));
        pool.send(reportOf("birch", 2)).expect("start db/0 on a: requested");
    }

    @Test
    void aNodeThatIsRemovedAndAddedAgainIsAnyAgentsToTake() {
        pool.send(reportOf("alder", 1));
        pool.send(Specs.step().removeNodes(List.of("a")));
        pool.nodes(Specs.node("a"));

        pool.send(reportOf("birch", 2)).expect();

        assertThat(pool.engine().lease("a").orElseThrow().agent()).isEqualTo("birch");
    }

    private static CapacityReport reportOf(String agent, long epoch) {
        return new CapacityReport(
                "a",
                amounts("cpu", 4),
                Map.of(),
                Map.of(),
                true,
                Duration.ofSeconds(30),
                epoch,
                Abilities.BASELINE,
                agent,
                List.of());
    }

    @Test
    void aBadReportIsRefusedAndTheLastGoodOneStands() {
        pool.send(report(4));

        pool.send(report(-1)).expectRefusal("node a", "negative");

        assertThat(pool.use("a").limit()).isEqualTo(amounts("cpu", 4));
    }

    @Test
    void theWaitOfATiedInstanceIsExplainedOnItsOwnNode() {
        pool.nodes(node("a", 1), node("b", 4).mode(NodeMode.CORDON));
        pool.submit(service("worker", 2).instances(new InstanceCount.PerNode(Map.of("a", 1, "b", 1))));

        assertThat(pool.engine().explainWait("worker", 0).orElseThrow().reason())
                .isEqualTo(WaitReason.NO_ROOM);
        assertThat(pool.engine().explainWait("worker", 1).orElseThrow().reason())
                .isEqualTo(WaitReason.NO_NODE);
    }
}
