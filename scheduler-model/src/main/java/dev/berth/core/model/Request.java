package dev.berth.core.model;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step. All of it takes effect, in the order of these fields, or none of it. The engine checks every value. */
public record Request(
        String id,
        @Nullable String by,
        @Nullable String note,
        @Nullable PolicyChange policy,
        List<NodeChange> nodes,
        List<WorkloadChange> workloads,
        List<String> removeWorkloads,
        List<String> removeNodes,
        List<String> stop,
        List<String> start,
        List<Move> moves,
        List<String> clear,
        List<String> fenced,
        List<Ack> acks,
        @Nullable Integer rebalanceMaxMoves)
        implements Input {

    public Request {
        nodes = List.copyOf(nodes);
        workloads = List.copyOf(workloads);
        removeWorkloads = List.copyOf(removeWorkloads);
        removeNodes = List.copyOf(removeNodes);
        stop = List.copyOf(stop);
        start = List.copyOf(start);
        moves = List.copyOf(moves);
        clear = List.copyOf(clear);
        fenced = List.copyOf(fenced);
        acks = List.copyOf(acks);
    }

    public static Builder withId(String id) {
        return new Builder(id);
    }

    public static final class Builder {
        private final String id;
        private @Nullable String by;
        private @Nullable String note;
        private @Nullable PolicyChange policy;
        private List<NodeChange> nodes = List.of();
        private List<WorkloadChange> workloads = List.of();
        private List<String> removeWorkloads = List.of();
        private List<String> removeNodes = List.of();
        private List<String> stop = List.of();
        private List<String> start = List.of();
        private List<Move> moves = List.of();
        private List<String> clear = List.of();
        private List<String> fenced = List.of();
        private List<Ack> acks = List.of();
        private @Nullable Integer rebalanceMaxMoves;

        private Builder(String id) {
            this.id = id;
        }

        @CanIgnoreReturnValue
        public Builder by(@Nullable String value) {
            by = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder note(@Nullable String value) {
            note = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder policy(@Nullable PolicyChange value) {
            policy = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder nodes(List<NodeChange> value) {
            nodes = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder workloads(List<WorkloadChange> value) {
            workloads = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder removeWorkloads(List<String> value) {
            removeWorkloads = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder removeNodes(List<String> value) {
            removeNodes = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder stop(List<String> value) {
            stop = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder start(List<String> value) {
            start = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder moves(List<Move> value) {
            moves = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder clear(List<String> value) {
            clear = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder fenced(List<String> value) {
            fenced = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder acks(List<Ack> value) {
            acks = value;
            return this;
        }

        @CanIgnoreReturnValue
        public Builder rebalanceMaxMoves(@Nullable Integer value) {
            rebalanceMaxMoves = value;
            return this;
        }

        public Request build() {
            return new Request(
                    id,
                    by,
                    note,
                    policy,
                    nodes,
                    workloads,
                    removeWorkloads,
                    removeNodes,
                    stop,
                    start,
                    moves,
                    clear,
                    fenced,
                    acks,
                    rebalanceMaxMoves);
        }
    }
}
