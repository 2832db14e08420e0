package dev.berth.cli.text;

import static java.util.Objects.requireNonNull;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.core.model.Figures;
import dev.berth.core.report.InstanceSummary.LastFailure;
import dev.berth.core.report.WorkloadUse;
import java.util.Comparator;
import java.util.List;

/** The last failure of each workload, with what its host said of it. */
final class FailuresText {
    private static final int OUTPUT_LINES = 5;

    private FailuresText() {}

    /** Those that have one: first the stuck, then the latest. */
    static List<WorkloadUse> among(List<WorkloadUse> workloads) {
        return workloads.stream()
                .filter(use -> use.lastFailure() != null)
                .sorted(Comparator.comparing(
                        (WorkloadUse use) -> requireNonNull(use.lastFailure()),
                        Comparator.comparing(LastFailure::stuck)
                                .thenComparing(LastFailure::time)
                                .reversed()))
                .toList();
    }

    static void print(Terminal terminal, WorkloadUse use, boolean wholeOutput) {
        LastFailure last = requireNonNull(use.lastFailure());
        terminal.paragraph(
                StyledLine.of("  "),
                Style.PLAIN,
                use.workload() + "/" + last.instance()
                        + (last.stuck() || last.failures() == 0 ? " got stuck on " : " failed on ") + last.node()
                        + " at " + Phrases.time(last.time()) + tally(last)
                        + (last.cause() == null ? "" : ": " + last.cause()));
        List<String> lines = last.output() == null
                ? List.of()
                : last.output().lines().filter(line -> !line.isBlank()).toList();
        for (String line : lines.subList(wholeOutput ? 0 : Math.max(0, lines.size() - OUTPUT_LINES), lines.size())) {
            terminal.paragraph(StyledLine.of(Style.FAINT, "    | "), Style.FAINT, line.replace('\t', ' '));
        }
    }

    private static String tally(LastFailure last) {
        if (last.failures() < 2) {
            return "";
        }
        return " (" + Figures.count(last.failures(), "failure")
                + (last.inARow() == last.failures()
                        ? " in a row"
                        : last.inARow() < 2 ? "" : ", " + last.inARow() + " in a row")
                + ")";
    }
}
