package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Words;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One link in a chain of causes: an input, or a fact that followed from its parent. The root is always an input. */
public final class Link {
    private final long passSeq;
    private final boolean abridged;
    private final @Nullable Cause input;
    private final @Nullable Entry entry;
    private final @Nullable Link parent;

    private Link(long passSeq, boolean abridged, @Nullable Cause input, @Nullable Entry entry, @Nullable Link parent) {
        this.passSeq = passSeq;
        this.abridged = abridged;
        this.input = input;
        this.entry = entry;
        this.parent = parent;
    }

    static Link input(Cause input) {
        return new Link(input.seq(), false, input, null, null);
    }

    static Link fact(Pass pass, Entry entry, Link parent) {
        return new Link(pass.seq(), pass.abridged(), null, entry, parent);
    }

    /** The same link, leading somewhere else. */
    Link after(Link earlier) {
        return new Link(passSeq, abridged, input, entry, earlier);
    }

    /** The sequence number of the input in whose pass it is. */
    public long passSeq() {
        return passSeq;
    }

    /** Whether facts were left out of its pass, any of which may be its true parent. */
    public boolean isInDoubt() {
        return abridged;
    }

    /** Null for an input. */
    public @Nullable Event event() {
        return entry == null ? null : entry.event();
    }

    public long seq() {
        return entry == null ? passSeq : entry.seq();
    }

    /** This link and those behind it, the root last. */
    public List<Link> chain() {
        List<Link> chain = new ArrayList<>();
        for (Link link = this; link != null; link = link.parent) {
            chain.add(link);
        }
        return chain;
    }

    public Cause root() {
        Link link = this;
        while (link.parent != null) {
            link = link.parent;
        }
        return link.cause();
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
        if (event instanceof InstanceFact.Placed placed) {
            return placed.instance() + " was given a place on " + placed.node();
        }
        if (event instanceof InstanceFact.Unplaced left) {
            return left.reason() == Reason.FINISHED
                    ? left.instance() + " finished on " + left.node()
                    : left.instance() + " gave up its place on " + left.node() + why(left.reason(), left.cause());
        }
        if (event instanceof InstanceFact.RestartDue due) {
            return due.instance() + " had to restart" + why(due.reason(), due.cause());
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
