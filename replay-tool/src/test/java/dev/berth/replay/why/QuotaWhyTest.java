package dev.berth.replay.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.replay.SimulatedJournal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code why} says of quotas by dimension, limits, shelter and dominant shares. */
class QuotaWhyTest {
    private static final String FARM = """
            policy:
              reclaim: true
              groups:
                - {name: serving, quota: {cpu: 8, gpu: 2}, acceptSurplus: true}
                - {name: research, quota: {cpu: 8, gpu: 1}, limit: {gpu: 3}, acceptSurplus: true}
                - {name: idle, quota: {cpu: 0, gpu: 1}}
            nodes: [{name: a, capacity: {cpu: 16, gpu: 4}}]
            workloads: [{name: train, group: research, preemptible: false, instances: 3, demand: {cpu: 1, gpu: 1}}]
            ---
            """;

    @TempDir
    Path folder;

    private JsonNode why(String step, String workload) {
        return SimulatedJournal.of(folder, FARM + step).why(workload);
    }

    @Test
    void aWaitNamesTheLimitAndOneThatWouldDo() {
        JsonNode why = why("workloads: [{name: more, group: research, demand: {gpu: 1}}]", "more");

        assertThat(why.findValuesAsText("detail"))
                .contains("group research uses 3 gpu, so 1 more would pass its limit of 3");
        assertThat(why.path("whatIf").findValuesAsText("set")).contains("groups.research.limit={gpu: 4}");
    }

    @Test
    void aWaitNamesTheDimensionInWhichItWouldBorrow() {
        JsonNode why = why("workloads: [{name: wide, group: serving, demand: {cpu: 1, gpu: 3}}]", "wide");

        assertThat(why.findValuesAsText("detail"))
                .contains(
                        "research holds 2 gpu past its quota",
                        "it would itself borrow: serving uses 0 of its 2 gpu, and it needs 3");
    }

    @Test
    void aWaitSaysWhatAQuotaShelters() {
        JsonNode why = why("""
            workloads: [{name: prep, group: research, preemptible: false, demand: {cpu: 5}}]
            policy: {groups: [{name: serving, quota: {cpu: 16, gpu: 2}}, {name: research, quota: {cpu: 8, gpu: 1}}], oversubscribe: true}
            ---
            workloads: [{name: wide, group: serving, demand: {cpu: 11}}]
            """, "wide");

        assertThat(why.findValuesAsText("detail"))
                .contains(
                        "2 instances may be reclaimed, which would not be enough (1 not on quota that is owed to it, 1 not preemptible)");
    }

    @Test
    void aVictimIsToldWhatWasBorrowedAndWhyItHadNoShelter() {
        JsonNode why = why("workloads: [{name: infer, group: serving, demand: {cpu: 1, gpu: 2}}]", "train");

        assertThat(why.findValuesAsText("detail"))
                .contains("infer of group serving, which is within its quota, while research was 2 gpu past its own")
                .anyMatch(it -> it.contains("research had 3 gpu of such work and a quota of 1"));
    }

    @Test
    void aVictimThatHeldNothingBorrowedIsToldSo() {
        JsonNode why = why("""
            workloads: [{name: prep, group: research, demand: {cpu: 5}}]
            nodes: [{name: a, capacity: {cpu: 8}}, {name: b, capacity: {cpu: 8}, mode: cordon}]
            ---
            workloads: [{name: wide, group: serving, demand: {cpu: 4}}]
            """, "prep");

        assertThat(why.findValuesAsText("detail"))
                .anyMatch(it -> it.endsWith(
                        "2 gpu past its own; it held none of that, but the work that did could not make the room"));
    }

    @Test
    void aVictimIsToldThatAnotherNodesCardsWereSpared() {
        JsonNode why = SimulatedJournal.of(folder, """
            policy: {preemption: true}
            nodes: [{name: c, capacity: {cpu: 8}}, {name: g, capacity: {cpu: 8}, devices: [{id: gpu, capacity: {gpu: 1}}]}]
            workloads: [{name: plain, demand: {cpu: 8}}, {name: train, demand: {cpu: 8, gpu: 1}}]
            ---
            workloads: [{name: urgent, priority: 5, demand: {cpu: 8}}]
            """).why("plain");

        assertThat(why.findValuesAsText("detail"))
                .anyMatch(it -> it.contains("c has the fewest kinds of device that the newcomer would not use"));
    }

    @Test
    void aWaitSaysThatTooLittleIsBorrowed() {
        String shares = """
            policy: {reclaim: true, oversubscribe: true, groups: [{name: a, quota: {gpu: 1.5}, acceptSurplus: true}, {name: b, quota: {gpu: 1}}]}
            nodes: [{name: g, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
            workloads: [{name: x, group: a, instances: 8, demand: {gpu: 0.25}}]
            ---
            workloads: [{name: w, group: b, demand: {gpu: 1}}]
            """;
        JsonNode why = SimulatedJournal.of(folder, shares).why("w");

        assertThat(why.findValuesAsText("detail"))
                .contains(
                        "it takes only what is borrowed: a is 0.5 gpu past its quota, and would be back within it before there is room on g");
        assertThat(why.path("whatIf").findValuesAsText("set")).doesNotContain("repack=true");
    }

    @Test
    void aWaitNamesRepackWhereOtherCardsHaveRoom() {
        JsonNode why = SimulatedJournal.of(folder, """
            policy: {reclaim: true, oversubscribe: true, groups: [{name: a, quota: {gpu: 0.75}, acceptSurplus: true}, {name: b, quota: {gpu: 1}}]}
            nodes: [{name: g, devices: [{id: gpu, capacity: {gpu: 1}}]}, {name: h, devices: [{id: gpu, capacity: {gpu: 1}}]}]
            workloads: [{name: x, group: a, instances: 4, demand: {gpu: 0.25}}]
            ---
            workloads: [{name: w, group: b, demand: {gpu: 1}}]
            """).why("w");

        assertThat(why.findValuesAsText("detail")).anyMatch(it -> it.startsWith("it takes only what is borrowed"));
        assertThat(why.path("whatIf").findValuesAsText("set")).contains("repack=true");
    }

    @Test
    void aStartNamesTheDominantShare() {
        JsonNode why = SimulatedJournal.of(folder, """
            nodes: [{name: a, capacity: {cpu: 16, gpu: 4}}]
            workloads:
              - {name: cards, user: ann, demand: {cpu: 1, gpu: 1}}
              - {name: cores, user: bob, demand: {cpu: 8}}
            """).why("cards");

        assertThat(why.findValuesAsText("detail"))
                .anyMatch(it -> it.endsWith("its dominant share is 1 of the pool's 4 gpu, which counts as 4"));
    }
}
