package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScenariosTest {
    static final Path SCENARIOS = Path.of("src/test/resources/scenarios");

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
        decisions.forEach((pool, byWorkload) -> {
            berth("status", "--journal", journal, "--pool", pool).exits(0).fitsATerminal();
            berth("groups", "--journal", journal, "--pool", pool).exits(0).fitsATerminal();
            for (JsonNode use : berth("status", "--journal", journal, "--pool", pool, "--json")
                    .json()
                    .path("workloads")) {
                byWorkload.putIfAbsent(use.path("workload").asText(), List.of());
            }
            byWorkload.forEach((workload, published) -> {
                berth("why", workload, "--journal", journal, "--pool", pool)
                        .exits(0)
                        .fitsATerminal();
                checkExplains(
                        berth("why", workload, "--journal", journal, "--pool", pool, "--json")
                                .exits(0)
                                .json(),
                        published);
            });
        });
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
