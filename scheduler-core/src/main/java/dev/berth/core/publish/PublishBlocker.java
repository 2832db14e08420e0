package dev.berth.core.publish;

import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.function.Supplier;

/**
 * Why a decision is not yet published.
 *
 * @param blockers the instances that it waits for, of which it needs some to move on; none if it waits for an operator
 * @param wakers the instances, nodes or workloads, besides its own, whose change could lift it; or the name of
 *     a workload that is yet to come
 */
public record PublishBlocker(Kind kind, Supplier<List<Instance>> blockers, List<Object> wakers) {
    /** Wakes whatever waits for a counter. */
    static final Object COUNTERS = Kind.COUNTER;

    /** Wakes the starts of a gang job once, and not at each of its stops. */
    record Settled(Workload gang) {}

    public enum Kind {
        FROZEN,
        LOST,
        PACED,
        TRIAL,
        SURGE,
        BANNED,
        BACKOFF,
        TARGET,
        DEPENDENTS,
        OLD_COPY,
        ROOM,
        AFTER,
        APART,
        MAX_PER_NODE,
        COUNTER,
        GANG,
        GANG_RETRY,
        /** A copy of the same workload that was found running has yet to stop. */
        STRAY,
        /** A primary stops only once it has been demoted. */
        DEMOTION,
        /** As many as {@code count} may still be primaries. */
        PRIMARIES,
        /** A promotion waits for its own start to be confirmed, or for those that began with it. */
        STARTING
    }

    static PublishBlocker of(Kind kind) {
        return new PublishBlocker(kind, List::of, List.of());
    }
}
