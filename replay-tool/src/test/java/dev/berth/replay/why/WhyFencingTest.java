package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.history.History;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.minimize.Minimizer;
import dev.berth.replay.status.StatusReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Questions about work that a fencer has freed. */
class WhyFencingTest {
    private static final String LOST = """
            nodes: [{name: a, lease: 30s}, {name: b}]
            workloads: [{name: db, ifNodeLost: wait, runningOn: [a]}]
            ---
            silence: [a]
            ---
            advance: 31s
            """;
    private static final String STUCK = """
            nodes: [{name: a, confirms: true}, {name: b}]
            workloads: [{name: db, runningOn: [a]}]
            ---
            nodes: [{name: a, mode: drain}]
            """ + SimulatedJournal.ack("db", "stuck");
    private static final String BEGINS = step("begun", ", timeout: 1m");
    private static final String FAILS = BEGINS + step("failed", ", cause: secret cause");
    private static final String SUCCEEDS = BEGINS + step("succeeded", "") + "fenced: [a]\n";

    private static final String BEGAN = "fencer secret-host began to fence a with secret_agent (reboot)";
    private static final String FAILED =
            "fencer secret-host failed to fence a with secret_agent (reboot): secret cause";
    private static final String SWITCHED = "fencer secret-host switched a off with secret_agent (reboot); fenced a";
    private static final String ASKED = "fencing: [{node: a, stage: asked}]\n";
    private static final String WAITS = "db is on a, which is lost, and waits for that node to be fenced.";
    private static final String SILENCE = "a sent no report for a whole lease";

    @TempDir
    Path folder = Path.of("");

    private static String step(String stage, String more) {
        return "---\nadvance: 1s\nfencing: [{node: a, stage: " + stage
                + ", fencer: secret-host, device: {agent: secret_agent}" + more + "}]\n";
    }

    @Test
    void whyReadsFromTheSilenceThroughEachTry() {
        assertThat(causes(LOST + FAILS + SUCCEEDS)).containsExactly(SILENCE, BEGAN, FAILED, BEGAN, SWITCHED);
    }

    @Test
    void aStuckCopysTriesComeBetweenItsStopAndItsStart() {
        assertThat(causes(STUCK + FAILS + SUCCEEDS))
                .startsWith("set node a to drain")
                .endsWith("ack db/0 as stuck", BEGAN, FAILED, BEGAN, SWITCHED);
    }

    @Test
    void anOperatorsRequestIsTheRoot() {
        assertThat(causes(LOST.replace("silence: [a]", "note: all is well") + "fencing: [{node: a, stage: asked}]\n"
                        + SUCCEEDS))
                .containsExactly("fencing of a was asked for", BEGAN, SWITCHED);
    }

    @Test
    void theTriesOfAnEarlierLossAreLeftOut() {
        assertThat(causes(LOST + FAILS + "---\nresume: [a]\n---\nsilence: [a]\n---\nadvance: 31s\n" + SUCCEEDS))
                .containsExactly(SILENCE, BEGAN, SWITCHED);
    }

    @Test
    void aLongRunOfFailuresKeepsItsRootAndItsEndAcrossCheckpoints() {
        assertThat(causes(LOST + FAILS.repeat(60) + SUCCEEDS))
                .hasSizeLessThan(45)
                .startsWith(SILENCE)
                .endsWith(FAILED, BEGAN, SWITCHED);
    }

    @Test
    void workThatStillWaitsShowsTheLatestTry() {
        assertThat(SimulatedJournal.of(folder, LOST + FAILS)
                        .why("db")
                        .path("pending")
                        .toString())
                .contains("every device has failed", FAILED);
    }

    @Test
    void theNodesHistoryHasEachTryBeforeTheMove() {
        List<String> lines = new ArrayList<>();
        History.list(
                SimulatedJournal.of(folder, LOST + FAILS + SUCCEEDS).history(),
                new History.Filter(null, "a", Moment.START, Moment.END),
                event -> lines.add(event.summary()));

        assertThat(lines).containsSubsequence(BEGAN, FAILED, BEGAN, SWITCHED, "moved from a to b because a was lost");
    }

    @Test
    void aFencerIsRefusedInAWhatIfThatDoesNotNeedIt() {
        SimulatedJournal journal = SimulatedJournal.of(folder, LOST + FAILS + SUCCEEDS);

        assertThat(journal.whatIf("repack=true").path("firstDifference").isNull())
                .isTrue();
        assertThat(journal.whatIf("workloads.db.ifNodeLost=replace")
                        .at("/firstDifference/whatIf/0/reason")
                        .asText())
                .isEqualTo("lost");
    }

    @Test
    void anonymizingLeavesNoFencerAgentOrCause() {
        SimulatedJournal journal = SimulatedJournal.of(folder, LOST + FAILS + SUCCEEDS);
        Explanation why = Why.explain(journal.journal(), null, "db", null);

        for (Duration limit : List.of(Duration.ZERO, Duration.ofSeconds(45))) {
            String file = Minimizer.minimize(
                            journal.journal(),
                            why.pool(),
                            requireNonNull(why.decision()),
                            new Minimizer.Options(true, limit, steps -> {}))
                    .stepFile();
            assertThat(file).contains("fenced: [node1]").doesNotContain("secret");
            SimulatedJournal.simulate(file, (pool, pass) -> {});
        }
    }

    private List<String> causes(String steps) {
        Explanation why = Why.explain(SimulatedJournal.of(folder, steps).journal(), null, "db", null);
        return Lists.reverse(Lists.transform(why.causes(), Cause::summary));
    }

    @Test
    void aLostNodeAndFailingDevicesComeFirst() {
        assertThat(verdict(LOST + FAILS)).startsWith(WAITS + " Fencing is failing. db was adopted");
    }

    @Test
    void fencingThatIsHeldBackSaysWhy() {
        String paused = LOST + FAILS + "---\npolicy: {paused: true}\n";
        assertThat(verdict(paused)).startsWith(WAITS + " Fencing is held back, as the pool is paused.");
        assertThat(notice(paused)).endsWith("fenced: [a]. Fencing is held back, as the pool is paused");

        String outage = LOST.replace("{name: b}", "{name: b, lease: 30s}").replace("silence: [a]", "silence: [a, b]");
        assertThat(notice(outage)).endsWith("Fencing is held back, as no other node is in touch either");
        assertThat(SimulatedJournal.of(folder, outage).why("db").path("pending").toString())
                .contains("no fencer may switch a off, as no other node is in touch either");
    }

    @Test
    void aFailureFromBeforeTheLossIsNotThePresentState() {
        String steps = LOST.replace("silence: [a]\n", ASKED + FAILS + "---\nsilence: [a]\n");
        assertThat(verdict(steps)).startsWith(WAITS + " db was adopted");
        assertThat(notice(steps)).endsWith("fenced: [a]");
        assertThat(notice(steps + BEGINS)).endsWith(BEGAN).doesNotContain("failing");
        assertThat(notice(steps + FAILS)).contains("Fencing is failing");
    }

    @Test
    void aFailureFromBeforeACopyWasStuckIsNotEither() {
        assertThat(notice(STUCK.replace("---\nnodes:", "---\n" + ASKED + FAILS + "---\nadvance: 1s\nnodes:")))
                .endsWith("fenced: [a]");
    }

    @Test
    void aRefusedTryNeverBegan() {
        String refused = BEGINS.replace("secret-host", "other") + "expect: {refused: is at it already}\n";
        List<String> causes = new ArrayList<>();
        History.list(
                SimulatedJournal.of(folder, LOST + BEGINS + refused).history(),
                new History.Filter(null, "a", Moment.START, Moment.END),
                event -> causes.add(event.cause().summary()));

        assertThat(causes).endsWith(BEGAN, "fencer other asked for a turn to fence a");
    }

    @Test
    void statusTellsAFencedNodeFromALostOne() {
        assertThat(status(LOST).nodes().get(0).fenced()).isFalse();
        assertThat(status(LOST + SUCCEEDS).nodes().get(0).fenced()).isTrue();
    }

    private String verdict(String steps) {
        return SimulatedJournal.of(folder, steps).why("db").path("verdict").asText();
    }

    private StatusReport status(String steps) {
        return StatusReport.of(FoldedPool.at(SimulatedJournal.of(folder, steps).history(), Moment.END));
    }

    private String notice(String steps) {
        return status(steps).awaitingFence().get(0).message();
    }
}
