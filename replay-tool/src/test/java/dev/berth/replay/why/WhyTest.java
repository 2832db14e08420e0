package dev.berth.replay.why;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFileWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhyTest {
    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @Test
    void aChainLeadsThroughConfirmationsAndKnockOnMovesToItsAuthor() {
        SimulatedJournal pool = after(SimulatedJournal.CONFIRMED);

        JsonNode why = pool.why("app");
        assertThat(why.at("/cause/by").asText()).isEqualTo("ops");
        assertThat(causes(why))
                .containsExactly(
                        "b confirmed that db/0 had started",
                        "app/0 had to restart (dependency, because of db)",
                        "db/0 gave up its place on a (drained)",
                        "set node c; set node a to drain");
        assertThat(pool.why("db").path("candidates").findValuesAsText("node")).containsExactly("b");
        assertThat(causes(pool.why("batch")))
                .containsExactly("db/0 gave up its place on a (drained)", "set node c; set node a to drain");
    }

    @Test
    void whatHostsHaveYetToDoStandsBesideTheLatestDecision() {
        SimulatedJournal pool = after(SimulatedJournal.KNOCK_ON);

        JsonNode why = pool.why("app");
        assertThat(why.at("/decision/action").asText()).isEqualTo("stop");
        assertThat(why.path("pending").findValuesAsText("topic")).containsExactly("Withheld", "Stopping");
    }

    @Test
    void aStartThatIsIssuedAgainIsNotCalledAnAdoption() {
        Engine engine = Engine.empty();
        Recovery fenced = Recovery.DEFAULT.toBuilder()
                .ifNodeLost(Recovery.IfNodeLost.FENCE)
                .build();
        LongFunction<Input> report =
                epoch -> new CapacityReport("a", Amounts.NONE, Map.of(), Map.of(), true, Duration.ofMinutes(1), epoch);
        Input submit = Request.withId("db")
                .workloads(List.of(WorkloadChange.of(
                        WorkloadSpec.named("db").recovery(fenced).build())))
                .build();
        SimulatedJournal pool = new SimulatedJournal(folder.resolve("epochs.avro"));
        try (JournalFileWriter journal = JournalFileWriter.create(pool.file())) {
            List.of(report.apply(1), submit, report.apply(2))
                    .forEach(input -> journal.append("default", engine.decide(input, 0)));
            journal.commit();
        }

        assertThat(pool.why("db").path("verdict").asText()).startsWith("db's start on a was issued again");
    }

    @Test
    void aStartInFreedRoomLeadsToWhoeverFreedIt() {
        String steps = """
                nodes: [{name: a, capacity: {cpu: 1}, confirms: true}]
                workloads: [{name: old, demand: {cpu: 1}, runningOn: [a]}]
                ---
                {by: dev, workloads: [{name: new, demand: {cpu: 1}}]}
                ---
                {by: ops, stop: [old]}
                """;
        assertThat(after(steps).why("new").path("verdict").asText())
                .startsWith("new is to start, once hosts are ready, on a");

        JsonNode why = after(steps + SimulatedJournal.ack("old", "stopped")).why("new");
        assertThat(why.at("/asked/by").asText()).isEqualTo("dev");
        assertThat(causes(why))
                .containsExactly(
                        "a confirmed that old/0 had stopped",
                        "new/0 was given a place on a",
                        "old/0 gave up its place on a (requested)",
                        "stop old");
    }

    @Test
    void aPauseDoesNotTakeTheBlameForADrain() {
        JsonNode why = after("""
                nodes: [{name: a}, {name: b}]
                workloads: [{name: web, runningOn: [a]}]
                ---
                {by: ops, policy: {paused: true}, nodes: [{name: a, mode: drain}]}
                ---
                {by: lead, policy: {paused: false}}
                """).why("web");

        assertThat(why.path("causes").findValuesAsText("by")).containsExactly("lead", "ops");
    }

    @Test
    void aLossIsARootOfItsOwn() {
        String steps =
                "nodes: [{name: a, lease: 10s, confirms: true}, {name: b}]\nworkloads: [{name: web, runningOn: [a]}]\n";

        JsonNode lost = after(steps + "---\nsilence: [a]\n---\nadvance: 1m").why("web");
        assertThat(lost.at("/decision/reason").asText()).isEqualTo("lost");
        assertThat(lost.at("/cause/summary").asText()).isEqualTo("a sent no report for a whole lease");
    }

    @Test
    void anEvictionComesWithWhatWouldHavePreventedIt() {
        SimulatedJournal pool = after(SimulatedJournal.incident("evicted-by-priority"));

        JsonNode why = pool.why("DummyVM5");
        assertThat(why.at("/causes/0/by").asText()).isEqualTo("night-shift");
        assertThat(settings(why)).containsExactly("preemption=false", "workloads.DummyVM5.preemptible=false");
        assertThat(why.at("/whatIf/0/outcome").asText()).isEqualTo("it stays on vmHost2, DummyVM4 waits");
    }

    @Test
    void aBreakEvenHoldsWhenHistoryIsDecidedAgain() {
        SimulatedJournal pool = after(SimulatedJournal.incident("asked-to-stack-got-spread"));

        JsonNode why = pool.whyNot("vm2", "cpu2");
        assertThat(why.at("/whatIf/1/set").asText()).isEqualTo("weighers.free/memory=-16.85");
        assertThat(why.at("/whatIf/1/breakEven").asDouble()).isCloseTo(-16.84, within(0.005));
        for (String set : settings(why)) {
            assertThat(pool.whatIf(set).at("/running/vm2/0").asText()).as(set).isEqualTo("cpu2");
        }
    }

    @Test
    void aPreferredMoveNamesTheLeastStickinessThatStopsIt() {
        JsonNode why = after("""
                nodes: [{name: a}]
                workloads: [{name: web, prefer: [{node: b, score: 50}]}]
                ---
                nodes: [{name: b}]
                """).why("web");

        assertThat(settings(why)).containsExactly("stickiness=50");
    }

    @Test
    void fitSaysThatItReckonedByDevice() {
        JsonNode why = after("""
                policy: {strategy: fit}
                nodes:
                  - {name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
                  - {name: b, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}
                workloads: [{name: train, demand: {gpu: 1}}, {name: notebook, demand: {gpu: 0.6}}]
                """).why("notebook");

        assertThat(why.findValuesAsText("detail"))
                .anySatisfy(detail -> assertThat(detail)
                        .contains("how much gpu its 2 usual demands could no longer use on a node, device by device"));
    }

    @Test
    void aLongHistoryGivesTheSameEvidenceAsAShortOne() {
        String start = "nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 3}}]\n";
        String noise =
                "---\nworkloads: [{name: noise, instances: 2000}]\n---\nremove: {workloads: [noise]}\n".repeat(4);
        String end = "---\nworkloads: [{name: web, demand: {cpu: 1}}]\n";
        JsonNode expected = after(start + end).why("web");

        JsonNode why = after(start + noise + end + noise).why("web");
        assertThat(why.at("/decision/seq").asLong()).isGreaterThan(40_000);
        assertThat(why.path("candidates")).isEqualTo(expected.path("candidates"));
        assertThat(settings(why)).isNotEmpty().isEqualTo(settings(expected));
    }

    @Test
    void aWaitNamesOnlyTheSettingsThatEndIt() {
        SimulatedJournal pool = after(SimulatedJournal.history("several-waits"));

        assertThat(settings(pool.why("capped"))).containsExactly("groups.p.acceptSurplus=true", "groups.p.quota=3");
        assertThat(settings(pool.why("licensed"))).containsExactly("counters.licence=2");
        assertThat(settings(pool.why("huge"))).isEmpty();
    }

    @Test
    void aStartHasItsScoresAndTheMultiplierThatWouldHaveChangedIt() {
        SimulatedJournal pool = after(SimulatedJournal.incident("asked-to-stack-got-spread"));
        JsonNode why = pool.why("vm2");
        assertThat(why.at("/candidates/0/total").asDouble()).isCloseTo(1.0, within(1e-12));
        assertThat(why.at("/candidates/1/total").asDouble()).isCloseTo(-0.00900862553213, within(1e-12));
        assertThat(why.at("/candidates/0/weighers/free~1memory/raw").asDouble()).isEqualTo(32153);

        String steps = SimulatedJournal.incident("asked-to-stack-got-spread");
        after(steps.replace("free/memory: -1,", "free/memory: -16.84,"));
        after(steps.replace("free/memory: -1,", "free/memory: -16.85,").replace("vm2: [cpu1]", "vm2: [cpu2]"));
    }

    @Test
    void anEvictionLeadsToWhoAskedAndThenToTheWait() {
        SimulatedJournal pool = after(SimulatedJournal.incident("evicted-by-priority"));
        JsonNode why = pool.why("DummyVM5");
        assertThat(why.at("/decision/reason").asText()).isEqualTo("preempted");
        assertThat(why.at("/decision/for").asText()).isEqualTo("DummyVM4");
        assertThat(why.at("/cause/by").asText()).isEqualTo("night-shift");
        assertThat(why.at("/madeWayFor/asked/note").asText()).isEqualTo("billing run is late");
        assertThat(why.at("/waiting/reason").asText()).isEqualTo("no-room");
        assertThat(why.path("rejected"))
                .extracting(node -> node.path("rule").asText())
                .containsExactly("room", "room");
        assertThat(pool.why("DummyVM1").path("candidates")).isEmpty();
    }

    @CanIgnoreReturnValue
    private SimulatedJournal after(String steps) {
        return SimulatedJournal.of(folder, steps);
    }

    private static List<String> causes(JsonNode why) {
        return why.path("causes").findValuesAsText("summary");
    }

    private static List<String> settings(JsonNode why) {
        return why.path("whatIf").findValuesAsText("set");
    }

    @Test
    void aTiedInstanceIsExplainedOnItsOwnNode() {
        Journal journal = after("""
         nodes: [{name: a, capacity: {cpu: 1}}, {name: b, capacity: {cpu: 4}, mode: cordon}]
         workloads: [{name: worker, perNode: {a: 1, b: 1}, demand: {cpu: 2}}]
         """).journal();

        assertThat(Why.explain(journal, null, "worker", 0).verdict()).contains("worker/0 waits for room");
        assertThat(Why.explain(journal, null, "worker", 1).verdict())
                .contains("worker/1 waits because no node that its rules allow takes new work");
    }
}
