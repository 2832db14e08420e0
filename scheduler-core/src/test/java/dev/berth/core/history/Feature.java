package dev.berth.core.history;

/** What a history may draw on. Each history takes some of its profile's, so that those few meet often. */
enum Feature {
    MODES,
    REPORTS,
    WEIGHERS,
    OVERCOMMIT,
    ADOPTION,
    PAUSE,
    SLIPS,
    RUNS,
    NODE_RULES,
    PREFER,
    WITH,
    APART,
    SOFT_RULES,
    AFTER,
    SPREAD,
    TIED,
    GANGS,
    JOBS,
    FREEZING,
    MOVES,
    REBALANCE,
    PREEMPTION,
    REPACK,
    GROUPS,
    USERS,
    COUNTERS,
    RECLAIM,
    AGENTS,
    OUTAGES,
    FENCING,
    /** Nearly every workload is a job, so that holds are common. */
    MOSTLY_JOBS,
    /** Most edits change {@code run} and the demand together, so that old copies differ in size from new ones. */
    ROLLOUTS,
    /** Copies fail often, some for good, and workloads have the settings that bear on that. */
    FAILURES,
    /** Services have a {@code maxSurge}, and nodes are drained often. */
    SURGES,
    /** Workloads are changed by patches, and instances of jobs are cancelled. */
    PATCHES,
    /** Services have primaries, rules name roles, scores change, and hosts find strays. */
    ROLES,
    /** Jobs have a {@code timeLimit}, which they may run past. */
    LIMITS,
    /** Reservations come and go, and workloads have a {@code notBefore}. */
    CALENDAR,
    /** Two or three nodes get much work, wide and narrow, so that most of it meets a hold. */
    CROWDED,
    /** Quotas are often maps, groups have limits, and much work is not preemptible. */
    QUOTA_MAPS,
    /** Nodes have cards and cells, which come, go and break, and workloads ask for shares or for several. */
    DEVICES,
    WITHIN
}
