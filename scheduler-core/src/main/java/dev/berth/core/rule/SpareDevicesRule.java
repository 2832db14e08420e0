package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.DeviceNeed;
import dev.berth.core.state.DeviceTable;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Of the candidates, those where the fewest kinds of device would be of no use to the workload, and those that it prefers to them. */
public final class SpareDevicesRule implements NodeRule {
    /** It demands none of the {@code dimensions}, which are those of the node's devices. */
    public record DevicesSpared(List<String> dimensions) implements Rejection {
        @Override
        public String rule() {
            return "devices";
        }

        @Override
        public String detail() {
            return "its devices are spared for work that needs " + String.join(" or ", dimensions)
                    + ", as another node will do";
        }
    }

    private final DeviceTable devices;
    private final Demand demand;
    private final @Nullable Preferences liked;
    private int fewest = Integer.MAX_VALUE;
    private double bestPreference = Double.NEGATIVE_INFINITY;

    private SpareDevicesRule(Pool pool, Workload workload) {
        this.devices = pool.nodes().devices();
        this.demand = workload.demand();
        this.liked = Preferences.of(pool, List.of(workload));
    }

    /** Without preferences, the candidates are looked at only until one is found with no such kind. */
    public static @Nullable NodeRule prepare(Pool pool, Workload workload, Supplier<IntStream> candidates) {
        if (pool.nodes().devices().isEmpty()) {
            return null;
        }
        SpareDevicesRule rule = new SpareDevicesRule(pool, workload);
        for (PrimitiveIterator.OfInt next = candidates.get().iterator();
                (rule.fewest > 0 || rule.liked != null) && next.hasNext(); ) {
            rule.consider(next.nextInt());
        }
        return rule;
    }

    private void consider(int slot) {
        int unused = unusedKinds(slot);
        if (unused <= fewest) {
            bestPreference = unused < fewest ? preference(slot) : Math.max(bestPreference, preference(slot));
            fewest = unused;
        }
    }

    private int unusedKinds(int slot) {
        return unusedKinds(devices.at(slot), demand);
    }

    public static int unusedKinds(@Nullable NodeDevices there, Demand demand) {
        return there == null
                ? 0
                : there.layout().kinds() - there.layout().needsOf(demand).size();
    }

    private double preference(int slot) {
        return liked == null ? 0 : liked.at(slot);
    }

    @Override
    public boolean allows(int slot) {
        return unusedKinds(slot) == fewest || preference(slot) > bestPreference;
    }

    @Override
    public Rejection reject(int slot) {
        DeviceLayout layout = requireNonNull(devices.at(slot)).layout();
        List<DeviceNeed> needs = layout.needsOf(demand);
        return new DevicesSpared(IntStream.range(0, layout.dimensions().size())
                .filter(dimension -> needs.stream().noneMatch(need -> need.kind() == layout.kindOfDimension(dimension)))
                .mapToObj(layout.dimensions()::get)
                .toList());
    }
}
