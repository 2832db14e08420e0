package dev.berth.core.eviction;

import dev.berth.core.fact.Reason;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A strictly higher priority evicts within its own group. */
final class Preemption implements Claim {
    private final Pool pool;
    private final Instance newcomer;
    private final VictimGroup group;

    Preemption(Pool pool, Instance newcomer) {
        this.pool = pool;
        this.newcomer = newcomer;
        this.group = new VictimGroup(newcomer.workload().charge().group().own(), null, Double.POSITIVE_INFINITY);
    }

    @Override
    public Reason reason() {
        return Reason.PREEMPTED;
    }

    @Override
    public @Nullable VictimGroup victimGroupOf(Workload workload) {
        return workload.priority() < newcomer.priority()
                ? victimGroupOf(workload.charge().group())
                : null;
    }

    @Override
    public @Nullable VictimGroup victimGroupOf(Group theirs) {
        return theirs == group.branch().group() ? group : null;
    }

    @Override
    public Comparator<Instance> order() {
        return Instance.JUNIOR_FIRST;
    }

    /** With {@code reclaim}, what a preemption borrowed would be taken back, and the two would take turns for ever. */
    @Override
    public boolean permits(List<Instance> victims) {
        if (!pool.policy().reclaim() || !pool.ledger().tree().hasGroups()) {
            return true;
        }
        Portion wanted = newcomer.workload().charge().portion();
        Portion growth = Portion.of(
                wanted.size(),
                d -> wanted.in(d)
                        - victims.stream()
                                .mapToDouble(victim ->
                                        victim.workload().charge().portion().in(d))
                                .sum());
        boolean within = group.branch().fits(growth);
        for (Group at = group.branch().group(); at != null; at = at.parent()) {
            within &= at.subtree().fits(growth);
        }
        return within;
    }
}
