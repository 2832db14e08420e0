package dev.berth.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.client.json.FenceNotice;
import dev.berth.client.live.DecisionFeed;
import dev.berth.client.live.JournalFeed;
import dev.berth.client.wire.DecisionWire;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Words;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Decision;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        header = "Follow a pool's decisions as they are made.",
        description =
                "Prints each start, stop, promotion, demotion, wait and end, with its time in UTC and its sequence number, until Ctrl-C."
                        + " It also says when work waits for a node to be fenced.")
final class WatchCommand extends Subcommand {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int LEAD_WIDTH = 28;

    record Seen(
            String pool,
            Instant time,
            @JsonUnwrapped DecisionView decision,
            @Nullable String request) {}

    record Ended(
            String pool,
            Instant time,
            long seq,
            String action,
            String workload,
            EndOutcome outcome,
            @Nullable String cause,
            @Nullable String request) {}

    @Option(names = "--from-beginning", description = "First print the decisions that were made before now.")
    boolean fromBeginning;

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    ExitCode run(Terminal terminal) {
        String name = pool.orDefault();
        JournalFeed.From from = fromBeginning ? JournalFeed.From.BEGINNING : JournalFeed.From.NOW;
        try (DecisionFeed feed = new DecisionFeed(connection.connection(), name, from)) {
            terminal.note("berth: watching pool " + name + ". Ctrl-C ends this.");
            try (FenceWatch fences =
                    FenceWatch.start(connection.connection(), name, new FencePrinter(terminal, json))) {
                while (true) {
                    for (Decision decision : feed.poll()) {
                        if (decision.getAction() == Action.END) {
                            printEnd(terminal, decision);
                        } else {
                            print(terminal, name, DecisionWire.decided(decision));
                        }
                    }
                    terminal.flush();
                    fences.check();
                }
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
            terminal.json(new Seen(name, time, decision, decided.decision().request()));
        } else {
            StepPrinter.printDecision(terminal, lead(time, decided.seq()), decision);
        }
    }

    private void printEnd(Terminal terminal, Decision avro) {
        WorkloadFact.WorkloadEnded end = DecisionWire.end(avro);
        Instant time = Instant.ofEpochMilli(avro.getTimeMs());
        if (json) {
            terminal.json(new Ended(
                    avro.getPool(),
                    time,
                    avro.getSeq(),
                    "end",
                    end.workload(),
                    end.outcome(),
                    end.diagnosis().cause(),
                    end.request()));
        } else {
            StepPrinter.printAction(
                    terminal,
                    lead(time, avro.getSeq()),
                    Style.STRONG,
                    "end",
                    end.workload() + " (" + Words.of(end.outcome()) + ")"
                            + end.diagnosis().aside());
        }
    }

    private static StyledLine lead(Instant time, long seq) {
        return StyledLine.of(Style.FAINT, TIME.format(time) + " #" + seq + " ").padTo(LEAD_WIDTH);
    }

    /** Each line of JSON is a decision, so a person is then told on standard error. */
    private record FencePrinter(Terminal terminal, boolean json) implements FenceWatch.Listener {
        @Override
        public void waits(Instant time, long seq, FenceNotice notice) {
            print(time, seq, Style.BAD, "Waiting for fenced: " + notice.message());
        }

        @Override
        public void waitsNoMore(Instant time, long seq, String node) {
            print(time, seq, Style.GOOD, "Nothing on " + node + " waits for fenced any more.");
        }

        @Override
        public void cannotTell(String cause) {
            terminal.note("berth: work that waits for fenced is not shown (" + cause + "). Try berth status.");
        }

        private void print(Instant time, long seq, Style style, String text) {
            if (json) {
                terminal.note("berth: " + text);
            } else {
                terminal.paragraph(lead(time, seq), style, text);
                terminal.flush();
            }
        }
    }
}
