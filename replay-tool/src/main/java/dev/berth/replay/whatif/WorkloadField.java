package dev.berth.replay.whatif;

import dev.berth.core.model.Recovery;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a workload that an {@link Assignment} can hold at a value. */
enum WorkloadField {
    PRIORITY,
    STICKINESS,
    PREEMPTIBLE,
    MAX_UNAVAILABLE,
    MIN_READY,
    MAX_FAILURES,
    FAILURE_TIMEOUT,
    START_FAILURE_IS_FATAL,
    RETRIES,
    IF_NODE_LOST;

    static List<String> keys() {
        return Stream.of(values()).map(Words::key).toList();
    }

    static WorkloadField named(String key) {
        return values()[keys().indexOf(key)];
    }

    boolean isOfRecovery() {
        return this != PRIORITY && this != STICKINESS && this != PREEMPTIBLE;
    }

    /** The first spec, with this key of the second. */
    WorkloadSpec copy(WorkloadSpec old, WorkloadSpec given) {
        WorkloadSpec.Builder spec = old.toBuilder();
        Recovery.Builder recovery = old.recovery().toBuilder();
        Recovery from = given.recovery();
        WorkloadSpec.Builder changed = switch (this) {
            case PRIORITY -> spec.priority(given.priority());
            case STICKINESS -> spec.stickiness(given.stickiness());
            case PREEMPTIBLE -> spec.preemptible(given.preemptible());
            case MAX_UNAVAILABLE ->
                spec.recovery(recovery.maxUnavailable(from.maxUnavailable()).build());
            case MIN_READY -> spec.recovery(recovery.minReady(from.minReady()).build());
            case MAX_FAILURES ->
                spec.recovery(recovery.maxFailures(from.maxFailures()).build());
            case FAILURE_TIMEOUT ->
                spec.recovery(recovery.failureTimeout(from.failureTimeout()).build());
            case START_FAILURE_IS_FATAL ->
                spec.recovery(
                        recovery.startFailureIsFatal(from.startFailureIsFatal()).build());
            case RETRIES -> spec.recovery(recovery.retries(from.retries()).build());
            case IF_NODE_LOST ->
                spec.recovery(recovery.ifNodeLost(from.ifNodeLost()).build());
        };
        return changed.build();
    }
}
