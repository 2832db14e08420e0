package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Column;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of the candidates, those whose room is free now, if any is. On the others a start would wait for another's stop to be confirmed. */
public record FreeNowRule(NodeTable nodes, Instance instance) implements NodeRule {
    public record StillStopping(List<String> instances) implements Rejection {
        @Override
        public String rule() {
            return "stopping";
        }

        @Override
        public String detail() {
            return "its room is free only once " + Figures.some(instances)
                    + " has stopped, and another node's is free now";
        }
    }

    public static @Nullable NodeRule prepare(Pool pool, Instance instance, Supplier<IntStream> candidates) {
        if (!pool.counts().anyNodeConfirms() || pool.nodes().withRoomToVacate().isEmpty()) {
            return null;
        }
        FreeNowRule rule = new FreeNowRule(pool.nodes(), instance);
        return candidates.get().anyMatch(rule::allows) ? rule : null;
    }

    @Override
    public boolean allows(int slot) {
        Demand demand = instance.workload().demand();
        for (int i = 0; i < demand.size(); i++) {
            Column column = demand.column(i);
            long own =
                    instance.lingers() && !instance.isStuck() && instance.host().slot() == slot
                            ? instance.heldOn(instance.host(), column)
                            : 0;
            if (column.free(slot) - column.lingering(slot) + own < demand.amount(i)) {
                return !nodes.at(slot).confirms();
            }
        }
        NodeDevices devices = nodes.devices().at(slot);
        return devices == null
                || !nodes.at(slot).confirms()
                || !nodes.withRoomToVacate().contains(nodes.at(slot))
                || devices.areFreeNowFor(instance);
    }

    @Override
    public Rejection reject(int slot) {
        return new StillStopping(nodes.at(slot)
                .leaving()
                .sorted(Instance.STABLE_ORDER)
                .map(Instance::toString)
                .toList());
    }
}
