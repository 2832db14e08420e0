package dev.berth.core.eviction;

import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What a newcomer lacks on one node, as victims are counted in and out. */
final class Shortage {
    private final Node node;
    private final Demand demand;
    private final @Nullable DemandRange range;
    private final long[] lacking;
    private final @Nullable DeviceShortage devices;
    private final @Nullable CapShortage caps;

    /** The {@code range} is narrowed to the demands that would lack the same dimensions all along. */
    Shortage(
            Instance newcomer,
            Node node,
            @Nullable CapShortage caps,
            @Nullable DemandRange range,
            @Nullable DeviceShortage devices) {
        this.devices = devices;
        this.range = range;
        this.node = node;
        this.demand = newcomer.workload().demand();
        this.lacking = new long[demand.size()];
        Arrays.setAll(lacking, i -> demand.amount(i) - demand.column(i).free(node.slot()));
        this.caps = caps;
        narrowRange();
    }

    private void narrowRange() {
        for (int i = 0; range != null && i < lacking.length; i++) {
            range.exceeds(demand, i, demand.amount(i) - lacking[i]);
        }
    }

    boolean lacksRoom() {
        for (long amount : lacking) {
            if (amount > 0) {
                return true;
            }
        }
        return devices != null && !devices.isMet();
    }

    boolean isMet() {
        return !lacksRoom() && (caps == null || caps.isMet());
    }

    boolean isEasedBy(Instance victim) {
        if (devices != null && devices.isEasedBy(victim)) {
            return true;
        }
        for (int i = 0; i < lacking.length && victim.node() == node; i++) {
            if (lacking[i] > 0
                    && victim.takes(demand.column(i)) > 0
                    && (devices == null || !devices.settles(demand.column(i).dimension()))) {
                return true;
            }
        }
        return caps != null && caps.isEasedBy(victim);
    }

    /** Counts the victims as gone, or with a {@code sign} of -1 as back. */
    void free(Collection<Instance> victims, int sign) {
        for (Instance victim : victims) {
            if (devices != null) {
                devices.free(victim, sign);
            }
            for (int i = 0; i < lacking.length && victim.node() == node; i++) {
                lacking[i] -= sign * victim.takes(demand.column(i));
            }
            if (caps != null) {
                caps.free(victim, sign);
            }
        }
        narrowRange();
    }
}
