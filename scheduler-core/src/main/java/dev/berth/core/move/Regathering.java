package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.Tally;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Unit;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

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
        try (Reseating move = new Reseating(pool, chooser, Change.GATHERING)) {
            move.lift(placed, Reason.TOGETHER, waiting.workload().name());
            Instance leader = placed.get(0);
            if (move.forbiddenCost() != null
                    || !move.place(
                            leader, chooser.rank(Search.move(leader), null).placeBest(Choice.Basis.SCORE_IN_MOVE))) {
                return false;
            }
            // Those that ran keep their counters and quota, so they go ahead of those that did not.
            for (Instance member : Iterables.concat(placed, unit.members())) {
                if (member.isWaiting()
                        && !member.isFrozen()
                        && (placed.contains(member) || Tally.mayStart(pool, member.workload()))) {
                    move.place(member, Placement.unscored(leader.node(), Choice.Basis.UNIT));
                }
            }
            move.placeFollowers(follower -> follower.isWaiting() && Candidacy.quotaObstacle(pool, follower, 1) == null);
            List<Instance> together =
                    unit.members().stream().filter(Instance::isPlaced).toList();
            List<Instance> joined =
                    together.stream().filter(member -> !placed.contains(member)).toList();
            return (together.size() > placed.size()
                            && move.lifted().stream().noneMatch(follower -> wouldTakeItsRoomBack(follower, joined))
                            && together.stream()
                                    .allMatch(member -> member.staysPut() || Tally.mayStart(pool, member.workload())))
                    && move.commit();
        }
    }

    /** The unit would then be gathered again, and so on for ever. */
    private boolean wouldTakeItsRoomBack(Instance follower, List<Instance> joined) {
        if (!follower.isWaiting()) {
            return false;
        }
        return Stream.of(Reason.PREEMPTED, Reason.RECLAIMED)
                .map(reason -> Eviction.of(pool, follower, reason, null))
                .filter(Objects::nonNull)
                .anyMatch(eviction -> joined.stream()
                        .anyMatch(member -> eviction.mayTake(member)
                                && Candidacy.of(pool, follower)
                                        .fitsOnceVacated(member.node().slot())));
    }
}
