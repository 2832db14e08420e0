package dev.berth.core.report;

import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.WorkloadKind;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a workload stands. Only {@code states} counts each instance once: one that is evicted waits while it stops.
 *
 * @param running the node of each instance that is {@link Phase#RUNNING}, in the order of their numbers
 * @param promoted the node of each confirmed primary, lost or not. Null for a workload without roles
 * @param waiting instances that have no place
 * @param withheld instances that have a place, and whose start waits for hosts
 * @param stuck copies that could not be stopped
 * @param waitReason why its waiting instances wait now; null if none does, or if it is frozen or the pool paused
 * @param bans those that alone keep its waiting instances off a node
 * @param failedJobs those that it waits for in vain
 * @param devices the instances that have any
 */
public record WorkloadUse(
        String workload,
        WorkloadKind kind,
        WorkloadStatus status,
        boolean frozen,
        int priority,
        Amounts demand,
        List<String> running,
        @Nullable List<String> promoted,
        int waiting,
        int withheld,
        int stuck,
        int finished,
        @Nullable WaitReason waitReason,
        Quarantine quarantine,
        PhaseCounts states,
        List<InstanceSummary.NotRunning> notRunning,
        InstanceSummary.@Nullable LastFailure lastFailure,
        List<Ban> bans,
        List<FailedJob> failedJobs,
        Map<String, String> attributes,
        List<InstanceSummary.OnDevices> devices) {

    public record Ban(String node, Instant until) {}

    /** If it has neither {@code timedOut} nor been {@code cancelled}, it was given up. */
    public record FailedJob(String job, boolean timedOut, boolean cancelled) {
        public String fate() {
            return cancelled ? "was cancelled" : timedOut ? "timed out" : "failed";
        }
    }
}
