package dev.berth.client.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.schemas.avro.Dependency;
import dev.berth.schemas.avro.WorkloadKind;
import dev.berth.schemas.serde.BerthSerdes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A workload's definition. Its fields and defaults are those of a step file, and the scheduler checks their values. For a
 * field that the builder lacks, use {@link Step#parse}.
 */
public final class Workload {
    private final dev.berth.schemas.avro.Workload fields;

    private Workload(dev.berth.schemas.avro.Workload fields) {
        this.fields = fields;
    }

    /** One that runs until it is stopped. */
    public static Builder service(String name) {
        return new Builder(name, WorkloadKind.SERVICE);
    }

    /** One whose instances end. */
    public static Builder job(String name) {
        return new Builder(name, WorkloadKind.JOB);
    }

    public String name() {
        return fields.getName();
    }

    dev.berth.schemas.avro.Workload toAvro() {
        return fields;
    }

    @Override
    public String toString() {
        return "workload " + name();
    }

    public static final class Builder {
        private final dev.berth.schemas.avro.Workload.Builder fields;
        private final Map<String, Long> demand = new HashMap<>();
        private final Map<String, Long> counters = new HashMap<>();
        private final Map<String, String> labels = new HashMap<>();
        private final List<Dependency> after = new ArrayList<>();

        private Builder(String name, WorkloadKind kind) {
            BerthSerdes.trustGeneratedClasses();
            fields = dev.berth.schemas.avro.Workload.newBuilder().setName(name).setKind(kind);
        }

        /** What each instance needs of one dimension. */
        @CanIgnoreReturnValue
        public Builder demand(String dimension, Amount amount) {
            demand.put(dimension, amount.thousandths());
            return this;
        }

        /** What each instance takes of one of the pool's counters. */
        @CanIgnoreReturnValue
        public Builder counter(String name, Amount amount) {
            counters.put(name, amount.thousandths());
            return this;
        }

        @CanIgnoreReturnValue
        public Builder label(String key, String value) {
            labels.put(key, value);
            return this;
        }

        /** A program and its arguments. For variables and a directory, use {@link #run}. */
        @CanIgnoreReturnValue
        public Builder command(String... argv) {
            run(new Run.Command(List.of(argv)));
            return this;
        }

        @CanIgnoreReturnValue
        public Builder run(Run run) {
            fields.setRun(Wire.run(run));
            return this;
        }

        @CanIgnoreReturnValue
        public Builder instances(int count) {
            fields.setInstances(count);
            return this;
        }

        /** It starts once that job has finished, or while that service runs. */
        @CanIgnoreReturnValue
        public Builder after(String workload) {
            after.add(new Dependency(List.of(workload), 1, false, null));
            return this;
        }

        /** How long each instance of a job may run before it is timed out. The scheduler plans by it. */
        @CanIgnoreReturnValue
        public Builder timeLimit(Duration limit) {
            fields.setTimeLimitMs(limit.toMillis());
            return this;
        }

        /** No instance starts before this time. */
        @CanIgnoreReturnValue
        public Builder notBefore(Instant time) {
            fields.setNotBeforeMs(time.toEpochMilli());
            return this;
        }

        /** How long each instance of a job runs on a simulated node. Without a {@link #timeLimit}, it is the limit too. */
        @CanIgnoreReturnValue
        public Builder duration(Duration limit) {
            fields.setDurationMs(limit.toMillis());
            return this;
        }

        @CanIgnoreReturnValue
        public Builder retries(int count) {
            fields.setRetries(count);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder gang(boolean together) {
            fields.setGang(together);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder priority(int value) {
            fields.setPriority(value);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder preemptible(boolean value) {
            fields.setPreemptible(value);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder group(String name) {
            fields.setGroup(name);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder user(String name) {
            fields.setUser(name);
            return this;
        }

        /** A CEL expression that a node must pass. */
        @CanIgnoreReturnValue
        public Builder require(String expression) {
            fields.setRequire(expression);
            return this;
        }

        /** {@code node}, or a node label. */
        @CanIgnoreReturnValue
        public Builder spread(String by) {
            fields.setSpread(by);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder maxSurge(int count) {
            fields.setMaxSurge(count);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder maxUnavailable(int count) {
            fields.setMaxUnavailable(count);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder minReady(Duration time) {
            fields.setMinReadyMs(time.toMillis());
            return this;
        }

        public Workload build() {
            return new Workload(fields.setDemand(Map.copyOf(demand))
                    .setCounters(Map.copyOf(counters))
                    .setLabels(Map.copyOf(labels))
                    .setAfter(List.copyOf(after))
                    .build());
        }
    }
}
