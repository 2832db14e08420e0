package dev.berth.core.rule;

import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.NodeTable;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of the candidates, those whose room is free now, if any is. On the others a start would wait for another's stop to be confirmed. */
public record FreeNowRule(NodeTable nodes, Demand demand, int ownSlot) implements NodeRule {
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
        if (!pool.census().anyNodeConfirms() || pool.nodes().withLingering().isEmpty()) {
            return null;
        }
        FreeNowRule rule = new FreeNowRule(
                pool.nodes(),
                instance.workload().demand(),
                instance.occupiesHost() && !instance.isStuck() ? instance.host().slot() : -1);
        return candidates.get().anyMatch(rule::allows) ? rule : null;
    }

    @Override
    public boolean allows(int slot) {
        for (int i = 0; i < demand.size(); i++) {
            if (demand.column(i).free(slot) - demand.column(i).lingering(slot)
                    < (slot == ownSlot ? 0 : demand.amount(i))) {
                return !nodes.at(slot).confirms();
            }
        }
        return true;
    }

    @Override
    public Rejection reject(int slot) {
        return new StillStopping(nodes.at(slot).lingering().stream()
                .sorted(Instance.STABLE_ORDER)
                .map(Instance::toString)
                .toList());
    }
}
