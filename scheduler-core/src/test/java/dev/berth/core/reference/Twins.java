package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleBiFunction;
import org.jspecify.annotations.Nullable;

/** The expressions that random histories use, each with its meaning in Java. One that fails is false, or 0. */
public final class Twins {
    private static final Map<String, BiPredicate<NodeSpec, WorkloadSpec>> CONDITION_TWINS = new TreeMap<>(Map.of(
            "node.labels.rack == 'r1'",
                    (node, workload) -> "r1".equals(node.labels().get("rack")),
            "node.labels.rack != 'r1'",
                    (node, workload) ->
                            !node.labels().getOrDefault("rack", "r1").equals("r1"),
            "node.capacity.cpu > 3", (node, workload) -> node.capacity().of("cpu") > 3000,
            "node.metrics.load < 2", (node, workload) -> node.metrics().getOrDefault("load", 2.0) < 2,
            "node.name != 'a'", (node, workload) -> !node.name().equals("a"),
            "workload.priority > 0", (node, workload) -> workload.priority() > 0,
            "workload.labels.tier == 'web'",
                    (node, workload) -> "web".equals(workload.labels().get("tier")),
            "workload.demand.cpu * 2 <= node.capacity.cpu",
                    (node, workload) -> workload.demand().dimensions().contains("cpu")
                            && node.capacity().dimensions().contains("cpu")
                            && workload.demand().of("cpu") * 2
                                    <= node.capacity().of("cpu")));

    private static final Map<String, ToDoubleBiFunction<NodeSpec, WorkloadSpec>> NUMBER_TWINS = new TreeMap<>(Map.of(
            "node.metrics.load - 1", (node, workload) -> node.metrics().getOrDefault("load", 1.0) - 1,
            "node.capacity.cpu + workload.priority",
                    (node, workload) -> node.capacity().dimensions().contains("cpu")
                            ? node.capacity().of("cpu") / 1000.0 + workload.priority()
                            : 0));

    public static final List<String> CONDITIONS = List.copyOf(CONDITION_TWINS.keySet());
    public static final List<String> NODE_CONDITIONS =
            CONDITIONS.stream().filter(source -> !source.contains("workload")).toList();
    public static final List<String> NUMBERS = List.copyOf(NUMBER_TWINS.keySet());

    public static final List<String> DEVICE_CONDITIONS =
            List.of("device.labels.model == 'big'", "device.labels.model != 'big'");

    private Twins() {}

    static boolean holds(@Nullable String source, DeviceSpec device) {
        String model = device.labels().get("model");
        return source == null || (model != null && model.equals("big") == source.equals(DEVICE_CONDITIONS.get(0)));
    }

    /** No condition allows everything. */
    static boolean holds(@Nullable String source, NodeSpec node, WorkloadSpec workload) {
        return source == null || requireNonNull(CONDITION_TWINS.get(source)).test(node, workload);
    }

    static double value(String source, NodeSpec node, WorkloadSpec workload) {
        return requireNonNull(NUMBER_TWINS.get(source)).applyAsDouble(node, workload);
    }
}
