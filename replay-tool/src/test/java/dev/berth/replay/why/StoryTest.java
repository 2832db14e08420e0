package dev.berth.replay.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.replay.SimulatedJournal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code why} tells beyond one decision. */
class StoryTest {
    private static final String HELD = """
            policy: {holdAfter: 2h}
            nodes: [{name: a, capacity: {cpu: 4}}]
            workloads:
              - {name: short, kind: job, duration: 3h, demand: {cpu: 2}}
              - {name: long, kind: job, duration: 5h, demand: {cpu: 2}}
            ---
            workloads: [{name: train, kind: job, duration: 1h, demand: {cpu: 4}}]
            ---
            {by: ada, workloads: [{name: small, kind: job, duration: 3h, demand: {cpu: 2}}]}
            """;

    private Path folder = Path.of("");

    @BeforeEach
    void takeFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @Test
    void aFinishedJobTellsItsWaitByReasonItsStartAndItsEnd() {
        JsonNode why = SimulatedJournal.of(folder, HELD + "---\nadvance: 10h").why("small");

        assertThat(texts(why))
                .containsExactly(
                        "waited 3h for room, then 2h behind train's hold, then 1h for room",
                        "started on a",
                        "finished on a");
        assertThat(why.at("/story/chapters/0/event/cause/by").asText()).isEqualTo("ada");
        assertThat(why.at("/story/chapters/0/waits/1/holder").asText()).isEqualTo("train");
    }

    @Test
    void aHoldThatDecidedIsNamed() {
        SimulatedJournal waiting = SimulatedJournal.of(folder, HELD + "---\n{advance: 4h, note: later}");
        assertThat(waiting.why("small").path("verdict").asText()).isEqualTo("small waits behind train's hold.");

        SimulatedJournal started = SimulatedJournal.of(folder, HELD + "---\nadvance: 330m");
        assertThat(started.why("train").path("findings").findValuesAsText("detail"))
                .anyMatch(it -> it.startsWith("a had been held for it"));
    }

    @Test
    void aNameThatIsUsedAgainBeginsANewStory() {
        String job = "---\n{advance: 2h, workloads: [{name: nightly, kind: job, duration: 1h}]}\n";

        assertThat(texts(SimulatedJournal.of(folder, "nodes: [{name: a}]\n" + job + job)
                        .why("nightly")))
                .containsExactly("started on a");
    }

    @Test
    void aReclaimGivesTheSmallestQuotaThatWouldHavePreventedIt() {
        SimulatedJournal pool = SimulatedJournal.of(folder, """
                policy: {reclaim: true, groups: [{name: lab, quota: 2, acceptSurplus: true}, {name: shop, quota: 4}]}
                nodes: [{name: a, capacity: {cpu: 10}}]
                workloads: [{name: batch, group: lab, demand: {cpu: 6}}, {name: fixed, demand: {cpu: 2}}]
                ---
                workloads: [{name: fixed, demand: {cpu: 2}, frozen: true}]
                ---
                workloads: [{name: web, group: shop, demand: {cpu: 4}}]
                """);

        JsonNode why = pool.why("batch");

        assertThat(why.at("/decision/reason").asText()).isEqualTo("reclaimed");
        assertThat(why.path("whatIf").findValuesAsText("set")).contains("groups.lab.quota=6");
        assertThat(why.path("whatIf").findValuesAsText("outcome"))
                .anyMatch(it -> it.endsWith("no smaller quota would do"));
        assertThat(pool.whatIf("groups.lab.quota=6").at("/whatIf/evictions").asInt())
                .isZero();
        assertThat(pool.whatIf("groups.lab.quota=5.999").at("/whatIf/evictions").asInt())
                .isOne();
        assertThat(pool.whatIf("groups.lab.quota=16").at("/notes/0").asText())
                .contains("is scaled down to a quota of 8");
    }

    @Test
    void aQuotaThatHelpsOnlyByScalingTheOthersDownSaysSo() {
        SimulatedJournal pool = SimulatedJournal.of(folder, """
                policy: {reclaim: true, groups: [{name: lab, quota: 2, acceptSurplus: true}, {name: shop, quota: 2}]}
                nodes: [{name: a, capacity: {cpu: 4}}]
                workloads: [{name: batch, group: lab, instances: 2, demand: {cpu: 2}}]
                ---
                workloads: [{name: web, group: shop, demand: {cpu: 2}}]
                """);

        assertThat(pool.why("batch").path("whatIf").findValuesAsText("outcome"))
                .filteredOn(it -> it.contains("no smaller quota"))
                .singleElement()
                .asString()
                .contains("scaled down");
    }

    private static List<String> texts(JsonNode why) {
        return why.at("/story/chapters")
                .valueStream()
                .map(it -> it.path("text").asText())
                .toList();
    }
}
