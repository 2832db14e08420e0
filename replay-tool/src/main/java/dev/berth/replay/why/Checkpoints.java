package dev.berth.replay.why;

import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Saves a pool's state now and then while it is folded, so that a second reading can begin near its goal. */
final class Checkpoints {
    private static final int LEAST_SPACING = 20_000;
    /** Saving costs less than folding one entry for each entity, so this keeps it to a small part of the whole. */
    private static final int ENTRIES_PER_ENTITY = 2;

    private static final int MOST_KEPT = 2;

    /** The state once the pass that ends at {@code seq} is folded. */
    record Checkpoint(long seq, List<Entity> state) {}

    private static final Checkpoint EMPTY = new Checkpoint(0, List.of());

    private final Deque<Checkpoint> kept = new ArrayDeque<>();
    private Checkpoint latest = EMPTY;

    /** For after each pass. */
    void consider(Engine engine, long seq) {
        if (seq - latest.seq()
                >= Math.max(
                        LEAST_SPACING,
                        (long) ENTRIES_PER_ENTITY * latest.state().size())) {
            latest = new Checkpoint(seq, engine.entities());
        }
    }

    /** Says that the pass being folded may be the goal. */
    void keepLatest() {
        if (kept.isEmpty() || kept.getFirst().seq() != latest.seq()) {
            kept.addFirst(latest);
            if (kept.size() > MOST_KEPT) {
                kept.removeLast();
            }
        }
    }

    Checkpoint before(long seq) {
        return kept.stream().filter(it -> it.seq() < seq).findFirst().orElse(EMPTY);
    }
}
