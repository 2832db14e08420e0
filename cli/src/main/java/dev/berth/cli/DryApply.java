package dev.berth.cli;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.model.Request;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.whatif.DryRun;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code apply --dry-run}: prints what {@code apply} would, from copies of the pools. */
final class DryApply {
    /** The JSON line for what waits on hosts. */
    record Later(String pool, List<DecisionView> onceHostsConfirm) {}

    private final Map<String, DryRun> pools = new LinkedHashMap<>();
    private final Journal journal;
    private final Set<String> ids = new HashSet<>();
    private final long nowMs;

    DryApply(Journal journal, List<Step> steps, long nowMs) {
        this.journal = journal;
        this.nowMs = nowMs;
        for (Step step : steps) {
            if (step.body() instanceof Step.Valid valid && valid.idGiven()) {
                ids.add(valid.request().id());
            }
        }
    }

    RequestOutcome take(String pool, Request request) {
        return pools.computeIfAbsent(pool, name -> new DryRun(journal, name, ids, nowMs))
                .take(request);
    }

    /** For after the steps' summary. */
    void finish(Terminal terminal, boolean json) {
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
    }
}
