package dev.berth.core.explain;

import dev.berth.core.duty.Timers;
import dev.berth.core.host.FenceNeeds;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.model.InstanceId;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.NodeUse;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A copy that may still run on a lost node. That is more pressing than any decision that led up to it. */
public record LostCopy(InstanceId instance, boolean primary, String node, String fate) {
    static final Comparator<Instance> MOST_PRESSING =
            Comparator.comparing((Instance it) -> !isLost(it)).thenComparing(it -> !(isLost(it) && isPrimary(it)));

    public static Optional<LostCopy> of(Pool pool, Workload workload, @Nullable Integer number) {
        return workload.instances()
                .filter(it -> isLost(it) && (number == null || it.number() == number))
                .min(MOST_PRESSING)
                .map(it -> new LostCopy(it.id(), isPrimary(it), it.host().name(), fate(pool, it)));
    }

    private static boolean isLost(Instance instance) {
        return instance.occupiesHost() && instance.host().health().isLost();
    }

    private static boolean isPrimary(Instance instance) {
        return instance.role().step().isToldPromoted();
    }

    private static String fate(Pool pool, Instance instance) {
        Node host = instance.host();
        if (instance.hasFrozenCopy()) {
            return "stays there while it is frozen";
        }
        long dueMs = NodeLosses.dueMs(pool, instance);
        if (dueMs != Timers.NEVER) {
            return pool.policy().paused()
                    ? "waits for the pool to be resumed"
                    : "counts as ended from "
                            + Instant.ofEpochMilli(Math.max(dueMs, host.health().sinceMs()));
        }
        NodeUse.LastTry tried = Status.of(pool, host).fencing();
        return "waits for that node to be fenced"
                + new FenceNeeds(pool, pool.timeMs())
                        .of(host)
                        .map(FenceNeed::obstacle)
                        .map(obstacle -> ". " + obstacle.sentence())
                        .orElse(tried != null && tried.failing() ? ". Fencing is failing" : "");
    }

    /** The {@code subject} is what the instance goes by. */
    public String describe(String subject) {
        return (primary ? "The primary, " + subject + "," : subject) + " is on " + node + ", which is lost, and " + fate
                + ".";
    }
}
