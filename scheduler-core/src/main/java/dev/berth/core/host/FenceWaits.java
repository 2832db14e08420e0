package dev.berth.core.host;

import dev.berth.core.duty.Timers;
import dev.berth.core.model.Recovery;
import dev.berth.core.report.FenceWait;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds the work on a node that waits for {@code fenced}. */
public final class FenceWaits {
    private static final int NAMED = 10;

    private FenceWaits() {}

    public static List<FenceWait> on(Pool pool, Node node) {
        if (!pool.counts().mayAwaitFence(node)) {
            return List.of();
        }
        Map<FenceWait.Cause, List<Instance>> byCause = node.everyone()
                .filter(instance -> instance.occupiesHost() && instance.host() == node && waits(pool, instance))
                .distinct()
                .collect(Collectors.groupingBy(
                        FenceWaits::causeOf, () -> new EnumMap<>(FenceWait.Cause.class), Collectors.toList()));
        return byCause.entrySet().stream()
                .map(group -> describe(group.getKey(), group.getValue()))
                .toList();
    }

    /** A frozen copy stays where it is even then. */
    private static boolean waits(Pool pool, Instance instance) {
        return !instance.hasFrozenCopy()
                && (instance.isStuck() || instance.host().health().isLost())
                && NodeLosses.dueMs(pool, instance) == Timers.NEVER;
    }

    private static FenceWait.Cause causeOf(Instance instance) {
        if (instance.isStuck()) {
            return FenceWait.Cause.STUCK;
        }
        return NodeLosses.promise(instance) == Recovery.IfNodeLost.WAIT ? FenceWait.Cause.LOST : FenceWait.Cause.BRAKE;
    }

    private static FenceWait describe(FenceWait.Cause cause, List<Instance> instances) {
        List<Workload> workloads = instances.stream()
                .map(Instance::workload)
                .distinct()
                .sorted(Workload.STABLE_ORDER)
                .toList();
        List<String> named = workloads.stream().limit(NAMED).map(Workload::name).toList();
        return new FenceWait(cause, instances.size(), named, workloads.size() - named.size());
    }
}
