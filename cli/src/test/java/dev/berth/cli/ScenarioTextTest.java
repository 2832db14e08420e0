package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.printing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.cli.text.GroupsText;
import dev.berth.cli.text.StatusText;
import dev.berth.cli.text.WhyText;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.status.GroupsReport;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.why.Why;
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

/** The scenarios serve here only as varied pools to print. The engine's build holds them to their expectations. */
class ScenarioTextTest {
    /** Most scenarios have fewer workloads. The rest have dozens that differ only in their numbers. */
    private static final int EXPLAINED_OF_EACH = 8;

    static List<Path> scenarios() throws IOException {
        try (Stream<Path> files = Files.walk(Postmortem.SCENARIOS)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void statusGroupsAndWhyFitATerminal(Path scenario, @TempDir Path folder) {
        Path file = folder.resolve("journal.avro");
        Map<String, List<String>> workloadsByPool = new TreeMap<>();
        for (JsonNode step : berth("simulate", scenario.toString(), "--journal", file.toString(), "--json")
                .exits(0)
                .jsonLines()) {
            workloadsByPool
                    .computeIfAbsent(step.path("pool").asText(), pool -> new ArrayList<>())
                    .addAll(step.path("decisions").findValuesAsText("workload"));
        }
        workloadsByPool.forEach((pool, decided) -> checkFits(new JournalFile(file), pool, decided));
    }

    /** Each whole command would parse its options again, which takes longer than its answer. */
    private static void checkFits(Journal journal, String pool, List<String> decided) {
        FoldedPool folded = FoldedPool.of(journal, pool);
        StatusReport status = StatusReport.of(folded);
        printing(terminal -> StatusText.print(terminal, status, false, 0)).fitsATerminal();
        printing(terminal -> GroupsText.print(terminal, GroupsReport.of(folded)))
                .fitsATerminal();
        Stream.concat(decided.stream(), status.workloads().stream().map(use -> use.workload()))
                .distinct()
                .limit(EXPLAINED_OF_EACH)
                .map(workload -> Why.explain(journal, pool, workload, null))
                .forEach(why ->
                        printing(terminal -> WhyText.print(terminal, why)).fitsATerminal());
    }
}
