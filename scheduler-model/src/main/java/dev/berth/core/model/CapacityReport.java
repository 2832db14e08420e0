package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a host says of itself. It replaces the host's last report, and yields to every key that an operator set, except that no
 * operator can shorten its lease. It also says that the node is live.
 *
 * @param epoch changes when its agent starts or the agent's lease runs out, and is 0 without an agent
 * @param agent tells its agent from another that claims the same node
 */
public record CapacityReport(
        String node,
        Amounts capacity,
        Map<String, String> labels,
        Map<String, Double> metrics,
        boolean confirms,
        @Nullable Duration lease,
        long epoch,
        Abilities abilities,
        @Nullable String agent,
        List<DeviceSpec> devices)
        implements Input {
    public CapacityReport {
        labels = ImmutableSortedMap.copyOf(labels);
        metrics = ImmutableSortedMap.copyOf(metrics);
        devices = List.copyOf(devices);
    }

    /** From a host that does not say what it can do. */
    public CapacityReport(
            String node,
            Amounts capacity,
            Map<String, String> labels,
            Map<String, Double> metrics,
            boolean confirms,
            @Nullable Duration lease,
            long epoch) {
        this(node, capacity, labels, metrics, confirms, lease, epoch, Abilities.BASELINE, null, List.of());
    }

    /** From something that only takes stock. */
    public CapacityReport(String node, Amounts capacity, Map<String, String> labels, Map<String, Double> metrics) {
        this(node, capacity, labels, metrics, false, null, 0);
    }

    /** As a removed node keeps it, since its name may pass to another host. */
    public CapacityReport withoutAgent() {
        return new CapacityReport(node, capacity, labels, metrics, confirms, lease, epoch, abilities, null, devices);
    }

    /** Throws {@link RefusedException} for a value that no pool takes. A host can ask first, since it hears of no refusal. */
    public void check() {
        Field part = Field.named("node", node);
        part.atMost("dimensions", capacity.dimensions().size(), Limits.DIMENSIONS);
        part.amounts("capacity", capacity.thousandths());
        part.labels("labels", labels);
        part.metrics(metrics);
        DeviceSpec.check(part, devices);
        part.duration("lease", lease, 1);
        part.name("agent", agent);
        part.atMost("abilities", abilities.names().size(), Limits.LABELS);
        part.names("abilities", abilities.names());
    }
}
