package dev.berth.cli.text;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Words;
import dev.berth.replay.diff.Diff;
import java.util.Objects;

/** Renders a diff: one line for each thing that came, went or changed. */
public final class DiffText {
    private DiffText() {}

    public static void print(Terminal terminal, Diff diff) {
        terminal.paragraph(
                Style.STRONG, "Pool " + diff.pool() + " from " + describe(diff.from()) + " to " + describe(diff.to()));
        terminal.blankLine();
        int added = 0;
        int removed = 0;
        for (Diff.Change change : diff.changes()) {
            added += change.field() == null && change.before() == null ? 1 : 0;
            removed += change.field() == null && change.after() == null ? 1 : 0;
            print(terminal, "", change);
        }
        if (diff.changes().isEmpty()) {
            terminal.paragraph(Style.PLAIN, "No differences.");
        } else {
            terminal.blankLine();
            terminal.paragraph(
                    Style.STRONG,
                    added + " added (+), " + (diff.changes().size() - added - removed) + " changed (~), " + removed
                            + " gone (-).");
        }
        Phrases.notes(terminal, diff.notes());
    }

    public static void print(Terminal terminal, String indent, Diff.Change change) {
        String name =
                change.subject() == Diff.Subject.POLICY ? "policy" : Words.of(change.subject()) + " " + change.name();
        if (change.field() == null && change.before() == null) {

            terminal.paragraph(StyledLine.of(indent).add(Style.GOOD, "+ "), Style.PLAIN, name + ": " + change.after());
        } else if (change.field() == null && change.after() == null) {

            terminal.paragraph(StyledLine.of(indent).add(Style.BAD, "- "), Style.PLAIN, name + ": " + change.before());
        } else {
            terminal.paragraph(
                    StyledLine.of(indent).add(Style.WARNING, "~ "),
                    Style.PLAIN,
                    name + ": " + (change.field() == null ? "" : change.field() + " ")
                            + Objects.requireNonNullElse(change.before(), "unset") + " -> "
                            + Objects.requireNonNullElse(change.after(), "unset"));
        }
    }

    private static String describe(Diff.Point point) {
        return point.time() == null ? "its beginning" : "#" + point.seq() + " (" + Phrases.time(point.time()) + ")";
    }
}
