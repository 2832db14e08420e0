package dev.berth.cli.text;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.line.HistoryEvent;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Renders a history as it is read: each cause once, and under it what followed. */
public final class HistoryText {
    private static final int ACTION_WIDTH = 8;
    private static final int DATE_LENGTH = "2000-01-01 ".length();

    private static final int OUTPUT_LINES = 3;

    private final Terminal terminal;
    private @Nullable Cause heading;

    public HistoryText(Terminal terminal) {
        this.terminal = terminal;
    }

    public void print(HistoryEvent line) {
        if (!line.cause().equals(heading)) {
            heading = line.cause();
            terminal.paragraph(Style.STRONG, Phrases.cause(heading));
        }
        if (line.action() == HistoryEvent.Action.INPUT) {
            return;
        }
        String time = Phrases.time(line.time());
        boolean sameDay = Phrases.time(line.cause().time()).regionMatches(0, time, 0, DATE_LENGTH);
        StyledLine lead = StyledLine.of(
                Style.FAINT, "  " + (sameDay ? time.substring(DATE_LENGTH) : time) + " #" + line.seq() + "  ");
        String action = Words.of(line.action());
        int column = lead.width() + Math.max(ACTION_WIDTH, action.length() + 1);
        terminal.paragraph(lead.add(style(line.action()), action).padTo(column), Style.PLAIN, describe(line));
        String output = line.diagnosis() == null ? null : line.diagnosis().output();
        if (output != null) {
            Phrases.output(output, OUTPUT_LINES)
                    .forEach(text -> terminal.paragraph(new StyledLine().padTo(column), Style.FAINT, text));
        }
    }

    public void finish(List<String> notes) {
        if (heading == null) {
            terminal.paragraph(Style.PLAIN, "Nothing happened that matches.");
        }
        Phrases.notes(terminal, notes);
    }

    private static Style style(HistoryEvent.Action action) {
        return switch (action) {
            case START, MOVE, RESTART, PROMOTE -> Style.GOOD;
            case STOP, DEMOTE, END, REFUSED, FAULT -> Style.BAD;
            case WAIT, WARNING, INPUT -> Style.WARNING;
            case ATTRIBUTE, ASSIGN -> Style.PLAIN;
        };
    }

    private static String reason(HistoryEvent line) {
        if (line.again() != null) {
            return line.action() == HistoryEvent.Action.PROMOTE
                    ? "already a primary, for the agent to confirm"
                    : "issued again " + line.again().purpose();
        }
        String cause = line.diagnosis() == null ? null : line.diagnosis().cause();
        // A start has the reason of the stop before it, and "failed" alone would read as its own fate.
        boolean retry = line.action() == HistoryEvent.Action.START
                && Words.of(Reason.FAILED).equals(line.reason());
        return (retry ? "after it " : "") + line.reason() + (cause == null ? "" : ": " + cause);
    }

    private static String describe(HistoryEvent line) {
        if (line.text() != null || line.attribute() != null) {
            return line.summary();
        }
        if (line.action() == HistoryEvent.Action.ASSIGN) {
            return line.workload() + "/" + line.instance() + " on " + line.node() + Figures.devices(line.devices())
                    + " (no restart)";
        }
        boolean shifts = line.action() == HistoryEvent.Action.RESTART
                && !line.fromDevices().equals(line.devices());
        boolean moves = line.action() == HistoryEvent.Action.MOVE;
        Duration took = line.stopped() == null ? Duration.ZERO : Duration.between(line.stopped(), line.time());
        return line.workload()
                + (line.instance() == null
                        ? ""
                        : "/" + line.instance()
                                + (moves || shifts
                                        ? " from " + (moves ? line.from() : line.node())
                                                + Figures.devices(line.fromDevices()) + " to "
                                        : " on ")
                                + line.node() + Figures.devices(line.devices()))
                + " (" + reason(line)
                + (line.action() == HistoryEvent.Action.PROMOTE && line.from() != null
                        ? ", after the primary on " + line.from()
                        : "")
                + (moves || line.to() == null ? "" : ", to " + line.to())
                + (line.madeWayFor() == null ? "" : ", for " + line.madeWayFor())
                + (line.earlierRun() ? ", with its earlier run" : "") + (line.live() ? ", live" : "")
                + (took.isZero() ? "" : ", " + Figures.duration(took) + " after its stop")
                + ")";
    }
}
