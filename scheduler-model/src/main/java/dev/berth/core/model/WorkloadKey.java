package dev.berth.core.model;

/** The fields of a workload that can be set apart from the others. */
public enum WorkloadKey {
    KIND,
    DEMAND,
    LABELS,
    DURATION,
    /** Also {@code perNode}, which stands in its place. */
    INSTANCES,
    MAX_PER_NODE,
    SPREAD,
    GANG,
    ONLY,
    NEVER,
    REQUIRE,
    PREFER,
    WITH,
    APART,
    AFTER,
    MIGRATE,
    PRIORITY,
    STICKINESS,
    PREEMPTIBLE,
    GROUP,
    USER,
    COUNTERS,
    FROZEN,
    MAX_UNAVAILABLE,
    MAX_SURGE,
    MAX_FAILURES,
    FAILURE_TIMEOUT,
    RETRIES,
    IF_NODE_LOST,
    MIN_READY,
    START_FAILURE_IS_FATAL,
    RUN,
    PROMOTE,
    TIME_LIMIT,
    NOT_BEFORE,
    WITHIN,
    REQUIRE_DEVICE;

    /** The first definition, with this field of the second. */
    public WorkloadSpec copy(WorkloadSpec old, WorkloadSpec given) {
        WorkloadSpec.Builder spec = old.toBuilder();
        Recovery.Builder recovery = old.recovery().toBuilder();
        Recovery from = given.recovery();
        WorkloadSpec.Builder changed = switch (this) {
            case KIND -> spec.kind(given.kind());
            case DEMAND -> spec.demand(given.demand());
            case LABELS -> spec.labels(given.labels());
            case DURATION -> spec.duration(given.duration());
            case TIME_LIMIT -> spec.timeLimit(given.timeLimit());
            case NOT_BEFORE -> spec.notBefore(given.notBefore());
            case INSTANCES -> spec.instances(given.instances());
            case MAX_PER_NODE -> spec.maxPerNode(given.maxPerNode());
            case SPREAD -> spec.spread(given.spread());
            case WITHIN -> spec.within(given.within());
            case REQUIRE_DEVICE -> spec.requireDevice(given.requireDevice());
            case GANG -> spec.gang(given.gang());
            case ONLY -> spec.only(given.only());
            case NEVER -> spec.never(given.never());
            case REQUIRE -> spec.require(given.require());
            case PREFER -> spec.prefer(given.prefer());
            case WITH -> spec.with(given.with());
            case APART -> spec.apart(given.apart());
            case AFTER -> spec.after(given.after());
            case MIGRATE -> spec.migrate(given.migrate());
            case PRIORITY -> spec.priority(given.priority());
            case STICKINESS -> spec.stickiness(given.stickiness());
            case PREEMPTIBLE -> spec.preemptible(given.preemptible());
            case GROUP -> spec.group(given.group());
            case USER -> spec.user(given.user());
            case COUNTERS -> spec.counters(given.counters());
            case FROZEN -> spec.frozen(given.frozen());
            case RUN -> spec.run(given.run());
            case PROMOTE -> spec.promote(given.promote());
            case MAX_UNAVAILABLE ->
                spec.recovery(recovery.maxUnavailable(from.maxUnavailable()).build());
            case MAX_SURGE -> spec.recovery(recovery.maxSurge(from.maxSurge()).build());
            case MAX_FAILURES ->
                spec.recovery(recovery.maxFailures(from.maxFailures()).build());
            case FAILURE_TIMEOUT ->
                spec.recovery(recovery.failureTimeout(from.failureTimeout()).build());
            case RETRIES -> spec.recovery(recovery.retries(from.retries()).build());
            case IF_NODE_LOST ->
                spec.recovery(recovery.ifNodeLost(from.ifNodeLost()).build());
            case MIN_READY -> spec.recovery(recovery.minReady(from.minReady()).build());
            case START_FAILURE_IS_FATAL ->
                spec.recovery(
                        recovery.startFailureIsFatal(from.startFailureIsFatal()).build());
        };
        return changed.build();
    }
}
