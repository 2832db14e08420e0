package dev.berth.core.publish;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import dev.berth.core.publish.PublishBlocker.Kind;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a start back until what it runs {@code after} is confirmed. */
record Confirmations(Pool pool) {
    /**
     * A start that keeps a copy begins it anew if the host was reset or has fenced it, so these too go in order. It may as
     * well be running, so it waits only for targets that are in the same doubt. A role is in doubt until its host confirms it.
     */
    @Nullable
    PublishBlocker toAnnounce(Instance instance) {
        PublishBlocker blocker = toStart(instance);
        Predicate<Instance> goesFirst =
                target -> (isSurelyAdopted(instance) && !target.workload().hasRoles())
                        ? isSurelyAdopted(target)
                        : isInDoubt(target) || RoleChanges.isInDoubt(target);
        return blocker != null && blocker.blockers().get().stream().anyMatch(goesFirst) ? blocker : null;
    }

    /** A migration that has begun must arrive before it can be stopped, so it waits for no target that is not coming. */
    @Nullable
    PublishBlocker toArrive(Instance instance) {
        PublishBlocker blocker = toStart(instance);
        return blocker == null || blocker.blockers().get().isEmpty() ? null : blocker;
    }

    private static boolean isSurelyAdopted(Instance instance) {
        return Starts.awaitsAnnouncement(instance)
                && requireNonNull(instance.copy()).condition() == InstanceState.Condition.ADOPTED
                && !instance.state().past().unconfirmed();
    }

    private static boolean isInDoubt(Instance target) {
        return Starts.awaitsAnnouncement(target)
                || (target.state().past().unconfirmed()
                        && target.keepsCopy()
                        && target.host().confirms()
                        && !target.host().health().isLost());
    }

    @Nullable
    PublishBlocker toStart(Instance instance) {
        Workload workload = instance.workload();
        Node node = instance.copy() == null ? instance.node() : instance.host();
        for (Dependency entry : workload.after()) {
            long confirmed = 0;
            List<Object> wakers = new ArrayList<>();
            List<Supplier<Stream<Instance>>> counted = new ArrayList<>();
            for (String name : new LinkedHashSet<>(entry.workloads())) {
                Workload target = pool.workload(name);
                Affinity with = DependencyCount.hardWith(workload, name, entry.role());
                if (workload.state().sawFinish().containsKey(name)) {
                    confirmed += workload.state().sawFinish().get(name);
                } else if (target != null && !target.isJob()) {
                    Supplier<Stream<Instance>> instances =
                            () -> instancesThatCount(target, with, node).filter(other -> other.isToBe(entry.role()));
                    confirmed += instances
                            .get()
                            .filter(other -> isConfirmed(other, with != null, entry.role()))
                            .limit(entry.count())
                            .count();
                    wakers.add(with != null && with.by() == null ? node : target);
                    counted.add(instances);
                } else {
                    wakers.add(name);
                }
            }
            if (confirmed < entry.count()) {
                return new PublishBlocker(
                        Kind.AFTER,
                        () -> counted.stream()
                                .flatMap(Supplier::get)
                                .filter(other -> !isConfirmed(other, true, entry.role()))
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
    static boolean isConfirmed(Instance target, boolean beside, @Nullable Role role) {
        InstanceState.Copy copy = target.copy();
        return target.runsThroughout()
                && !isInDoubt(target)
                && RoleChanges.isConfirmedAs(target, role)
                && (copy == null || !target.host().health().isLost())
                && (!beside
                        || (copy != null
                                && target.staysPut()
                                && !copy.condition().awaitsAck()));
    }
}
