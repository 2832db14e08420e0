package dev.berth.cli.text;

import com.google.common.collect.Sets;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.Table;
import dev.berth.cli.terminal.Table.Align;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import dev.berth.replay.whatif.Comparison;
import dev.berth.replay.whatif.Comparison.Totals;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Renders a comparison: the first difference, the totals side by side, and what ends up elsewhere. */
public final class WhatIfText {
    private static final int MOST_LISTED = 10;
    private static final Set<String> NOTHING = Set.of("0", "0s", "-");

    private final Comparison comparison;
    private final Table table = new Table(List.of(Align.LEFT, Align.RIGHT, Align.RIGHT));

    private boolean hasFigures;

    private WhatIfText(Comparison comparison) {
        this.comparison = comparison;
    }

    public static void print(Terminal terminal, Comparison comparison) {
        Comparison.Difference first = comparison.firstDifference();
        String about = comparison.workload() == null ? "" : " about " + comparison.workload();
        int elsewhere = comparison.differences().size();
        if (first == null) {
            terminal.paragraph(Style.STRONG, "Every decision" + about + " would have been the same.");
        } else {
            terminal.paragraph(
                    Style.STRONG,
                    "The first difference" + about + " is at #" + first.input().seq() + ". In the end, "
                            + (elsewhere == 0
                                    ? sameWorkRuns(comparison)
                                    : Figures.count(elsewhere, "workload") + " would be placed differently."));
            terminal.blankLine();
            Labelled rows = new Labelled();
            rows.add("Input", Phrases.cause(first.input()));
            list(rows, "Recorded", first.recorded());
            list(rows, "What if", first.whatIf());
            rows.print(terminal);
        }
        WhatIfText text = new WhatIfText(comparison);
        Table totals = text.totals();
        if (text.hasFigures) {
            terminal.blankLine();
            totals.print(terminal);
        }
        if (elsewhere > 0) {
            terminal.blankLine();
            placements(terminal, comparison.differences());
        }
        Phrases.notes(terminal, comparison.notes());
    }

    private static String sameWorkRuns(Comparison comparison) {
        long waiting = comparison.whatIf().waiting();
        long recorded = comparison.recorded().waiting();
        return waiting == recorded
                ? (comparison.workload() == null ? "everything" : "it") + " is as in the record."
                : "the same work runs, but " + Figures.count(waiting, "instance") + " would wait, against " + recorded
                        + " in the record.";
    }

    private static void list(Labelled rows, String label, List<DecisionView> decisions) {
        decisions.stream()
                .limit(MOST_LISTED)
                .forEach(it -> rows.add(label, Words.of(it.action()) + " " + it.describe()));
        if (decisions.isEmpty() || decisions.size() > MOST_LISTED) {
            rows.add(
                    label,
                    decisions.isEmpty() ? "nothing in its place" : "and " + (decisions.size() - MOST_LISTED) + " more");
        }
    }

    private Table totals() {
        String since = comparison.after() == 0 ? "from the beginning" : "after #" + comparison.after();
        table.row(
                Style.FAINT,
                List.of(
                        since + (comparison.span().isZero() ? "" : ", over " + Figures.duration(comparison.span())),
                        "recorded",
                        "what if"));
        row("starts", Totals::starts);
        row("stops", Totals::stops);
        row("moves", Totals::moves);
        row("evictions", Totals::evictions);
        row("promotions", Totals::promotions);
        row("demotions", Totals::demotions);
        row("requests refused", Totals::refused);
        row("waiting time", it -> Figures.duration(it.waitingTime()));
        row("waiting at the end", Totals::waiting);
        row("jobs", it -> it.jobs().count());
        row("jobs still waiting", it -> it.jobs().waiting());
        row("mean wait of a job", it -> Figures.duration(it.jobs().meanWait()));
        row("longest wait of a job", it -> Figures.duration(it.jobs().longestWait()));
        row("mean bounded slowdown", it -> UsageText.slowdown(it.jobs()));
        for (String dimension : new TreeSet<>(Sets.union(
                comparison.recorded().finalUse().keySet(),
                comparison.whatIf().finalUse().keySet()))) {
            if (!comparison.span().isZero()) {
                row(dimension + " in use, mean", it -> mean(it.meanUse().getOrDefault(dimension, 0.0)));
            }
            row(
                    dimension + " in use at the end",
                    it -> Phrases.amount(it.finalUse().getOrDefault(dimension, 0.0)));
        }
        return table;
    }

    /** A mean of bytes is never a whole number of Mi, and reads better as one. */
    private static String mean(double units) {
        double mebi = 1 << 20;
        return Phrases.amount(units < 64 * mebi ? units : Math.rint(units / mebi) * mebi);
    }

    private void row(String name, Function<Totals, Object> figure) {
        String recorded = figure.apply(comparison.recorded()).toString();
        String whatIf = figure.apply(comparison.whatIf()).toString();
        if (!NOTHING.containsAll(List.of(recorded, whatIf))) {
            hasFigures = true;
            table.row(recorded.equals(whatIf) ? Style.PLAIN : Style.WARNING, List.of(name, recorded, whatIf));
        }
    }

    private static void placements(Terminal terminal, List<Comparison.Placement> differences) {
        Labelled rows = new Labelled();
        differences.stream()
                .limit(MOST_LISTED)
                .forEach(it -> rows.add(
                        it.workload(),
                        (it.whatIf().isEmpty()
                                        ? "would not run"
                                        : "would run on " + nodes(it.whatIf())
                                                + Phrases.primaries(
                                                        it.whatIfPromoted(),
                                                        it.recordedPromoted().isEmpty()))
                                + "; in the record it "
                                + (it.recorded().isEmpty()
                                        ? "does not"
                                        : "runs on " + nodes(it.recorded())
                                                + Phrases.primaries(
                                                        it.recordedPromoted(),
                                                        it.whatIfPromoted().isEmpty()))));
        rows.print(terminal);
        if (differences.size() > MOST_LISTED) {
            terminal.paragraph(Style.PLAIN, "--json has all " + differences.size() + ".");
        }
    }

    private static String nodes(List<String> nodes) {
        return Figures.some(Phrases.withCounts(nodes));
    }
}
