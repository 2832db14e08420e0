package dev.berth.core.history;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Role;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** A family of histories, with the reasons that its runs must come upon. */
enum Profile {
    CORE(
            EnumSet.range(Feature.MODES, Feature.RUNS),
            Set.of(),
            Set.of(Reason.REQUESTED, Reason.DRAINED, Reason.OVERLOADED, Reason.ADOPTED, WaitReason.NO_ROOM)),
    PLACEMENT(
            EnumSet.range(Feature.MODES, Feature.REPACK),
            Set.of(),
            Set.of(
                    Reason.FINISHED,
                    Reason.INELIGIBLE,
                    Reason.DEPENDENCY,
                    Reason.TOGETHER,
                    Reason.PREFERRED,
                    Reason.MANUAL,
                    Reason.REBALANCED,
                    Reason.REPACKED,
                    Reason.PREEMPTED,
                    WaitReason.DEPENDENCY,
                    WaitReason.NO_NODE,
                    WaitReason.GANG)),
    BATCH(
            EnumSet.of(Feature.MODES, Feature.GANGS, Feature.AFTER, Feature.PREEMPTION, Feature.GROUPS, Feature.USERS),
            Set.of(Feature.JOBS, Feature.MOSTLY_JOBS),
            Set.of(Reason.FINISHED, WaitReason.NO_ROOM)),
    GROUPS(
            EnumSet.of(
                    Feature.MODES,
                    Feature.JOBS,
                    Feature.GANGS,
                    Feature.PREEMPTION,
                    Feature.USERS,
                    Feature.COUNTERS,
                    Feature.RECLAIM),
            Set.of(Feature.GROUPS),
            Set.of(
                    Reason.RECLAIMED,
                    Reason.PREEMPTED,
                    WaitReason.COUNTER,
                    WaitReason.QUOTA,
                    Round.OWN_QUOTA,
                    Round.SURPLUS,
                    Round.AUTOREGROUP)),
    QUOTAS(
            EnumSet.of(
                    Feature.MODES,
                    Feature.JOBS,
                    Feature.GANGS,
                    Feature.AFTER,
                    Feature.APART,
                    Feature.NODE_RULES,
                    Feature.PREEMPTION,
                    Feature.USERS,
                    Feature.OUTAGES,
                    Feature.MOSTLY_JOBS,
                    Feature.LIMITS,
                    Feature.PATCHES),
            Set.of(Feature.GROUPS, Feature.RECLAIM, Feature.QUOTA_MAPS),
            Set.of(Reason.RECLAIMED, WaitReason.QUOTA, Round.OWN_QUOTA, Round.SURPLUS)),
    HOSTS(
            EnumSet.of(
                    Feature.MODES,
                    Feature.RUNS,
                    Feature.AFTER,
                    Feature.WITH,
                    Feature.APART,
                    Feature.JOBS,
                    Feature.MOVES,
                    Feature.PREFER,
                    Feature.PREEMPTION,
                    Feature.COUNTERS,
                    Feature.NODE_RULES,
                    Feature.GANGS,
                    Feature.GROUPS,
                    Feature.OUTAGES,
                    Feature.FENCING),
            Set.of(Feature.AGENTS),
            Set.of(Reason.LOST, Reason.FAILED, Reason.ADOPTED)),
    MIXED(
            EnumSet.range(Feature.MODES, Feature.FENCING),
            Set.of(),
            Set.of(Reason.TOGETHER, Reason.PREEMPTED, WaitReason.QUOTA)),
    ROLLOUTS(
            EnumSet.of(
                    Feature.MODES,
                    Feature.PAUSE,
                    Feature.FREEZING,
                    Feature.AFTER,
                    Feature.WITH,
                    Feature.APART,
                    Feature.GANGS,
                    Feature.MOVES,
                    Feature.PREFER,
                    Feature.PREEMPTION,
                    Feature.REPACK,
                    Feature.OUTAGES,
                    Feature.FENCING),
            Set.of(Feature.AGENTS, Feature.RUNS, Feature.ROLLOUTS),
            Set.of(Reason.REQUESTED, Reason.FAILED)),
    FAILURES(
            EnumSet.of(
                    Feature.MODES,
                    Feature.FREEZING,
                    Feature.AFTER,
                    Feature.WITH,
                    Feature.SOFT_RULES,
                    Feature.SPREAD,
                    Feature.TIED,
                    Feature.GANGS,
                    Feature.JOBS,
                    Feature.MOVES,
                    Feature.PREFER,
                    Feature.PREEMPTION,
                    Feature.OUTAGES,
                    Feature.FENCING,
                    Feature.ROLLOUTS),
            Set.of(Feature.AGENTS, Feature.RUNS, Feature.FAILURES),
            Set.of(Reason.FAILED, Reason.GANG, Reason.TIMED_OUT)),
    SURGES(
            EnumSet.of(
                    Feature.AGENTS,
                    Feature.PAUSE,
                    Feature.FREEZING,
                    Feature.AFTER,
                    Feature.WITH,
                    Feature.APART,
                    Feature.SPREAD,
                    Feature.NODE_RULES,
                    Feature.MOVES,
                    Feature.PREFER,
                    Feature.PREEMPTION,
                    Feature.GROUPS,
                    Feature.COUNTERS,
                    Feature.OUTAGES,
                    Feature.FENCING,
                    Feature.FAILURES,
                    Feature.JOBS,
                    Feature.GANGS,
                    Feature.REBALANCE),
            Set.of(Feature.MODES, Feature.RUNS, Feature.ROLLOUTS, Feature.SURGES, Feature.PATCHES),
            Set.of(Reason.DRAINED, Reason.CANCELLED)),
    ROLES(
            EnumSet.of(
                    Feature.MODES,
                    Feature.ADOPTION,
                    Feature.PAUSE,
                    Feature.RUNS,
                    Feature.NODE_RULES,
                    Feature.PREFER,
                    Feature.APART,
                    Feature.SOFT_RULES,
                    Feature.AFTER,
                    Feature.TIED,
                    Feature.JOBS,
                    Feature.FREEZING,
                    Feature.MOVES,
                    Feature.REBALANCE,
                    Feature.PREEMPTION,
                    Feature.REPACK,
                    Feature.FAILURES,
                    Feature.PATCHES),
            Set.of(Feature.ROLES, Feature.WITH, Feature.AGENTS, Feature.OUTAGES, Feature.FENCING),
            Set.of(Reason.STRAY, Role.PROMOTED, Role.UNPROMOTED)),
    TIME(
            EnumSet.of(
                    Feature.MODES,
                    Feature.GANGS,
                    Feature.AFTER,
                    Feature.APART,
                    Feature.NODE_RULES,
                    Feature.TIED,
                    Feature.PREEMPTION,
                    Feature.RECLAIM,
                    Feature.GROUPS,
                    Feature.USERS,
                    Feature.COUNTERS,
                    Feature.PATCHES,
                    Feature.CALENDAR),
            Set.of(Feature.JOBS, Feature.MOSTLY_JOBS, Feature.LIMITS, Feature.CROWDED),
            Set.of(Reason.TIMED_OUT, WaitReason.HELD)),
    CALENDAR(
            Sets.union(EnumSet.range(Feature.MODES, Feature.FENCING), EnumSet.of(Feature.SURGES)),
            Set.of(Feature.JOBS, Feature.LIMITS, Feature.CALENDAR),
            Set.of(Reason.DRAINED, WaitReason.RESERVED, WaitReason.NOT_BEFORE)),
    DEVICES(
            Sets.union(
                    EnumSet.range(Feature.MODES, Feature.FENCING),
                    EnumSet.of(Feature.ROLLOUTS, Feature.FAILURES, Feature.PATCHES, Feature.WITHIN)),
            Set.of(Feature.DEVICES),
            Set.of(Reason.INELIGIBLE, Reason.OVERLOADED, Reason.PREEMPTED, WaitReason.NO_ROOM)),
    FARM(
            EnumSet.of(
                    Feature.MODES,
                    Feature.NODE_RULES,
                    Feature.PREEMPTION,
                    Feature.REPACK,
                    Feature.RECLAIM,
                    Feature.GROUPS,
                    Feature.USERS,
                    Feature.QUOTA_MAPS,
                    Feature.AGENTS),
            Set.of(
                    Feature.MOSTLY_JOBS,
                    Feature.CROWDED,
                    Feature.DEVICES,
                    Feature.WITHIN,
                    Feature.GANGS,
                    Feature.JOBS,
                    Feature.LIMITS),
            Set.of(Reason.REPACKED, WaitReason.GANG));

    private final ImmutableSet<Feature> sometimes;
    private final ImmutableSet<Feature> always;
    private final ImmutableSet<Enum<?>> reasons;

    Profile(Set<Feature> sometimes, Set<Feature> always, Set<Enum<?>> reasons) {
        this.sometimes = ImmutableSet.copyOf(sometimes);
        this.always = ImmutableSet.copyOf(always);
        this.reasons = ImmutableSet.copyOf(reasons);
    }

    Set<Feature> draw(Random random) {
        double share = 0.3 + 0.6 * random.nextDouble();
        return Arrays.stream(Feature.values())
                .filter(feature ->
                        always.contains(feature) || (sometimes.contains(feature) && random.nextDouble() < share))
                .collect(Collectors.toSet());
    }

    Set<Enum<?>> reasons() {
        return reasons;
    }
}
