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
public record Outline(String pool, List<Headline> headlines) implements Span {
    // What stands in for the records that are left out, so that the others keep their numbers. None changes a pool.
    private static final Event NO_INPUT = new Event.Opened(new Tick(), 0);
    private static final Event NO_FACT = new PoolFact.Warned("left out");
    private static final Event NO_VERDICT = new Event.Closed(Event.Verdict.ACCEPTED, null);

    @Override
    public long seq() {
        return headlines.get(0).seq();
    }

    @Override
    public long lastSeq() {
        return seq() + headlines.size() - 1;
    }

    @Override
    public long timeMs() {
        return headlines.get(0).timeMs();
    }

    public Pass whole() {
        return about(workload -> true);
    }

    /** Without the facts of other workloads and, if nothing is left that could have a cause, without its input. */
    Pass about(Predicate<String> kept) {
        List<Entry> entries = new ArrayList<>(headlines.size());
        entries.add(standIn(headlines.get(0), NO_INPUT));
        boolean abridged = false;
        boolean eventful = false;
        for (Headline fact : headlines.subList(1, headlines.size() - 1)) {
            boolean wanted =
                    fact.workload() == null || fact.kind() == Headline.Kind.UNKNOWN || kept.test(fact.workload());
            entries.add(wanted ? decode(fact) : standIn(fact, NO_FACT));
            abridged |= !wanted;
            eventful |= wanted && fact.kind() != Headline.Kind.TALLIES;
        }
        Headline close = headlines.get(headlines.size() - 1);
        if (abridged && !eventful) {
            entries.add(standIn(close, NO_VERDICT));
        } else {
            entries.set(0, decode(headlines.get(0)));
            entries.add(decode(close));
        }
        return new Pass(pool, entries, abridged);
    }

    private static Entry standIn(Headline headline, Event event) {
        return new Entry(headline.seq(), headline.timeMs(), event);
    }

    private static Entry decode(Headline headline) {
        try {
            return JournalWire.entry(headline.record().get());
        } catch (UnreadableRecordException e) {
            throw new JournalException(requireNonNull(e.getMessage()), e);
        }
    }
}
