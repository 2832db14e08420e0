package dev.berth.core.admission;

import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.placement.Weighers;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;

/** A request as a list of small edits, in the order in which its keys take effect. Each depends only on the pool as it then is. */
final class Edits {
    private final Pool pool;
    private final Request request;
    private final WorkloadEdits workloads;

    Edits(Pool pool, Request request, long inputSeq) {
        this.pool = pool;
        this.request = request;
        this.workloads = new WorkloadEdits(pool, inputSeq);
    }

    List<Runnable> list() {
        List<Runnable> edits = new ArrayList<>();
        PolicyChange policy = request.policy();
        if (policy != null) {
            edits.add(() -> setPolicy(policy));
        }
        request.nodes()
                .forEach(change -> edits.add(() -> {
                    setNode(change);
                    revive(pool.nodes().get(change.name()));
                }));
        for (WorkloadChange change : request.workloads()) {
            edits.add(() -> workloads.set(change));
            for (int i = 0; i < change.runningOn().size(); i++) {
                int number = i;
                edits.add(() -> workloads.adopt(change, number));
            }
        }
        request.removeWorkloads().forEach(name -> edits.add(() -> workloads.remove(name)));
        request.removeNodes().forEach(name -> edits.add(() -> removeNode(name)));
        request.stop().forEach(name -> edits.add(() -> workloads.setStatus("stop", name, WorkloadStatus.STOPPED)));
        request.start().forEach(name -> edits.add(() -> workloads.setStatus("start", name, WorkloadStatus.ACTIVE)));
        request.moves().forEach(move -> edits.add(() -> workloads.move(move)));
        request.clear().forEach(name -> edits.add(() -> workloads.clear(name)));
        request.fenced().forEach(name -> edits.add(() -> fence(name)));
        request.acks().forEach(ack -> edits.add(() -> new Acks(pool).take(ack)));
        Integer maxMoves = request.rebalanceMaxMoves();
        if (maxMoves != null && maxMoves > 0) {
            edits.add(() -> pool.record(new PoolFact.RebalanceSet(maxMoves)));
        }
        request.workloads()
                .forEach(change -> edits.add(() -> {
                    workloads.awaitPresentRuns(change.spec().name());
                    RequestWarnings.of(pool, change.spec()).forEach(this::warn);
                }));
        return edits;
    }

    private void setPolicy(PolicyChange change) {
        Policy before = pool.policy();
        Policy policy = change.applyTo(before);
        if (!policy.equals(before)) {
            pool.record(new PoolFact.PolicySet(policy));
        }
        if (Weighers.needDemands(policy) && !Weighers.needDemands(before)) {
            new DemandCounts(pool).addPresent();
        }
        RequestWarnings.of(pool, change, before).forEach(this::warn);
    }

    private void setNode(NodeChange change) {
        NodeState old = pool.nodeState(change.name());
        NodeSpec spec = change.applyTo(old == null ? NodeSpec.blank(change.name()) : old.spec());
        NodeChecks.checkMerged(spec);
        if (old != null && old.presence() == NodeState.Presence.PRESENT && spec.equals(old.spec())) {
            return;
        }
        pool.record(new NodeFact.NodeSet(spec));
        PoolChecks.checkNodeCount(pool);
        // An entry is the only way to thaw a node, so it must not take back a removal that waits for the thaw.
        if (old != null
                && old.presence() == NodeState.Presence.LEAVING
                && old.spec().mode() == NodeMode.FROZEN) {
            pool.record(new NodeFact.NodeLeaving(change.name()));
        }
    }

    /** An entry ends the fencing of a node that was never silent, and a node that has lost its lease cannot be silent. */
    private void revive(Node node) {
        NodeState.Health health = node.health();
        if (health.liveness() == Liveness.LIVE ? health.fenced() : node.spec().lease() == null) {
            pool.record(new NodeFact.LivenessSet(node.name(), Liveness.LIVE));
        }
    }

    private void fence(String name) {
        Node node = pool.nodes().named(name);
        if (node == null) {
            throw new RefusedException("fenced: there is no node " + name);
        }
        if (node.spec().lease() != null && node.health().isFine()) {
            warn("fenced: node " + name
                    + " is still reporting. Its work is replaced now, and runs twice unless the host is off."
                    + " If that was a slip, nodes: [{name: " + name + "}] brings the node back");
        }
        pool.record(new NodeFact.NodeFenced(name));
    }

    private void removeNode(String name) {
        Node node = pool.nodes().named(name);
        if (node == null) {
            warn("remove: there is no node " + name);
        } else if (node.state().presence() == NodeState.Presence.PRESENT) {
            pool.record(new NodeFact.NodeLeaving(name));
        }
    }

    private void warn(String text) {
        pool.record(new PoolFact.Warned(text));
    }
}
