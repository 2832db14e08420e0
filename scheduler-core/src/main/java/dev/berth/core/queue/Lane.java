package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One user's lines in serving order. They are kept in a treap, so that a walk can pass over whole stretches of them. */
final class Lane {
    private static final class Subtree {
        final Line line;
        final int rank;

        @Nullable
        Subtree before;

        @Nullable
        Subtree after;

        /** Of this line alone, and of all from here down. Both are worked out when first asked for. */
        @Nullable
        Stretch own;

        @Nullable
        Stretch all;

        Subtree(Line line, int rank) {
            this.line = line;
            this.rank = rank;
        }

        Stretch own() {
            own = own != null ? own : Stretch.of(line);
            return own;
        }

        Stretch all() {
            if (all == null) {
                Stretch upTo = before == null ? own() : before.all().then(own());
                all = after == null ? upTo : upTo.then(after.all());
            }
            return all;
        }
    }

    private @Nullable Subtree root;
    private int added;

    boolean isEmpty() {
        return root == null;
    }

    /** Of all its lines. Null if it has none. */
    @Nullable
    Stretch whole() {
        return root == null ? null : root.all();
    }

    void add(Line line) {
        // Scrambled, so that the tree is balanced whatever the order of adding.
        root = insert(
                root,
                new Subtree(line, Hashing.murmur3_32_fixed().hashInt(added++).asInt()));
    }

    private static Subtree insert(@Nullable Subtree at, Subtree added) {
        if (at == null) {
            return added;
        }
        at.all = null;
        boolean goesBefore = Line.ORDER.compare(added.line, at.line) < 0;
        Subtree child = insert(goesBefore ? at.before : at.after, added);
        boolean rises = child.rank > at.rank;
        if (goesBefore) {
            at.before = rises ? child.after : child;
            child.after = rises ? at : child.after;
        } else {
            at.after = rises ? child.before : child;
            child.before = rises ? at : child.before;
        }
        return rises ? child : at;
    }

    void remove(Line line) {
        root = remove(requireNonNull(root), line);
    }

    private static @Nullable Subtree remove(Subtree at, Line line) {
        if (at.line == line) {
            return join(at.before, at.after);
        }
        at.all = null;
        if (Line.ORDER.compare(line, at.line) < 0) {
            at.before = remove(requireNonNull(at.before), line);
        } else {
            at.after = remove(requireNonNull(at.after), line);
        }
        return at;
    }

    private static @Nullable Subtree join(@Nullable Subtree first, @Nullable Subtree second) {
        if (first == null || second == null) {
            return first == null ? second : first;
        }
        if (first.rank > second.rank) {
            first.all = null;
            first.after = join(first.after, second);
            return first;
        }
        second.all = null;
        second.before = join(first, second.before);
        return second;
    }

    /**
     * Gives the lines in order until {@code endsWalk} says so. Those of a stretch that is not {@code promising} may be
     * left out.
     *
     * @param era stands for the test. A stretch in which nothing passed is not tested again in the same era
     */
    void walk(Predicate<Stretch> promising, Stretch.@Nullable Era era, Predicate<Line> endsWalk) {
        if (root != null) {
            new Walk(promising, era, endsWalk).isEndedIn(root);
        }
    }

    private static final class Walk {
        private final Predicate<Stretch> promising;
        private final Stretch.@Nullable Era era;
        private final Predicate<Line> endsWalk;
        private int given;

        Walk(Predicate<Stretch> promising, Stretch.@Nullable Era era, Predicate<Line> endsWalk) {
            this.promising = promising;
            this.era = era;
            this.endsWalk = endsWalk;
        }

        @CanIgnoreReturnValue
        boolean isEndedIn(@Nullable Subtree at) {
            if (at == null) {
                return false;
            }
            // The first line mostly ends the walk, so nothing is summed up on the way to it.
            boolean tested = given > 0 || at.all != null;
            if (tested && !passes(at.all())) {
                return false;
            }
            int givenBefore = given;
            if (isEndedIn(at.before)) {
                return true;
            }
            if ((given == 0 && !tested) || at.all == at.own() || passes(at.own())) {
                given++;
                if (endsWalk.test(at.line)) {
                    return true;
                }
            }
            if (isEndedIn(at.after)) {
                return true;
            }
            if (given == givenBefore) {
                at.all().failIn(era);
            } else if (!tested) {
                at.all();
            }
            return false;
        }

        private boolean passes(Stretch stretch) {
            return stretch.passes(promising, era);
        }
    }
}
