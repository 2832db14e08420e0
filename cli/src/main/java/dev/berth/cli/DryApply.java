package dev.berth.cli;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.report.GroupUse;
import dev.berth.replay.whatif.DryRun;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** {@code --dry-run}: decides steps on copies of the pools. */
final class DryApply implements StepSink {
    /** The JSON line for what waits on hosts. */
    record Later(String pool, List<DecisionView> onceHostsConfirm) {}

    private final Map<String, DryRun> pools = new LinkedHashMap<>();
    private final Map<String, List<GroupUse>> groups = new HashMap<>();
    private final Terminal terminal;
    private final boolean json;
    private final JournalSource source;
    private final Function<Step, String> poolOf;
    private final Set<String> ids = new HashSet<>();
    private final long nowMs;

    DryApply(
            Terminal terminal,
            boolean json,
            JournalSource source,
            List<Step> steps,
            Function<Step, String> poolOf,
            long nowMs) {
        this.terminal = terminal;
        this.json = json;
        this.source = source;
        this.poolOf = poolOf;
        this.nowMs = nowMs;
        for (Step step : steps) {
            if (step.body() instanceof Step.Valid valid && valid.idGiven()) {
                ids.add(valid.request().id());
            }
        }
    }

    @Override
    public void take(List<Step> steps, Listener listener) {
        for (Step step : steps) {
            String name = poolOf.apply(step);
            StepSink.request(step)
                    .ifPresentOrElse(
                            request -> {
                                DryRun pool = pools.computeIfAbsent(
                                        name, key -> new DryRun(source.journal(), name, ids, nowMs));
                                RequestOutcome outcome = pool.take(request);
                                groups.put(name, outcome.groups());
                                listener.took(step, outcome, pool.changes());
                            },
                            () -> listener.took(
                                    step,
                                    StepSink.refusal(name, step, groups.getOrDefault(name, List.of())),
                                    List.of()));
        }
    }

    @Override
    public void close() {
        source.close();
    }

    @Override
    public ExitCode finish(ExitCode sofar) {
        pools.forEach((name, pool) -> {
            List<DecisionView> later = pool.confirmAll();
            if (!later.isEmpty() && json) {
                terminal.json(new Later(name, later));
            } else if (!later.isEmpty()) {
                terminal.blankLine();
                terminal.paragraph(
                        Style.STRONG, "Then, as hosts confirm" + (pools.size() > 1 ? " in pool " + name : "") + ":");
                later.forEach(decision -> StepPrinter.printDecision(terminal, StyledLine.of("  "), decision));
            }
            pool.notes().forEach(note -> terminal.note("berth: " + note + "."));
        });
        terminal.note("berth: this was a dry run, and nothing was sent.");
        return sofar;
    }
}
