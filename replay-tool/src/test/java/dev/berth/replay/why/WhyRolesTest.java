package dev.berth.replay.why;

import static dev.berth.replay.SimulatedJournal.ack;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.client.wire.JournalWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.replay.RandomJournal;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.history.History;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Moment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code why} and {@code history} say of primaries and their followers. */
class WhyRolesTest {
    private static final String PAIR = """
   nodes: [{name: a}, {name: b}]
   attributes: [{node: a, name: master-pg, value: "10"}, {node: b, name: master-pg, value: "5"}]
   workloads:
     - {name: pg, instances: 2, maxPerNode: 1, stickiness: 20, promote: {}}
     - {name: address, with: [{workload: pg, role: promoted}]%s}
   """;

    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    private Explanation why(String steps, String workload) {
        return Why.explain(SimulatedJournal.of(folder, steps).journal(), null, workload, null);
    }

    private static String score(String node, int value) {
        return "---\nattributes: [{node: " + node + ", name: master-pg, value: \"" + value + "\"}]\n";
    }

    private static String failoverUpTo(String line) {
        String steps = SimulatedJournal.history("failover");
        return steps.substring(0, steps.indexOf(line));
    }

    private static List<String> details(List<Explanation.Evidence> findings) {
        return Lists.transform(findings, Explanation.Evidence::detail);
    }

    private static List<String> summaries(Explanation why) {
        return Lists.transform(why.causes(), Cause::summary);
    }

    @Test
    void aFailoverIsToldFromTheFencingToTheAddress() {
        Explanation pg = why(SimulatedJournal.history("failover"), "pg");
        assertThat(pg.verdict())
                .startsWith("pg/1 was promoted on b, after pg/0 had lost the role on a because a was lost.");
        assertThat(details(pg.findings()))
                .endsWith(
                        "pg/1 on b: 150 = score 100 + 50 (address: prefer b); chosen",
                        "pg/2 on c: -999880 = score 120 - 1000000 (address could not run there)");
        assertThat(summaries(pg)).containsSubsequence("pg/0 gave up its place on a (lost)", "fenced a");
        Explanation address = why(SimulatedJournal.history("failover"), "address");
        assertThat(summaries(address)).containsSubsequence("b confirmed that pg/1 had been promoted", "fenced a");
        assertThat(details(address.findings())).contains("it must be with the primary of pg, which was pg/1 on b");
    }

    @Test
    void aPrimaryOnALostNodeIsNotReplaced() {
        assertThat(details(why(failoverUpTo("by: ana"), "pg").pending()))
                .anyMatch(
                        it -> it.endsWith(
                                "ifNodeLost replace never makes a second primary, so as with wait, the copy counts as ended only after fenced: [a]"));
    }

    @Test
    void aSwitchoverGoesBackToTheScoreAndWaitsForEachHost() {
        String steps = failoverUpTo("silence") + score("b", 2000).substring(4);
        assertThat(details(why(steps, "pg").pending()))
                .contains(
                        "the demotion of pg/0 on a waits for address, which runs after it, to be confirmed stopped",
                        "the promotion of pg/1 on b waits until pg/0 is known to be no primary any more");
        steps += ack("address", "stopped");
        assertThat(why(steps, "pg").verdict()).isEqualTo("pg/0 was demoted on a because another candidate was better.");
        steps += ack("pg", "demoted");
        assertThat(summaries(why(steps, "pg")))
                .containsExactly(
                        "a confirmed that pg/0 had been demoted",
                        "pg/1 was chosen as a primary (preferred)",
                        "pg/0 had to give up its role (preferred)",
                        "set attribute master-pg of b to 2000");
        assertThat(details(why(steps, "address").pending()))
                .contains(
                        "the start of address on b waits for pg/1, which it runs after, to be confirmed in its new role");
    }

    @Test
    void aBetterCandidateSaysWhatKeepsItOut() {
        String lead = "pg/1 is ahead of pg/0 by %d, but does not take over: %s";
        assertThat(details(why(PAIR.formatted("") + score("b", 30), "pg").pending()))
                .containsExactly(lead.formatted(20, "that is not above the stickiness of 20"));
        assertThat(details(why(PAIR.formatted(", stickiness: INFINITY") + score("b", 50), "pg")
                        .pending()))
                .containsExactly(lead.formatted(40, "address would have to move, and has infinite stickiness"));
        assertThat(details(why(PAIR.formatted("") + score("b", 50) + "---\nmove: [{workload: pg, to: a}]", "pg")
                        .pending()))
                .containsExactly(lead.formatted(
                        40, "a move chose the primary, and that holds until a clear, or a change of promote"));
    }

    @Test
    void withoutAPrimaryBothItAndItsFollowerSayWhy() {
        String steps = PAIR.formatted("") + score("b", -1) + score("a", -1);
        assertThat(why(steps, "pg").verdict())
                .isEqualTo(
                        "pg/0 was demoted on a because it had a negative score. pg has no primary, as no replica can be chosen.");
        assertThat(details(why(steps, "pg").findings()))
                .contains("pg/0 had a negative score, so it could not be a primary");
        Explanation address = why(steps, "address");
        assertThat(address.cause().summary()).isEqualTo("set attribute master-pg of a to -1");
        assertThat(details(requireNonNull(address.waiting()).findings()))
                .contains("pg/1 on b: score -1; ruled out, as it has a negative score");
    }

    @Test
    void aStrayGoesBackToTheHostThatFoundIt() {
        Explanation why = why(
                PAIR.formatted("") + "---\nacks: [{workload: address, instance: 0, node: b, outcome: stray}]",
                "address");
        assertThat(why.verdict())
                .isEqualTo("address/1 was stopped on b because it was found running there without an order.");
        assertThat(why.cause().summary()).contains("stray");
    }

    @Test
    void aWorkloadsHistoryHasItsScores() {
        List<String> lines = new ArrayList<>();
        History.list(
                SimulatedJournal.of(folder, PAIR.formatted("") + score("b", 50)).history(),
                new History.Filter("pg", null, Moment.START, Moment.END),
                line -> lines.add(line.summary()));
        assertThat(lines)
                .endsWith(
                        "master-pg of node b was set to 50",
                        "was demoted on a because another node was better",
                        "was promoted on b in place of the primary on a");
    }

    @Test
    void theCandidatesStandAsTheyDidWhenThePromotionWasPublished() {
        Explanation why = why("""
   nodes: [{name: a, confirms: true}, {name: b, confirms: true}]
   workloads: [{name: pg, instances: 2, maxPerNode: 1, promote: {}}]
   ---
   acks: [{workload: pg, instance: 0, outcome: started, attributes: [{node: a, name: master-pg, value: "10"}]}]
   ---
   acks: [{workload: pg, instance: 1, outcome: started, attributes: [{node: b, name: master-pg, value: "4"}]}]
   """, "pg");
        assertThat(why.verdict()).isEqualTo("pg/0 was promoted on a. It was ahead of pg/1 on b by 6.");
        assertThat(details(why.findings())).containsExactly("pg/0 on a: score 10; chosen", "pg/1 on b: score 4");
    }

    @Test
    void aLostPrimaryComesBeforeItsPromotion() {
        assertThat(why(failoverUpTo("by: ana"), "pg").verdict())
                .startsWith(
                        "The primary, pg/0, is on a, which is lost, and waits for that node to be fenced. pg/0 was promoted");
        assertThat(why(failoverUpTo("by: ana"), "address").verdict())
                .startsWith("address is on a, which is lost, and waits for that node to be fenced. ");
    }

    @Test
    void anOperatorsSwitchIsNotPutDownToScores() {
        assertThat(why(PAIR.formatted("") + "---\nmove: [{workload: pg, to: b}]", "pg")
                        .verdict())
                .isEqualTo("pg/1 was promoted on b, after pg/0 had lost the role on a on request.");
    }

    @Test
    void aPrimaryThatIsTakenOverIsOnlyConfirmed() {
        String steps = """
   nodes: [{name: a}]
   attributes: [{node: a, name: master-pg, value: "10"}]
   workloads: [{name: pg, promote: {}, runningOn: [a], promotedOn: [a]}]
   """;
        List<Entry> entries = new ArrayList<>();
        SimulatedJournal.simulate(steps, (pool, pass) -> entries.addAll(pass));
        Engine engine = Engine.empty();
        entries.forEach(engine::fold);
        entries.addAll(engine.decide(
                new CapacityReport(
                        "a",
                        Amounts.NONE,
                        Map.of(),
                        Map.of(),
                        true,
                        Duration.ofSeconds(30),
                        7,
                        new Abilities(Set.of(Abilities.ROLES)),
                        null,
                        List.of()),
                engine.head().timeMs()));
        RandomJournal journal = new RandomJournal(
                "takeover", entries, Lists.transform(entries, entry -> JournalWire.toAvro("default", entry, null)));

        assertThat(Why.explain(journal, null, "pg", null).verdict())
                .isEqualTo("pg was already a primary on a, and the agent there was asked to confirm the role.");
    }

    @Test
    void aPrimaryGivesWayForAFollowerThatIsBanned() {
        String steps = PAIR.formatted(", maxFailures: 1") + ack("address", "failed");
        assertThat(why(steps, "pg").verdict())
                .startsWith(
                        "pg/1 was promoted on b, after pg/0 had lost the role on a because failures had banned address, which follows the primary, from a.");
    }
}
