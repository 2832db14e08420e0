package dev.berth.cli;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.LiveSteps;
import dev.berth.client.steps.Step;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.definitions.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** {@code apply --prune}: the workloads that have a selector's labels, and that the steps no longer name. */
final class Pruning {
    /** Keeps a step well inside the limit for a request. */
    private static final int NAMES_A_STEP = 2_000;

    /** The JSON line that lists them. */
    record Listed(String pool, List<String> prune) {}

    private final List<Listed> pools = new ArrayList<>();

    /** It looks only in the pools to which the steps send workloads. */
    Pruning(Terminal terminal, SendOptions sending, List<Step> steps, LabelSelector selector) {
        if (selector.takesUnlabelled()) {
            throw new CommandFailure(
                    ExitCode.USAGE, "--prune needs a --selector with a label that its workloads have, as in app=shop.");
        }
        Predicate<Map<String, String>> selected = selector.test();
        SetMultimap<String, String> named = LinkedHashMultimap.create();
        for (Step step : steps) {
            Request request = StepSink.request(step)
                    .orElseThrow(() -> new CommandFailure(
                            ExitCode.FINDING,
                            step.file() + ":" + step.line() + ": "
                                    + LiveSteps.refusal(step).orElseThrow()
                                    + ". Nothing was sent, since --prune must know all that the files have."));
            named.putAll(sending.poolOf(step), request.defined());
        }
        if (named.isEmpty()) {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    "the files have no workload, so --prune would remove all that are selected. If that is meant, use berth remove.");
        }
        named.asMap()
                .forEach((pool, kept) -> pools.add(new Listed(
                        pool,
                        sending.definitions(terminal, pool).workloads().values().stream()
                                .filter(Definitions::stays)
                                .map(WorkloadState::spec)
                                .filter(spec -> selected.test(spec.labels()) && !kept.contains(spec.name()))
                                .map(WorkloadSpec::name)
                                .sorted()
                                .toList())));
    }

    void list(Terminal terminal, boolean json) {
        for (Listed listed : pools) {
            String where = listed.pool.equals(PoolOption.DEFAULT) ? "" : " in pool " + listed.pool;
            if (json) {
                terminal.json(listed);
            } else if (listed.prune.isEmpty()) {
                terminal.paragraph(Style.STRONG, "Nothing to prune" + where + ".");
            } else {
                terminal.paragraph(Style.STRONG, "To prune" + where + ", once the steps are accepted:");
                listed.prune.forEach(
                        name -> terminal.print(StyledLine.of(Style.BAD, "  - ").add(name)));
            }
        }
        terminal.flush();
    }

    List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        for (Listed listed : pools) {
            for (List<String> some : Lists.partition(listed.prune, NAMES_A_STEP)) {
                Request request = Request.withId(SendOptions.newId())
                        .by(AuthorOptions.loginName())
                        .note("pruned, as the files no longer have it")
                        .removeWorkloads(some)
                        .build();
                steps.add(Step.of("--prune", steps.size() + 1, listed.pool, request));
            }
        }
        return steps;
    }
}
