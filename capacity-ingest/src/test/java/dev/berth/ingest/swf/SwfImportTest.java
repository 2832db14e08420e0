package dev.berth.ingest.swf;

import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SwfImportTest {
    private static final SwfImporter USUAL = new SwfImporter(null, 1, true, false);

    private final Warnings warnings = new Warnings();

    @Test
    void eachJobIsSubmittedAtItsTime() {
        assertThat(text(USUAL, sample("jobs.swf"))).isEqualTo("""
                note: "imported from swf: 4 of 5 jobs"
                nodes:
                  - {name: node1, capacity: {cpu: 4}}
                advance: 0s
                ---
                workloads:
                  - {name: job1, kind: job, demand: {cpu: 3}, duration: 1h, timeLimit: 2h, user: user1}
                advance: 0s
                ---
                advance: 1m
                workloads:
                  - {name: job2, kind: job, demand: {cpu: 4}, duration: 30m, timeLimit: 30m, user: user2}
                ---
                advance: 19m
                workloads:
                  - {name: job3, kind: job, demand: {cpu: 1}, duration: 10m, timeLimit: 15m, user: user1}
                  - {name: job4, kind: job, demand: {cpu: 1}, duration: 150m, timeLimit: 150m, user: user3}
                ---
                advance: 36500d
                untilIdle: true
                ---
                advance: 150m""");
        assertThat(warnings.lines(9))
                .containsExactly(
                        "job4: its run time is cut to the time that it requested",
                        "job5: dropped, as it has no run time");
    }

    @ParameterizedTest
    @CsvSource({"1, true, false", "2, false, false", "4, true, true"})
    void theReplayGoesOnUntilTheLastJobHasEnded(int nodes, boolean users, boolean groups) {
        String steps = text(new SwfImporter(null, nodes, users, groups), sample("jobs.swf"));
        assertThat(steps.contains("user: user2")).isEqualTo(users);
        assertThat(steps.contains("group: group2")).isEqualTo(groups);
        assertThat(steps.contains("gang: true")).isEqualTo(nodes > 1);

        // A window that repeats always has a timer, which must not keep the clock going.
        steps = steps.replaceFirst(
                "---",
                "reservations: [{name: r, nodes: [node1], from: '2000-01-03T00:00:00Z', until: '2000-01-03T01:00:00Z', every: 7d}]\n---");
        List<Entry> journal = new ArrayList<>();
        Simulator simulator = new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> journal.addAll(pass));
        for (Step step : StepFiles.read("log", piped(steps).open(), Simulator::madeUpId)) {
            assertThat(simulator.run(step).ok()).isTrue();
        }
        assertThat(journal.stream().map(Entry::event).filter(WorkloadFact.JobFinished.class::isInstance))
                .hasSize(4);
        assertThat(Instant.ofEpochMilli(journal.get(journal.size() - 1).timeMs()))
                .isEqualTo("2000-01-01T06:30:00Z");
    }

    @Test
    void aGzippedLogReadsTheSameAndACutOneIsRefused() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            sample("jobs.swf").open().transferTo(out);
        }
        byte[] bytes = packed.toByteArray();
        assertThat(text(USUAL, Source.of("log", new ByteArrayInputStream(bytes))))
                .isEqualTo(text(USUAL, sample("jobs.swf")));
        assertThatThrownBy(() -> text(USUAL, Source.of("log", new ByteArrayInputStream(bytes, 0, 40))))
                .isInstanceOf(ImportException.class)
                .hasMessageStartingWith("cannot read log");
    }

    @Test
    void oddLinesAreSortedJoinedOrDropped() {
        String steps = text(USUAL, piped("""
                ; MaxNodes: 8
                2 10.5 0 0.25 2.0 -1 -1 -1  -1 -1 1 -1 -1 -1 -1 -1  1  5
                1 5    0 30   1   -1 -1 -1 100 -1 1 -1 -1 -1 -1 -1 -1 -1
                1 5    0 10   1   -1 -1 -1 100 -1 2 -1 -1 -1 -1 -1 -1 -1
                1 -1   7 20   1   -1 -1 -1 100 -1 3 -1 -1 -1 -1 -1 -1 -1

                3 20   0 15   1   -1 -1 -1 100 -1 2 -1 -1 -1 -1 -1 -1 -1
                3 -1   7 25   1   -1 -1 -1 100 -1 4 -1 -1 -1 -1 -1 -1 -1
                4 30   0 15   9   -1 -1 -1 100 -1 1 -1 -1 -1 -1 -1 -1 -1
                5 30   0 15   -1  -1 -1 -1 100 -1 1 -1 -1 -1 -1 -1 -1 -1
                6 -1   0 15   1   -1 -1 -1 100 -1 1 -1 -1 -1 -1 -1 -1 -1
                """));
        assertThat(steps).contains("""
                advance: 5s
                workloads:
                  - {name: job1, kind: job, demand: {cpu: 1}, duration: 30s, timeLimit: 100s}
                ---
                advance: 5500ms
                workloads:
                  - {name: job2, kind: job, demand: {cpu: 2}, duration: 250ms}
                ---
                advance: 9500ms
                workloads:
                  - {name: job3, kind: job, demand: {cpu: 1}, duration: 40s, timeLimit: 100s}
                ---
                advance: 36500d""");
        assertThat(warnings.lines(9))
                .containsExactly(
                        "job1, job3: it ran in parts, and is replayed in one piece",
                        "job6: dropped, as it has no submit time",
                        "job2: it has no requested time, so the scheduler goes by its true run time",
                        "job2: it is submitted at its logged time, whenever the job that it follows ends",
                        "job4: dropped, as it needs more than the machine's 8 processors",
                        "job5: dropped, as it has no processors");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ; MaxProcs: 4                         | it lists no job
            1 0 0 9 2~                            | the widest job has 2
            ; MaxProcs: 4/1 0 0 9                 | line 2 has 4 fields, and a job has 18
            ; MaxProcs: 4/1 0 0 9,5 2~            | line 2: field 4 (run time) is "9,5", which is not a number
            ; MaxProcs: 4/1 0 0 9 2.5~            | field 5 (allocated processors) is "2.5", which is not a whole
            ; MaxProcs: 4/1 1e99 0 9 2~           | field 2 (submit time) is "1e99", which is past the limit
            ; MaxProcs: 4/1 0 0 9 2~/1 5 0 9 2~   | line 3: job 1 is also on line 2
            ; MaxProcs: 4/1 0 0 0 2~              | That on line 2 is dropped, as it has no run time
            ; MaxProcs: 5/1 0 0 9 2~              | 5 processors cannot be shared evenly by 2 nodes
            ; MaxProcs: 20000/1 0 0 9 10001~      | past a gang's limit
            """)
    void aBadLogIsRefusedWithItsCause(String log, String message) {
        Source source = piped(log.replace('/', '\n').replace("~", " -1".repeat(13)));
        assertThatThrownBy(() -> text(new SwfImporter(null, 2, true, false), source))
                .isInstanceOf(ImportException.class)
                .hasMessageContaining(message);
    }

    private String text(SwfImporter importer, Source source) {
        return importer.steps(source, warnings).stream()
                .map(step -> String.join("\n", StepText.lines(step)))
                .collect(Collectors.joining("\n---\n"));
    }
}
