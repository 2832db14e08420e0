package dev.berth.simulator;

import dev.berth.client.json.DecisionView;
import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Expectation;
import dev.berth.client.steps.Expectation.DecisionField;
import dev.berth.client.steps.Expectation.DecisionPattern;
import dev.berth.client.steps.Expectation.GroupPattern;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds what a step did against its {@code expect}. Each failure shows what was wanted and what there was. */
final class ExpectationCheck {
    private static final int LISTED = 12;

    private final StepReport report;
    private final List<String> failures = new ArrayList<>();

    ExpectationCheck(StepReport report) {
        this.report = report;
    }

    List<String> failures(
            Expectation expect, Function<String, List<String>> running, Function<String, List<String>> promoted) {
        checkRefusal(expect.refused());
        expect.running()
                .forEach((workload, wanted) -> checkNodes("running." + workload, wanted, running.apply(workload)));
        expect.promoted()
                .forEach((workload, wanted) -> checkNodes("promoted." + workload, wanted, promoted.apply(workload)));
        checkCount(DecisionView.Action.START, expect.starts());
        checkCount(DecisionView.Action.STOP, expect.stops());
        checkCount(DecisionView.Action.WAIT, expect.waits());
        checkIncludes(expect.includes());
        for (int i = 0; i < expect.groups().size(); i++) {
            checkGroup(i, expect.groups().get(i));
        }
        expect.warnings().forEach(this::checkWarning);
        return failures;
    }

    private void checkRefusal(@Nullable String wanted) {
        String refused = report.refused();
        if (wanted != null && (refused == null || !refused.contains(wanted))) {
            fail("refused", "a refusal with " + quoted(wanted), refused == null ? "none" : quoted(refused));
        }
    }

    private void checkNodes(String key, Expectation.Running wanted, List<String> nodes) {
        List<String> actual = nodes.stream().sorted().toList();
        if (wanted.nodes() != null) {
            List<String> sorted = wanted.nodes().stream().sorted().toList();
            if (!sorted.equals(actual)) {
                fail(key, sorted.toString(), actual.toString());
            }
        } else if (wanted.count() != actual.size()) {
            fail(key, Integer.toString(wanted.count()), counted(actual));
        }
    }

    private void checkCount(DecisionView.Action action, @Nullable Integer wanted) {
        if (wanted != null && wanted != report.count(action)) {
            fail(
                    Words.of(action) + "s",
                    wanted.toString(),
                    counted(report.decisions().stream()
                            .filter(it -> it.action() == action)
                            .map(DecisionView::describe)
                            .toList()));
        }
    }

    private void checkIncludes(List<DecisionPattern> patterns) {
        List<DecisionView> all = report.decisions();
        int next = 0;
        for (int i = 0; i < patterns.size(); i++) {
            DecisionPattern pattern = patterns.get(i);
            int found = find(pattern, next);
            if (found < 0) {
                String actual = find(pattern, 0) >= 0
                        ? "it, but not after includes[" + (i - 1) + "]"
                        : listed(all.stream()
                                .map(it -> Words.of(it.action()) + " " + it.describe())
                                .toList());
                fail("includes[" + i + "]", describe(pattern), actual);
                return;
            }
            next = found + 1;
        }
    }

    private int find(DecisionPattern pattern, int from) {
        for (int i = from; i < report.decisions().size(); i++) {
            DecisionView decision = report.decisions().get(i);
            if (pattern.fields().entrySet().stream()
                    .allMatch(it -> field(decision, it.getKey()).equals(it.getValue()))) {
                return i;
            }
        }
        return -1;
    }

    private static Optional<String> field(DecisionView decision, DecisionField field) {
        return switch (field) {
            case SEQ -> Optional.of(Long.toString(decision.seq()));
            case ACTION -> Optional.of(Words.of(decision.action()));
            case WORKLOAD -> Optional.of(decision.workload());
            case INSTANCE -> Optional.ofNullable(decision.instance()).map(String::valueOf);
            case NODE -> Optional.ofNullable(decision.node());
            case REASON -> Optional.of(decision.reason());
            case FROM -> Optional.ofNullable(decision.from());
            case TO -> Optional.ofNullable(decision.to());
            case FOR -> Optional.ofNullable(decision.madeWayFor());
            case DEVICES ->
                Optional.of(decision.devices()).filter(ids -> !ids.isEmpty()).map(Expectation::devices);
            case LIVE -> Optional.of(Boolean.toString(decision.live()));
        };
    }

    private void checkGroup(int index, GroupPattern wanted) {
        String key = "groups[" + index + "]";
        List<String> order =
                report.groups().stream().map(StepReport.Group::name).toList();
        if (index >= order.size() || (wanted.name() != null && !wanted.name().equalsIgnoreCase(order.get(index)))) {
            fail(
                    key,
                    Objects.requireNonNullElse(wanted.name(), "a group"),
                    order.isEmpty() ? "no groups" : "the order " + listed(order));
            return;
        }
        StepReport.Group group = report.groups().get(index);
        wanted.figures().forEach((field, figure) -> {
            double actual = switch (field) {
                case KEY -> group.key();
                case QUOTA -> group.quota();
                case IN_USE -> group.inUse();
            };
            if (!Figures.number(actual).equals(Figures.number(figure))) {
                fail(
                        key + "." + Words.key(field) + " of " + group.name(),
                        Figures.number(figure),
                        Figures.number(actual));
            }
        });
    }

    private void checkWarning(String wanted) {
        if (report.warnings().stream().noneMatch(warning -> warning.contains(wanted))) {
            fail(
                    "warnings",
                    "one with " + quoted(wanted),
                    listed(report.warnings().stream()
                            .map(ExpectationCheck::quoted)
                            .toList()));
        }
    }

    private void fail(String key, String wanted, String actual) {
        failures.add(key + ": wanted " + wanted + ", got " + actual);
    }

    private static String describe(DecisionPattern pattern) {
        return pattern.fields().entrySet().stream()
                .map(it -> Words.key(it.getKey()) + ": " + it.getValue().orElse("null"))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String counted(List<String> items) {
        return items.isEmpty() ? "0" : items.size() + ": " + listed(items);
    }

    private static String listed(List<String> items) {
        if (items.size() > LISTED) {
            return String.join(", ", items.subList(0, LISTED)) + " and " + (items.size() - LISTED) + " more";
        }
        return items.isEmpty() ? "none" : String.join(", ", items);
    }

    private static String quoted(String text) {
        return "\"" + text + "\"";
    }
}
