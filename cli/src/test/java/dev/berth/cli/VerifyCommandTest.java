package dev.berth.cli;

import static dev.berth.cli.Invocation.berth;
import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.JournalFile;
import dev.berth.replay.journal.JournalFileWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code verify}, and {@code status} beside it, say of a journal that is not as it should be. */
class VerifyCommandTest {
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
        PoolHistory.of(new JournalFile(file), null)
                .readWhile(Origin.beginning(), pass -> entries.addAll(pass.entries()));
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
                ? new InstanceFact.Placed(placed.instance(), "b", placed.choice(), List.of())
                : event);
        assertThat(ask("verify").exits(1).words())
                .containsSubsequence("after 1 input", "by ops", "Recorded", "node=b", "Now", "node=a");
    }

    @Test
    void aDifferenceBeforeAnUpgradeIsOnlyANote() {
        Engine engine = Engine.empty();
        entries.replaceAll(entry -> new Entry(
                entry.seq(),
                entry.timeMs(),
                entry.event() instanceof Event.Opened opened
                        ? new Event.Opened(opened.input(), 1)
                        : entry.event() instanceof InstanceFact.Placed placed
                                ? new InstanceFact.Placed(
                                        placed.instance(),
                                        placed.node(),
                                        Choice.unscored(Choice.Basis.ORDER),
                                        List.of())
                                : entry.event()));
        write(entries);
        assertThat(ask("verify").exits(0).words())
                .as("the same decisions by other steps")
                .contains("no difference");
        entries.replaceAll(entry -> entry.event() instanceof Event.Opened
                ? new Entry(entry.seq(), entry.timeMs(), new Event.Opened(new Tick(), 1))
                : entry);
        entries.forEach(engine::fold);
        write(entries);
        ask("verify").exits(1);

        entries.addAll(engine.decide(Request.withId("x").stop(List.of("web")).build(), 0));
        write(entries);

        assertThat(ask("verify").exits(0).words()).contains("earlier rules decided the passes before");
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
    void newerRulesGiveNoAnswer() {
        rewrite(event -> event instanceof Event.Opened opened
                ? new Event.Opened(opened.input(), Engine.RULES_REVISION + 1)
                : event);
        assertRefusedWith("newer rules");
    }

    @Test
    void whatIsNoJournalIsSaidToBeNone() throws IOException {
        Files.writeString(file, "nodes: []\n");
        assertRefusedWith("is not a journal");
        Files.delete(file);
        assertRefusedWith("no such file");
    }
}
