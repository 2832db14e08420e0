package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.DeviceLayout;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives placed instances their workload's demand when that changes, and devices that suit it. A copy of an earlier {@code run} keeps its own. */
public final class Resizing extends Duty {
    private final Pool pool;
    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    /** Those whose devices did not suit them when they last changed. Any change on their node may free others. */
    private final Set<Instance> unsuited = new LinkedHashSet<>();

    public Resizing(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public boolean isWatching() {
        return !unsuited.isEmpty();
    }

    @Override
    public void notice(Changes changes) {
        for (Instance instance : changes.instances()) {
            if (instance.needsResizing()) {
                agenda.add(instance.workload());
            }
            note(instance);
        }
        changes.nodes().forEach(node -> node.residents().forEach(this::note));
        for (Instance instance : unsuited) {
            if (changes.hosts().contains(instance.node()) || changes.nodes().contains(instance.node())) {
                agenda.add(instance.workload());
            }
        }
    }

    private void note(Instance instance) {
        if (instance.needsOtherDevices()) {
            unsuited.add(instance);
        } else if (!unsuited.isEmpty()) {
            unsuited.remove(instance);
        }
    }

    @Override
    public boolean step() {
        return agenda.step(workload -> resize(pool, workload, BATCH));
    }

    /** False if none was left to resize. */
    @CanIgnoreReturnValue
    public static boolean resize(Pool pool, Workload workload, int most) {
        int done = 0;
        for (Iterator<Instance> next = workload.placed().iterator(); next.hasNext() && done < most; ) {
            Instance instance = next.next();
            done += isUnbooked(instance) ? bookLargestFirst(pool, instance.node()) : 0;
            Fact assigned = instance.needsResizing() || instance.needsOtherDevices() ? assignment(instance) : null;
            if (assigned != null) {
                pool.record(assigned);
            }
            boolean resized = instance.needsResizing();
            if (resized) {
                pool.record(new InstanceFact.Resized(instance.id()));
            }
            done += assigned != null || resized ? 1 : 0;
        }
        return done > 0;
    }

    private static boolean isUnbooked(Instance instance) {
        NodeDevices devices = instance.node().devices();
        return devices != null && instance.staysPut() && !instance.needsResizing() && devices.lacks(instance);
    }

    /** Small shares could else fill the devices that the large ones need, and those be moved off. Gives how many got devices. */
    private static int bookLargestFirst(Pool pool, Node node) {
        DeviceLayout layout = requireNonNull(node.devices()).layout();
        int booked = 0;
        for (Instance instance : node.residents().stream()
                .filter(Resizing::isUnbooked)
                .sorted(Comparator.comparingLong((Instance it) ->
                                -layout.needsOf(it.workload().demand()).get(0).amount(0))
                        .thenComparing(Instance.STABLE_ORDER))
                .toList()) {
            Fact assigned = assignment(instance);
            if (assigned != null) {
                pool.record(assigned);
                booked++;
            }
        }
        return booked;
    }

    /** Null if it keeps its devices. A service whose copy has others restarts in its turn, and a job never does for that. */
    private static @Nullable Fact assignment(Instance instance) {
        NodeDevices devices = instance.node().devices();
        List<String> ids = devices != null
                ? devices.choice().pick(instance)
                : instance.staysPut() ? instance.hosted().devices() : List.<String>of();
        if (ids == null || ids.equals(instance.devices())) {
            return null;
        }
        boolean inPlace =
                devices != null && instance.staysPut() && devices.choice().needNoRestart(instance, ids);
        boolean restarts = !inPlace
                && instance.staysPut()
                && instance.keepsCopy()
                && !ids.equals(instance.hosted().devices());
        return restarts && instance.workload().isJob() ? null : new InstanceFact.Assigned(instance.id(), ids, inPlace);
    }
}
