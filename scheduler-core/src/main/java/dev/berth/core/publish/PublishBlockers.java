package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import dev.berth.core.host.Pacing;
import dev.berth.core.host.Surges;
import dev.berth.core.lifecycle.Followers;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Role;
import dev.berth.core.publish.PublishBlocker.Kind;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What hosts must have done before a stop or a start may be published. On nodes that confirm nothing, this only sets their order. */
public final class PublishBlockers {
    private final Pool pool;
    private final Vacancies vacancies;
    private final Confirmations confirmations;

    public PublishBlockers(Pool pool) {
        this.pool = pool;
        vacancies = new Vacancies(pool);
        confirmations = new Confirmations(pool);
    }

    /** For the restart that a changed {@code run} or a break in what it runs after has made due, and that has not begun. */
    public @Nullable PublishBlocker toRestart(Instance instance) {
        if (!instance.staysPut()
                || !(instance.awaitsItsTurn() || instance.owesRestart() || instance.awaitsSuccessor())) {
            return null;
        }
        if (instance.isFrozen()) {
            return PublishBlocker.of(Kind.FROZEN);
        }
        if (instance.host().health().isLost() || instance.owesRestart()) {
            return PublishBlocker.of(Kind.LOST);
        }
        Workload workload = instance.workload();
        if (instance.awaitsSuccessor()) {
            return new PublishBlocker(
                    Kind.SURGE,
                    () -> instance.successor() != null
                            ? List.of(instance.successor())
                            : Stream.concat(workload.successors().stream(), Surges.stillStopping(workload))
                                    .toList(),
                    List.of());
        }
        if (workload.state().isBannedFrom(instance.node().name())) {
            return PublishBlocker.of(Kind.BANNED);
        }
        if (Pacing.awaitsJob(pool, workload)) {
            return PublishBlocker.of(Kind.PACED);
        }
        return workload.trialCount() > 0 && DependencyCount.mayStart(pool, workload)
                ? new PublishBlocker(
                        Kind.TRIAL,
                        () -> workload.instances()
                                .filter(Instance::holdsUpRollout)
                                .toList(),
                        List.of())
                : new PublishBlocker(Kind.PACED, () -> unavailable(workload), List.of());
    }

    /** For its next decision. Null if it has none, or nothing stands in its way. */
    public @Nullable PublishBlocker of(Instance instance) {
        return instance.causeOfStop() != null ? toStop(instance) : Starts.isDue(instance) ? toStart(instance) : null;
    }

    @Nullable
    PublishBlocker toStop(Instance instance) {
        if (instance.hasFrozenCopy()) {
            return PublishBlocker.of(Kind.FROZEN);
        }
        if (instance.isPutOff()) {
            return instance.host().health().isLost()
                    ? PublishBlocker.of(Kind.LOST)
                    : new PublishBlocker(Kind.PACED, () -> aheadOf(instance), List.of());
        }
        if (instance.isPlaced() && !instance.staysPut()) {
            for (Instance target : Followers.leavingTargets(pool, instance)) {
                PublishBlocker way = target.movesLive() && !target.isPutOff() ? vacancies.wayInto(target) : null;
                if (way != null) {
                    return new PublishBlocker(
                            Kind.TARGET,
                            () -> List.of(target),
                            List.of(target, way.wakers().get(0)));
                }
            }
        }
        PublishBlocker way = instance.movesLive() ? vacancies.wayInto(instance) : null;
        PublishBlocker found = way != null ? way : dependents(instance, null);
        return found == null && RoleChanges.isDemotedFirst(instance) ? PublishBlocker.of(Kind.DEMOTION) : found;
    }

    private List<Instance> aheadOf(Instance putOff) {
        List<Instance> targets = Followers.leavingTargets(pool, putOff).stream()
                .filter(Instance::isPutOff)
                .toList();
        return targets.isEmpty() ? unavailable(putOff.workload()) : targets;
    }

    /** None if it could not start again, as it then waits for no sibling. */
    private List<Instance> unavailable(Workload workload) {
        return DependencyCount.mayStart(pool, workload)
                ? workload.instances().filter(Instance::isUnavailable).toList()
                : List.of();
    }

    /** Those that run after the target and are stopping. With a role, only those that run after that role. */
    @Nullable
    PublishBlocker dependents(Instance target, @Nullable Role role) {
        Instance last = null;
        for (Link link : Links.pointingAt(
                target.workload(),
                other -> other.kind() == Link.Kind.AFTER
                        && (role == null || other.rule().role() == role),
                Workload::anyStopping)) {
            Affinity with = DependencyCount.hardWith(
                    link.owner(), target.workload().name(), link.rule().role());
            // A live move interrupts only those that it would leave behind.
            Instance stopping = with != null
                    ? stoppingBeside(link.owner(), target, with.by())
                    : target.movesLive() ? null : link.owner().lastStopping();
            last = stopping != null ? stopping : last;
        }
        Instance blocker = last != null ? last : RoleChanges.primaryLeaving(target, role);
        return blocker == null ? null : new PublishBlocker(Kind.DEPENDENTS, () -> List.of(blocker), List.of(blocker));
    }

    private @Nullable Instance stoppingBeside(Workload dependent, Instance target, @Nullable String by) {
        Node host = target.host();
        Domains domains = pool.nodes().domains(by);
        Stream<Instance> near =
                by == null ? host.everyone().filter(other -> other.workload() == dependent) : dependent.instances();
        return near.filter(
                        other -> other.isStopping() && domains.of(other.host().slot()) == domains.of(host.slot()))
                .filter(other -> !target.movesLive() || !(other.movesLive() || other.isMigrating()))
                .max(Instance.STABLE_ORDER)
                .orElse(null);
    }

    @Nullable
    PublishBlocker toStart(Instance instance) {
        if (instance.copy() != null) {
            return Starts.isFrozenOnHost(instance) ? null : confirmations.toAnnounce(instance);
        }
        if (instance.stoppingCopy() != null) {
            return PublishBlocker.of(Kind.OLD_COPY);
        }
        if (instance.isFrozen()) {
            return PublishBlocker.of(Kind.FROZEN);
        }
        if (instance.isMigrating()) {
            return confirmations.toArrive(instance);
        }
        if (instance.backsOff()) {
            return PublishBlocker.of(Kind.BACKOFF);
        }
        Workload workload = instance.workload();
        if ((instance.lastNode() == null || instance.isOnTrial()) && Pacing.awaitsJob(pool, workload)) {
            return new PublishBlocker(
                    Kind.AFTER,
                    List::of,
                    List.copyOf(workload.state().sawFinish().keySet()));
        }
        PublishBlocker found = gangRetry(instance);

        found = found != null ? found : vacancies.wayInto(instance);
        found = found != null ? found : confirmations.toStart(instance);
        found = found != null ? found : restOfGang(instance);
        return found != null ? found : counters(instance);
    }

    /** A gang job starts again only when nothing is left of its last try, and all of it is ready. */
    private static @Nullable PublishBlocker gangRetry(Instance instance) {
        Workload gang = instance.workload();
        return gang.isGangJob() && instance.awaitsRetry() && (gang.anyUnsettled() || gang.finishedCount() > 0)
                ? new PublishBlocker(
                        Kind.GANG_RETRY,
                        () -> gang.instances().filter(Instance::isUnsettled).toList(),
                        List.of(new PublishBlocker.Settled(gang)))
                : null;
    }

    /** A gang's new instances start together, so one waits while another's room is still taken. */
    private @Nullable PublishBlocker restOfGang(Instance instance) {
        Workload gang = instance.workload();
        if (!gang.spec().gang() || !instance.isUnbegun()) {
            return null;
        }
        Instance blocker = pool.nodes().withRoomToVacate().stream()
                .flatMap(node -> node.residents().stream())
                .filter(other -> other.workload() == gang && other.isUnbegun() && vacancies.wayInto(other) != null)
                .min(Instance.STABLE_ORDER)
                .orElse(null);
        return blocker == null
                ? null
                : new PublishBlocker(
                        Kind.GANG,
                        () -> List.of(blocker),
                        List.of(
                                blocker,
                                requireNonNull(vacancies.wayInto(blocker))
                                        .wakers()
                                        .get(0)));
    }

    private @Nullable PublishBlocker counters(Instance instance) {
        String counter = pool.nodes().withLingering().isEmpty()
                ? null
                : pool.ledger().counterHeldAgainst(instance.workload().charge());
        Supplier<Stream<Instance>> holders = () -> pool.nodes().withLingering().stream()
                .flatMap(node -> node.lingering().stream())
                .filter(other -> other.occupiesHost()
                        && other.workload().spec().counters().of(requireNonNull(counter)) > 0);
        return counter == null || holders.get().findAny().isEmpty()
                ? null
                : new PublishBlocker(
                        Kind.COUNTER,
                        () -> holders.get().sorted(Instance.STABLE_ORDER).toList(),
                        List.of(PublishBlocker.COUNTERS));
    }
}
