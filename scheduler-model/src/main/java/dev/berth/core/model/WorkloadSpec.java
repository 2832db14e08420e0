package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload's definition. Its builder starts from the defaults.
 *
 * @param spread {@link #SPREAD_OVER_NODES} or a node label
 * @param only null allows every node
 * @param stickiness null is the policy's, or infinite for a job
 */
public record WorkloadSpec(
        String name,
        WorkloadKind kind,
        Amounts demand,
        Map<String, String> labels,
        @Nullable Duration duration,
        InstanceCount instances,
        @Nullable Integer maxPerNode,
        @Nullable String spread,
        boolean gang,
        @Nullable List<String> only,
        List<String> never,
        @Nullable String require,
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
        @Nullable Run run) {
    public static final String SPREAD_OVER_NODES = "node";

    public WorkloadSpec {
        labels = ImmutableSortedMap.copyOf(labels);
        only = only == null ? null : List.copyOf(only);
        never = List.copyOf(never);
        prefer = List.copyOf(prefer);
        with = List.copyOf(with);
        apart = List.copyOf(apart);
        after = List.copyOf(after);
    }

    public static Builder named(String name) {
        return new Builder(name);
    }

    public static final class Builder {
        private final String name;
        private WorkloadKind kind = WorkloadKind.SERVICE;
        private Amounts demand = Amounts.NONE;
        private Map<String, String> labels = Map.of();
        private @Nullable Duration duration;
        private InstanceCount instances = InstanceCount.ONE;
        private @Nullable Integer maxPerNode;
        private @Nullable String spread;
        private boolean gang;
        private @Nullable List<String> only;
        private List<String> never = List.of();
        private @Nullable String require;
        private List<Preference> prefer = List.of();
        private List<Affinity> with = List.of();
        private List<Affinity> apart = List.of();
        private List<Dependency> after = List.of();
        private boolean migrate;
        private int priority;
        private @Nullable Double stickiness;
        private boolean preemptible = true;
        private @Nullable String group;
        private @Nullable String user;
        private Amounts counters = Amounts.NONE;
        private boolean frozen;
        private Recovery recovery = Recovery.DEFAULT;
        private @Nullable Run run;

        private Builder(String name) {
            this.name = name;
        }

        @CanIgnoreReturnValue
        public Builder kind(WorkloadKind value) {
            kind = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder demand(Amounts value) {
            demand = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder labels(Map<String, String> value) {
            labels = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder duration(@Nullable Duration value) {
            duration = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder instances(InstanceCount value) {
            instances = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder maxPerNode(@Nullable Integer value) {
            maxPerNode = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder spread(@Nullable String value) {
            spread = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder gang(boolean value) {
            gang = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder only(@Nullable List<String> value) {
            only = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder never(List<String> value) {
            never = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder require(@Nullable String value) {
            require = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder prefer(List<Preference> value) {
            prefer = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder with(List<Affinity> value) {
            with = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder apart(List<Affinity> value) {
            apart = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder after(List<Dependency> value) {
            after = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder migrate(boolean value) {
            migrate = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder priority(int value) {
            priority = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder stickiness(@Nullable Double value) {
            stickiness = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder preemptible(boolean value) {
            preemptible = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder group(@Nullable String value) {
            group = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder user(@Nullable String value) {
            user = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder counters(Amounts value) {
            counters = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder frozen(boolean value) {
            frozen = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder recovery(Recovery value) {
            recovery = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder run(@Nullable Run value) {
            run = value;
            return this;
        }

        public WorkloadSpec build() {
            return new WorkloadSpec(
                    name,
                    kind,
                    demand,
                    labels,
                    duration,
                    instances,
                    maxPerNode,
                    spread,
                    gang,
                    only,
                    never,
                    require,
                    prefer,
                    with,
                    apart,
                    after,
                    migrate,
                    priority,
                    stickiness,
                    preemptible,
                    group,
                    user,
                    counters,
                    frozen,
                    recovery,
                    run);
        }
    }
}
