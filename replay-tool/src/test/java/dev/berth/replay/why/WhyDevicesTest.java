package dev.berth.replay.why;

import static dev.berth.replay.SimulatedJournal.devices;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.berth.replay.SimulatedJournal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code why} says of devices and of {@code within}. */
class WhyDevicesTest {
    private static final String TWO_CARDS = "devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]";

    @TempDir
    Path folder;

    private JsonNode why(String steps, String workload) {
        return SimulatedJournal.of(folder, steps).why(workload);
    }

    private static List<String> details(JsonNode why) {
        return why.findValuesAsText("detail");
    }

    private static String verdict(JsonNode why) {
        return why.path("verdict").asText();
    }

    /** The first so many steps of a scenario. */
    private static String until(String scenario, int steps) {
        return String.join(
                "---\n", Splitter.on("---\n").splitToList(devices(scenario)).subList(0, steps));
    }

    @Test
    void aWaitGoesByCardAndNeverByTheSum() {
        JsonNode why = why("""
                nodes: [{name: a, %1$s}, {name: b, %1$s}, {name: plain, capacity: {cpu: 4}}]
                workloads: [{name: notebook, instances: 5, demand: {gpu: 0.6}}]
                """.formatted(TWO_CARDS), "notebook");

        assertThat(details(why))
                .contains(
                        "needs 0.6 gpu, 0.8 free, but at most 0.4 on one card",
                        "1.6 gpu is free on 2 allowed nodes, but at most 0.4 on one card",
                        "on a, gpu0 has 0.4 gpu free beside notebook/0; gpu1 has 0.4 gpu free beside notebook/2")
                .noneMatch(it -> it.contains("enough"));
    }

    @Test
    void aFullCardIsNearerThanOneThatIsTooSmallAndOnlyItsTenantIsInTheWay() {
        JsonNode why = why("""
                nodes:
                  - {name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1, gpuMemory: 40Gi}}]}
                  - name: b
                    devices: [{id: gpu0, capacity: {gpu: 1, gpuMemory: 40Gi}}, {id: gpu1, capacity: {gpu: 1, gpuMemory: 80Gi}}]
                workloads:
                  - {name: small, only: [b], demand: {gpu: 1, gpuMemory: 10Gi}}
                  - {name: large, demand: {gpu: 1, gpuMemory: 80Gi}}
                ---
                workloads: [{name: next, demand: {gpu: 1, gpuMemory: 60Gi}}]
                """, "next");

        assertThat(why.at("/waiting/nearestMisses").findValuesAsText("node")).containsExactly("b", "a");
        assertThat(details(why)).contains("on b, gpu0 is too small; gpu1 is filled by large");
        assertThat(why.at("/forecast/cause").asText()).endsWith("kept by large (running until stopped)");
    }

    @Test
    void aWaitForABrokenCardOffersToMendIt() {
        JsonNode why = why("""
                nodes: [{name: a, %s, brokenDevices: [gpu1]}]
                workloads: [{name: pair, demand: {gpu: 2}}]
                """.formatted(TWO_CARDS), "pair");

        assertThat(details(why)).contains("on a, gpu0 is unused; gpu1 is broken");
        assertThat(why.at("/forecast/cause").asText()).endsWith("without those that are broken");
        assertThat(why.path("whatIf").findValuesAsText("set")).containsExactly("nodes.a.brokenDevices=[]");
    }

    @Test
    void aConditionThatCannotBeEvaluatedSaysWhy() {
        JsonNode why = why("""
                nodes:
                  - {name: a, %s}
                  - {name: b, devices: [{id: gpu0, capacity: {gpu: 1}, labels: {model: T4}}, {id: gpu1, capacity: {gpu: 1}}]}
                  - {name: pooled, capacity: {gpu: 0}}
                workloads: [{name: train, demand: {gpu: 1}, requireDevice: {gpu: "device.labels.model == 'A100'"}}]
                """.formatted(TWO_CARDS), "train");

        assertThat(why.path("rejected").findValuesAsText("detail"))
                .satisfiesExactly(
                        a -> assertThat(a).contains("counts as false, since it failed", "model"),
                        b -> assertThat(b).contains("counts as false, since it failed"),
                        pooled -> assertThat(pooled).isEqualTo("it has no device with gpu"));
        assertThat(why.path("whatIf").findValuesAsText("set")).containsExactly("workloads.train.requireDevice=null");
    }

    @Test
    void aGangIsToldOfTheNearestRackThatIsLargeEnough() {
        String steps = devices("a-gang-takes-the-tightest-rack");
        assertThat(why(steps, "four").at("/forecast/cause").asText())
                .isEqualTo("no one rack is large enough for its gang");

        JsonNode why = why(until("a-gang-takes-the-tightest-rack", 1) + """
                ---
                remove: {workloads: [pair]}
                workloads: [{name: web, instances: 2, only: [a1, a2], demand: {cpu: 4}}, {name: db, only: [b1], demand: {cpu: 0.5}}]
                ---
                workloads: [{name: three, kind: job, gang: true, instances: 3, within: rack, demand: {cpu: 3}}]
                """, "three");

        assertThat(details(why))
                .contains(
                        "no one rack has room for all 3; the nearest is a, with room for 1 (2 short); b has room for 2 and is too small");
        assertThat(why.at("/waiting/nearestMisses").findValuesAsText("node")).containsExactly("a1", "a2");
        assertThat(why.at("/forecast/cause").asText()).endsWith("kept by web (running until stopped)");
        assertThat(why.path("whatIf").findValuesAsText("set")).containsExactly("workloads.three.within=null");
    }

    @Test
    void aGangsStartSaysWhyThatRack() {
        SimulatedJournal pool = SimulatedJournal.of(folder, devices("a-gang-takes-the-tightest-rack"));

        assertThat(details(SimulatedJournal.json(Why.explain(pool.journal(), null, "pair", 0))))
                .contains(
                        "rack b, the tightest of 2 with room for all 2; the others follow it there",
                        "rack a has room for 3, and another fits its 2 more tightly");
        assertThat(details(pool.why("pair"))).contains("rack b, where pair/0 already was");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shares-leave-whole-cards-free | 1 | notebook | notebook/1 went to a [gpu0], the only candidate. | gpu0, the tightest of 3 cards with room for it (0.5 gpu free)
            shares-leave-whole-cards-free | 2 | train | train went to a [gpu1, gpu2], the only candidate. | taken whole as no one card holds its demand
            a-broken-card-moves-only-what-is-on-it | 2 | first | first was restarted on a [gpu2] because its device gpu0 was broken. | gpu0 of a is broken
            a-repack-frees-a-whole-card | 3 | two | two was restarted on a [gpu0] to make room for whole. | 1 free, but at most 0.5 on one card
            a-new-demand-takes-other-devices-in-turn | 6 | serve | serve/0 was restarted on a [gpu1] because it needed other devices. | serve/1 goes from gpu0 to gpu2
            reclaim-clears-one-card | 3 | old | old/1 was stopped on a to give borrowed room back for train. | gpu1 (old/1, young/1) on a
            frozen-work-on-a-broken-card-drives-nobody-off | 3 | pinned | pinned went to a [gpu0], the only candidate. | pinned is still on gpu0 of a, which is broken
            work-that-runs-is-booked-on-new-devices | 2 | notebook | notebook/2 went to a, the only candidate. | notebook/2 lacks devices for its demand on a
            other-work-keeps-off-nodes-with-devices | 2 | plain | plain went to small, the only candidate. gpubox had room, but was passed over to spare its devices. | spared for work that needs gpu
            """)
    void aDecisionNamesItsDevices(String scenario, int steps, String workload, String verdict, String evidence) {
        JsonNode why = why(until(scenario, steps), workload);

        assertThat(verdict(why)).isEqualTo(verdict);
        assertThat(details(why)).anyMatch(it -> it.contains(evidence));
        assertThat(why.path("notes")).isEmpty();
    }

    @Test
    void aVictimThatFitsOnAnotherCardKeepsTheEvidenceOfItsEviction() {
        JsonNode why = why("""
                policy: {preemption: true}
                nodes: [{name: a, %s}]
                workloads:
                  - {name: fixed, priority: 9, demand: {gpu: 0.6}}
                  - {name: low, demand: {gpu: 0.5}}
                ---
                patch: [{name: low, demand: {gpu: 0.4}}]
                ---
                workloads: [{name: urgent, priority: 5, demand: {gpu: 1}}]
                """.formatted(TWO_CARDS), "low");

        assertThat(verdict(why)).isEqualTo("low was restarted on a [gpu0] to make room for urgent.");
        assertThat(why.path("findings").findValuesAsText("topic")).contains("For", "Victim", "Freed");
    }

    @Test
    void aStartWaitsOnlyForWhatLeavesItsOwnCard() {
        JsonNode why = why("""
                nodes: [{name: a, confirms: true, %s}]
                workloads: [{name: one, demand: {gpu: 1}, runningOn: [a]}, {name: two, demand: {gpu: 1}, runningOn: [a]}]
                ---
                stop: [one, two]
                workloads: [{name: next, demand: {gpu: 0.5}}]
                """.formatted(TWO_CARDS), "next");

        assertThat(details(why)).contains("the start of next on a waits for the room that one still takes on gpu0");
    }

    @Test
    void aRestartForSmallerDevicesLeadsToWhoChangedTheNode() {
        JsonNode why = why("""
                by: dev
                nodes: [{name: a, devices: [{id: cell, count: 2, capacity: {cpu: 8}}]}]
                workloads: [{name: vm, demand: {cpu: 6}}]
                ---
                by: ops
                nodes: [{name: a, devices: [{id: cell, count: 2, capacity: {cpu: 4}}]}]
                """, "vm");

        assertThat(verdict(why)).isEqualTo("vm was restarted on a [cell0, cell1] because it needed other devices.");
        assertThat(why.path("causes").findValuesAsText("summary"))
                .containsExactly("vm/0 was assigned cell0, cell1", "set node a");
        assertThat(why.at("/cause/by").asText()).isEqualTo("ops");
    }

    @Test
    void aRackThatIsShortOfACardSaysWhichIsBroken() {
        JsonNode why = why("""
        nodes:
          - {name: a, labels: {rack: r1}, %1$s}
          - {name: b, labels: {rack: r1}, %1$s, brokenDevices: [gpu1]}
        workloads: [{name: train, kind: job, gang: true, instances: 2, within: rack, demand: {gpu: 2}}]
        """.formatted(TWO_CARDS), "train");

        assertThat(details(why)).anyMatch(it -> it.contains("room for 1 (1 short) while gpu1 of b is out of use"));
    }

    @Test
    void aBackfilledJobSaysWhyItLeftTheTightestCard() {
        assertThat(details(why(until("backfill-takes-a-card-that-the-holder-does-not-need", 3), "long")))
                .contains("gpu1, as the cards that come first are needed for a hold");
    }
}
