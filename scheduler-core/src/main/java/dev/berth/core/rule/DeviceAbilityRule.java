package dev.berth.core.rule;

import com.google.common.collect.Maps;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.NodeTable;
import java.util.Set;

/**
 * An agent that knows no devices would run all work on the same one. The rule is not a standing one, since what runs when a
 * step gives the node devices is no worse off than before.
 */
record DeviceAbilityRule(NodeTable nodes, Demand demand) implements NodeRule {
    static final RuleKind KIND = new RuleKind(
            RuleKind.Scope.RELATIVE,
            (pool, workload) -> workload.spec().run() != null,
            (pool, workload) ->
                    Set.copyOf(Maps.filterValues(workload.spec().demand().thousandths(), amount -> amount > 0)
                            .keySet()),
            (pool, workload) ->
                    workload.demand().drawsOnDevices() ? new DeviceAbilityRule(pool.nodes(), workload.demand()) : null);

    @Override
    public boolean allows(int slot) {
        NodeDevices devices = demand.devicesAt(slot);
        CapacityReport report = nodes.at(slot).state().report();
        return devices == null
                || report == null
                || report.epoch() == 0
                || report.abilities().names().contains(Abilities.DEVICES)
                || !report.devices().isEmpty()
                || devices.layout().needsOf(demand).isEmpty();
    }

    @Override
    public Rejection reject(int slot) {
        return new AbilityRule.Unable(Abilities.DEVICES);
    }
}
