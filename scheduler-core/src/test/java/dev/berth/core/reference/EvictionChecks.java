package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;
import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.List;

/** Every eviction is allowed, lets its newcomer start, and takes no victim that could have stayed. */
final class EvictionChecks {
    private final Model pool;
    private final HardRules rules;
    private final Quotas quotas;
    private final PlainChooser chooser;
    private final List<InstanceFact.Unplaced> victims = new ArrayList<>();
    private List<Seat> unsheltered = List.of();
    private List<Seat> lastResorts = List.of();
    private List<Seat> withinQuota = List.of();

    EvictionChecks(Model pool, HardRules rules, Quotas quotas, PlainChooser chooser) {
        this.pool = pool;
        this.rules = rules;
        this.quotas = quotas;
        this.chooser = chooser;
    }

    void judge(Entry entry) {
        if (entry.event() instanceof InstanceFact.Unplaced unplaced
                && (unplaced.reason() == Reason.PREEMPTED || unplaced.reason() == Reason.RECLAIMED)) {
            checkAllowed(
                    entry,
                    unplaced.reason(),
                    pool.seat(unplaced.instance()),
                    pool.waitingOf(requireNonNull(unplaced.cause())).get(0));
            victims.add(unplaced);
        } else if (entry.event() instanceof InstanceFact.Placed placed
                && !victims.isEmpty()
                && placed.instance().workload().equals(victims.get(0).cause())) {
            victims.forEach(victim -> checkNeeded(entry, victim, pool.seat(placed.instance()), placed.node()));
            victims.clear();
        } else if (entry.event() instanceof Event.Closed) {
            check(victims.isEmpty(), "an eviction lets its newcomer start", victims);
        }
    }

    private void checkAllowed(Entry entry, Reason reason, Seat victim, Seat newcomer) {
        if (victims.isEmpty()) {
            // Judged once, as each victim leaves less that is borrowed.
            unsheltered = reason == Reason.PREEMPTED
                    ? List.of()
                    : pool.placed().stream()
                            .filter(seat -> !pool.spec(seat).preemptible()
                                    && !quotas.isSheltered(seat, newcomer, quotas.borrowed(seat, newcomer)))
                            .toList();
            lastResorts = reason == Reason.PREEMPTED
                    ? List.of()
                    : pool.placed().stream()
                            .filter(seat -> quotas.isLastResort(seat, newcomer))
                            .toList();
            withinQuota = reason == Reason.PREEMPTED
                    ? List.of()
                    : pool.placed().stream()
                            .filter(seat -> quotas.isSpared(seat, newcomer))
                            .toList();
        }
        check(!withinQuota.contains(victim), "a borrower reclaims only what was placed past a quota", entry);
        check(mayGo(victim), "a victim is preemptible, or beyond its quota", entry);
        check(!HardRules.needs(pool.spec(newcomer), pool.spec(victim)), "what the newcomer needs is no victim", entry);
        for (Seat other : pool.placed()) {
            if (HardRules.needs(pool.spec(other), pool.spec(victim))) {
                check(
                        mayGo(other)
                                && !pool.spec(other).frozen()
                                && quotas.groupOf(other).equals(quotas.groupOf(victim)),
                        "what the protected need is no victim",
                        entry,
                        other);
            }
        }
        if (reason == Reason.PREEMPTED) {
            check(
                    pool.policy.preemption()
                            && quotas.groupOf(victim).equals(quotas.groupOf(newcomer))
                            && rules.priority(victim) < rules.priority(newcomer),
                    "preemption takes a lower priority of the same group",
                    entry);
        } else {
            check(pool.policy.reclaim(), "reclaim is switched on", entry);
            boolean restOfGang = pool.spec(victim).gang()
                    && victims.stream()
                            .anyMatch(taken -> taken.instance().workload().equals(victim.workload()));
            check(
                    restOfGang || quotas.holdsBorrowed(victim, newcomer) || lastResorts.contains(victim),
                    "reclaim takes only from a borrower",
                    entry);
        }
    }

    private boolean mayGo(Seat seat) {
        return pool.spec(seat).preemptible() || unsheltered.contains(seat);
    }

    private void checkNeeded(Entry entry, InstanceFact.Unplaced taken, Seat newcomer, String node) {
        Seat victim = pool.seat(taken.instance());
        WorkloadSpec spec = pool.spec(victim);
        check(!spec.gang() || pool.placedOf(spec.name()).isEmpty(), "a gang is evicted whole", entry, taken);
        if (taken.reason() == Reason.RECLAIMED) {
            check(quotas.mayClaim(newcomer, victim), "a reclaimer stays within its quota", entry, taken);
        }
        List<InstanceFact.Unplaced> spared = victims.stream()
                .filter(other -> other.equals(taken)
                        || (spec.gang() && other.instance().workload().equals(spec.name())))
                .toList();
        boolean goesWithItsNeed = victims.stream()
                .anyMatch(other ->
                        HardRules.needs(spec, pool.spec(other.instance().workload())));
        spared.forEach(back -> pool.seat(back.instance()).node = back.node());
        boolean needless = chooser.hasRoom(newcomer, node)
                && rules.allow(newcomer, node)
                && !pool.failures.bans(newcomer, node)
                && quotas.capsAllow(newcomer)
                && !(pool.policy.reclaim() && taken.reason() == Reason.PREEMPTED && isPastAQuota(newcomer));
        spared.forEach(back -> pool.seat(back.instance()).node = null);
        check(goesWithItsNeed || !needless, "every eviction was needed", entry, taken);
    }

    private boolean isPastAQuota(Seat newcomer) {
        return !pool.policy.groups().isEmpty() && !quotas.isWithinEveryQuota(newcomer);
    }
}
