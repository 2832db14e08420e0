package dev.berth.replay.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Hold;
import dev.berth.core.model.Input;
import dev.berth.core.model.Tick;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.checkpoint.CheckpointingWriter;
import dev.berth.replay.checkpoint.Spacing;
import dev.berth.replay.journal.Moment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhatIfTest {
    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @Test
    void aSettingOverridesTheStepsThatGiveIt() {
        SimulatedJournal pool =
                SimulatedJournal.of(folder, SimulatedJournal.incident("evicted-by-priority") + "---\nadvance: 1h\n");

        JsonNode other = pool.whatIf("preemption=false");
        assertThat(other.at("/running/DummyVM5/0").asText()).isEqualTo("vmHost2");
        assertThat(other.at("/running/DummyVM4")).isEmpty();
        assertThat(other.at("/firstDifference/input/by").asText()).isEqualTo("night-shift");
        assertThat(pool.whatIf("workloads.DummyVM5.priority=2").at("/running/DummyVM3"))
                .isEmpty();
    }

    @Test
    void hostsAreSimulatedOnlyWhereTheRecordedAcksNoLongerFit() {
        SimulatedJournal pool = SimulatedJournal.of(folder, SimulatedJournal.CONFIRMED);

        JsonNode same = pool.whatIf("repack=true");
        assertThat(same.path("firstDifference").isNull()).isTrue();
        assertThat(same.path("notes")).isEmpty();

        long drain = pool.why("db").at("/cause/seq").asLong();
        JsonNode other = pool.whatIf(
                new Moment.Seq(drain),
                SimulatedJournal.steps("nodes: [{name: d, capacity: {cpu: 2}, confirms: true}]"));
        assertThat(other.path("running").toString()).isEqualTo("{\"app\":[\"b\"],\"batch\":[\"b\"],\"db\":[\"d\"]}");
        assertThat(other.at("/notes/0").asText()).contains("no longer fitted", "simulated hosts");
    }

    @Test
    void aJobThatStartsLaterRunsAsLongAsItReallyDid() {
        SimulatedJournal pool = SimulatedJournal.of(
                folder,
                """
                policy: {counters: {licence: 2}}
                nodes: [{name: a}]
                workloads: [{name: one, kind: job, counters: {licence: 1}}, {name: two, kind: job, counters: {licence: 1}}]
                """ + SimulatedJournal.ack("one", "finished") + SimulatedJournal.ack("two", "finished")
                        + "---\nadvance: 4s\n");

        JsonNode other = pool.whatIf("counters.licence=1");
        assertThat(other.at("/whatIf/waitingTime").asText()).isEqualTo("5s");
        assertThat(other.at("/running/two/0").asText()).isEqualTo("a");
        assertThat(pool.whatIf(null, SimulatedJournal.steps("advance: 1s"), "counters.licence=1")
                        .path("running"))
                .isEmpty();
    }

    @Test
    void stepsAreAddedAtTheTimeThatIsGivenAndNotAtTheNextInput() {
        SimulatedJournal pool = SimulatedJournal.of(folder, "workloads: [{name: web}]\n---\nadvance: 4h\n");
        long atMs = Instant.parse("2000-01-01T01:00:00Z").toEpochMilli();

        JsonNode other = pool.whatIf(new Moment.Time(atMs, atMs), SimulatedJournal.steps("nodes: [{name: a}]"));

        assertThat(other.at("/recorded/waitingTime").asText()).isEqualTo("10800s");
        assertThat(other.at("/whatIf/waitingTime").asText()).isEqualTo("0s");
    }

    @Test
    void theWindowOfAnAddedReservationOpensAndClosesBetweenTheRecordedInputs() {
        JsonNode other = SimulatedJournal.of(folder, "nodes: [{name: a}]\nworkloads: [{name: web}]\n---\nadvance: 9h\n")
                .whatIf(
                        Moment.START,
                        SimulatedJournal.steps(
                                "reservations: [{name: r, nodes: [a], from: '2000-01-01T01:00Z', until: '2000-01-01T02:00Z', every: 4h}]"));

        assertThat(other.at("/whatIf/stops").asInt()).isEqualTo(3);
        assertThat(other.at("/whatIf/waitingTime").asText()).isEqualTo("7200s");
    }

    @Test
    void aHoldThatOnlyTheChangedHistoryHasEndsAtItsOwnTime() {
        String steps = """
                policy: {groups: [{name: g, quota: 4}, {name: o, acceptSurplus: true}]}
                nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}, accepts: "false"}]
                workloads:
                  - {name: early, kind: job, group: o, demand: {cpu: 2}, timeLimit: 1h, duration: 50m}
                  - {name: late, kind: job, group: o, demand: {cpu: 2}, duration: 3h}
                ---
                workloads:
                  - {name: wide, kind: job, group: g, demand: {cpu: 4}, duration: 1h}
                  - {name: narrow, kind: job, group: g, demand: {cpu: 2}, duration: 1h}
                ---
                advance: 20m
                policy: {groups: [{name: g, quota: 1}, {name: o, acceptSurplus: true}]}
                ---
                advance: 35m
                workloads: [{name: behind, kind: job, group: o, demand: {cpu: 2}, duration: 9h}]
                ---
                advance: 10m
                """;
        JsonNode other = SimulatedJournal.of(folder, steps).whatIf("workloads.narrow.priority=1");

        assertThat(other.at("/running/behind/0").asText()).isEqualTo("a");
        assertThat(other.at("/recorded/waitingTime").asText()).isEqualTo((65 + 65 + 10) * 60 + "s");
        assertThat(other.at("/whatIf/waitingTime").asText()).isEqualTo((65 + 65 + 5) * 60 + "s");
    }

    @Test
    void aJobThatStartsSoonerEndsSooner() {
        StringBuilder steps = new StringBuilder("nodes: [{name: a, capacity: {cpu: 1}}]\n---\nworkloads:\n");
        IntStream.range(0, 8).forEach(n -> steps.append("  - {name: j" + n + ", kind: job, demand: {cpu: 1}}\n"));
        IntStream.range(0, 8)
                .forEach(n -> steps.append(
                        "---\n{advance: 1h, acks: [{workload: j" + n + ", instance: 0, outcome: finished}]}\n"));

        JsonNode other = SimulatedJournal.of(folder, steps.toString())
                .whatIf(Moment.START, SimulatedJournal.steps("nodes: [{name: b, capacity: {cpu: 1}}]"));

        assertThat(other.at("/recorded/waitingTime").asText()).isEqualTo(28 * 3600 + "s");
        assertThat(other.at("/whatIf/waitingTime").asText()).isEqualTo(12 * 3600 + "s");
    }

    @Test
    void hostsOfAnotherHistoryConfirmItsRolesAndKeepTheScoresThatTheyWrote(@TempDir Path own) {
        String steps = SimulatedJournal.history("failover");
        SimulatedJournal journal = SimulatedJournal.of(
                own,
                steps.substring(0, steps.indexOf("silence"))
                        + "acks: [{workload: pg, instance: 1, outcome: attributes, attributes: [{node: b, name: master-pg, value: '999'}]}]");
        Comparison sticky = WhatIf.of(
                journal.history(),
                new WhatIfChanges(null, List.of(Assignment.parse("workloads.pg.stickiness=100")), Set.of(), List.of()),
                null);
        assertThat(sticky.whatIf().promotions()).isEqualTo(1);
        assertThat(sticky.running()).containsEntry("address", List.of("a"));
        Comparison moved = WhatIf.of(
                journal.history(),
                new WhatIfChanges(
                        new Moment.Seq(1),
                        List.of(),
                        Set.of(),
                        SimulatedJournal.steps("{advance: 12s, move: [{workload: pg, to: b}]}")),
                null);
        assertThat(moved.differences())
                .contains(new Comparison.Placement(
                        "pg", List.of("a", "b", "c"), List.of("a", "b", "c"), List.of("a"), List.of("b")));
        assertThat(moved.running()).containsEntry("address", List.of("b"));
    }

    @Test
    void aTimeOutThatFiredLateAtTheTimeOfAHoldIsNoDifference() {
        List<Step> steps = SimulatedJournal.steps("""
                nodes: [{name: a, capacity: {cpu: 2}, confirms: true}]
                workloads: [{name: first, kind: job, timeLimit: 1h, demand: {cpu: 1}}]
                ---
                acks: [{workload: first, instance: 0, outcome: started}]
                ---
                workloads: [{name: wide, kind: job, timeLimit: 1h, demand: {cpu: 2}}]
                ---
                acks: [{workload: first, instance: 0, outcome: stopped}]
                """);
        SimulatedJournal pool = new SimulatedJournal(folder.resolve("live.avro"));
        Engine live = Engine.empty();
        try (CheckpointingWriter writer = new CheckpointingWriter(pool.file(), new Spacing(50, 1.5))) {
            BiConsumer<Input, Long> decide =
                    (input, atMs) -> writer.append(Names.DEFAULT_POOL, live.decide(input, atMs));
            steps.subList(0, 3).forEach(step -> decide.accept(((Step.Valid) step.body()).request(), 1000L));
            while (live.nextTimerMs().orElseThrow() < 3_601_000) {
                decide.accept(new Tick(), live.nextTimerMs().orElseThrow() + 7);
            }
            assertThat(live.holds()).extracting(Hold::fromMs).containsExactly(3_601_000L);
            decide.accept(new Tick(), 3_601_007L);
            decide.accept(((Step.Valid) steps.get(3).body()).request(), 3_602_000L);
            writer.commit();
        }

        JsonNode same = pool.whatIf("preemption=false");

        assertThat(same.at("/running/wide/0").asText()).isEqualTo("a");
        assertThat(same.path("firstDifference").isNull()).isTrue();
    }
}
