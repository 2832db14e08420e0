package dev.berth.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.client.live.DecisionFeed;
import dev.berth.client.wire.SequencedDecision;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        header = "Follow a pool's decisions as they are made.",
        description = "Prints each start, stop and wait, with its time in UTC and its sequence number, until Ctrl-C.")
final class WatchCommand extends Subcommand {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int LEAD_WIDTH = 28;

    record Seen(String pool, Instant time, @JsonUnwrapped DecisionView decision) {}

    @Option(names = "--from-beginning", description = "First print the decisions that were made before now.")
    boolean fromBeginning;

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    ExitCode run(Terminal terminal) {
        String name = pool.orDefault();
        DecisionFeed.From from = fromBeginning ? DecisionFeed.From.BEGINNING : DecisionFeed.From.NOW;
        try (DecisionFeed feed = new DecisionFeed(connection.connection(), name, from)) {
            terminal.note("berth: watching pool " + name + ". Ctrl-C ends this.");
            while (true) {
                feed.poll().forEach(decided -> print(terminal, name, decided));
                terminal.flush();
            }
        } catch (Terminal.OutputFailedException e) {
            if (!e.readerLeft()) {
                throw e;
            }
            return ExitCode.DONE;
        }
    }

    private void print(Terminal terminal, String name, SequencedDecision decided) {
        Instant time = Instant.ofEpochMilli(decided.timeMs());
        DecisionView decision = DecisionView.of(decided.seq(), decided.decision());
        if (json) {
            terminal.json(new Seen(name, time, decision));
        } else {
            StyledLine lead = StyledLine.of(Style.FAINT, TIME.format(time) + " #" + decided.seq() + " ");
            StepPrinter.printDecision(terminal, lead.padTo(LEAD_WIDTH), decision);
        }
    }
}
