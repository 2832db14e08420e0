package dev.berth.replay.minimize;

import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Mapping;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.simulator.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Simulates a draft, and looks for the goal. */
final class DraftSimulation {
    private final Goal goal;
    private final GoalTracker goals;
    private final List<Entry> history = new ArrayList<>();
    private boolean reached;

    private DraftSimulation(Goal goal) {
        this.goal = goal;
        this.goals = new GoalTracker(goal.decision().workload(), List.of());
    }

    /** The draft as far as the step that reaches the goal, with only the time left of each step that was refused. */
    static Optional<List<DraftStep>> run(List<DraftStep> draft, Goal goal) {
        DraftSimulation trial = new DraftSimulation(goal);
        Simulator simulator =
                new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> pass.forEach(trial::see));
        List<DraftStep> taken = new ArrayList<>();
        for (DraftStep step : draft) {
            if (simulator.run(step.step()).ok()) {
                taken.add(step);
            } else if (step.tree().has("silence") || step.tree().has("resume")) {
                // These may have acted before the refusal.
                return Optional.empty();
            } else {
                taken.add(step.with(new Mapping().build()));
            }
            if (trial.reached) {
                return Optional.of(taken);
            }
        }
        return Optional.empty();
    }

    /** What the clock says when a simulation begins. */
    static long startMs() {
        List<Entry> first = new ArrayList<>();
        new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> first.addAll(pass))
                .run(new DraftStep(
                                0,
                                new Mapping()
                                        .put("policy", new Mapping().put("paused", true))
                                        .build())
                        .step());
        return first.get(0).timeMs();
    }

    private void see(Entry entry) {
        reached = reached
                || (entry.event() instanceof Decision decision
                        && Goal.fieldsOf(DecisionView.of(0, decision)).equals(goal.decision())
                        && goals.describe(decision, this::explain).equals(goal));
        goals.see(entry);
        history.add(entry);
    }

    private PlacementEvidence explain(Entry placed) {
        Engine then = Engine.empty();
        history.subList(0, (int) placed.seq() - 1).forEach(then::fold);
        return then.explain((InstanceFact.Placed) placed.event());
    }
}
