package dev.berth.core.report;

import dev.berth.core.entity.Quarantine;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.WorkloadKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a workload stands.
 *
 * @param running the node of each running instance, in the order of their numbers
 * @param withheld instances that have a place, and whose start waits for hosts
 * @param stuck copies that could not be stopped
 * @param waitReason why its waiting instances wait now; null if none does, or if it is frozen or the pool paused
 */
public record WorkloadUse(
        String workload,
        WorkloadKind kind,
        WorkloadStatus status,
        boolean frozen,
        int priority,
        Amounts demand,
        List<String> running,
        int waiting,
        int withheld,
        int stuck,
        int finished,
        @Nullable WaitReason waitReason,
        Quarantine quarantine) {}
