package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Move;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.WorkloadChange;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a request by itself, before any of it touches the pool. */
final class RequestChecks {
    private RequestChecks() {}

    static void check(Request request, Expressions expressions) {

        if (request.policy() != null) {
            PolicyChecks.check(request.policy().applyTo(Policy.DEFAULT), expressions);
        }
        for (NodeChange node : request.nodes()) {
            NodeChecks.check(node, expressions);
        }
        for (WorkloadChange change : request.workloads()) {
            WorkloadChecks.check(change, expressions);
        }
        Field step = Field.STEP;
        if (!request.reservations().isEmpty()) {
            step.atMost("reservations", request.reservations().size(), Limits.RESERVATIONS);
            request.reservations().forEach(reservation -> ReservationEdits.check(reservation, expressions));
            step.unique("reservation", request.reservations().stream().map(Reservation::name));
        }
        if (request.nodes().size() > 1 || request.workloads().size() > 1) {
            step.unique("node", request.nodes().stream().map(NodeChange::name));
            step.unique(
                    "workload",
                    request.workloads().stream().map(change -> change.spec().name()));
        }
        step.references("remove", request.removeWorkloads());
        step.references("remove", request.removeNodes());
        step.references("remove", request.removeReservations());
        step.references("stop", request.stop());
        step.references("fenced", request.fenced());
        step.names("start", request.start());
        step.names("clear", request.clear());
        step.references("lost", request.lost());
        request.cancel().forEach(id -> step.reference("cancel", id.workload()));
        request.fencing().forEach(FenceTries::check);
        request.acks().forEach(Acks::check);
        request.attributes().forEach(Attributes::check);
        for (Move move : request.moves()) {
            step.name("move", move.workload());
            step.name("move", move.to());
        }
        step.atLeast("rebalance.maxMoves", request.rebalanceMaxMoves(), 0);
        step.atMost("dimensions", dimensions(request), Limits.DIMENSIONS);
        long adopted = 0;
        for (WorkloadChange change : request.workloads()) {
            adopted += change.runningOn().size();
        }
        step.atMost("adopted instances", adopted, Limits.INSTANCES);
    }

    /** Each gets a column over all nodes, so a flood of them is stopped before any is made. */
    private static int dimensions(Request request) {
        if (request.nodes().isEmpty() && request.workloads().size() == 1) {
            return request.workloads().get(0).spec().demand().thousandths().size();
        }
        Set<String> dimensions = new HashSet<>();
        request.nodes()
                .forEach(node -> Stream.of(node.capacity(), node.reserved(), node.overcommit())
                        .forEach(patch -> dimensions.addAll(patch.set().keySet())));
        request.workloads()
                .forEach(change -> dimensions.addAll(change.spec().demand().dimensions()));
        return dimensions.size();
    }
}
