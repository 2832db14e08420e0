package dev.berth.core.publish;

import com.google.common.collect.Streams;
import dev.berth.core.publish.PublishBlocker.Kind;
import dev.berth.core.rule.ApartRule;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What must leave a node before an instance that is placed there may come. */
record Vacancies(Pool pool) {
    @Nullable
    PublishBlocker wayInto(Instance instance) {
        PublishBlocker stray = pool.counts().anyIsStray() ? strays(instance) : null;
        if (stray != null) {
            return stray;
        }
        Instance ofRole = instance.workload().hasLinks() ? RoleChanges.rivalOfRole(pool, instance) : null;
        if (ofRole != null) {
            return new PublishBlocker(Kind.APART, () -> List.of(ofRole), List.of(ofRole));
        }
        Node node = instance.node();
        if (node.devices() != null
                && (node.devices().lacks(instance) || DeviceRule.objection(pool, instance) != null)) {
            // Only while the pool is paused, as it would else have lost its seat.
            return new PublishBlocker(Kind.ROOM, List::of, List.of(node));
        }
        if (pool.nodes().withRoomToVacate().isEmpty()) {
            return null;
        }
        if (lacksRoom(instance, node)) {
            return new PublishBlocker(
                    Kind.ROOM,
                    () -> node.leaving().sorted(Instance.STABLE_ORDER).toList(),
                    List.of(node));
        }
        ApartRule apart = ApartRule.prepare(pool, instance.workload());
        Instance rival = apart == null ? null : apart.lingeringRival(instance, node);
        return rival == null
                ? siblings(instance, node)
                : new PublishBlocker(Kind.APART, () -> List.of(rival), List.of(rival));
    }

    private static boolean lacksRoom(Instance instance, Node node) {
        Demand demand = instance.workload().demand();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            if (column.isContended(node.slot()) && freeOnArrival(instance, column) < column.lingering(node.slot())) {
                return true;
            }
        }
        return awaitsDevices(instance, leaving -> true);
    }

    private static boolean awaitsDevices(Instance instance, Predicate<Instance> leaving) {
        NodeDevices devices = instance.node().devices();
        return devices != null && devices.awaits(instance, leaving, other -> !hasArrived(other));
    }

    /** Whether it would still lack some of the room of a put-off move once every stop that has begun were confirmed. */
    static boolean needsRoomOf(Instance instance, Instance putOff) {
        Node node = instance.node();
        Demand demand = instance.workload().demand();
        if (!Collections.disjoint(instance.devices(), putOff.hosted().devices())
                && awaitsDevices(instance, Instance::isPutOff)) {
            return true;
        }
        return IntStream.range(0, demand.size())
                .mapToObj(demand::column)
                .anyMatch(column -> putOff.heldOn(node, column) > 0
                        && freeOnArrival(instance, column)
                                < node.leaving()
                                        .filter(Instance::isPutOff)
                                        .mapToLong(other -> other.heldOn(node, column))
                                        .sum());
    }

    /** Of what is placed there, the others that have not begun do not count yet. */
    private static long freeOnArrival(Instance instance, Column column) {
        Node node = instance.node();
        return column.free(node.slot())
                + node.residents().stream()
                        .filter(other -> other != instance && !hasArrived(other))
                        .mapToLong(other -> other.workload().demand().of(column))
                        .sum();
    }

    /** A copy counts against {@code maxPerNode} for as long as it may run. */
    private static @Nullable PublishBlocker siblings(Instance instance, Node node) {
        Integer max = instance.workload().spec().maxPerNode();
        if (max == null || instance.isRestartingInPlace()) {
            return null;
        }
        Predicate<Instance> sibling = other -> other != instance && other.workload() == instance.workload();
        List<Instance> leaving = node.leaving()
                .filter(sibling.and(other -> !other.isPlaced() || other.node() != node))
                .sorted(Instance.STABLE_ORDER)
                .toList();
        boolean full = !leaving.isEmpty()
                && leaving.size()
                                + node.residents().stream()
                                        .filter(sibling.and(Vacancies::hasArrived))
                                        .count()
                        >= max;
        return full ? new PublishBlocker(Kind.MAX_PER_NODE, () -> leaving, List.of(node)) : null;
    }

    /** Whether a placed instance takes its room in fact, and not only on paper. */
    private static boolean hasArrived(Instance resident) {
        return resident.staysPut()
                || resident.isMigrating()
                || resident.isRestartingInPlace()
                || (resident.stoppingCopy() != null && resident.host() == resident.node());
    }

    /** The stray would be stopped under the new copy, or run beside what is to be the only one. */
    private @Nullable PublishBlocker strays(Instance instance) {
        Workload workload = instance.workload();
        List<Instance> strays = Streams.stream(workload.lingering())
                .filter(other -> other.isStray() && (workload.wanted() == 1 || other.host() == instance.node()))
                .toList();
        return strays.isEmpty() ? null : new PublishBlocker(Kind.STRAY, () -> strays, List.of(workload));
    }
}
