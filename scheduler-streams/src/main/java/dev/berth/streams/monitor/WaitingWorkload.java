package dev.berth.streams.monitor;

import dev.berth.core.fact.WaitReason;
import dev.berth.core.report.WorkloadUse;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workload that has waiting instances. Its pool's thread writes it, and any thread may read it. */
public final class WaitingWorkload {
    private final BitSet numbers = new BitSet();
    private int marked;
    private volatile int instances;
    private volatile @Nullable WaitReason reason;
    private volatile List<WorkloadUse.Ban> bans = List.of();
    private volatile List<WorkloadUse.FailedJob> failedJobs = List.of();

    WaitingWorkload() {}

    public int instances() {
        return instances;
    }

    /** Null while the workload is frozen or its pool paused. */
    public @Nullable WaitReason reason() {
        return reason;
    }

    public List<WorkloadUse.Ban> bans() {
        return bans;
    }

    public List<WorkloadUse.FailedJob> failedJobs() {
        return failedJobs;
    }

    /** Says whether any instance still waits. */
    boolean mark(int number, boolean waiting) {
        if (numbers.get(number) != waiting) {
            numbers.set(number, waiting);
            marked += waiting ? 1 : -1;
            instances = marked;
        }
        return marked > 0;
    }

    void setReason(WaitReason published) {
        reason = published;
    }

    void correct(WorkloadUse use) {
        instances = use.waiting();
        reason = use.waitReason();
        bans = use.bans();
        failedJobs = use.failedJobs();
    }
}
