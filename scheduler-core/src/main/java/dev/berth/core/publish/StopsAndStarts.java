package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Cause;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.Followers;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.RootRequests;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells hosts the net result of a pass, as far as they are ready for it: stops, demotions, starts, and then promotions. */
public final class StopsAndStarts {
    private final Pool pool;
    private final Outbox stops;
    private final Outbox demotions;
    private final Outbox starts;
    private final Outbox promotions;

    public StopsAndStarts(Pool pool) {
        this.pool = pool;
        PublishBlockers publishBlockers = new PublishBlockers(pool);
        this.stops = new Outbox(StopsAndStarts::stopKey, publishBlockers::toStop);
        this.starts = new Outbox(StopsAndStarts::startKey, publishBlockers::toStart);
        RoleChanges roles = new RoleChanges(pool);
        this.demotions = new Outbox(
                instance -> RoleChanges.isDemotionDue(instance)
                        ? RoleChanges.causeOf(instance).seq()
                        : Outbox.NOTHING,
                roles::toDemote);
        this.promotions = new Outbox(
                instance -> RoleChanges.isPromotionDue(instance)
                        ? RoleChanges.causeOf(instance).seq()
                        : Outbox.NOTHING,
                roles::toPromote);
    }

    private static long stopKey(Instance instance) {
        Cause cause = instance.causeOfStop();
        return cause == null ? Outbox.NOTHING : cause.seq();
    }

    private static long startKey(Instance instance) {
        return Starts.isDue(instance) ? instance.state().seat().sinceSeq() : Outbox.NOTHING;
    }

    public void notice(Changes changes) {
        stops.notice(changes);
        starts.notice(changes);
        if (pool.counts().concerns().contains(Concern.ROLES)) {
            demotions.notice(changes);
            promotions.notice(changes);
        }
    }

    /** The decision that goes out next, if any. */
    public @Nullable Decision next() {
        Instance next = stops.next();
        if (next != null) {
            return stop(next);
        }
        next = demotions.next();
        if (next != null) {
            return RoleChanges.decision(next, Role.UNPROMOTED);
        }
        next = starts.next();
        if (next != null) {
            return start(next);
        }
        next = promotions.next();
        return next == null ? null : RoleChanges.decision(next, Role.PROMOTED);
    }

    /** Whether deciding on could yet change it: what a start runs after may stop, and a better candidate may have started. */
    public boolean isInQuestion(Decision next) {
        return next instanceof Decision.Start start
                ? Starts.restsOnWhatMayStop(pool, requireNonNull(pool.instance(start.instance())))
                : next instanceof Decision.RoleChange change && change.role() == Role.PROMOTED;
    }

    private Decision.Stop stop(Instance instance) {
        InstanceState.Copy copy = requireNonNull(instance.copy());
        Cause cause = requireNonNull(instance.causeOfStop());
        Reason reason = cause.reason() == Reason.TOGETHER && targetOnlyStopped(instance, cause)
                ? Reason.DEPENDENCY
                : cause.reason();
        String to =
                instance.isPlaced() && !instance.staysPut() ? instance.node().name() : null;
        // An agent that came back before this stop went out has begun the copy again, unless that is fence work.
        boolean mayRunAgain = copy.condition() == InstanceState.Condition.LOST
                && copy.sureFenceEpoch() == 0
                && instance.host().epoch() != 0
                && !instance.host().health().isLost();
        boolean awaited = mayRunAgain
                || instance.isStuck()
                || (instance.occupiesHost() && instance.host().awaitsStops());
        return new Decision.Stop(
                instance.id(),
                copy.node(),
                reason,
                to,
                instance.movesLive(),
                copy.generation(),
                reason.makesWay() ? cause.workload() : null,
                awaited,
                cause.request());
    }

    /** Whether a target that it runs both with and after has not moved. That is known only now. */
    private boolean targetOnlyStopped(Instance follower, Cause cause) {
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
        Instance target = with.isOfRole() ? null : Followers.targetThatLeft(pool, with, follower.host());
        return target == null ? !follower.isPlaced() : !target.isPlaced();
    }

    private Decision.Start start(Instance instance) {
        WorkloadSpec spec = instance.workload().spec();
        Allocation allocation = instance.nextAllocation();
        InstanceState.Handover handover =
                instance.copy() == null ? instance.state().handover() : null;
        Node node = instance.copy() == null ? instance.node() : instance.host();
        Reason reason =
                handover != null ? handover.reason() : instance.copy() != null ? Reason.ADOPTED : Reason.REQUESTED;
        String from = handover == null || handover.from().equals(node.name()) ? null : handover.from();

        return new Decision.Start(
                instance.id(),
                node.name(),
                reason,
                from,
                instance.isMigrating(),
                requireNonNullElse(allocation.demand(), spec.demand()),
                allocation.revision(),
                Starts.fenceEpoch(instance, node),
                Starts.isFrozenOnHost(instance),
                RootRequests.ofStart(instance),
                instance.copy() != null ? instance.copy().allocation().devices() : allocation.devices());
    }
}
