package dev.berth.replay.why;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.replay.journal.Cause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one instance through a journal, and keeps only what explains its latest decision. */
final class Trail {
    /**
     * A published decision with the facts behind it.
     *
     * @param asked the input that had last asked for the instance
     * @param placed the {@code Placed} that chose a start's node; null for an adoption or a restart in place
     * @param left the {@code Unplaced} or {@code RestartDue} behind a stop, and behind the start that completes it
     */
    record Published(
            Entry entry,
            Cause cause,
            @Nullable Cause asked,
            @Nullable Entry placed,
            @Nullable Entry left) {
        Decision decision() {
            return (Decision) entry.event();
        }
    }

    private final List<Entry> unplaced = new ArrayList<>();
    private @Nullable Published latest;
    private @Nullable Cause asked;
    private long askedSeq;
    private @Nullable Entry placed;
    private @Nullable Entry restart;
    private @Nullable String seat;

    void see(Entry entry, Cause cause) {
        Event event = entry.event();
        if (event instanceof InstanceFact.Asked || event instanceof InstanceFact.Adopted) {
            asked = cause;
            askedSeq = entry.seq();
        } else if (event instanceof InstanceFact.Placed fact) {
            placed = entry;
            seat = fact.node();
        } else if (event instanceof InstanceFact.Unplaced) {
            unplaced.add(entry);
            seat = null;
        } else if (event instanceof InstanceFact.RestartDue) {
            restart = entry;
        } else if (event instanceof Decision.Stop stop) {
            latest = new Published(entry, cause, asked, null, behind(stop));
        } else if (event instanceof Decision.Start start) {
            started(entry, start, cause);
        }
    }

    /** An instance that ends a pass where it already ran never left, whatever was tried inside the pass. */
    void passClosed() {
        if (latest != null
                && latest.decision() instanceof Decision.Start start
                && start.node().equals(seat)) {
            unplaced.clear();
            placed = null;
        }
    }

    @Nullable
    Published latest() {
        return latest;
    }

    /** The stop that left it waiting, unless it has been asked for anew since. */
    @Nullable
    Published standingStop() {
        return latest != null
                        && latest.decision() instanceof Decision.Stop
                        && askedSeq < latest.entry().seq()
                ? latest
                : null;
    }

    @Nullable
    Cause asked() {
        return asked;
    }

    private void started(Entry entry, Decision.Start start, Cause cause) {
        if (start.reason() == Reason.ADOPTED) {
            // The same pass may already have moved it on, and those facts are for the decisions that follow.
            latest = new Published(entry, cause, asked, null, null);
            return;
        }
        Published stop = standingStop();
        boolean completesStop = stop != null
                && (start.reason() != Reason.REQUESTED || stop.cause().equals(cause));
        latest = new Published(entry, cause, asked, placed, stop != null && completesStop ? stop.left() : null);
        unplaced.clear();
        placed = null;
        restart = null;
    }

    private @Nullable Entry behind(Decision.Stop stop) {
        for (Entry entry : unplaced) {
            if (((InstanceFact.Unplaced) entry.event()).reason() == stop.reason()) {
                return entry;
            }
        }
        boolean restarts = restart != null && ((InstanceFact.RestartDue) restart.event()).reason() == stop.reason();
        return restarts || unplaced.isEmpty() ? restart : unplaced.get(0);
    }
}
