package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Role;
import dev.berth.core.publish.PublishBlocker.Kind;
import dev.berth.core.role.Election;
import dev.berth.core.rule.PromotionNeeds;
import dev.berth.core.rule.RoleApartRule;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which instances have a promotion or a demotion to publish, and what hosts must have done first. */
public final class RoleChanges {
    private final Pool pool;
    private final PublishBlockers blockers;

    public RoleChanges(Pool pool) {
        this.pool = pool;
        this.blockers = new PublishBlockers(pool);
    }

    /** For its next change of role. Null if it has none, or nothing stands in its way. */
    public @Nullable PublishBlocker of(Instance instance) {
        return isDemotionDue(instance) ? toDemote(instance) : isPromotionDue(instance) ? toPromote(instance) : null;
    }

    public static boolean isDemotionDue(Instance instance) {
        return instance.role().step().isToldPromoted()
                && serves(instance)
                && (!instance.isChosen() || instance.isStopping());
    }

    /** A new epoch is told again, since the host may have been reset, and only its own epoch's promotion may begin. */
    public static boolean isPromotionDue(Instance instance) {
        return instance.isChosen()
                && instance.staysPut()
                && instance.keepsCopy()
                && (!instance.role().step().isTold() || isStale(instance));
    }

    private static boolean isStale(Instance instance) {
        return instance.role().step().isToldPromoted()
                && instance.role().epoch() != instance.host().epoch();
    }

    private static boolean serves(Instance instance) {
        return instance.copy() != null && instance.copy().condition().serves();
    }

    /** A lost host would not answer, and demotes as part of the stop if it returns. */
    static boolean isDemotedFirst(Instance instance) {
        return instance.role().step().isTold()
                && serves(instance)
                && !instance.host().health().isLost();
    }

    /** A primary that needs the target's workload, or that role of it, and whose demotion has yet to be confirmed. */
    static @Nullable Instance primaryLeaving(Instance target, @Nullable Role role) {
        List<Link> needs = Links.pointingAt(
                target.workload(),
                link -> link.kind() == Link.Kind.PROMOTE
                        && (role == null || link.rule().role() == role));
        return needs.isEmpty()
                ? null
                : needs.stream()
                        .flatMap(link -> link.owner().instances())
                        .filter(other -> !other.isChosen() && isDemotedFirst(other) && !other.hasFrozenCopy())
                        .findFirst()
                        .orElse(null);
    }

    /** Whether it is a primary that its host has yet to confirm, or to confirm again. */
    static boolean isInDoubt(Instance instance) {
        return instance.isChosen()
                && instance.keepsCopy()
                && !instance.host().health().isLost()
                && !instance.hasFrozenCopy()
                && (instance.role().step() == RoleState.Step.PROMOTING || isStale(instance));
    }

    static boolean isConfirmedAs(Instance instance, @Nullable Role role) {
        return role == null
                || (instance.isToldToBe(role) && !instance.role().step().awaitsAck() && !isInDoubt(instance));
    }

    @Nullable
    PublishBlocker toDemote(Instance instance) {
        Node host = instance.host();
        // Where no ack follows, the demotion would count as done.
        if (instance.hasFrozenCopy()
                || host.health().isLost()
                || !(host.confirms() || host.health().isFine())) {
            return PublishBlocker.of(instance.hasFrozenCopy() ? Kind.FROZEN : Kind.LOST);
        }
        PublishBlocker found = blockers.dependents(instance, Role.PROMOTED);
        return found != null || instance.isStopping() ? found : rivals(instance, Role.UNPROMOTED);
    }

    @Nullable
    PublishBlocker toPromote(Instance instance) {
        Workload workload = instance.workload();
        if (instance.isFrozen() || instance.host().health().isLost()) {
            return PublishBlocker.of(instance.isFrozen() ? Kind.FROZEN : Kind.LOST);
        }
        if (!serves(instance)
                || Starts.awaitsAnnouncement(instance)
                || (instance.host().confirms() && instance.state().past().unconfirmed())) {
            return PublishBlocker.of(Kind.STARTING);
        }

        Promotion promote = workload.spec().promote();
        List<Instance> primaries = workload.instances()
                .filter(other -> other != instance && holdsPlace(other))
                .toList();
        if (promote == null
                || primaries.size() >= promote.count()
                || primaries.stream().anyMatch(other -> other.host() == instance.host())) {
            return new PublishBlocker(Kind.PRIMARIES, () -> primaries, List.of(workload));
        }
        if (instance.role().step().isToldPromoted()) {
            return null;
        }
        List<Instance> starting = new Election(pool, workload).stillStarting();
        if (!starting.isEmpty()) {
            return new PublishBlocker(Kind.STARTING, () -> starting, List.of(workload));
        }
        List<Workload> needed =
                PromotionNeeds.unmet(pool, instance, (other, role) -> Confirmations.isConfirmed(other, true, role))
                        .stream()
                        .flatMap(name -> Stream.ofNullable(pool.workload(name)))
                        .toList();
        if (!needed.isEmpty()) {
            return new PublishBlocker(
                    Kind.AFTER,
                    () -> needed.stream()
                            .flatMap(target -> Streams.stream(target.placed()))
                            .toList(),
                    List.copyOf(needed));
        }
        PublishBlocker found = blockers.dependents(instance, Role.UNPROMOTED);
        return found != null ? found : rivals(instance, Role.PROMOTED);
    }

    /** One that has failed counts until its stop is published, which is once its dependents have stopped. */
    private static boolean holdsPlace(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        return instance.mayBePrimary()
                || (copy != null
                        && copy.condition() == InstanceState.Condition.FAILED
                        && instance.role().step().isTold()
                        && !instance.host().health().isLost());
    }

    private @Nullable PublishBlocker rivals(Instance instance, Role role) {
        Instance rival = leavingRival(pool, instance.workload(), instance.host(), role);
        return rival == null ? null : new PublishBlocker(Kind.APART, () -> List.of(rival), List.of(rival));
    }

    /** What must be apart from the role, and has yet to leave the node or its domain. */
    private static @Nullable Instance leavingRival(Pool pool, Workload workload, Node node, Role role) {
        return Links.pointingAt(
                        workload,
                        link -> RoleApartRule.isOne(link) && link.rule().role() == role)
                .stream()
                .flatMap(link -> Streams.stream(link.owner().lingering())
                        .filter(other -> other.occupiesHost()
                                && pool.nodes().share(link.rule().by(), other.host(), node)))
                .findFirst()
                .orElse(null);
    }

    /** What keeps an instance from starting through an {@code apart} on a role, its own or another's. */
    static @Nullable Instance rivalOfRole(Pool pool, Instance starting) {
        for (Link link : starting.workload().spec().apart().isEmpty()
                ? List.<Link>of()
                : starting.workload().links()) {
            for (Workload target : RoleApartRule.isOne(link) ? link.targets() : List.<Workload>of()) {
                Optional<Instance> rival = target.instances()
                        .filter(other -> other != starting
                                && other.occupiesHost()
                                && mayBe(other, requireNonNull(link.rule().role()))
                                && pool.nodes().share(link.rule().by(), other.host(), starting.node()))
                        .findFirst();
                if (rival.isPresent()) {
                    return rival.get();
                }
            }
        }
        return leavingRival(pool, starting.workload(), starting.node(), Role.UNPROMOTED);
    }

    private static boolean mayBe(Instance instance, Role role) {
        return role == Role.PROMOTED ? instance.mayBePrimary() : instance.role().step() != RoleState.Step.PROMOTED;
    }

    /** Of the change that is due. */
    static InstanceState.Cause causeOf(Instance instance) {
        return requireNonNull(
                instance.isChosen() && instance.isStopping()
                        ? instance.causeOfStop()
                        : instance.role().cause());
    }

    static Decision.RoleChange decision(Instance instance, Role role) {
        InstanceState.Cause cause = causeOf(instance);
        boolean again = role == Role.PROMOTED && instance.role().step().isToldPromoted();
        return new Decision.RoleChange(
                instance.id(),
                instance.host().name(),
                role,
                again ? Reason.ADOPTED : cause.reason(),
                requireNonNull(instance.copy()).generation(),
                instance.host().epoch(),
                cause.request());
    }
}
