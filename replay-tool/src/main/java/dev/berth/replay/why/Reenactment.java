package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.cause.Published;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Passes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds a journal again up to the facts behind one decision, and asks the engine about each as things then stood. */
final class Reenactment {
    /** A pass, with the state in which it was decided. */
    record Scene(List<Entity> before, Pass pass) {}

    private final Engine engine;
    private final Published published;
    private final long placedSeq;
    private final long leftSeq;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable PlacementEvidence placement;
    private @Nullable Scene leaving;
    private @Nullable Scene placing;
    private boolean complete;

    Reenactment(Journal journal, String pool, Published published, Checkpoints checkpoints) {
        this.published = published;
        this.placedSeq = published.placed() == null ? 0 : published.placed().seq();
        this.leftSeq = published.left() == null ? 0 : published.left().link().seq();
        long first = placedSeq == 0 || leftSeq == 0 ? placedSeq + leftSeq : Math.min(placedSeq, leftSeq);
        Checkpoints.Checkpoint from = checkpoints.before(first);
        this.engine = Engine.restore(from.state());
        if (first > 0) {
            Passes.readAfter(journal, pool, from.seq(), this::fold);
            if (!complete) {
                throw new JournalException(journal.name() + " became shorter while it was being read. Try again.");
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

    /** The pass that chose its node. */
    @Nullable
    Scene placing() {
        return placing;
    }

    private boolean fold(Pass pass) {
        if (holds(pass, leftSeq) || holds(pass, placedSeq)) {
            Scene scene = new Scene(engine.entities(), pass);
            leaving = holds(pass, leftSeq) ? scene : leaving;
            placing = holds(pass, placedSeq) ? scene : placing;
        }
        for (Entry entry : pass.entries()) {
            if (entry.seq() == leftSeq) {
                explain(entry.event(), requireNonNull(published.left()));
            } else if (entry.seq() == placedSeq) {
                placement = engine.explain((InstanceFact.Placed) entry.event());
                findings.addAll(placement.findings());
            }
            if (entry.seq() == Math.max(leftSeq, placedSeq)) {
                complete = true;
                return false;
            }
            pass.fold(entry, engine);
        }
        return true;
    }

    private void explain(Event event, Published.Departure left) {
        if (event instanceof InstanceFact.Unplaced unplaced) {
            findings.addAll(engine.explain(unplaced, destination()));
            return;
        }
        findings.add(new Restart(left.reason(), left.other()));
        if (left.reason() == Reason.FAILED) {
            // How near a ban it is does not depend on whether it leaves.
            findings.addAll(
                    engine.explain(new InstanceFact.Unplaced(left.instance(), left.node(), left.reason(), null), null));
        }
    }

    private @Nullable String destination() {
        return published.placed() != null && published.placed().event() instanceof InstanceFact.Placed placed
                ? placed.node()
                : null;
    }

    private static boolean holds(Pass pass, long seq) {
        return pass.seq() <= seq && seq <= pass.lastSeq();
    }
}
