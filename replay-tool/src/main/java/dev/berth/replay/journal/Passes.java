package dev.berth.replay.journal;

import static java.util.Objects.requireNonNull;

import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.UnreadableRecordException;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Figures;
import dev.berth.schemas.avro.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a journal as whole passes. It gives none that a gap, a missing beginning or newer rules would make untrue. */
public final class Passes {
    private final Journal journal;
    private final Set<String> poolsSeen = new TreeSet<>();
    private final Map<String, Position> positions = new TreeMap<>();

    private static final class Position {
        long seq;
        List<Entry> open = new ArrayList<>();
    }

    private Passes(Journal journal) {
        this.journal = journal;
    }

    /**
     * Gives the reader each closed pass until it returns false. Only one pass of each pool is held at a time.
     *
     * @param pool null for every pool
     */
    public static Passes read(Journal journal, @Nullable String pool, Predicate<Pass> reader) {
        Passes passes = new Passes(journal);
        journal.read(pool, record -> {
            passes.poolsSeen.add(record.getPool());
            Pass closed = pool == null || pool.equals(record.getPool()) ? passes.take(record) : null;
            return closed == null || reader.test(closed);
        });
        return passes;
    }

    /** Gives the reader the pool's passes after the one that ends at {@code seq}, until it returns false. */
    public static void readAfter(Journal journal, String pool, long seq, Predicate<Pass> reader) {
        Passes passes = new Passes(journal);
        passes.positions.computeIfAbsent(pool, name -> new Position()).seq = seq;
        journal.readFrom(pool, seq + 1, record -> {
            Pass closed = pool.equals(record.getPool()) && record.getSeq() > seq ? passes.take(record) : null;
            return closed == null || reader.test(closed);
        });
    }

    /** In name order, with those that were not asked for. */
    public List<String> poolsSeen() {
        return List.copyOf(poolsSeen);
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
        if (!poolsSeen.isEmpty() && !poolsSeen.contains(pool)) {
            throw new JournalException(journal.name() + " has no pool \"" + pool + "\". Choose one with --pool: "
                    + Figures.some(poolsSeen()) + ".");
        }
    }

    private @Nullable Pass take(JournalEntry record) {
        String pool = record.getPool();
        Position position = positions.computeIfAbsent(pool, name -> new Position());
        checkSequence(pool, position.seq, record.getSeq());
        Entry entry = decode(record);
        if (entry.event() instanceof Event.Opened opened && opened.rulesRevision() > Engine.RULES_REVISION) {
            throw broken(
                    pool,
                    "was decided by newer rules from #" + entry.seq() + " on (revision " + opened.rulesRevision()
                            + ", and this release has " + Engine.RULES_REVISION
                            + "). Use the release of Berth that wrote it.");
        }
        if ((entry.event() instanceof Event.Opened) != position.open.isEmpty()) {
            throw broken(
                    pool,
                    "is damaged: #" + entry.seq()
                            + (position.open.isEmpty() ? " belongs to no pass." : " opens a pass inside another."));
        }
        position.seq = entry.seq();
        position.open.add(entry);
        if (!(entry.event() instanceof Event.Closed)) {
            return null;
        }
        Pass pass = new Pass(pool, position.open);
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

    private static Entry decode(JournalEntry record) {
        try {
            return JournalWire.entry(record);
        } catch (UnreadableRecordException e) {
            throw new JournalException(requireNonNull(e.getMessage()), e);
        }
    }

    private JournalException broken(String pool, String problem) {
        return new JournalException("the history of pool " + pool + " in " + journal.name() + " " + problem);
    }
}
