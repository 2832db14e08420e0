package dev.berth.core.publish;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Instances that have a decision to publish, in the order of their keys. One that is hindered rests until that may have changed. */
final class Outbox {
    /** The key of an instance that has nothing to publish. */
    static final long NOTHING = 0;

    private final ToLongFunction<Instance> key;
    private final Function<Instance, @Nullable PublishBlocker> blocker;
    private final NavigableMap<Long, Instance> ready = new TreeMap<>();
    private final SetMultimap<Object, Instance> resting = LinkedHashMultimap.create();

    Outbox(ToLongFunction<Instance> key, Function<Instance, @Nullable PublishBlocker> blocker) {
        this.key = key;
        this.blocker = blocker;
    }

    void notice(Changes changes) {
        changes.forEachAffected(this::offer);
        if (resting.isEmpty()) {
            return;
        }
        if (!changes.nodes().isEmpty() || changes.rechecksInstances()) {
            List.copyOf(resting.keySet()).forEach(this::wake);
        }
        changes.instances().forEach(this::wake);
        for (Workload workload : changes.workloads()) {
            wake(workload);
            if (workload.isGangJob() && !workload.anyUnsettled()) {
                wake(new PublishBlocker.Settled(workload));
            }
        }
        changes.rechecked().forEach(workload -> wake(workload.name()));
        changes.hosts().forEach(this::wake);
        if (Iterables.any(
                changes.workloads(),
                workload -> !workload.spec().counters().dimensions().isEmpty())) {
            wake(PublishBlocker.COUNTERS);
        }
    }

    private void wake(Object waker) {
        resting.removeAll(waker).forEach(this::offer);
    }

    private void offer(Instance instance) {
        long at = instance.isGone() ? NOTHING : key.applyAsLong(instance);
        if (at != NOTHING) {
            ready.put(at, instance);
        }
    }

    /** The first that nothing hinders. */
    @Nullable
    Instance next() {
        while (!ready.isEmpty()) {
            Map.Entry<Long, Instance> first = ready.firstEntry();
            Instance instance = first.getValue();
            if (!instance.isGone() && key.applyAsLong(instance) == first.getKey()) {
                PublishBlocker found = blocker.apply(instance);
                if (found == null) {
                    return instance;
                }
                found.wakers().forEach(waker -> resting.put(waker, instance));
            }
            ready.pollFirstEntry();
        }
        return null;
    }
}
