package dev.berth.core.state;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of a node's devices an instance gets, given what it has there and what others are leaving. */
public record DeviceChoice(Node node, NodeDevices devices, DeviceLayout layout) {
    /** The devices that the instance would get, keeping what it can of those that it has here. Null if it does not fit. */
    public @Nullable List<String> pick(Instance instance) {
        return pick(instance, devices.room());
    }

    /** The same where less is free. */
    public @Nullable List<String> pick(Instance instance, DeviceRoom in) {
        DeviceRoom without = in;
        List<List<String>> own = new ArrayList<>(0);
        if (instance.host == node
                && (instance.node == node
                        || (instance.copy() != null
                                && !instance.copy().condition().isOver()))) {
            own.add(instance.hosted().devices());
        } else if (node.name().equals(instance.lastNode()) && instance.keepsEarlierDemand()) {
            own.add(instance.lastAllocation().devices());
        }
        if (instance.node == node) {
            without = without.copy();
            devices.count(without, instance, -1);
            own.add(instance.devices());
        }
        return pick(instance.workload().demand(), without, own);
    }

    /** It leaves alone, if it can, what would mean a wait, and what a displaced instance may come back to. */
    private @Nullable List<String> pick(Demand demand, DeviceRoom in, List<List<String>> own) {
        DeviceRoom now = in.copy();
        now.take(devices.lingering(other -> node.confirms() || other.isDisplaced()), 1);
        return in.pick(demand, need -> {
            for (List<String> ids : own) {
                int[] kept = need.among(ids);
                if (need.isMetExactlyBy(kept)
                        && Arrays.stream(kept)
                                .allMatch(device ->
                                        Ints.contains(need.candidates(), device) && in.isOpen(device, need))) {
                    return kept;
                }
            }
            int[] atOnce = now.pick(need);
            return atOnce != null ? atOnce : in.pick(need);
        });
    }

    /** Whether a copy here could be taken to have these: it was started with none in their stead, and may use any. */
    public boolean needNoRestart(Instance instance, List<String> ids) {
        List<String> known = layout.known(instance.hosted().devices());
        return instance.workload().demandsAsMuch(instance.hosted())
                && ids.containsAll(known)
                && Iterables.all(
                        layout.needsOf(instance.workload().demand()),
                        need -> need.among(known).length == 0 || need.among(known).length == need.among(ids).length);
    }
}
