package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.journal.JournalFileWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhyCommandTest {
    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    private Postmortem after(String steps) {
        return Postmortem.of(folder, steps);
    }

    private static List<String> causes(JsonNode why) {
        return why.path("causes").findValuesAsText("summary");
    }

    private static List<String> settings(JsonNode why) {
        return why.path("whatIf").findValuesAsText("set");
    }

    @Test
    void aChainLeadsThroughConfirmationsAndKnockOnMovesToItsAuthor() {
        Postmortem pool = after(Postmortem.CONFIRMED);

        JsonNode why = pool.json("why", "app");
        assertThat(why.at("/cause/by").asText()).isEqualTo("ops");
        assertThat(causes(why))
                .containsExactly(
                        "b confirmed that db/0 had started",
                        "app/0 had to restart (dependency, because of db)",
                        "db/0 gave up its place on a (drained)",
                        "set node c; set node a to drain");
        assertThat(pool.json("why", "db").path("candidates").findValuesAsText("node"))
                .containsExactly("b");
        assertThat(causes(pool.json("why", "batch")))
                .containsExactly("db/0 gave up its place on a (drained)", "set node c; set node a to drain");
        assertThat(pool.ask("why", "app").fitsATerminal().words())
                .containsSubsequence("Asked", "by ops", "Then", "20s in: b confirmed");
    }

    @Test
    void whatHostsHaveYetToDoStandsBesideTheLatestDecision() {
        Postmortem pool = after(Postmortem.KNOCK_ON);

        JsonNode why = pool.json("why", "app");
        assertThat(why.at("/decision/action").asText()).isEqualTo("stop");
        assertThat(why.path("pending").findValuesAsText("topic")).containsExactly("Withheld", "Stopping");
        assertThat(pool.ask("why", "app").words()).contains("Now 1 instance waiting for hosts");
        assertThat(pool.ask("status").words())
                .contains("1 waiting for hosts", "or stuck: app 1 instance waiting for hosts");
    }

    @Test
    void aStartThatIsIssuedAgainIsNotCalledAnAdoption() {
        Engine engine = Engine.empty();
        Recovery fenced = new Recovery(1, 3, Duration.ofMinutes(10), 10, Recovery.IfNodeLost.FENCE);
        LongFunction<Input> report =
                epoch -> new CapacityReport("a", Amounts.NONE, Map.of(), Map.of(), true, Duration.ofMinutes(1), epoch);
        Input submit = Request.withId("db")
                .workloads(List.of(WorkloadChange.of(
                        WorkloadSpec.named("db").recovery(fenced).build())))
                .build();
        Postmortem pool = new Postmortem(folder.resolve("epochs.avro"));
        try (JournalFileWriter journal = JournalFileWriter.create(pool.journal())) {
            List.of(report.apply(1), submit, report.apply(2))
                    .forEach(input -> journal.append("default", engine.decide(input, 0)));
            journal.commit();
        }

        assertThat(pool.ask("why", "db").words()).startsWith("db's start on a was issued again");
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
        assertThat(after(steps).ask("why", "new").words()).startsWith("new is to start, once hosts are ready, on a");

        JsonNode why = after(steps + Postmortem.ack("old", "stopped")).json("why", "new");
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
                """).json("why", "web");

        assertThat(why.path("causes").findValuesAsText("by")).containsExactly("lead", "ops");
    }

    @Test
    void failuresAndLossesAreRootsOfTheirOwn() {
        String steps =
                "nodes: [{name: a, lease: 10s, confirms: true}, {name: b}]\nworkloads: [{name: web, runningOn: [a]}]\n";

        Postmortem failed = after(steps + Postmortem.ack("web", "failed"));
        assertThat(failed.ask("why", "web").words())
                .startsWith("web was restarted on a because it had failed.")
                .contains("ack web/0 as failed", "1 time on a, and maxFailures is 3");

        JsonNode lost = after(steps + "---\nsilence: [a]\n---\nadvance: 1m").json("why", "web");
        assertThat(lost.at("/decision/reason").asText()).isEqualTo("lost");
        assertThat(lost.at("/cause/summary").asText()).isEqualTo("a sent no report for a whole lease");
    }

    @Test
    void anEvictionComesWithWhatWouldHavePreventedIt() throws IOException {
        Postmortem pool = after(Postmortem.incident("evicted-by-priority"));

        JsonNode why = pool.json("why", "DummyVM5");
        assertThat(why.at("/causes/0/by").asText()).isEqualTo("night-shift");
        assertThat(settings(why)).containsExactly("preemption=false", "workloads.DummyVM5.preemptible=false");
        assertThat(why.at("/whatIf/0/outcome").asText()).isEqualTo("it stays on vmHost2, DummyVM4 waits");
    }

    @Test
    void aBreakEvenHoldsWhenHistoryIsDecidedAgain() throws IOException {
        Postmortem pool = after(Postmortem.incident("asked-to-stack-got-spread"));

        JsonNode why = pool.json("why", "vm2", "--not", "cpu2");
        assertThat(why.at("/whatIf/1/set").asText()).isEqualTo("weighers.free/memory=-16.85");
        assertThat(why.at("/whatIf/1/breakEven").asDouble()).isCloseTo(-16.84, within(0.005));
        for (String set : settings(why)) {
            assertThat(pool.json("what-if", "--set", set).at("/running/vm2/0").asText())
                    .as(set)
                    .isEqualTo("cpu2");
        }
    }

    @Test
    void anyNodeCanBeSetAgainstTheChosenOne() {
        Postmortem pool = after("""
                nodes: [{name: a, capacity: {cpu: 8}}, {name: b, capacity: {cpu: 6}}, {name: c, capacity: {cpu: 4}}, {name: tiny, capacity: {cpu: 1}}]
                workloads: [{name: web, demand: {cpu: 2}}]
                """);

        assertThat(pool.ask("why", "web", "--not", "c").words())
                .startsWith("web went to a, ahead of c by 0.5000.")
                .contains("strategy=pack: it goes to c", "weighers={free/cpu: -0.001}: it goes to c");
        assertThat(pool.json("why", "web", "--not", "b").path("whatIf")).isEmpty();
        assertThat(pool.ask("why", "web", "--not", "tiny").words())
                .startsWith("web went to a. tiny was ruled out by room: needs 2 cpu, 1 free.");
        assertThat(pool.ask("why", "web", "--not", "tiyn").exits(2).err()).contains("Did you mean \"tiny\"?");
    }

    @Test
    void aPreferredMoveNamesTheLeastStickinessThatStopsIt() {
        JsonNode why = after("""
                nodes: [{name: a}]
                workloads: [{name: web, prefer: [{node: b, score: 50}]}]
                ---
                nodes: [{name: b}]
                """).json("why", "web");

        assertThat(settings(why)).containsExactly("stickiness=50");
    }

    @Test
    void aWaitNamesOnlyTheSettingsThatEndIt() {
        Postmortem pool = after("""
                policy: {groups: [{name: p, quota: 2}, {name: p.hep, quota: 2, acceptSurplus: true}], counters: {licence: 1}}
                nodes: [{name: a, capacity: {cpu: 8}}]
                workloads:
                  - {name: capped, instances: 3, demand: {cpu: 1}, group: p.hep}
                  - {name: licensed, instances: 2, counters: {licence: 1}}
                  - {name: low, demand: {cpu: 4}}
                ---
                workloads: [{name: urgent, demand: {cpu: 4}, priority: 1}, {name: huge, demand: {cpu: 9}}]
                """);

        assertThat(settings(pool.json("why", "capped")))
                .containsExactly("groups.p.acceptSurplus=true", "groups.p.quota=3");
        assertThat(settings(pool.json("why", "licensed"))).containsExactly("counters.licence=2");
        assertThat(pool.ask("why", "urgent").words())
                .contains("To start preemption=true: it starts on a, low stops on a");
        assertThat(settings(pool.json("why", "huge"))).isEmpty();
    }

    @Test
    void thePastIsAskedByNumberTimeOrAge() {
        Postmortem pool = after(Postmortem.CONFIRMED);
        String stop = pool.ask("history", "batch", "--json")
                .jsonLines()
                .get(1)
                .path("seq")
                .asText();

        assertThat(pool.json("why", "batch", "--at", stop).at("/decision/seq").asText())
                .isEqualTo(stop);
        for (String at : List.of("1", "30m", "2000-01-01 00:59:59Z")) {
            assertThat(pool.ask("why", "batch", "--at", at).words())
                    .startsWith("batch was adopted on b")
                    .contains("running on b");
        }
        assertThat(pool.ask("why", "batch", "--at", "0").exits(2).err()).contains("had not, by #0");
        assertThat(pool.ask("why", "batch", "--at", "999").exits(2).err()).contains("no entry #999");
        assertThat(pool.ask("why", "batch", "--at", "dawn").exits(2).err()).contains("--at dawn is no moment");
    }

    @Test
    void aLongHistoryGivesTheSameEvidenceAsAShortOne() {
        String start = "nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 3}}]\n";
        String noise =
                "---\nworkloads: [{name: noise, instances: 2000}]\n---\nremove: {workloads: [noise]}\n".repeat(4);
        String end = "---\nworkloads: [{name: web, demand: {cpu: 1}}]\n";
        JsonNode expected = after(start + end).json("why", "web");

        JsonNode why = after(start + noise + end + noise).json("why", "web");
        assertThat(why.at("/decision/seq").asLong()).isGreaterThan(40_000);
        assertThat(why.path("candidates")).isEqualTo(expected.path("candidates"));
        assertThat(settings(why)).isNotEmpty().isEqualTo(settings(expected));
    }
}
