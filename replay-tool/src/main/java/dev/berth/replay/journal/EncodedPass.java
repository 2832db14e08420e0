package dev.berth.replay.journal;

import static java.util.Objects.requireNonNull;

import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.UnreadableRecordException;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A closed pass whose records have yet to be decoded. */
public record EncodedPass(String pool, List<EntryHeader> headers) implements Span {
    // What stands in for the records that are left out, so that the others keep their numbers. None changes a pool.
    private static final Event NO_FACT = new PoolFact.Warned("left out");
    private static final Event NO_VERDICT = new Event.Closed(Event.Verdict.ACCEPTED, null);

    @Override
    public long seq() {
        return headers.get(0).seq();
    }

    @Override
    public long lastSeq() {
        return seq() + headers.size() - 1;
    }

    @Override
    public long timeMs() {
        return headers.get(0).timeMs();
    }

    public Pass whole() {
        return about(workload -> true);
    }

    /** Without the facts of other workloads and, if nothing is left that could have a cause, without its input. */
    Pass about(Predicate<String> kept) {
        List<Entry> entries = new ArrayList<>(headers.size());
        EntryHeader opening = headers.get(0);
        // Even a pass whose input is left out gives the pool its version.
        entries.add(placeholder(opening, new Event.Opened(new Tick(), opening.rulesRevision())));
        boolean pruned = false;
        boolean eventful = false;
        for (EntryHeader fact : headers.subList(1, headers.size() - 1)) {
            boolean wanted =
                    fact.workload() == null || fact.kind() == EntryHeader.Kind.UNKNOWN || kept.test(fact.workload());
            entries.add(wanted ? decode(fact) : placeholder(fact, NO_FACT));
            pruned |= !wanted;
            eventful |= wanted && fact.kind() != EntryHeader.Kind.TALLIES;
        }
        EntryHeader close = headers.get(headers.size() - 1);
        if (pruned && !eventful) {
            entries.add(placeholder(close, NO_VERDICT));
        } else {
            entries.set(0, decode(opening));
            entries.add(decode(close));
        }
        return new Pass(pool, entries, pruned);
    }

    private static Entry placeholder(EntryHeader header, Event event) {
        return new Entry(header.seq(), header.timeMs(), event);
    }

    static Entry decode(EntryHeader header) {
        try {
            return JournalWire.entry(header.record().get());
        } catch (UnreadableRecordException e) {
            throw new JournalException(requireNonNull(e.getMessage()), e);
        }
    }
}
