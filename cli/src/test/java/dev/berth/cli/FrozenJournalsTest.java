package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.core.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each release leaves a journal file. {@code -Dberth.freeze=VERSION} writes this release's. */
class FrozenJournalsTest {
    private static final Path SAMPLES = Path.of("..", "schemas", "samples");
    private static final String JOURNAL = "journal.avro";

    @BeforeAll
    static void freezeIfAsked() throws IOException {
        String version = System.getProperty("berth.freeze");
        if (version != null) {
            Path file = Files.createDirectories(SAMPLES.resolve(version)).resolve(JOURNAL);
            assertThat(file)
                    .withFailMessage("Release %s has its journal, and it is never written again.", version)
                    .doesNotExist();
            Invocation.berth("simulate", "src/test/resources/report/a-busy-day.yaml", "--journal", file.toString())
                    .exits(0);
        }
    }

    static List<String> journals() throws IOException {
        try (Stream<Path> folders = Files.list(SAMPLES)) {
            return folders.filter(Files::isDirectory)
                    .map(folder -> folder.resolve(JOURNAL).toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("journals")
    void aReleasesJournalAnswersQuestionsAndDiffersOnlyUnderOtherRules(String journal) {
        assertThat(Invocation.berth("status", "--journal", journal).exits(0).out())
                .contains("r3-host5");
        assertThat(Invocation.berth("why", "postgres", "--journal", journal)
                        .exits(0)
                        .out())
                .contains("postgres");

        JsonNode pool = Invocation.berth("verify", "--json", "--journal", journal)
                .json()
                .get("pools")
                .get(0);

        JsonNode difference = pool.get("difference");
        if (difference.isNull()) {
            assertThat(pool.get("passes").asInt()).isPositive();
        } else {
            assertThat(difference.get("recordedRules").asInt())
                    .as("the rules' revision, which must rise with a change such as %s", difference)
                    .isLessThan(Engine.RULES_REVISION);
        }
    }
}
