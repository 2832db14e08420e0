package dev.berth.core.admission;

import dev.berth.core.expression.Expressions;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Move;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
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
        request.nodes().forEach(node -> NodeChecks.check(node, expressions));
        request.workloads().forEach(change -> WorkloadChecks.check(change, expressions));
        Field step = Field.STEP;
        if (request.nodes().size() > 1 || request.workloads().size() > 1) {
            step.unique("node", request.nodes().stream().map(NodeChange::name));
            step.unique(
                    "workload",
                    request.workloads().stream().map(change -> change.spec().name()));
        }
        request.removeWorkloads().forEach(name -> step.reference("remove", name));
        request.removeNodes().forEach(name -> step.reference("remove", name));
        request.stop().forEach(name -> step.reference("stop", name));
        request.fenced().forEach(name -> step.reference("fenced", name));
        step.names("start", request.start());
        step.names("clear", request.clear());
        request.acks().forEach(Acks::check);
        for (Move move : request.moves()) {
            step.name("move", move.workload());
            step.name("move", move.to());
        }
        step.atLeast("rebalance.maxMoves", request.rebalanceMaxMoves(), 0);
        // Each dimension gets a column over all nodes, so a flood of them is stopped before any is made.
        Set<String> dimensions = new HashSet<>();
        request.nodes()
                .forEach(node -> Stream.of(node.capacity(), node.reserved(), node.overcommit())
                        .forEach(patch -> dimensions.addAll(patch.set().keySet())));
        long adopted = 0;
        for (WorkloadChange change : request.workloads()) {
            dimensions.addAll(change.spec().demand().dimensions());
            adopted += change.runningOn().size();
        }
        step.atMost("dimensions", dimensions.size(), Limits.DIMENSIONS);
        step.atMost("adopted instances", adopted, Limits.INSTANCES);
    }
}
