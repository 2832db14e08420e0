package dev.berth.core.admission;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The likely slips in devices, and in what work asks of them. */
final class DeviceWarnings {
    private DeviceWarnings() {}

    /** For a change that has been made. */
    static List<String> of(Pool pool, NodeChange change) {
        Node node = pool.nodes().named(change.name());
        List<String> doubts = new ArrayList<>(0);
        if (node == null) {
            return doubts;
        }
        DeviceLayout layout = node.devices() == null ? null : node.devices().layout();
        NodeSpec set = node.state().spec();
        List<String> unknown = set.brokenDevices().stream()
                .filter(id -> layout == null || layout.indexOf(id) < 0)
                .distinct()
                .toList();
        if (!unknown.isEmpty() && (change.brokenDevices() != null || change.devices() != null)) {
            doubts.add("node " + node + ": brokenDevices names " + Figures.some(unknown) + ", but it has no such device"
                    + (layout == null
                            ? "s yet"
                            : "; it has " + Figures.some(Lists.transform(layout.devices(), DeviceSpec::id))));
        }
        // Devices that only spell out what was a pooled amount lose nothing.
        List<String> overridden = set.capacity().dimensions().stream()
                .filter(dimension -> layout != null && layout.dimensions().contains(dimension))
                .filter(dimension -> change.capacity().set().containsKey(dimension)
                        || (change.devices() != null
                                && set.capacity().of(dimension)
                                        != node.spec().capacity().of(dimension)))
                .toList();
        if (!overridden.isEmpty()) {
            doubts.add("node " + node + ": capacity has no effect for " + Figures.some(overridden)
                    + ", where the sum of its devices counts");
        }
        return doubts;
    }

    static Optional<String> of(Pool pool, Workload workload) {
        Demand demand = workload.demand();
        boolean narrowed = !workload.spec().requireDevice().isEmpty();
        if ((!narrowed && !demand.drawsOnDevices())
                || Iterables.any(pool.nodes().inNameOrder(), node -> couldHold(pool, node, workload))) {
            return Optional.empty();
        }
        Map<String, Long> onDevices = Maps.filterEntries(
                demand.amounts().thousandths(),
                it -> it.getValue() > 0
                        && (pool.nodes().devices().has(it.getKey())
                                || workload.spec().requireDevice().containsKey(it.getKey())));
        return Optional.of("workload " + workload.name() + ": no node has sound devices that "
                + (narrowed ? "pass its requireDevice and " : "") + "could hold "
                + Figures.amounts(new Amounts(onDevices)) + ", even with nothing on them");
    }

    /** What is never on devices is left out of it. */
    private static boolean couldHold(Pool pool, Node node, Workload workload) {
        Demand demand = workload.demand();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            if (column.capacity(node.slot()) < demand.amount(i)
                    && pool.nodes().devices().has(column.dimension())) {
                return false;
            }
        }
        return new DeviceRule(pool, workload).allows(node.slot())
                && (node.devices() == null || node.devices().layout().empty().fits(demand));
    }
}
