package dev.berth.core.entity;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/**
 * A workload's definition, and what the pool remembers of it.
 *
 * @param createdSeq orders workloads wherever their names must not
 * @param askedSeq when it last asked for more instances, which is their arrival
 * @param changedSeq when its definition last changed
 * @param sawFinish for each job that it runs after and saw finish, the job's number of instances
 * @param failures by node, of its present {@code run}
 * @param earlierRuns those that instances keep until they have their turn in a rollout
 * @param hostsConcernedSeq when something last changed that an agent must hear of, and that takes no restart; or 0
 * @param askedBy the id of the request that last asked for its instances, or changed how many it wants
 * @param runSetBy that of the request that last changed its {@code run}, or null if none has
 * @param outcome how it has ended, or null
 * @param deferred its {@code notBefore} has yet to come
 */
public record WorkloadState(
        WorkloadSpec spec,
        WorkloadStatus status,
        long createdSeq,
        long askedSeq,
        long changedSeq,
        boolean waitPublished,
        Map<String, Integer> sawFinish,
        Map<String, Failures> failures,
        Quarantine quarantine,
        List<Run> earlierRuns,
        long hostsConcernedSeq,
        @Nullable String askedBy,
        @Nullable String runSetBy,
        @Nullable EndOutcome outcome,
        Map<String, Attribute> attributes,
        boolean deferred)
        implements Entity {
    public record Failures(int count, long lastMs) {}

    public WorkloadState {
        sawFinish = shared(sawFinish);
        failures = ImmutableSortedMap.copyOf(failures);
        earlierRuns = List.copyOf(earlierRuns);
        attributes = ImmutableSortedMap.copyOf(attributes);
    }

    /** A workload may see thousands of jobs finish, so each of its states shares most of the map with the last. */
    private static TreePMap<String, Integer> shared(Map<String, Integer> jobs) {
        return jobs instanceof TreePMap<String, Integer> already
                ? already
                : jobs.isEmpty() ? TreePMap.empty() : TreePMap.from(jobs);
    }

    public WorkloadState seeingFinish(String job, int instances) {
        return toBuilder()
                .sawFinish(shared(sawFinish).plus(job, Math.max(instances, sawFinish.getOrDefault(job, 0))))
                .build();
    }

    public boolean isFrozen() {
        return spec.frozen() || quarantine == Quarantine.FROZEN;
    }

    public boolean isBannedFrom(String node) {
        return failures.containsKey(node)
                && failures.get(node).count >= spec.recovery().maxFailures();
    }

    public List<String> bans() {
        return failures.isEmpty()
                ? List.of()
                : failures.keySet().stream().filter(this::isBannedFrom).toList();
    }

    public Builder toBuilder() {
        return new AutoBuilder_WorkloadState_Builder(this);
    }

    @AutoBuilder
    public interface Builder {
        Builder spec(WorkloadSpec value);

        Builder status(WorkloadStatus value);

        Builder createdSeq(long value);

        Builder askedSeq(long value);

        Builder changedSeq(long value);

        Builder waitPublished(boolean value);

        Builder sawFinish(Map<String, Integer> value);

        Builder failures(Map<String, Failures> value);

        Builder quarantine(Quarantine value);

        Builder earlierRuns(List<Run> value);

        Builder hostsConcernedSeq(long value);

        Builder askedBy(@Nullable String value);

        Builder runSetBy(@Nullable String value);

        Builder outcome(@Nullable EndOutcome value);

        Builder attributes(Map<String, Attribute> value);

        Builder deferred(boolean value);

        WorkloadState build();
    }
}
