package dev.berth.core.state;

import com.google.common.base.CharMatcher;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * About how many bytes of a scheduler's heap a pool takes, in its engine and as store records, once every declared
 * instance runs. No decision depends on it.
 */
public final class Footprint {
    // Measured on a 64-bit JVM with compressed references.
    private static final long POOL = 64 * 1024;
    private static final long NODE = 700;
    private static final long WORKLOAD = 860;
    private static final long INSTANCE = 560;
    private static final long FINISHED_JOB = 500;
    private static final long TEXT = 56;
    private static final long RULE = 100;
    private static final long LINK = 800;

    private long bytes = POOL;
    /** What the instances of workloads with {@code instances: all} take, for each node. */
    private long onEachNode;

    private int nodes;

    public long bytes() {
        return bytes + onEachNode * nodes;
    }

    /** A node with these settings, and the instances that come with any node. */
    public long of(NodeSpec node) {
        return alone(node) + onEachNode;
    }

    /** A workload with its instances, in a pool of so many nodes. */
    public static long of(WorkloadSpec workload, int nodes) {
        return WORKLOAD + definition(workload) + instances(workload, nodes) * instance(workload);
    }

    /** The most that it could want. */
    public static long instances(WorkloadSpec workload, int nodes) {
        if (workload.instances() instanceof InstanceCount.Fixed fixed) {
            return fixed.count();
        }
        if (workload.instances() instanceof InstanceCount.PerNode perNode) {
            return perNode.counts().values().stream()
                    .mapToLong(Integer::longValue)
                    .sum();
        }
        return workload.only() == null ? nodes : workload.only().size();
    }

    void count(NodeSpec node, int sign) {
        nodes += sign;
        bytes += sign * alone(node);
    }

    void count(WorkloadState workload, int sign) {
        WorkloadSpec spec = workload.spec();
        bytes += sign * of(spec, 0);
        onEachNode += sign * (instances(spec, 1) - instances(spec, 0)) * instance(spec);
        for (Run run : workload.earlierRuns()) {
            bytes += sign * texts(run.parts());
        }
    }

    void count(@Nullable FinishedJob job, int sign) {
        bytes += job == null ? 0 : sign * (FINISHED_JOB + definition(job.spec()));
    }

    void count(@Nullable ReservationState reservation, int sign) {
        bytes += reservation == null ? 0 : sign * of(reservation.spec());
    }

    public static long of(Reservation reservation) {
        return LINK + text(reservation.name()) + text(reservation.where()) + texts(reservation.nodes());
    }

    /** Its settings are held twice: as they were given, and laid over its host's report. */
    private static long alone(NodeSpec node) {
        return NODE
                + 2
                        * (text(node.name())
                                + text(node.accepts())
                                + texts(node.capacity().dimensions())
                                + texts(node.reserved().dimensions())
                                + texts(node.overcommit().dimensions())
                                + texts(node.metrics().keySet())
                                + labels(node.labels())
                                + texts(node.brokenDevices()))
                + node.devices().stream().mapToLong(Footprint::of).sum();
    }

    private static long of(DeviceSpec device) {
        return texts(device.capacity().dimensions())
                + labels(device.labels())
                + device.size() * (RULE + text(device.id()));
    }

    /** Its record names its workload twice, and has the demands of its seat, its copy and its last copy. */
    private static long instance(WorkloadSpec workload) {
        return INSTANCE + 2L * workload.name().length() + 3 * stored(workload.demand());
    }

    private static long definition(WorkloadSpec spec) {
        long sum = text(spec.name())
                + text(spec.require())
                + text(spec.spread())
                + text(spec.within())
                + labels(spec.requireDevice())
                + text(spec.group())
                + text(spec.user())
                + stored(spec.demand())
                + stored(spec.counters())
                + labels(spec.labels())
                + texts(spec.never());
        sum += spec.only() == null ? 0 : texts(spec.only());
        sum += spec.run() == null ? 0 : texts(spec.run().parts());
        sum += spec.instances() instanceof InstanceCount.PerNode perNode
                ? texts(perNode.counts().keySet())
                : 0;
        for (Preference entry : spec.prefer()) {
            sum += RULE + text(entry.node()) + text(entry.where());
        }
        Promotion promote = spec.promote();
        sum += promote == null ? 0 : text(promote.score()) + affinities(promote.with()) + dependencies(promote.after());
        return sum + dependencies(spec.after()) + affinities(spec.with()) + affinities(spec.apart());
    }

    private static long dependencies(List<Dependency> rules) {
        long sum = 0;
        for (Dependency rule : rules) {
            sum += LINK * rule.workloads().size() + texts(rule.workloads());
        }
        return sum;
    }

    private static long affinities(List<Affinity> rules) {
        long sum = 0;
        for (Affinity rule : rules) {
            sum += LINK + text(rule.workload()) + text(rule.by()) + labels(rule.labels());
        }
        return sum;
    }

    /** Only in a record, since the engine shares equal amounts. */
    private static long stored(Amounts amounts) {
        long sum = 0;
        for (String dimension : amounts.dimensions()) {
            sum += dimension.length() + Integer.BYTES;
        }
        return sum;
    }

    private static long labels(Map<String, String> labels) {
        return labels.isEmpty() ? 0 : texts(labels.keySet()) + texts(labels.values());
    }

    private static long texts(Collection<String> texts) {
        long sum = 0;
        for (String text : texts) {
            sum += text(text);
        }
        return sum;
    }

    /** Once as a string, and once in UTF-8. */
    private static long text(@Nullable String text) {
        return text == null ? 0 : TEXT + text.length() * (CharMatcher.ascii().matchesAllOf(text) ? 2L : 5L);
    }
}
