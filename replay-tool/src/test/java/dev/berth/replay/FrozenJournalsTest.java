package dev.berth.replay;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Engine;
import dev.berth.core.explain.TimeFindings;
import dev.berth.core.report.NodeUse;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.verify.Verification;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Why;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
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
                    .withFailMessage("Release %s has its journal, and that is never written again.", version)
                    .doesNotExist();
            new SimulatedJournal(file).write(SimulatedJournal.history("a-busy-day"));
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
    void aReleasesJournalAnswersQuestionsAndDiffersOnlyUnderOtherRules(String file) {
        Journal journal = new JournalFile(Path.of(file));
        assertThat(StatusReport.of(FoldedPool.of(journal, null)).nodes())
                .extracting(NodeUse::node)
                .contains("r3-host5");
        assertThat(Why.explain(journal, null, "postgres", null).verdict()).contains("postgres");

        Verification.PoolResult pool = Verification.of(journal, null).pools().get(0);
        assertThat(pool.badCheckpoints()).isEmpty();
        Verification.Difference difference = pool.difference();
        if (difference == null) {
            assertThat(pool.passes()).isPositive();
        } else {
            assertThat(difference.recordedRules())
                    .as("the rules' revision, which must rise with a change such as %s", difference)
                    .isLessThan(Engine.RULES_REVISION);
        }
    }

    /** Release 0.1.0 wrote it: {@code wide} borrows, and holds a node on which a job with a duration runs. */
    @Test
    void aHoldWithNoGroupAndNoTimeIsExplainedAsItWasKept() {
        Journal journal = new JournalFile(Path.of("src/test/resources/journals/hold-in-a-group-0.1.0.avro"));

        assertThat(requireNonNull(Why.explain(journal, null, "wide", null).waiting())
                        .findings())
                .extracting(it -> it.figures())
                .contains(new TimeFindings.Holding(List.of("a"), null, true, false));
        Explanation small = Why.explain(journal, null, "small", null);
        assertThat(requireNonNull(small.waiting()).findings())
                .extracting(it -> it.detail())
                .contains("not on a: the hold has no time, and it does not fit beside wide");
        assertThat(small.whatIf()).isEmpty();
        assertThat(small.notes()).anyMatch(note -> note.contains("with nothing changed"));
    }
}
