package dev.berth.core.state;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import java.util.List;

/** A stretch of facts that is undone on closing, unless it is kept. Trials nest. */
public final class Trial implements AutoCloseable {
    private final Pool pool;
    private final int entriesBefore;
    private final int editsBefore;
    private final long seqBefore;
    private boolean kept;

    Trial(Pool pool) {
        this.pool = pool;
        this.entriesBefore = pool.entries.size();
        this.editsBefore = pool.edits.size();
        this.seqBefore = pool.seq;
    }

    /** Keeps it if it succeeded, and says so. */
    public boolean keepIf(boolean succeeded) {
        kept = succeeded;
        return succeeded;
    }

    /** What has been recorded in it so far. Recording these on the same state has the same effect. */
    public List<Event> events() {
        return pool.entries.subList(entriesBefore, pool.entries.size()).stream()
                .map(Entry::event)
                .toList();
    }

    /** Takes back what has been recorded in it so far. */
    public void undo() {
        while (pool.edits.size() > editsBefore) {
            Edit edit = pool.edits.remove(pool.edits.size() - 1);
            pool.swap(edit.after(), edit.before());
        }
        pool.entries.subList(entriesBefore, pool.entries.size()).clear();
        pool.seq = seqBefore;
    }

    @Override
    public void close() {
        if (!kept) {
            undo();
        }
    }
}
