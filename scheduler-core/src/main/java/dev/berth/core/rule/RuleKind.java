package dev.berth.core.rule;

import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A hard rule, as its class declares it. Listing it in {@link Rules} is all that the rest of the engine needs.
 *
 * @param binds whether it may bear on the workload, told cheaply. A workload that it does not bind pays nothing more
 * @param key what it sees of a workload: two that agree on every key are allowed on the same nodes. Null if that also
 *     turns on the workload's own instances or past, so that no other shares its answers
 */
record RuleKind(
        Scope scope,
        BiPredicate<Pool, Workload> binds,
        @Nullable BiFunction<Pool, Workload, Object> key,
        Factory factory) {
    enum Scope {
        /** It looks at the node and the workload alone, and also takes a running instance off its node. */
        STANDING,
        /** It looks at where instances are or have been, or at the time. */
        RELATIVE
    }

    @FunctionalInterface
    interface Factory {
        /** Asked only where the rule binds. Null if it turns out to allow every node. */
        @Nullable
        NodeRule prepare(Pool pool, Workload workload);
    }

    static RuleKind standing(
            BiPredicate<Pool, Workload> binds, @Nullable BiFunction<Pool, Workload, Object> key, Factory factory) {
        return new RuleKind(Scope.STANDING, binds, key, factory);
    }

    static RuleKind relative(BiPredicate<Pool, Workload> binds, Factory factory) {
        return new RuleKind(Scope.RELATIVE, binds, null, factory);
    }
}
