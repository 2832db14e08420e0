package dev.berth.replay;

import static dev.berth.replay.SimulatedJournal.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.berth.client.json.StepReport;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.verify.Verification;
import dev.berth.replay.why.Why;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The journal of each of the engine's scenarios verifies, and what is explained is what was published. */
class ScenarioJournalsTest {
    /** Most scenarios have fewer workloads. The rest have dozens that differ only in their numbers. */
    private static final int EXPLAINED_OF_EACH = 8;

    static List<Path> scenarios() throws IOException {
        try (Stream<Path> files = Files.walk(SimulatedJournal.SCENARIOS)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void verifiesAndCanBeExplained(Path scenario, @TempDir Path folder) throws IOException {
        check(scenario, folder, EXPLAINED_OF_EACH);
    }

    @Tag("long")
    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void everyWorkloadCanBeExplained(Path scenario, @TempDir Path folder) throws IOException {
        check(scenario, folder, Integer.MAX_VALUE);
    }

    private static void check(Path scenario, Path folder, int explained) throws IOException {
        SimulatedJournal simulated = new SimulatedJournal(folder.resolve("journal.avro"));
        List<StepReport> steps = simulated.write(Files.readString(scenario));
        Journal journal = simulated.journal();
        assertThat(Verification.of(journal, null).pools())
                .isNotEmpty()
                .allSatisfy(pool -> assertThat(pool.difference()).isNull());

        Map<String, Map<String, List<JsonNode>>> decisions = new TreeMap<>();
        for (StepReport step : steps) {
            Map<String, List<JsonNode>> byWorkload = decisions.computeIfAbsent(step.pool(), pool -> new TreeMap<>());
            step.decisions()
                    .forEach(decision -> byWorkload
                            .computeIfAbsent(decision.workload(), name -> new ArrayList<>())
                            .add(json(decision)));
        }
        decisions.forEach((pool, byWorkload) -> {
            StatusReport.of(FoldedPool.of(journal, pool))
                    .workloads()
                    .forEach(use -> byWorkload.putIfAbsent(use.workload(), List.of()));
            byWorkload.entrySet().stream()
                    .limit(explained)
                    .forEach(it -> checkExplains(json(Why.explain(journal, pool, it.getKey(), null)), it.getValue()));
        });
    }

    private static Optional<JsonNode> standingPromotion(List<JsonNode> published) {
        List<JsonNode> standing = new ArrayList<>();
        for (JsonNode it : published) {
            String action = it.path("action").asText();
            if (action.equals("stop") || action.equals("demote")) {
                standing.removeIf(promotion -> promotion.path("instance").equals(it.path("instance")));
            } else if (action.equals("promote") && !it.path("reason").asText().equals("adopted")) {
                standing.add(it);
            }
        }
        return Streams.findLast(standing.stream());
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
            assertThat(decision).as(subject).isEqualTo(standingPromotion(moves).orElse(moves.get(moves.size() - 1)));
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
