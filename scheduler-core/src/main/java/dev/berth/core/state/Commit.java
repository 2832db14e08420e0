package dev.berth.core.state;

import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Entries that are final, with the edits that they made. */
public final class Commit {
    private final List<Entry> entries;
    final List<Edit> edits;

    Commit(List<Entry> entries, List<Edit> edits) {
        this.entries = entries;
        this.edits = edits;
    }

    public List<Entry> entries() {
        return entries;
    }

    /** Gives each edit's entity before and after, in order. */
    public void forEachEdit(BiConsumer<@Nullable Entity, @Nullable Entity> action) {
        edits.forEach(edit -> action.accept(edit.before(), edit.after()));
    }
}
