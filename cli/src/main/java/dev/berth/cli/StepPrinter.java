package dev.berth.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.DiffText;
import dev.berth.client.json.DecisionView;
import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Request;
import dev.berth.core.model.Words;
import dev.berth.replay.diff.Diff;
import dev.berth.replay.journal.InputSummaries;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints what became of each step, and then a summary. It serves simulated and applied steps alike. */
final class StepPrinter {
    private static final int LABEL_WIDTH = 11;

    /** Only a dry run has {@code changes}. */
    record Line(
            @JsonUnwrapped StepReport step,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Diff.Change> changes) {}

    private final Terminal terminal;
    private final boolean json;
    private final boolean quiet;
    private final Map<DecisionView.Action, Integer> decisions = new EnumMap<>(DecisionView.Action.class);
    private int steps;
    private int warnings;
    private int checked;
    private int failed;
    private int refused;
    private int faults;

    StepPrinter(Terminal terminal, boolean json, boolean quiet) {
        this.terminal = terminal;
        this.json = json;
        this.quiet = quiet;
    }

    /** With {@code expectChecked}, the summary counts the step among the expectations. */
    void print(Step step, StepReport report, boolean expectChecked) {
        print(step, report, expectChecked, List.of());
    }

    void printApplied(Step step, RequestOutcome outcome, List<Diff.Change> changes) {
        print(step, StepReport.applied(step, outcome), false, changes);
    }

    /** For a command's only step, which needs no heading or summary. */
    void printAlone(Step step, RequestOutcome outcome, List<Diff.Change> changes) {
        StepReport report = StepReport.applied(step, outcome);
        count(report, false);
        if (json) {
            terminal.json(new Line(report, changes));
        } else if (report.ok()) {
            terminal.paragraph(
                    Style.STRONG, InputSummaries.of(StepSink.request(step).orElseThrow()));
            printBody(report, changes);
        }
        if (!report.ok()) {
            terminal.note("berth: "
                    + (report.refused() != null
                            ? "refused: " + report.refused()
                            : "the scheduler met a fault: " + report.fault()));
        }
    }

    private void count(StepReport report, boolean expectChecked) {
        steps++;
        warnings += report.warnings().size();
        checked += expectChecked ? 1 : 0;
        failed += report.failures().isEmpty() ? 0 : 1;
        faults += report.fault() == null ? 0 : 1;
        refused += !report.ok() && report.failures().isEmpty() && report.fault() == null ? 1 : 0;
        report.decisions().forEach(decision -> decisions.merge(decision.action(), 1, Integer::sum));
    }

    private void print(Step step, StepReport report, boolean expectChecked, List<Diff.Change> changes) {
        count(report, expectChecked);
        if (quiet && report.ok()) {
            // A misspelt pool takes all of a long file without a refusal.
            report.warnings().stream()
                    .filter(warning -> warning.startsWith(RequestOutcome.NEW_POOL))
                    .forEach(warning -> terminal.note("berth: " + place(report) + ": " + warning));
            return;
        }
        if (json) {
            terminal.json(new Line(report, changes));
            noteFindings(report);
        } else {
            terminal.paragraph(Style.STRONG, heading(step, report));
            printBody(report, changes);
        }
    }

    /** Prints the summary, and says whether any step was a finding. */
    ExitCode finish() {
        boolean ok = verdict() == ExitCode.DONE;
        if (!json) {
            if (!quiet && steps > 0) {
                terminal.blankLine();
            }
            terminal.paragraph(ok ? Style.STRONG : Style.BAD, summary());
        }
        return verdict();
    }

    ExitCode verdict() {
        return failed == 0 && refused == 0 && faults == 0 ? ExitCode.DONE : ExitCode.FINDING;
    }

    static void printDecision(Terminal terminal, StyledLine lead, DecisionView decision) {
        Style style = switch (decision.action()) {
            case START, PROMOTE -> Style.GOOD;
            case STOP, DEMOTE -> Style.BAD;
            case WAIT -> Style.WARNING;
        };
        printAction(terminal, lead, style, Words.of(decision.action()), decision.describe());
    }

    static void printAction(Terminal terminal, StyledLine lead, Style style, String action, String text) {
        int column = lead.width() + LABEL_WIDTH - 2;
        terminal.paragraph(lead.add(style, action).padTo(column), Style.PLAIN, text);
    }

    private void printBody(StepReport report, List<Diff.Change> changes) {
        changes.forEach(change -> DiffText.print(terminal, "  ", change));
        report.decisions().forEach(decision -> printDecision(terminal, StyledLine.of("  "), decision));
        report.warnings().forEach(warning -> labelled(Style.WARNING, "warning", warning));
        if (report.refused() != null) {
            labelled(
                    report.ok() ? Style.WARNING : Style.BAD,
                    "refused",
                    report.refused() + (report.ok() ? " (as expected)" : ""));
        } else if (report.fault() != null) {
            labelled(Style.BAD, "fault", report.fault());
        } else if (report.decisions().isEmpty()) {
            terminal.print(StyledLine.of(Style.FAINT, "  no decisions"));
        }
        report.failures().forEach(failure -> labelled(Style.BAD, "FAILED", failure));
    }

    /** JSON usually goes to a program, so a person is told on standard error why the exit code is not 0. */
    private void noteFindings(StepReport report) {
        if (!report.ok() && report.refused() != null) {
            terminal.note(place(report) + " was refused: " + report.refused());
        }
        if (report.fault() != null) {
            terminal.note(place(report) + " met a fault: " + report.fault());
        }
        report.failures().forEach(failure -> terminal.note(place(report) + " failed expect." + failure));
    }

    private static String heading(Step step, StepReport report) {
        StringBuilder heading = new StringBuilder(place(report));
        if (!report.pool().equals(PoolOption.DEFAULT)) {
            heading.append(", pool ").append(report.pool());
        }
        if (step.untilIdle()) {
            heading.append(", once idle");
        } else if (step.advance() != null) {
            heading.append(", ").append(Figures.duration(step.advance())).append(" later");
        }
        if (step.body() instanceof Step.Valid valid) {
            Request request = valid.request();
            heading.append(request.by() == null ? "" : ", by " + request.by());
            heading.append(request.note() == null ? "" : ": \"" + request.note() + "\"");
        }
        return heading.toString();
    }

    private static String place(StepReport report) {
        return (report.file().equals("-") ? "<stdin>" : report.file()) + ":" + report.line() + ": step "
                + report.step();
    }

    private void labelled(Style style, String label, String text) {
        terminal.paragraph(StyledLine.of("  ").add(style, label).padTo(LABEL_WIDTH), Style.PLAIN, text);
    }

    private String summary() {
        StringBuilder summary = new StringBuilder(Figures.count(steps, "step")).append(": ");
        summary.append(Arrays.stream(DecisionView.Action.values())
                .filter(action -> decisions.containsKey(action)
                        || !(action == DecisionView.Action.PROMOTE || action == DecisionView.Action.DEMOTE))
                .map(action -> Figures.count(decisions.getOrDefault(action, 0), action.noun()))
                .collect(Collectors.joining(", ")));
        summary.append(warnings == 0 ? "." : ", " + Figures.count(warnings, "warning") + ".");
        if (failed > 0) {
            summary.append(" " + failed + " of " + Figures.count(checked, "expectation") + " failed.");
        } else if (checked > 0 && refused == 0) {
            summary.append(" " + Figures.count(checked, "expectation") + " held.");
        }
        if (refused > 0) {
            summary.append(" " + Figures.count(refused, "step") + " refused.");
        }
        if (faults > 0) {
            summary.append(" " + Figures.count(faults, "step") + " met a fault.");
        }
        return summary.toString();
    }
}
