package dev.berth.replay.minimize;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** Makes a draft smaller for as long as it reaches its goal: delta debugging, over one kind of cut after another. */
final class Shrinker {
    private final Goal goal;
    private final BooleanSupplier inTime;
    private final IntConsumer progress;
    private List<DraftStep> best;
    private boolean shrank;
    private boolean outOfTime;

    /** The progress is told the number of steps. */
    Shrinker(List<DraftStep> draft, Goal goal, BooleanSupplier inTime, IntConsumer progress) {
        this.best = draft;
        this.goal = goal;
        this.inTime = inTime;
        this.progress = progress;
    }

    List<DraftStep> shrink() {
        do {
            shrank = false;
            // Cuts that take much at once come first, so that the many fine ones are tried on a small draft.
            sweep(NameCut.NODES);
            sweep(NameCut.WORKLOADS);
            sweep(StepCut.DROP);
            sweep(StepCut.HURRY);
            sweep(StepCut.JOIN);
            sweep(NameCut.DIMENSIONS);
            for (int depth = 1; depth <= PartCut.DEEPEST; depth++) {
                sweep(new PartCut(depth));
            }
            sweep(new CountCut());
        } while (shrank && !outOfTime);
        return best;
    }

    boolean ranOutOfTime() {
        return outOfTime;
    }

    /** Tries all the places at once, then halves of them, and so on down to each alone. */
    private <T> void sweep(Cut<T> cut) {
        List<T> places = cut.places(best, goal);
        for (int size = places.size(); size > 0; size = size == 1 ? 0 : (Math.min(size, places.size()) + 1) / 2) {
            int from = 0;
            while (from < places.size()) {
                if (outOfTime || !inTime.getAsBoolean()) {
                    outOfTime = true;
                    return;
                }
                Set<T> some = Set.copyOf(places.subList(from, Math.min(places.size(), from + size)));
                Optional<List<DraftStep>> smaller = DraftSimulation.run(cut.apply(best, some), goal);
                if (smaller.isPresent()) {
                    best = smaller.get();
                    shrank = true;
                    places = cut.places(best, goal);
                } else {
                    from += size;
                }
                progress.accept(best.size());
            }
        }
    }
}
