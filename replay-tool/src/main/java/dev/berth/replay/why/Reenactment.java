package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Passes;
import dev.berth.replay.why.Trail.Published;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Folds a journal again up to the facts behind one decision, and asks the engine about each as things then stood. */
final class Reenactment {
    private final Engine engine = Engine.empty();
    private final Published published;
    private final long placedSeq;
    private final long leftSeq;
    private final @Nullable String newcomer;
    private final List<Finding> findings = new ArrayList<>();
    private @Nullable PlacementEvidence placement;
    private @Nullable Cause newcomerAsked;
    private boolean complete;

    private Reenactment(Published published) {
        this.published = published;
        this.placedSeq = published.placed() == null ? 0 : published.placed().seq();
        InstanceFact.Unplaced unplaced =
                published.left() != null && published.left().event() instanceof InstanceFact.Unplaced fact
                        ? fact
                        : null;
        this.leftSeq = unplaced == null ? 0 : requireNonNull(published.left()).seq();
        this.newcomer = unplaced != null && unplaced.reason().makesWay() ? unplaced.cause() : null;
    }

    static Reenactment of(Journal journal, String pool, Published published) {
        Reenactment again = new Reenactment(published);
        if (published.left() != null && published.left().event() instanceof InstanceFact.RestartDue due) {
            again.findings.add(new Restart(due.reason(), due.cause()));
        }
        if (again.placedSeq > 0 || again.leftSeq > 0) {
            Passes.read(journal, pool, again::fold);
            if (!again.complete) {
                throw new JournalException(journal.name() + " became shorter while it was being read. Try again.");
            }
        }
        return again;
    }

    List<Finding> findings() {
        return findings;
    }

    @Nullable
    PlacementEvidence placement() {
        return placement;
    }

    Explanation.@Nullable Newcomer newcomer() {
        return newcomer == null ? null : new Explanation.Newcomer(newcomer, newcomerAsked);
    }

    private boolean fold(Pass pass) {
        for (Entry entry : pass.entries()) {
            Event event = entry.event();
            if (entry.seq() == leftSeq) {
                findings.addAll(engine.explain((InstanceFact.Unplaced) event, destination()));
            } else if (entry.seq() == placedSeq) {
                placement = engine.explain((InstanceFact.Placed) event);
                findings.addAll(placement.findings());
            } else if (entry.seq() < leftSeq
                    && asksForNewcomer(event)
                    && (newcomerAsked == null || newcomerAsked.seq() != pass.seq())) {
                newcomerAsked = Cause.of(pass);
            }
            if (entry.seq() == Math.max(leftSeq, placedSeq)) {
                complete = true;
                return false;
            }
            pass.fold(entry, engine);
        }
        return true;
    }

    /** A new definition counts too: it may be what raised the newcomer's priority. */
    private boolean asksForNewcomer(Event event) {
        return (event instanceof InstanceFact.Asked asked
                        && asked.instance().workload().equals(newcomer))
                || (event instanceof WorkloadFact.WorkloadSet set
                        && set.workload().equals(newcomer));
    }

    private @Nullable String destination() {
        return published.decision() instanceof Decision.Stop stop
                ? stop.to()
                : ((Decision.Start) published.decision()).node();
    }
}
