package dev.berth.client.steps;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A YAML value with its line. Scalars stay text: what a key expects decides their type, and YAML does not. */
sealed interface Tree {
    int line();

    /** A measure of its size with every alias written out. */
    long weight();

    /** What any value weighs, beside its text. */
    int VALUE_WEIGHT = 8;

    record Scalar(int line, String text) implements Tree {
        @Override
        public long weight() {
            return VALUE_WEIGHT + (long) text.length();
        }
    }

    /** Not {@code written} where the value was simply left out. */
    record Null(int line, boolean written) implements Tree {
        @Override
        public long weight() {
            return VALUE_WEIGHT;
        }
    }

    /** Well-formed YAML that no step may hold. It refuses the step once it is reached. */
    record Flaw(int line, String problem) implements Tree {
        @Override
        public long weight() {
            return VALUE_WEIGHT;
        }
    }

    record Sequence(int line, long weight, List<Tree> items) implements Tree {}

    /** A mapping with a {@code flaw} still has its other members, so that a refused step keeps its expectation. */
    record Mapping(
            int line,
            long weight,
            Map<String, Member> members,
            @Nullable Flaw flaw) implements Tree {}

    /** The line is that of its key. */
    record Member(int line, Tree value) {}
}
