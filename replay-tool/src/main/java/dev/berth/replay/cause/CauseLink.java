package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One link in a chain of causes: an input, or a fact that followed from its parent. The root is always an input. */
public final class CauseLink {
    private final long passSeq;
    private final @Nullable Cause input;
    private final @Nullable Entry entry;
    private final @Nullable CauseLink parent;

    CauseLink(long passSeq, @Nullable Cause input, @Nullable Entry entry, @Nullable CauseLink parent) {
        this.passSeq = passSeq;
        this.input = input;
        this.entry = entry;
        this.parent = parent;
    }

    static CauseLink input(Cause input) {
        return new CauseLink(input.seq(), input, null, null);
    }

    static CauseLink fact(Pass pass, Entry entry, CauseLink parent) {
        return new CauseLink(pass.seq(), null, entry, parent);
    }

    /** The same link, leading somewhere else. */
    CauseLink after(CauseLink earlier) {
        return new CauseLink(passSeq, input, entry, earlier);
    }

    /** The sequence number of the input in whose pass it is. */
    public long passSeq() {
        return passSeq;
    }

    @Nullable
    CauseLink parent() {
        return parent;
    }

    @Nullable
    Entry entry() {
        return entry;
    }

    /** Null for an input. */
    public @Nullable Event event() {
        return entry == null ? null : entry.event();
    }

    public long seq() {
        return entry == null ? passSeq : entry.seq();
    }

    /** This link and those behind it, the root last. */
    public List<CauseLink> chain() {
        List<CauseLink> chain = new ArrayList<>();
        for (CauseLink link = this; link != null; link = link.parent) {
            chain.add(link);
        }
        return chain;
    }

    public Cause root() {
        return rootLink().cause();
    }

    CauseLink rootLink() {
        CauseLink link = this;
        while (link.parent != null) {
            link = link.parent;
        }
        return link;
    }

    public Cause cause() {
        if (entry == null) {
            return requireNonNull(input);
        }
        Cause.Kind kind = entry.event() instanceof HostFact ? Cause.Kind.ACK : Cause.Kind.DECISION;
        return new Cause(
                entry.seq(), Instant.ofEpochMilli(entry.timeMs()), kind, null, null, null, describe(entry.event()));
    }

    private static String describe(Event event) {
        if (event instanceof NodeFact.FenceTried tried) {
            return tried.attempt().describe();
        }
        if (event instanceof PoolFact.ReservationSet set) {
            Reservation it = set.reservation();
            return "the reservation " + it.name() + " was set from "
                    + Figures.time(it.from().toEpochMilli()) + " until "
                    + Figures.time(it.until().toEpochMilli())
                    + (it.every() == null ? "" : ", every " + Figures.duration(it.every()));
        }
        if (event instanceof PoolFact.WindowOpened opened) {
            return "the window of " + opened.reservation() + " opened";
        }
        if (event instanceof InstanceFact.Placed placed) {
            return placed.instance() + " was given a place on " + placed.node();
        }
        if (event instanceof InstanceFact.Assigned assigned) {
            return assigned.instance() + " was assigned "
                    + (assigned.devices().isEmpty() ? "no device" : Figures.some(assigned.devices()));
        }
        if (event instanceof InstanceFact.Unplaced left) {
            return left.reason() == Reason.FINISHED || left.reason() == Reason.TIMED_OUT
                    ? left.instance()
                            + (left.reason() == Reason.FINISHED ? " finished on " : " timed out on ")
                            + left.node()
                    : left.instance() + " gave up its place on " + left.node() + why(left.reason(), left.cause());
        }
        if (event instanceof InstanceFact.RestartDue due) {
            return due.instance() + " had to restart" + why(due.reason(), due.cause());
        }
        if (event instanceof InstanceFact.RoleChosen chosen) {
            return chosen.instance()
                    + (chosen.role() == Role.PROMOTED ? " was chosen as a primary" : " had to give up its role")
                    + why(chosen.reason(), null);
        }
        if (event instanceof HostFact.RoleConfirmed confirmed) {
            return confirmed.node() + " confirmed that " + confirmed.instance() + " had been "
                    + (confirmed.role() == Role.PROMOTED ? "promoted" : "demoted");
        }
        if (event instanceof Decision.RoleChange change) {
            return change.node() + " was told to " + (change.role() == Role.PROMOTED ? "promote " : "demote ")
                    + change.instance();
        }
        if (event instanceof HostFact.StartConfirmed confirmed) {
            return confirmed.node() + " confirmed that " + confirmed.instance() + " had started";
        }
        if (event instanceof HostFact.StopConfirmed confirmed) {
            return confirmed.node() + " confirmed that " + confirmed.instance() + " had stopped";
        }
        if (event instanceof Decision.Start start) {
            return start.node() + " was told to start " + start.instance();
        }
        if (event instanceof Decision.Stop stop) {
            return stop.node() + " was told to stop " + stop.instance();
        }
        return ((Decision.Wait) event).workload() + " began to wait";
    }

    private static String why(Reason reason, @Nullable String other) {
        return " (" + Words.of(reason) + (other == null ? "" : (reason.makesWay() ? ", for " : ", because of ") + other)
                + ")";
    }
}
