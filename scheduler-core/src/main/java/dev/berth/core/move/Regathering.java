package dev.berth.core.move;

import dev.berth.core.duty.Duty;
import dev.berth.core.eviction.Claim;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.eviction.Preemption;
import dev.berth.core.eviction.Reclaim;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.queue.Gate;
import dev.berth.core.rule.Tally;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves a unit with waiting members to a node where more of them can run. */
public final class Regathering extends Duty {
    private final Pool pool;
    private final Chooser chooser;
    private final Watchlist watchlist;

    public Regathering(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
        this.watchlist = new Watchlist(pool, instance -> -(long) instance.priority(), Instance::arrival);
    }

    @Override
    public void notice(Changes changes) {
        watchlist.notice(changes);
        changes.workloads().forEach(this::watch);
        changes.neighbours().forEach(this::watch);
    }

    private void watch(Workload workload) {
        if (workload.waitingCount() == 1
                && workload.placedCount() == 0
                && workload.isEntangled()
                && workload.links().stream().anyMatch(Unit::ties)) {
            workload.waiting().forEach(watchlist::watch);
        }
    }

    @Override
    public boolean step() {
        return watchlist.step((instance, node) -> true, instance -> {
            if (!instance.isWaiting()) {
                return Watchlist.Verdict.DONE;
            }
            Unit unit = Unit.of(instance.workload());
            return unit != null && regather(unit, instance) ? Watchlist.Verdict.DONE : Watchlist.Verdict.BLOCKED;
        });
    }

    private boolean regather(Unit unit, Instance waiting) {
        List<Instance> placed =
                unit.members().stream().filter(Instance::isPlaced).toList();
        if (placed.isEmpty() || !placed.stream().allMatch(member -> Relocation.isLoose(pool, member))) {
            return false;
        }
        try (Trial trial = pool.trial()) {
            Lift lift =
                    new Lift(pool, placed, Reason.TOGETHER, waiting.workload().name());
            Instance leader = placed.get(0);
            InstanceFact.Placed first = lift.leavesOneBehind()
                    ? null
                    : chooser.rank(Search.move(leader), null).placeBest(Choice.Basis.SCORE_IN_MOVE);
            if (first == null) {
                return false;
            }
            pool.record(first);
            // Those that ran keep their counters and quota, so they go ahead of those that did not.
            placed.forEach(member -> join(member, leader.node()));
            for (Instance member : unit.members()) {
                if (member.isWaiting() && !member.isFrozen() && Gate.isOpen(pool, member)) {
                    join(member, leader.node());
                }
            }
            lift.settleFollowers(
                    chooser, follower -> Gate.countersAllow(pool, follower) && Gate.cappedBy(pool, follower) == null);
            List<Instance> together =
                    unit.members().stream().filter(Instance::isPlaced).toList();
            List<Instance> joined =
                    together.stream().filter(member -> !placed.contains(member)).toList();
            return trial.keepIf(together.size() > placed.size()
                    && lift.all().stream().noneMatch(follower -> wouldTakeItsRoomBack(follower, joined))
                    && together.stream()
                            .allMatch(member -> member.staysPut() || Tally.mayStart(pool, member.workload())));
        }
    }

    /** The unit would then be gathered again, and so on for ever. */
    private boolean wouldTakeItsRoomBack(Instance follower, List<Instance> joined) {
        if (!follower.isWaiting()) {
            return false;
        }
        Claim preemption = pool.policy().preemption() ? new Preemption(pool, follower) : null;
        Claim reclaim = pool.policy().reclaim() ? Reclaim.of(pool, follower) : null;
        return Stream.<@Nullable Claim>of(preemption, reclaim)
                .filter(Objects::nonNull)
                .map(claim -> new Eviction(pool, follower, claim, false))
                .anyMatch(eviction -> joined.stream()
                        .anyMatch(member -> eviction.mayTake(member) && eviction.isWorthTrying(member.node())));
    }

    private void join(Instance member, Node node) {
        if (member.isWaiting() && chooser.obstacle(member, node, true) == null) {
            pool.record(new InstanceFact.Placed(member.id(), node.name(), Choice.unscored(Choice.Basis.UNIT)));
        }
    }
}
