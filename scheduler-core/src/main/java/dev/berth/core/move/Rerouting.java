package dev.berth.core.move;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.stream.IntStream;

/** Sends a start that waits for another's stop to a node that can take it now, when one comes up. */
public final class Rerouting extends Duty {
    private final Pool pool;
    private final Chooser chooser;
    private final Watchlist watchlist;

    public Rerouting(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
        this.watchlist = new Watchlist(pool, instance -> -(long) instance.priority(), Instance::arrival);
    }

    @Override
    public Concern concern() {
        return Concern.HOSTS;
    }

    @Override
    public void notice(Changes changes) {
        watchlist.notice(changes);
        if (pool.counts().anyNodeConfirms()) {
            changes.hosts().forEach(this::watch);
            changes.nodes().forEach(this::watch);
            // A change of rules may leave one with no reason to wait.
            changes.rechecked().forEach(this::watch);
            changes.neighbours().relinked().forEach(this::watch);
        }
    }

    private void watch(Workload workload) {
        if (!workload.hasLinks() && !pool.nodes().withRoomToVacate().isEmpty()) {
            Iterables.filter(workload.placed(), this::isHeldUp).forEach(watchlist::watch);
        }
    }

    private void watch(Node node) {
        if (pool.nodes().withRoomToVacate().contains(node)) {
            node.residents().stream().filter(this::isHeldUp).forEach(watchlist::watch);
        }
    }

    /** One with preferences, links or a spread has reasons for its node that are worth the wait, and so has a move by choice. */
    private boolean isHeldUp(Instance instance) {
        Workload workload = instance.workload();
        InstanceState.Handover handover = instance.state().handover();
        return instance.copy() == null
                && Relocation.isMovable(instance)
                && !instance.isRestartingInPlace()
                && (handover == null || !(handover.reason().isOptional() || handover.reason() == Reason.MANUAL))
                && !workload.state().deferred()
                && !workload.hasLinks()
                && !Preferences.existFor(workload)
                && workload.spec().spread() == null
                && isContended(instance);
    }

    private static boolean isContended(Instance instance) {
        Demand demand = instance.workload().demand();
        int slot = instance.node().slot();
        NodeDevices devices = instance.node().devices();
        return instance.node().confirms()
                && (IntStream.range(0, demand.size())
                                .mapToObj(demand::column)
                                .anyMatch(column -> column.isContended(slot))
                        || (devices != null && devices.awaits(instance, leaving -> true, absent -> false)));
    }

    @Override
    public boolean step() {
        return watchlist.step(
                (instance, node) -> true,
                instance ->
                        !isHeldUp(instance) || reroute(instance) ? Watchlist.Verdict.DONE : Watchlist.Verdict.BLOCKED);
    }

    private boolean reroute(Instance instance) {
        Demand demand = instance.workload().demand();
        int unusedKinds = SpareDevicesRule.unusedKinds(instance.node().devices(), demand);
        try (Reseating move = new Reseating(pool, chooser, Change.FORCED)) {
            move.lift(List.of(instance), Reason.INELIGIBLE, null);
            return move.place(instance, chooser.choose(Search.start(instance, null)))
                    && !isContended(instance)
                    && SpareDevicesRule.unusedKinds(instance.node().devices(), demand) <= unusedKinds
                    && move.commit();
        }
    }
}
