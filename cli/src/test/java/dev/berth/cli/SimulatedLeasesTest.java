package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedLeasesTest {
    private static final String WEB_ON_A = """
        nodes: [{name: a, lease: 10m}, {name: b, lease: 10m}, {name: c}]
        workloads: [{name: web}]
        expect: {running: {web: [a]}}
        """;

    @Test
    void aNameWithoutALeaseRefusesTheStepAndSilencesNobody() {
        holds(
                "{silence: [a, x], stop: [web], expect: {refused: 'silence: unknown node x'}}",
                "{silence: [a], resume: [c], expect: {refused: 'resume: node c has no lease'}}",
                "{advance: 1h, expect: {running: {web: [a]}}}");
    }

    @Test
    void silenceActsThoughItsStepIsARepeatOrRefused() {
        holds(
                "{id: once}",
                "{id: once, silence: [a], expect: {warnings: [once]}}",
                "{silence: [b], stpo: [web], expect: {refused: stpo}}",
                "{advance: 10m, expect: {running: {web: [c]}}}");
    }

    @Test
    void aSecondSilenceDoesNotRenewTheLease() {
        holds(
                "silence: [a]",
                "{advance: 9m, silence: [a], expect: {stops: 0}}",
                "{advance: 1m, expect: {running: {web: [b]}}}");
    }

    @Test
    void aChangedLeaseCountsFromTheLastReport() {
        holds(
                "silence: [a]",
                "{advance: 6m, nodes: [{name: a, lease: 1h}]}",
                "{advance: 30m, expect: {stops: 0}}",
                "{nodes: [{name: a, lease: 36m}], expect: {running: {web: [b]}, stops: 1}}");
    }

    @Test
    void aDroppedLeaseEndsTheSilence() {
        holds(
                "silence: [a]",
                "{advance: 6m, nodes: [{name: a, lease: null}]}",
                "nodes: [{name: a, lease: 10m}]",
                "{advance: 1h, workloads: [{name: db, only: [a]}], expect: {running: {web: [a], db: [a]}}}");
    }

    @Test
    void aNodeThatIsRemovedAndAddedAgainReports() {
        holds(
                "silence: [b]",
                "{advance: 6m, remove: {nodes: [b]}}",
                "nodes: [{name: b, lease: 10m}]",
                "{advance: 1h, workloads: [{name: db, only: [b]}], expect: {running: {db: [b]}}}");
    }

    @Test
    void resumeBringsBackAFencedNodeOnlyAfterASilence() {
        holds(
                "silence: [a]",
                "{fenced: [a, b], workloads: [{name: db, only: [a]}, {name: mq, only: [b]}]}",
                "{resume: [a, b], expect: {running: {db: [a], mq: 0}}}");
    }

    @Test
    void aSilenceGoesBeforeATimerAtTheSameInstant() {
        // Were the timer first, next would start on b as first finishes.
        holds(
                "workloads: [{name: first, kind: job, duration: 5m, only: [c]}, {name: next, after: [first], only: [b]}]",
                "silence: [b]",
                "{advance: 5m, expect: {running: {first: 0, next: 0}, starts: 0}}");
    }

    @Test
    void statusShowsSilentAndLostNodes(@TempDir Path folder) {
        String journal = folder.resolve("journal.avro").toString();
        piping(
                        steps("silence: [a]", "{advance: 5m, silence: [b]}", "advance: 5m"),
                        "simulate",
                        "-",
                        "--journal",
                        journal)
                .exits(0);

        assertThat(berth("status", "--journal", journal).fitsATerminal().words())
                .contains(
                        "Lost, and not fenced: a",
                        "Silent, and taking nothing new: b",
                        "a (lost)",
                        "b (silent)",
                        "c web");
        assertThat(berth("status", "--journal", journal, "--json").json().findValuesAsText("liveness"))
                .containsExactly("lost", "silent", "live");
    }

    private static void holds(String... steps) {
        piping(steps(steps), "simulate", "-").exits(0);
    }

    private static String steps(String... steps) {
        return WEB_ON_A + "---\n" + String.join("\n---\n", steps);
    }
}
