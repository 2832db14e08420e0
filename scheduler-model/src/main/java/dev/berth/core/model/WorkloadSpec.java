package dev.berth.core.model;

import com.google.auto.value.AutoBuilder;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload's definition. Its builder starts from the defaults.
 *
 * @param duration how long a simulated job runs. Where there is a {@code timeLimit}, nothing else may turn on it
 * @param spread {@link #SPREAD_OVER_NODES} or a node label
 * @param within a node label, on one value of which all its instances run
 * @param only null allows every node
 * @param requireDevice by dimension, a condition on the devices that it gets that from
 * @param stickiness null is the policy's, or infinite for a job
 */
public record WorkloadSpec(
        String name,
        WorkloadKind kind,
        Amounts demand,
        Map<String, String> labels,
        @Nullable Duration duration,
        @Nullable Duration timeLimit,
        @Nullable Instant notBefore,
        InstanceCount instances,
        @Nullable Integer maxPerNode,
        @Nullable String spread,
        @Nullable String within,
        boolean gang,
        @Nullable List<String> only,
        List<String> never,
        @Nullable String require,
        Map<String, String> requireDevice,
        List<Preference> prefer,
        List<Affinity> with,
        List<Affinity> apart,
        List<Dependency> after,
        boolean migrate,
        int priority,
        @Nullable Double stickiness,
        boolean preemptible,
        @Nullable String group,
        @Nullable String user,
        Amounts counters,
        boolean frozen,
        Recovery recovery,
        @Nullable Run run,
        @Nullable Promotion promote) {
    public static final String SPREAD_OVER_NODES = "node";

    public WorkloadSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        only = only == null ? null : List.copyOf(only);
        never = List.copyOf(never);
        requireDevice = requireDevice.isEmpty() ? ImmutableSortedMap.of() : ImmutableSortedMap.copyOf(requireDevice);
        prefer = List.copyOf(prefer);
        with = List.copyOf(with);
        apart = List.copyOf(apart);
        after = List.copyOf(after);
    }

    public static Builder named(String name) {
        return new AutoBuilder_WorkloadSpec_Builder()
                .name(name)
                .kind(WorkloadKind.SERVICE)
                .demand(Amounts.NONE)
                .labels(Map.of())
                .instances(InstanceCount.ONE)
                .gang(false)
                .never(List.of())
                .requireDevice(Map.of())
                .prefer(List.of())
                .with(List.of())
                .apart(List.of())
                .after(List.of())
                .migrate(false)
                .priority(0)
                .preemptible(true)
                .counters(Amounts.NONE)
                .frozen(false)
                .recovery(Recovery.DEFAULT);
    }

    /** Its own setting, or else the pool's. Failing that, a service that runs something on a host is not to run twice. */
    public Recovery.IfNodeLost ifNodeLost(Policy policy) {
        Recovery.IfNodeLost given = recovery.ifNodeLost() != null ? recovery.ifNodeLost() : policy.ifNodeLost();
        return given != null
                ? given
                : kind == WorkloadKind.SERVICE && run != null ? Recovery.IfNodeLost.WAIT : Recovery.IfNodeLost.REPLACE;
    }

    /** Its {@code after}, and what a hard {@code with} on a role implies: a follower starts after the role is taken, and stops before it is given up. */
    public List<Dependency> startsAfter() {
        List<Dependency> all = after;
        for (Affinity rule : with) {
            if (rule.role() != null && rule.isHard() && rule.workload() != null) {
                Dependency implied = new Dependency(List.of(rule.workload()), 1, false, rule.role());
                all = all.contains(implied)
                        ? all
                        : Stream.concat(all.stream(), Stream.of(implied)).toList();
            }
        }
        return all;
    }

    /** The longest that an instance of a job may run. */
    public @Nullable Duration limit() {
        return timeLimit != null ? timeLimit : duration;
    }

    public boolean runsAsGang() {
        return gang && kind == WorkloadKind.JOB;
    }

    public Builder toBuilder() {
        return new AutoBuilder_WorkloadSpec_Builder(this);
    }

    @AutoBuilder
    public interface Builder {
        Builder name(String value);

        Builder kind(WorkloadKind value);

        Builder demand(Amounts value);

        Builder labels(Map<String, String> value);

        Builder duration(@Nullable Duration value);

        Builder timeLimit(@Nullable Duration value);

        Builder notBefore(@Nullable Instant value);

        Builder instances(InstanceCount value);

        Builder maxPerNode(@Nullable Integer value);

        Builder spread(@Nullable String value);

        Builder within(@Nullable String value);

        Builder gang(boolean value);

        Builder only(@Nullable List<String> value);

        Builder never(List<String> value);

        Builder require(@Nullable String value);

        Builder requireDevice(Map<String, String> value);

        Builder prefer(List<Preference> value);

        Builder with(List<Affinity> value);

        Builder apart(List<Affinity> value);

        Builder after(List<Dependency> value);

        Builder migrate(boolean value);

        Builder priority(int value);

        Builder stickiness(@Nullable Double value);

        Builder preemptible(boolean value);

        Builder group(@Nullable String value);

        Builder user(@Nullable String value);

        Builder counters(Amounts value);

        Builder frozen(boolean value);

        Builder recovery(Recovery value);

        Builder run(@Nullable Run value);

        Builder promote(@Nullable Promotion value);

        WorkloadSpec build();
    }
}
