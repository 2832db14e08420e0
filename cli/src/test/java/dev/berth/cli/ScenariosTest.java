package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.cli.text.GroupsText;
import dev.berth.cli.text.StatusText;
import dev.berth.cli.text.WhyText;
import dev.berth.replay.journal.FoldedPool;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.status.GroupsReport;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Why;
import dev.berth.schemas.avro.JournalEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScenariosTest {
    static final Path SCENARIOS = Path.of("../scheduler-core/src/test/resources/scenarios");

    /** Most scenarios have fewer workloads. The rest have dozens that differ only in their numbers. */
    private static final int EXPLAINED_OF_EACH = 8;

    /** Each command would parse its options and the file's schema again, which takes longer than its answer. */
    private record Loaded(String name, List<JournalEntry> records) implements Journal {
        static Journal of(Path file) {
            List<JournalEntry> records = new ArrayList<>();
            new JournalFile(file).read(null, records::add);
            return new Loaded(file.toString(), records);
        }

        @Override
        public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
            var unused = records.stream().allMatch(reader);
        }
    }

    static List<Path> scenarios() throws IOException {
        try (Stream<Path> files = Files.walk(SCENARIOS)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void holdsAndCanBeExplained(Path scenario, @TempDir Path folder) {
        check(scenario, folder, EXPLAINED_OF_EACH);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void everyWorkloadCanBeExplained(Path scenario, @TempDir Path folder) {
        check(scenario, folder, Integer.MAX_VALUE);
    }

    private static void check(Path scenario, Path folder, int explained) {
        String journal = folder.resolve("journal.avro").toString();
        List<JsonNode> steps = berth("simulate", scenario.toString(), "--journal", journal, "--json")
                .exits(0)
                .jsonLines();
        berth("verify", "--journal", journal).exits(0);

        Map<String, Map<String, List<JsonNode>>> decisions = new TreeMap<>();
        for (JsonNode step : steps) {
            Map<String, List<JsonNode>> byWorkload =
                    decisions.computeIfAbsent(step.path("pool").asText(), pool -> new TreeMap<>());
            for (JsonNode decision : step.path("decisions")) {
                byWorkload
                        .computeIfAbsent(decision.path("workload").asText(), name -> new ArrayList<>())
                        .add(decision);
            }
        }
        Journal loaded = Loaded.of(Path.of(journal));
        decisions.forEach((pool, byWorkload) -> {
            FoldedPool folded = FoldedPool.of(loaded, pool);
            StatusReport status = StatusReport.of(folded);
            Invocation.printing(terminal -> StatusText.print(terminal, status, false))
                    .fitsATerminal();
            Invocation.printing(terminal -> GroupsText.print(terminal, GroupsReport.of(folded)))
                    .fitsATerminal();
            for (JsonNode use : Invocation.printing(terminal -> terminal.json(status))
                    .json()
                    .path("workloads")) {
                byWorkload.putIfAbsent(use.path("workload").asText(), List.of());
            }
            byWorkload.entrySet().stream()
                    .limit(explained)
                    .forEach(it -> checkExplains(why(loaded, pool, it.getKey()), it.getValue()));
        });
    }

    private static JsonNode why(Journal journal, String pool, String workload) {
        Explanation why = Why.explain(journal, pool, workload, null);
        Invocation.printing(terminal -> WhyText.print(terminal, why)).fitsATerminal();
        return Invocation.printing(terminal -> terminal.json(why)).json();
    }

    private static void checkExplains(JsonNode why, List<JsonNode> published) {
        String subject = why.toString();
        JsonNode decision = why.path("decision");
        assertThat(why.at("/cause/seq").asLong()).as(subject).isPositive();
        assertThat(why.path("notes").toString()).as(subject).doesNotContain("would choose another node", "not closed");
        List<JsonNode> moves = published.stream().filter(it -> it.has("node")).toList();
        if (!why.path("waiting").isNull()) {
            assertThat(decision.isNull() || published.contains(decision))
                    .as(subject)
                    .isTrue();
        } else if (!moves.isEmpty()) {
            assertThat(decision).as(subject).isEqualTo(moves.get(moves.size() - 1));
        }
        if (!why.path("candidates").isEmpty()) {
            assertThat(why.at("/candidates/0/node")).as(subject).isEqualTo(decision.path("node"));
        }
        for (JsonNode candidate : why.path("candidates")) {
            double sum = candidate.path("preference").asDouble();
            for (JsonNode weigher : candidate.path("weighers")) {
                sum += weigher.path("score").asDouble();
            }
            assertThat(sum).as(subject).isCloseTo(candidate.path("total").asDouble(), within(1e-6));
        }
    }
}
