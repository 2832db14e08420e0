package dev.berth.replay.journal;

import dev.berth.core.engine.Engine;
import dev.berth.core.model.Figures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a journal as whole passes. It gives none that a gap, a missing beginning or newer rules would make untrue. */
public final class PassReader {
    private final Journal journal;
    private final Map<String, Position> positions = new HashMap<>();

    private static final class Position {
        long seq;
        List<EntryHeader> open = new ArrayList<>();
    }

    private PassReader(Journal journal) {
        this.journal = journal;
    }

    /**
     * Gives the reader each closed pass until it returns false. Only one pass of each pool is held at a time.
     *
     * @param pool null for every pool
     */
    public static PassReader read(Journal journal, @Nullable String pool, Predicate<Pass> reader) {
        return skim(journal, pool, pass -> reader.test(pass.whole()));
    }

    /** Like {@link #read}, and leaves the decoding to the reader. */
    static PassReader skim(Journal journal, @Nullable String pool, Predicate<EncodedPass> reader) {
        PassReader passes = new PassReader(journal);
        journal.skim(pool, record -> {
            Position position = passes.positions.computeIfAbsent(record.pool(), name -> new Position());
            EncodedPass closed = pool == null || pool.equals(record.pool()) ? passes.take(position, record) : null;
            return closed == null || reader.test(closed);
        });
        return passes;
    }

    /** In name order, with those that were not asked for. */
    public List<String> poolsSeen() {
        return positions.keySet().stream().sorted().toList();
    }

    /** What a reader of this pool should be told. */
    public List<String> notes(String pool) {
        Position position = positions.get(pool);
        if (position == null || position.open.isEmpty()) {
            return List.of();
        }
        return List.of("the pass that begins at #" + position.open.get(0).seq()
                + " is not closed, and is left out: it was still being decided, or the journal is cut short");
    }

    /** Fails if the journal has other pools, but nothing of this one. */
    public void requirePool(String pool) {
        if (!positions.isEmpty() && !positions.containsKey(pool)) {
            throw new JournalException(journal.name() + " has no pool \"" + pool + "\". Choose one with --pool: "
                    + Figures.some(poolsSeen()) + ".");
        }
    }

    private @Nullable EncodedPass take(Position position, EntryHeader entry) {
        String pool = entry.pool();
        checkSequence(pool, position.seq, entry.seq());
        if (entry.rulesRevision() > Engine.RULES_REVISION) {
            throw broken(
                    pool,
                    "was decided by newer rules from #" + entry.seq() + " on (revision " + entry.rulesRevision()
                            + ", and this release has " + Engine.RULES_REVISION
                            + "). Use the release of Berth that wrote it.");
        }
        if ((entry.kind() == EntryHeader.Kind.OPENS) != position.open.isEmpty()) {
            throw broken(
                    pool,
                    "is damaged: #" + entry.seq()
                            + (position.open.isEmpty() ? " belongs to no pass." : " opens a pass inside another."));
        }
        position.seq = entry.seq();
        position.open.add(entry);
        if (entry.kind() != EntryHeader.Kind.CLOSES) {
            return null;
        }
        EncodedPass pass = new EncodedPass(pool, position.open);
        position.open = new ArrayList<>();
        return pass;
    }

    private void checkSequence(String pool, long last, long seq) {
        if (seq <= last) {
            throw broken(
                    pool, "goes back from #" + last + " to #" + seq + ". It holds two histories, or entries twice.");
        }
        if (seq > last + 1) {
            String flaw = last == 0
                    ? "lacks its beginning: it starts at #" + seq
                    : "has a gap: #" + last + " is followed by #" + seq;
            throw broken(pool, flaw + ". The pool cannot be rebuilt without every entry, so use a complete export.");
        }
    }

    private JournalException broken(String pool, String problem) {
        return new JournalException("the history of pool " + pool + " in " + journal.name() + " " + problem);
    }
}
