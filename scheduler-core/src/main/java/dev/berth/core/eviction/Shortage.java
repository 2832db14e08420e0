package dev.berth.core.eviction;

import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a newcomer lacks on one node, as victims are counted in and out. */
final class Shortage {
    private final Node node;
    private final Demand demand;
    private final @Nullable DemandRange range;
    private final long[] lacking;
    private final @Nullable DeviceShortage devices;
    private final List<Group> caps = new ArrayList<>(0);
    private final double[] useUnderCaps;

    /** The {@code range} is narrowed to the demands that would lack the same dimensions all along. */
    Shortage(
            Instance newcomer,
            Node node,
            boolean capsApply,
            @Nullable DemandRange range,
            @Nullable DeviceShortage devices) {
        this.devices = devices;
        this.range = range;
        this.node = node;
        this.demand = newcomer.workload().demand();
        this.lacking = new long[demand.size()];
        Arrays.setAll(lacking, i -> demand.amount(i) - demand.column(i).free(node.slot()));
        Charge charge = newcomer.workload().charge();
        for (Group at = charge.group(); capsApply && at != null; at = at.parent()) {
            if (at.isCapped()) {
                caps.add(at);
            }
        }
        this.useUnderCaps = new double[caps.size()];
        Arrays.setAll(useUnderCaps, i -> caps.get(i).subtreeUse() + (double) charge.amount());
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
        return !lacksRoom() && IntStream.range(0, caps.size()).noneMatch(this::isOverCap);
    }

    private boolean isOverCap(int index) {
        return !Group.within(useUnderCaps[index], caps.get(index).quota());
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
        Charge charge = victim.workload().charge();
        return !caps.isEmpty()
                && charge.amount() > 0
                && IntStream.range(0, caps.size())
                        .anyMatch(i -> isOverCap(i) && caps.get(i).contains(charge.group()));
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
            Charge charge = victim.workload().charge();
            for (int i = 0; i < caps.size(); i++) {
                useUnderCaps[i] -= caps.get(i).contains(charge.group()) ? (double) sign * (double) charge.amount() : 0;
            }
        }
        narrowRange();
    }
}
