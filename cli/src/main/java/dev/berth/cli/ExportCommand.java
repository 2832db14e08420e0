package dev.berth.cli;

import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFileWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        header = "Save the journal as an Avro container file.",
        description = "The file is written whole or not at all. Read it with the --journal option of why"
                + " and the other questions about history.")
final class ExportCommand extends Subcommand {
    record Exported(String file, long records, List<String> pools) {}

    @Parameters(paramLabel = "FILE", description = "Where to write. An earlier journal there is replaced.")
    String file = "";

    // A variable that was set for other commands must not leave pools out of a backup.
    @Option(
            names = "--pool",
            paramLabel = "NAME",
            description = "Only this pool. Default: all, whatever BERTH_POOL is.")
    private @Nullable String pool;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    ExitCode run(Terminal terminal) {
        if (file.equals("-")) {
            throw new CommandFailure(ExitCode.USAGE, "a journal cannot go to standard output. Name a file.");
        }
        SortedSet<String> pools = new TreeSet<>();
        Progress progress = new Progress(terminal);
        try (JournalFileWriter writer = JournalFileWriter.create(Path.of(file))) {
            Journal journal = LiveJournal.open(connection.connection());
            journal.read(pool, entry -> {
                pools.add(entry.getPool());
                writer.copy(entry);
                progress.show(() -> "read " + Figures.count(writer.records(), "record"));
                return true;
            });
            if (pool != null && pools.isEmpty()) {
                throw new CommandFailure(
                        ExitCode.USAGE,
                        journal.name() + " has no pool " + pool + ", so nothing was written. Leave --pool out to"
                                + " export them all.");
            }
            writer.commit();
            report(terminal, new Exported(file, writer.records(), List.copyOf(pools)));
        }
        return ExitCode.DONE;
    }

    private void report(Terminal terminal, Exported exported) {
        if (json) {
            terminal.json(exported);
        } else {
            List<String> pools = exported.pools();
            String of = pools.isEmpty() ? "" : (pools.size() == 1 ? " of pool " : " of pools ") + Figures.some(pools);
            terminal.print(
                    StyledLine.of("Wrote " + Figures.count(exported.records(), "record") + of + " to " + file + "."));
        }
    }
}
