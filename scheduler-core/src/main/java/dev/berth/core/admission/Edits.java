package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Weighers;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A request as a list of small edits, in the order in which its keys take effect. Each depends only on the pool as it then is. */
final class Edits {
    private final Pool pool;
    private final Chooser chooser;
    private final Request request;
    private final WorkloadEdits workloads;

    Edits(Pool pool, Chooser chooser, Request request, long inputSeq) {
        this.chooser = chooser;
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
        addEach(request.nodes(), edits, change -> {
            Node known = pool.nodes().named(change.name());
            boolean hadLease = known != null && known.spec().lease() != null;
            setNode(change);
            revive(pool.nodes().get(change.name()), hadLease);
            DeviceWarnings.of(pool, change).forEach(this::warn);
        });
        ReservationEdits reservations = new ReservationEdits(pool);
        addEach(request.reservations(), edits, reservations::set);
        Map<String, List<WorkloadPatch>> patches = Patches.of(request);
        for (WorkloadChange sent : request.workloads()) {
            WorkloadChange change = patches.containsKey(sent.spec().name())
                    ? Patches.apply(patches.remove(sent.spec().name()), sent)
                    : sent;
            edits.add(() -> workloads.set(change));
            for (int i = 0; i < change.runningOn().size(); i++) {
                int number = i;
                edits.add(() -> workloads.adopt(change, number));
            }
        }
        patches.forEach((name, ofOne) -> edits.add(() -> workloads.patch(name, ofOne)));
        addEach(request.removeWorkloads(), edits, name -> workloads.remove(name));
        addEach(request.removeNodes(), edits, name -> removeNode(name));
        addEach(request.removeReservations(), edits, reservations::remove);
        addEach(request.stop(), edits, name -> workloads.setStatus("stop", name, WorkloadStatus.STOPPED));
        addEach(request.start(), edits, name -> workloads.setStatus("start", name, WorkloadStatus.ACTIVE));
        addEach(request.cancel(), edits, workloads::cancel);
        if (!request.attributes().isEmpty()) {
            edits.add(this::writeAttributes);
        }
        addEach(request.moves(), edits, move -> workloads.move(move, chooser));
        addEach(request.clear(), edits, name -> workloads.clear(name));
        addEach(request.lost(), edits, name -> new Reports(pool).declareLost(name));
        addFencing(edits);
        addEach(request.acks(), edits, ack -> new Acks(pool).take(ack));
        Integer maxMoves = request.rebalanceMaxMoves();
        if (maxMoves != null) {
            edits.add(() -> rebalance(maxMoves));
        }
        addEach(request.workloads(), edits, change -> {
            workloads.awaitPresentRuns(change.spec().name());
            workloads.checkScores(change);
            RequestWarnings.of(pool, change.spec()).forEach(this::warn);
        });
        addEach(request.reservations(), edits, reservations::warnOf);
        patches.keySet()
                .forEach(name -> edits.add(() -> RequestWarnings.of(
                                pool, requireNonNull(pool.workload(name)).spec())
                        .forEach(this::warn)));
        return edits;
    }

    private static <T> void addEach(List<T> items, List<Runnable> edits, Consumer<T> edit) {
        for (int i = 0; i < items.size(); i++) {
            T item = items.get(i);
            edits.add(() -> edit.accept(item));
        }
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
    private void revive(Node node, boolean hadLease) {
        NodeState.Health health = node.health();
        if (health.liveness() == Liveness.LIVE
                ? health.fenced()
                : node.spec().lease() == null && (hadLease || health.fenced())) {
            pool.record(new NodeFact.LivenessSet(node.name(), Liveness.LIVE));
        }
    }

    /** Beside workloads they are a picture of the moment, as {@code runningOn} is, so a file that has them can be applied again. */
    private void writeAttributes() {
        if (request.workloads().stream().allMatch(workloads::isNew)) {
            request.attributes().forEach(this::write);
        } else {
            warn(
                    "attributes: none is written, as the step sends a workload that the pool has, whose hosts may know better. To write them, send them in a step of their own");
        }
    }

    private void write(Attribute attribute) {
        String obstacle = new Attributes(pool).write(attribute);
        if (obstacle != null) {
            throw new RefusedException(obstacle);
        }
    }

    private void addFencing(List<Runnable> edits) {
        if (request.fencing().isEmpty() && request.fenced().isEmpty()) {
            return;
        }
        FenceTries tries = new FenceTries(pool);
        Set<String> switchedOff = request.fencing().stream()
                .filter(it -> it.stage() == FenceTry.Stage.SUCCEEDED)
                .map(FenceTry::node)
                .collect(Collectors.toSet());
        addEach(request.fencing(), edits, tries::take);
        addEach(request.fenced(), edits, name -> tries.fence(name, switchedOff.contains(name)));
    }

    /** With no moves, it calls off one that is between its turns. */
    private void rebalance(int maxMoves) {
        if (maxMoves > 0 || pool.rebalanceRests()) {
            pool.record(new PoolFact.RebalanceSet(maxMoves));
        }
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
