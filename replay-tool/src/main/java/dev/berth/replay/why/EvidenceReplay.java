package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.engine.Engine;
import dev.berth.core.explain.DeviceFindings;
import dev.berth.core.explain.FailureFindings;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.report.Finding;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.cause.CauseLink;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.why.Scenes.Scene;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds a pass again up to the facts behind one decision, and asks the engine about each as things then stood. */
final class EvidenceReplay {
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable PlacementEvidence placement;
    private @Nullable Scene leaving;
    private @Nullable Scene placing;
    private List<GroupUse> groups = List.of();

    EvidenceReplay(TracedDecision published, Scenes scenes) {
        TracedDecision.Departure left = published.left();
        Engine engine = Engine.empty();
        for (CauseLink fact : published.facts()) {
            Scene scene = scenes.of(fact);
            Pass pass = scene.pass();
            if (engine.head().seq() < pass.seq()) {
                engine = scenes.engineBefore(scene);
            }
            for (long seq = engine.head().seq() + 1; seq < fact.seq(); seq++) {
                pass.fold(pass.entries().get((int) (seq - pass.seq())), engine);
            }
            if (fact.event() instanceof InstanceFact.Placed placed) {
                placing = scene;
                placement = engine.explain(placed);
                findings.addAll(placement.findings());
                // A demand or a node that changes before the start is published changes its devices.
                findings.removeIf(it -> it instanceof DeviceFindings.Taken taken
                        && published.decision() instanceof Decision.Start start
                        && !start.devices().containsAll(taken.devices()));
                findings.addAll(HistoryFindings.HeldForIt.of(engine, placed));
            } else if (fact.event() instanceof InstanceFact.RoleChosen chosen) {
                HistoryFindings.append(engine.explain(chosen), findings);
            } else if (fact.event() instanceof Decision.RoleChange promotion) {
                HistoryFindings.append(engine.explain(promotion), findings);
            } else {
                leaving = scene;
                groups = engine.groups();
                explain(engine, pass, requireNonNull(left));
            }
        }
    }

    List<Finding> findings() {
        return findings;
    }

    @Nullable
    PlacementEvidence placement() {
        return placement;
    }

    /** The pass that took the instance off its node, or made it restart. */
    @Nullable
    Scene leaving() {
        return leaving;
    }

    /** As they stood when it left. */
    List<GroupUse> groups() {
        return groups;
    }

    /** The pass that chose its node. */
    @Nullable
    Scene placing() {
        return placing;
    }

    private void explain(Engine engine, Pass pass, TracedDecision.Departure left) {
        if (left.link().event() instanceof InstanceFact.Unplaced unplaced) {
            findings.addAll(
                    engine.explain(unplaced, pass.destination(left.link().seq(), left.instance())));
        } else if (left.link().event() instanceof InstanceFact.RestartDue due) {
            findings.addAll(Restart.explain(engine, due, left.node()));
        }
        if (left.fatal()
                && findings.stream()
                        .anyMatch(it -> it instanceof FailureFindings.Failed failed
                                && failed.failuresThere() >= failed.maxFailures())) {
            findings.add(new HistoryFindings.Fatal(left.node()));
        }
    }
}
