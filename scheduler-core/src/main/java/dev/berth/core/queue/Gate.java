package dev.berth.core.queue;

import dev.berth.core.fact.Round;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.Tally;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import org.jspecify.annotations.Nullable;

/** What counters and quotas say to one more start. A null round is that of a pool without groups. */
public final class Gate {
    private Gate() {}

    public static boolean countersAllow(Pool pool, Instance instance) {
        return pool.ledger().counterPassedBy(instance.workload().charge()) == null;
    }

    /** Whether the round is for this instance at all, caps aside. */
    static boolean serves(@Nullable Round round, Instance instance) {
        Charge charge = instance.workload().charge();
        return round != Round.OWN_QUOTA || charge.group().fitsOwnQuota(charge.amount());
    }

    static boolean capsApply(@Nullable Round round, Instance instance) {
        return round == Round.OWN_QUOTA || (round == Round.SURPLUS && !instance.capsWaived());
    }

    static boolean capsAllow(Pool pool, @Nullable Round round, Instance instance) {
        return !capsApply(round, instance)
                || pool.ledger().capPassedBy(instance.workload().charge()) == null;
    }

    /** The group whose cap keeps the instance waiting in every round. */
    public static @Nullable Group cappedBy(Pool pool, Instance instance) {
        Charge charge = instance.workload().charge();
        return instance.capsWaived() || pool.ledger().regroups(charge)
                ? null
                : pool.ledger().capPassedBy(charge);
    }

    /** Whether nothing but a node is missing. */
    public static boolean isOpen(Pool pool, Instance instance) {
        return Tally.mayStart(pool, instance.workload())
                && countersAllow(pool, instance)
                && cappedBy(pool, instance) == null;
    }
}
