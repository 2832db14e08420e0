package dev.berth.client.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.steps.LiveSteps;
import dev.berth.schemas.avro.Cancel;
import dev.berth.schemas.avro.Removal;
import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.WorkloadKey;
import dev.berth.schemas.avro.WorkloadPatch;
import dev.berth.schemas.serde.BerthSerdes;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One request, which takes effect whole or not at all. It is immutable, and keeps its id, so it takes effect once however often it is sent. */
public final class Step {
    private final Request request;
    private final @Nullable String pool;

    private Step(Request request, @Nullable String pool) {
        LiveSteps.check(request);
        this.request = request;
        this.pool = pool;
    }

    /** One that adds or replaces these workloads. */
    public static Step of(Workload... workloads) {
        Builder step = builder();
        List.of(workloads).forEach(step::workload);
        return step.build();
    }

    /**
     * One document of a step file, in YAML or JSON. It may have every key that {@code berth apply} takes.
     *
     * @throws IllegalArgumentException with the line, if it is malformed
     */
    public static Step parse(String text) {
        LiveSteps.Parsed parsed = LiveSteps.parse(text, newId());
        return new Step(parsed.request(), parsed.pool());
    }

    public static Builder builder() {
        return new Builder();
    }

    public String id() {
        return request.getId();
    }

    Request toAvro(String to) {
        checkArgument(pool == null || pool.equals(to), "the step is for pool %s, and the client for pool %s", pool, to);
        return Request.newBuilder(request).setPool(to).build();
    }

    private static String newId() {
        return UUID.randomUUID().toString();
    }

    @Override
    public String toString() {
        return "step " + id();
    }

    /** The parts take effect in the order of a step file's keys, whatever the order of the calls. */
    public static final class Builder {
        private final List<dev.berth.schemas.avro.Workload> workloads = new ArrayList<>();
        private final List<WorkloadPatch> patches = new ArrayList<>();
        private final List<String> remove = new ArrayList<>();
        private final List<String> stop = new ArrayList<>();
        private final List<String> start = new ArrayList<>();
        private final List<Cancel> cancel = new ArrayList<>();
        private @Nullable String id;
        private @Nullable String by;
        private @Nullable String note;

        private Builder() {
            BerthSerdes.trustGeneratedClasses();
        }

        /** Give one of your own, such as an order's number, to make the step safe to send again after your program restarts. */
        @CanIgnoreReturnValue
        public Builder id(String value) {
            id = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder by(String author) {
            by = author;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder note(String purpose) {
            note = purpose;
            return this;
        }

        /** Adds it, or replaces it whole. A job that has ended runs again. */
        @CanIgnoreReturnValue
        public Builder workload(Workload workload) {
            workloads.add(workload.toAvro());
            return this;
        }

        @CanIgnoreReturnValue
        public Builder scale(String workload, int instances) {
            patches.add(WorkloadPatch.newBuilder()
                    .setValues(dev.berth.schemas.avro.Workload.newBuilder()
                            .setName(workload)
                            .setInstances(instances)
                            .build())
                    .setFields(List.of(WorkloadKey.INSTANCES))
                    .build());
            return this;
        }

        @CanIgnoreReturnValue
        public Builder remove(String workload) {
            remove.add(workload);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder stop(String workload) {
            stop.add(workload);
            return this;
        }

        @CanIgnoreReturnValue
        public Builder start(String workload) {
            start.add(workload);
            return this;
        }

        /** Ends one instance of a job for good. To cancel a whole job, remove it. */
        @CanIgnoreReturnValue
        public Builder cancel(Instance instance) {
            cancel.add(new Cancel(instance.workload(), instance.number()));
            return this;
        }

        /** Throws an {@link IllegalArgumentException} if its id is no name, or it is past the limit for a request. */
        public Step build() {
            return new Step(
                    Request.newBuilder()
                            .setId(id == null ? newId() : id)
                            .setBy(by)
                            .setNote(note)
                            .setWorkloads(List.copyOf(workloads))
                            .setPatch(List.copyOf(patches))
                            .setRemove(
                                    remove.isEmpty()
                                            ? null
                                            : new Removal(List.copyOf(remove), List.of(), false, List.of()))
                            .setStop(List.copyOf(stop))
                            .setStart(List.copyOf(start))
                            .setCancel(List.copyOf(cancel))
                            .build(),
                    null);
        }
    }
}
