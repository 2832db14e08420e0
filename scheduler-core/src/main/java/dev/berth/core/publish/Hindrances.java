package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.lifecycle.Followers;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.NodeMode;
import dev.berth.core.publish.Hindrance.Kind;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.Tally;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What hosts must have done before a stop or a start may be published. On nodes that confirm nothing, this only sets their order. */
public final class Hindrances {
    private final Pool pool;

    public Hindrances(Pool pool) {
        this.pool = pool;
    }

    /** For its next decision. Null if it has none, or nothing stands in its way. */
    public @Nullable Hindrance of(Instance instance) {
        return instance.causeOfStop() != null
                ? toStop(instance)
                : instance.isPlaced() && instance.copy() == null ? toStart(instance) : null;
    }

    @Nullable
    Hindrance toStop(Instance instance) {
        if (instance.workload().spec().frozen() || instance.host().mode() == NodeMode.FROZEN) {
            return Hindrance.of(Kind.FROZEN);
        }
        if (instance.isPutOff()) {
            return new Hindrance(Kind.PACED, () -> aheadOf(instance), List.of());
        }
        if (instance.isPlaced() && !instance.staysPut()) {
            for (Instance target : Followers.leavingTargets(pool, instance)) {
                Hindrance way = target.movesLive() && !target.isPutOff() ? wayInto(target) : null;
                if (way != null) {
                    return new Hindrance(
                            Kind.TARGET,
                            () -> List.of(target),
                            List.of(target, way.wakers().get(0)));
                }
            }
        }
        Hindrance way = instance.movesLive() ? wayInto(instance) : null;
        return way != null ? way : dependents(instance);
    }

    private List<Instance> aheadOf(Instance putOff) {
        List<Instance> targets = Followers.leavingTargets(pool, putOff).stream()
                .filter(Instance::isPutOff)
                .toList();
        return !targets.isEmpty() || !Tally.mayStart(pool, putOff.workload())
                ? targets
                : putOff.workload().instances().filter(Instance::isUnavailable).toList();
    }

    private @Nullable Hindrance dependents(Instance target) {
        Instance last = null;
        for (Link link : Links.pointingAt(
                target.workload(),
                other -> other.kind() == Link.Kind.AFTER && other.owner().anyStopping())) {
            Affinity with = Tally.hardWith(link.owner(), target.workload().name());
            // A live move interrupts only those that it would leave behind.
            Instance stopping = with != null
                    ? stoppingBeside(link.owner(), target, with.by())
                    : target.movesLive() ? null : link.owner().lastStopping();
            last = stopping != null ? stopping : last;
        }
        Instance blocker = last;
        return blocker == null ? null : new Hindrance(Kind.DEPENDENTS, () -> List.of(blocker), List.of(blocker));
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
    Hindrance toStart(Instance instance) {
        if (instance.remnant() != null) {
            return Hindrance.of(Kind.OLD_COPY);
        }
        if (instance.isFrozen()) {
            return Hindrance.of(Kind.FROZEN);
        }
        Hindrance hindrance = instance.isMigrating() ? null : wayInto(instance);
        hindrance = hindrance != null ? hindrance : unconfirmed(instance);
        hindrance = hindrance != null ? hindrance : restOfGang(instance);
        return hindrance != null || instance.isMigrating() ? hindrance : counters(instance);
    }

    /** A gang's new instances start together, so one waits while another's room is still taken. */
    private @Nullable Hindrance restOfGang(Instance instance) {
        Workload gang = instance.workload();
        if (!gang.spec().gang() || instance.state().handover() != null) {
            return null;
        }
        Instance blocker = pool.nodes().withLingering().stream()
                .flatMap(node -> node.residents().stream())
                .filter(other -> other.workload() == gang
                        && other.copy() == null
                        && other.state().handover() == null
                        && wayInto(other) != null)
                .min(Instance.STABLE_ORDER)
                .orElse(null);
        return blocker == null
                ? null
                : new Hindrance(
                        Kind.GANG,
                        () -> List.of(blocker),
                        List.of(
                                blocker,
                                requireNonNull(wayInto(blocker)).wakers().get(0)));
    }

    /** What must leave its node first. */
    private @Nullable Hindrance wayInto(Instance instance) {
        if (pool.nodes().withLingering().isEmpty()) {
            return null;
        }
        Node node = instance.node();
        if (lacksRoom(instance, node)) {
            return new Hindrance(
                    Kind.ROOM,
                    () -> node.lingering().stream()
                            .filter(Instance::occupiesHost)
                            .sorted(Instance.STABLE_ORDER)
                            .toList(),
                    List.of(node));
        }
        ApartRule apart = ApartRule.prepare(pool, instance.workload());
        Instance rival = apart == null ? null : apart.lingeringRival(instance, node);
        return rival == null ? null : new Hindrance(Kind.APART, () -> List.of(rival), List.of(rival));
    }

    private static boolean lacksRoom(Instance instance, Node node) {
        Demand demand = instance.workload().demand();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            if (column.lingering(node.slot()) > 0 && column.free(node.slot()) < column.lingering(node.slot())) {
                // Of what is placed there, the others that have not begun do not count yet.
                long unbegun = node.residents().stream()
                        .filter(other -> other != instance
                                && !other.staysPut()
                                && !other.isMigrating()
                                && !other.isRestartingInPlace()
                                && !(other.remnant() != null && other.host() == node))
                        .mapToLong(other -> other.workload().demand().of(column))
                        .sum();
                if (column.free(node.slot()) + unbegun < column.lingering(node.slot())) {
                    return true;
                }
            }
        }
        return false;
    }

    private @Nullable Hindrance unconfirmed(Instance instance) {
        Workload workload = instance.workload();
        for (Dependency entry : workload.spec().after()) {
            long confirmed = 0;
            List<Object> wakers = new ArrayList<>();
            List<Supplier<Stream<Instance>>> counted = new ArrayList<>();
            for (String name : new LinkedHashSet<>(entry.workloads())) {
                Workload target = pool.workload(name);
                Affinity with = Tally.hardWith(workload, name);
                if (workload.state().sawFinish().containsKey(name)) {
                    confirmed += workload.state().sawFinish().get(name);
                } else if (target != null && !target.isJob()) {
                    Supplier<Stream<Instance>> instances = () -> instancesThatCount(target, with, instance.node());
                    confirmed += instances
                            .get()
                            .filter(other -> isConfirmed(other, with != null))
                            .limit(entry.count())
                            .count();
                    wakers.add(with != null && with.by() == null ? instance.node() : target);
                    counted.add(instances);
                }
            }
            if (confirmed < entry.count()) {
                return new Hindrance(
                        Kind.AFTER,
                        () -> counted.stream()
                                .flatMap(Supplier::get)
                                .filter(other -> !isConfirmed(other, true))
                                .sorted(Instance.STABLE_ORDER)
                                .toList(),
                        wakers);
            }
        }
        return null;
    }

    private Stream<Instance> instancesThatCount(Workload target, @Nullable Affinity with, Node node) {
        if (with != null && with.by() == null) {
            return node.residents().stream().filter(other -> other.workload() == target);
        }
        Domains domains = with == null ? slot -> 1 : pool.nodes().domains(with.by());
        return target.instances()
                .filter(other -> other.isPlaced() && domains.of(other.node().slot()) == domains.of(node.slot()));
    }

    /** Where it must be beside its dependent, one that is still on its way there does not count. */
    private static boolean isConfirmed(Instance target, boolean beside) {
        InstanceState.Copy copy = target.copy();
        return target.runsThroughout()
                && (copy == null || !target.host().health().isLost())
                && (!beside
                        || (copy != null
                                && target.staysPut()
                                && !copy.condition().awaitsAck()));
    }

    private @Nullable Hindrance counters(Instance instance) {
        String counter = pool.nodes().withLingering().isEmpty()
                ? null
                : pool.ledger().counterHeldAgainst(instance.workload().charge());
        Supplier<Stream<Instance>> holders = () -> pool.nodes().withLingering().stream()
                .flatMap(node -> node.lingering().stream())
                .filter(other -> other.occupiesHost()
                        && other.workload().spec().counters().of(requireNonNull(counter)) > 0);
        return counter == null || holders.get().findAny().isEmpty()
                ? null
                : new Hindrance(
                        Kind.COUNTER,
                        () -> holders.get().sorted(Instance.STABLE_ORDER).toList(),
                        List.of(Hindrance.COUNTERS));
    }
}
