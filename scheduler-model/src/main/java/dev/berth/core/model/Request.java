package dev.berth.core.model;

import com.google.auto.value.AutoBuilder;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step. All of it takes effect, in the order of these fields, or none of it. The engine checks every value. */
public record Request(
        String id,
        @Nullable String by,
        @Nullable String note,
        @Nullable PolicyChange policy,
        List<NodeChange> nodes,
        List<Reservation> reservations,
        List<WorkloadChange> workloads,
        List<WorkloadPatch> patches,
        List<String> removeWorkloads,
        List<String> removeNodes,
        List<String> removeReservations,
        boolean removePool,
        List<String> stop,
        List<String> start,
        List<InstanceId> cancel,
        List<Attribute> attributes,
        List<Move> moves,
        List<String> clear,
        List<String> lost,
        List<FenceTry> fencing,
        List<String> fenced,
        List<Ack> acks,
        @Nullable Integer rebalanceMaxMoves)
        implements Input {

    public Request {
        nodes = List.copyOf(nodes);
        reservations = List.copyOf(reservations);
        workloads = List.copyOf(workloads);
        patches = List.copyOf(patches);
        removeWorkloads = List.copyOf(removeWorkloads);
        removeNodes = List.copyOf(removeNodes);
        removeReservations = List.copyOf(removeReservations);
        stop = List.copyOf(stop);
        start = List.copyOf(start);
        cancel = List.copyOf(cancel);
        attributes = List.copyOf(attributes);
        moves = List.copyOf(moves);
        clear = List.copyOf(clear);
        lost = List.copyOf(lost);
        fencing = List.copyOf(fencing);
        fenced = List.copyOf(fenced);
        acks = List.copyOf(acks);
    }

    public static Builder withId(String id) {
        return new AutoBuilder_Request_Builder()
                .id(id)
                .nodes(List.of())
                .reservations(List.of())
                .workloads(List.of())
                .patches(List.of())
                .removeWorkloads(List.of())
                .removeNodes(List.of())
                .removeReservations(List.of())
                .removePool(false)
                .stop(List.of())
                .start(List.of())
                .cancel(List.of())
                .attributes(List.of())
                .moves(List.of())
                .clear(List.of())
                .lost(List.of())
                .fencing(List.of())
                .fenced(List.of())
                .acks(List.of());
    }

    /** The workloads that it sends or patches. */
    public List<String> defined() {
        return Stream.concat(
                        workloads.stream().map(change -> change.spec().name()),
                        patches.stream().map(WorkloadPatch::name))
                .toList();
    }

    /** How many members its lists have in all. */
    public int entries() {
        return nodes.size()
                + workloads.size()
                + patches.size()
                + removeWorkloads.size()
                + removeNodes.size()
                + reservations.size()
                + removeReservations.size()
                + stop.size()
                + start.size()
                + cancel.size()
                + attributes.size()
                + moves.size()
                + clear.size()
                + lost.size()
                + fencing.size()
                + fenced.size()
                + acks.size();
    }

    public Builder toBuilder() {
        return new AutoBuilder_Request_Builder(this);
    }

    @AutoBuilder
    public interface Builder {
        Builder id(String value);

        Builder by(@Nullable String value);

        Builder note(@Nullable String value);

        Builder policy(@Nullable PolicyChange value);

        Builder nodes(List<NodeChange> value);

        Builder reservations(List<Reservation> value);

        Builder workloads(List<WorkloadChange> value);

        Builder patches(List<WorkloadPatch> value);

        Builder removeWorkloads(List<String> value);

        Builder removeNodes(List<String> value);

        Builder removeReservations(List<String> value);

        Builder removePool(boolean value);

        Builder stop(List<String> value);

        Builder start(List<String> value);

        Builder cancel(List<InstanceId> value);

        Builder attributes(List<Attribute> value);

        Builder moves(List<Move> value);

        Builder clear(List<String> value);

        Builder lost(List<String> value);

        Builder fencing(List<FenceTry> value);

        Builder fenced(List<String> value);

        Builder acks(List<Ack> value);

        Builder rebalanceMaxMoves(@Nullable Integer value);

        Request build();
    }
}
