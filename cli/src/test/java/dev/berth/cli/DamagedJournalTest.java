package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Request;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.JournalFileWriter;
import dev.berth.replay.journal.PassReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedJournalTest {
    private final List<Entry> entries = new ArrayList<>();
    private Path file = Path.of("");

    @BeforeEach
    void simulate(@TempDir Path folder) {
        file = folder.resolve("journal.avro");
        piping(
                        "nodes: [{name: a}, {name: b}]\n---\nby: ops\nworkloads: [{name: web}]",
                        "simulate",
                        "-",
                        "--journal",
                        file.toString())
                .exits(0);
        PassReader.read(new JournalFile(file), null, pass -> entries.addAll(pass.entries()));
    }

    private Invocation ask(String command) {
        return berth(command, "--journal", file.toString());
    }

    private void write(List<Entry> history) {
        try (JournalFileWriter writer = JournalFileWriter.create(file)) {
            writer.append("default", history);
            writer.commit();
        }
    }

    private void rewrite(Function<Event, Event> change) {
        write(entries.stream()
                .map(entry -> new Entry(entry.seq(), entry.timeMs(), change.apply(entry.event())))
                .toList());
    }

    private void assertRefusedWith(String message) {
        for (String command : List.of("verify", "status")) {
            Invocation run = ask(command).exits(2);
            assertThat(run.err()).hasLineCount(1).contains(message);
            assertThat(run.out()).isEmpty();
        }
    }

    @Test
    void verifyReportsTheFirstDifference() {
        rewrite(event -> event instanceof InstanceFact.Placed placed
                ? new InstanceFact.Placed(placed.instance(), "b", placed.choice())
                : event);
        assertThat(ask("verify").exits(1).words())
                .containsSubsequence("after 1 input", "by ops", "Recorded", "node=b", "Now", "node=a");
    }

    @Test
    void aFailedPassIsNotDecidedAgain() {
        Engine engine = Engine.empty();
        entries.forEach(engine::fold);
        entries.addAll(engine.fail(Request.withId("x").stop(List.of("web")).build(), 0, "a fault")
                .entries());
        write(entries);
        assertThat(ask("verify").exits(0).words()).contains("no difference", "failed on 1 input");
    }

    @Test
    void anUnclosedPassIsLeftOutAndSaid() {
        write(entries.subList(0, entries.size() - 1));
        assertThat(ask("status").exits(0).words()).contains("0 workloads", "is not closed");
        assertThat(ask("verify").exits(0).words()).contains("in 1 input", "is not closed");
    }

    @Test
    void aBrokenSequenceGivesNoAnswer() {
        write(entries.subList(4, entries.size()));
        assertRefusedWith("lacks its beginning");
        write(entries.stream().filter(entry -> entry.seq() != 3).toList());
        assertRefusedWith("gap: #2 is followed by #4");
        write(Stream.concat(entries.stream(), entries.stream()).toList());
        assertRefusedWith("two histories");
    }

    @Test
    void newerRulesGiveNoAnswer() {
        rewrite(event -> event instanceof Event.Opened opened
                ? new Event.Opened(opened.input(), Engine.RULES_REVISION + 1)
                : event);
        assertRefusedWith("newer rules");
    }

    @Test
    void aFileCutAnywhereGivesNoAnswer() throws IOException {
        byte[] whole = Files.readAllBytes(file);
        int header = headerLength(whole);
        for (int length :
                List.of(100, header - 1, header, header + 1, header + 30, whole.length - 16, whole.length - 1)) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertRefusedWith("cut short");
        }
    }

    @Test
    void aChangedBitInTheRecordsNeverChangesThem() throws IOException {
        byte[] whole = Files.readAllBytes(file);
        int refused = 0;
        for (int at = headerLength(whole); at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << (at % Byte.SIZE));
            Files.write(file, changed);
            List<Entry> read = new ArrayList<>();
            try {
                PassReader.read(new JournalFile(file), null, pass -> read.addAll(pass.entries()));
                // Deflate leaves some bits unused.
                assertThat(read).as("byte %d", at).isEqualTo(entries);
            } catch (JournalException e) {
                assertThat(e).hasMessageContaining("damaged");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void aChangedSchemaGivesNoAnswer() throws IOException {
        String text = Files.readString(file, StandardCharsets.ISO_8859_1);
        Files.writeString(file, text.replace("{\"name\":\"by\"", "{\"name\":\"bx\""), StandardCharsets.ISO_8859_1);

        assertRefusedWith("damaged");
    }

    /** The header ends with the same 16 bytes as every block. */
    private static int headerLength(byte[] journal) {
        String text = new String(journal, StandardCharsets.ISO_8859_1);
        return text.indexOf(text.substring(journal.length - 16)) + 16;
    }

    @Test
    void whatIsNoJournalIsSaidToBeNone() throws IOException {
        Files.writeString(file, "nodes: []\n");
        assertRefusedWith("is not a journal");
        Files.delete(file);
        assertRefusedWith("no such file");
    }
}
