package dev.berth.replay.journal;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import java.util.List;

/**
 * One input and all that followed from it: the entries from its opening to its close.
 *
 * @param pruned whether a {@link PrunedHistory} has put entries that change nothing in the place of some
 */
public record Pass(String pool, List<Entry> entries, boolean pruned) implements Span {
    public Pass(String pool, List<Entry> entries) {
        this(pool, entries, false);
    }

    public Event.Opened opened() {
        return (Event.Opened) entries.get(0).event();
    }

    public Event.Closed closed() {
        return (Event.Closed) entries.get(entries.size() - 1).event();
    }

    @Override
    public long seq() {
        return entries.get(0).seq();
    }

    @Override
    public long lastSeq() {
        return entries.get(entries.size() - 1).seq();
    }

    @Override
    public long timeMs() {
        return entries.get(0).timeMs();
    }

    /** Applies one of its entries to an engine that has had all those before it. */
    public void fold(Entry entry, Engine engine) {
        try {
            engine.fold(entry);
        } catch (RuntimeException e) {
            throw new JournalException(
                    "entry #" + entry.seq() + " of pool " + pool + " does not follow from those before it ("
                            + e.getMessage() + "). Run berth verify to find where the journal first goes wrong.",
                    e);
        }
    }

    public void foldInto(Engine engine) {
        entries.forEach(entry -> fold(entry, engine));
    }
}
