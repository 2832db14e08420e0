package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.Followers;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells hosts the net result of a pass: every stop, dependents first, and then every start, what is needed first. */
public final class StopsAndStarts implements Duty {
    private final Pool pool;
    private final Outbox stops = new Outbox(StopsAndStarts::stopKey);
    private final Outbox starts = new Outbox(StopsAndStarts::startKey);

    public StopsAndStarts(Pool pool) {
        this.pool = pool;
    }

    private static @Nullable Cause causeOfStop(Instance instance) {
        InstanceState state = instance.state();
        return state.copy() == null ? null : instance.staysPut() ? state.restart() : state.departure();
    }

    private static long stopKey(Instance instance) {
        Cause cause = causeOfStop(instance);
        return cause == null ? Outbox.NOTHING : cause.seq();
    }

    private static long startKey(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        return instance.isPlaced() && (copy == null || !copy.announced())
                ? instance.state().seat().sinceSeq()
                : Outbox.NOTHING;
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            stops.offer(instance);
            starts.offer(instance);
        }
    }

    @Override
    public boolean step() {
        Instance stopping =
                stops.next(target -> Links.pointingAt(target, link -> link.kind() == Link.Kind.AFTER).stream()
                        .map(Link::owner));
        if (stopping != null) {
            pool.record(stop(stopping));
            return true;
        }
        Instance starting = starts.next(needer -> needer.links().stream()
                .filter(link -> link.isNeed() && link.isByName())
                .flatMap(link -> link.selector().members().stream()));
        if (starting != null) {
            pool.record(start(starting));
        }
        return starting != null;
    }

    private Decision.Stop stop(Instance instance) {
        InstanceState.Copy copy = requireNonNull(instance.copy());
        Cause cause = requireNonNull(causeOfStop(instance));
        Reason reason = cause.reason() == Reason.TOGETHER && targetOnlyStopped(instance, cause, copy)
                ? Reason.DEPENDENCY
                : cause.reason();
        String to =
                instance.isPlaced() && !instance.staysPut() ? instance.node().name() : null;
        return new Decision.Stop(
                instance.id(),
                copy.node(),
                reason,
                to,
                instance.movesLive(),
                copy.generation(),
                reason.makesWay() ? cause.workload() : null);
    }

    /** Whether a target that it runs both with and after has not moved. That is known only now. */
    private boolean targetOnlyStopped(Instance follower, Cause cause, InstanceState.Copy copy) {
        List<Link> links = follower.workload().links().stream()
                .filter(link -> link.isNeed()
                        && link.isByName()
                        && Objects.equals(link.rule().workload(), cause.workload()))
                .toList();
        Link with = links.stream()
                .filter(link -> link.kind() == Link.Kind.WITH)
                .findFirst()
                .orElse(null);
        if (with == null || links.stream().noneMatch(link -> link.kind() == Link.Kind.AFTER)) {
            return false;
        }
        Instance target = Followers.targetThatLeft(pool, with, pool.nodes().get(copy.node()));
        return target == null || !target.isPlaced();
    }

    private static Decision.Start start(Instance instance) {
        InstanceState.Handover handover = instance.state().handover();
        WorkloadSpec spec = instance.workload().spec();
        String node = instance.node().name();
        if (handover == null) {
            return new Decision.Start(
                    instance.id(),
                    node,
                    instance.copy() != null ? Reason.ADOPTED : Reason.REQUESTED,
                    null,
                    false,
                    spec.demand(),
                    spec.run());
        }
        return new Decision.Start(
                instance.id(),
                node,
                handover.reason(),
                handover.from().equals(node) ? null : handover.from(),
                handover.live(),
                spec.demand(),
                spec.run());
    }
}
