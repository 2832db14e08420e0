package dev.berth.core.entity;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.WorkloadSpec;
import java.util.Map;

/**
 * A workload's definition, and what the pool remembers of it.
 *
 * @param createdSeq orders workloads wherever their names must not
 * @param askedSeq when it last asked for more instances, which is their arrival
 * @param changedSeq when its definition last changed
 * @param sawFinish for each job that it runs after and saw finish, the job's number of instances
 */
public record WorkloadState(
        WorkloadSpec spec,
        WorkloadStatus status,
        long createdSeq,
        long askedSeq,
        long changedSeq,
        boolean waitPublished,
        Map<String, Integer> sawFinish)
        implements Entity {
    public WorkloadState {
        sawFinish = ImmutableSortedMap.copyOf(sawFinish);
    }

    public WorkloadState withWaitPublished(boolean published) {
        return new WorkloadState(spec, status, createdSeq, askedSeq, changedSeq, published, sawFinish);
    }

    public WorkloadState withSawFinish(Map<String, Integer> seen) {
        return new WorkloadState(spec, status, createdSeq, askedSeq, changedSeq, waitPublished, seen);
    }
}
