package dev.berth.replay.journal;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import java.util.List;

/** One input and all that followed from it: the entries from its opening to its close. */
public record Pass(String pool, List<Entry> entries) {
    public Event.Opened opened() {
        return (Event.Opened) entries.get(0).event();
    }

    public Event.Closed closed() {
        return (Event.Closed) entries.get(entries.size() - 1).event();
    }

    public long seq() {
        return entries.get(0).seq();
    }

    public long lastSeq() {
        return entries.get(entries.size() - 1).seq();
    }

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
