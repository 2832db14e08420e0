package dev.berth.core.example;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Allowance;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Request;
import dev.berth.core.model.Run;
import dev.berth.core.model.Setting;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Short ways to write the parts of a step. Amounts are in whole units. */
public final class Specs {
    private Specs() {}

    public static Amounts amounts(String dimension, double units) {
        return new Amounts(Map.of(dimension, thousandths(units)));
    }

    public static WorkloadSpec.Builder service(String name, double cpu) {
        return WorkloadSpec.named(name).demand(amounts("cpu", cpu));
    }

    public static WorkloadSpec.Builder job(String name, double cpu, int minutes) {
        return service(name, cpu).kind(WorkloadKind.JOB).duration(Duration.ofMinutes(minutes));
    }

    public static InstanceCount times(int count) {
        return new InstanceCount.Fixed(count);
    }

    public static List<Affinity> hard(String workload) {
        return List.of(new Affinity(workload, Map.of(), null, null));
    }

    public static List<Dependency> needs(String workload) {
        return List.of(Dependency.on(workload));
    }

    public static List<Preference> likes(String node, double score) {
        return List.of(new Preference(node, null, score));
    }

    public static Run command(String word) {
        return new Run.Command(List.of(word));
    }

    public static GroupSpec group(String name, double quota, boolean acceptSurplus) {
        return new GroupSpec(name, new Allowance.Plain(thousandths(quota)), null, acceptSurplus, false);
    }

    /** Names the keys in which the policy differs from the default. */
    public static PolicyChange given(Policy policy) {
        return new PolicyChange(
                Sets.filter(
                        EnumSet.allOf(PolicyChange.Key.class),
                        key -> !new PolicyChange(Set.of(key), policy)
                                .applyTo(Policy.DEFAULT)
                                .equals(Policy.DEFAULT)),
                policy);
    }

    public static Request.Builder step() {
        return Request.withId("");
    }

    public static List<WorkloadChange> changes(WorkloadSpec.Builder... workloads) {
        return Arrays.stream(workloads)
                .map(workload -> WorkloadChange.of(workload.build()))
                .toList();
    }

    public static NodeEntry node(String name) {
        return new NodeEntry(name);
    }

    public static NodeEntry node(String name, double cpu) {
        return node(name).capacity("cpu", cpu);
    }

    private static long thousandths(double units) {
        return Math.round(units * 1000);
    }

    /** An entry of {@code nodes}. */
    public static final class NodeEntry {
        private final String name;
        private Patch<Long> capacity = Patch.none();
        private Patch<Long> reserved = Patch.none();
        private Patch<Long> overcommit = Patch.none();
        private Patch<String> labels = Patch.none();
        private Patch<Double> metrics = Patch.none();
        private @Nullable Setting<String> accepts;
        private @Nullable NodeMode mode;
        private @Nullable Boolean confirms;
        private @Nullable Setting<Duration> lease;
        private @Nullable List<DeviceSpec> devices;
        private @Nullable List<String> brokenDevices;

        private NodeEntry(String name) {
            this.name = name;
        }

        @CanIgnoreReturnValue
        public NodeEntry capacity(String dimension, double units) {
            capacity = put(capacity, dimension, thousandths(units));
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry withoutCapacity(String dimension) {
            capacity = put(capacity, dimension, null);
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry reserved(String dimension, double units) {
            reserved = put(reserved, dimension, thousandths(units));
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry overcommit(String dimension, double ratio) {
            overcommit = put(overcommit, dimension, thousandths(ratio));
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry label(String key, @Nullable String value) {
            labels = put(labels, key, value);
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry metric(String key, double value) {
            metrics = put(metrics, key, value);
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry accepts(@Nullable String source) {
            accepts = new Setting<>(source);
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry mode(NodeMode value) {
            mode = value;
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry confirms(boolean value) {
            confirms = value;
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry lease(@Nullable Duration value) {
            lease = new Setting<>(value);
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry devices(List<DeviceSpec> value) {
            devices = value;
            return this;
        }

        @CanIgnoreReturnValue
        public NodeEntry brokenDevices(List<String> value) {
            brokenDevices = value;
            return this;
        }

        public NodeChange build() {
            return new NodeChange(
                    name,
                    capacity,
                    reserved,
                    overcommit,
                    labels,
                    metrics,
                    accepts,
                    mode,
                    confirms,
                    lease,
                    devices,
                    brokenDevices);
        }

        private static <V> Patch<V> put(Patch<V> patch, String key, @Nullable V value) {
            return value == null
                    ? new Patch<>(patch.set(), Sets.union(patch.deleted(), Set.of(key)))
                    : new Patch<>(Patch.setting(Map.of(key, value)).applyTo(patch.set()), patch.deleted());
        }
    }
}
