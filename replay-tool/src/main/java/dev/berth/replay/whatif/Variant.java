package dev.berth.replay.whatif;

import com.google.common.collect.Lists;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A fork of a pool in which some assignments hold, whatever later requests say. */
public final class Variant {
    private final Engine engine;
    private final List<Assignment> assignments;
    private final Set<Assignment> used = new HashSet<>();
    private final List<WorkloadPatch> redefined = new ArrayList<>();
    private final List<NodeChange> nodes = new ArrayList<>();
    private Policy policy = Policy.DEFAULT;

    public Variant(List<Entity> state, List<Assignment> assignments) {
        this.assignments = assignments;
        for (Entity entity : state) {
            if (entity instanceof PolicyState set) {
                policy = set.policy();
            } else if (entity instanceof WorkloadState workload
                    && workload.status() != WorkloadStatus.LEAVING
                    && assignments.stream().anyMatch(it -> it.bearsOn(workload.spec()))) {
                redefined.add(WorkloadPatch.setting(workload.spec(), EnumSet.allOf(WorkloadKey.class)));
            } else if (entity instanceof NodeState node
                    && isSafeToSet(node)
                    && assignments.stream()
                            .anyMatch(it -> it.bearsOnNode(node.spec().name()))) {
                nodes.add(NodeChange.none(node.spec().name()));
            }
        }
        this.engine = Engine.restore(state);
    }

    /**
     * A fork whose policy has the assignment from the start, unchecked and with no pass of its own. That spares a large
     * pool half the work. Null for an assignment to a workload or a node.
     */
    public static @Nullable Variant underPolicy(List<Entity> state, Assignment assignment) {
        if (assignment.keys().isEmpty()) {
            return null;
        }
        return new Variant(
                Lists.transform(
                        state,
                        it -> it instanceof PolicyState set ? new PolicyState(assignment.applyTo(set.policy())) : it),
                List.of(assignment));
    }

    /** The pass that puts the assignments in force, checked like any request. It is empty if there are none. */
    public List<Entry> begin(long timeMs) {
        return assignments.isEmpty()
                ? List.of()
                : decide(
                        Request.withId("what-if")
                                .policy(new PolicyChange(Set.of(), policy))
                                .nodes(nodes)
                                .patches(redefined)
                                .build(),
                        timeMs);
    }

    public List<Entry> decide(Input input, long timeMs) {
        List<Entry> pass = engine.decide(
                input instanceof Request request
                        ? overridden(request)
                        : input instanceof CapacityReport report ? overridden(report) : input,
                timeMs);
        for (Entry entry : pass) {
            if (entry.event() instanceof PoolFact.PolicySet set) {
                policy = set.policy();
            }
        }
        return pass;
    }

    /** Why the pass's input was refused, or null. */
    public static @Nullable String refusal(List<Entry> pass) {
        return !pass.isEmpty() && pass.get(pass.size() - 1).event() instanceof Event.Closed closed
                ? closed.cause()
                : null;
    }

    /** Whether the pool gives less than an assigned quota or share. */
    public boolean isScaledDown() {
        return assignments.stream().anyMatch(it -> it.scaledDown(engine).isPresent());
    }

    Engine engine() {
        return engine;
    }

    /** Those that have named nothing that the pool had. */
    List<Assignment> unused() {
        return assignments.stream().filter(it -> !used.contains(it)).toList();
    }

    /** Whether a strategy is assigned that the pool's weighers leave without effect. */
    boolean ignoresStrategy() {
        return policy.weighers() != null
                && assignments.stream().anyMatch(it -> it.keys().contains(PolicyChange.Key.STRATEGY));
    }

    /** An entry would take back a removal, or end a fencing. */
    private static boolean isSafeToSet(NodeState node) {
        return node.presence() == NodeState.Presence.PRESENT && !node.health().fenced();
    }

    private Request overridden(Request request) {
        PolicyChange change = request.policy();
        return request.toBuilder()
                .policy(change == null ? null : overridden(change))
                .nodes(request.nodes().stream().map(this::overridden).toList())
                .workloads(request.workloads().stream().map(this::overridden).toList())
                .patches(request.patches().stream().map(this::overridden).toList())
                .build();
    }

    private NodeChange overridden(NodeChange change) {
        NodeChange next = change;
        for (Assignment assignment : ofNode(change.name())) {
            next = assignment.applyTo(next);
        }
        return next;
    }

    private CapacityReport overridden(CapacityReport report) {
        CapacityReport next = report;
        for (Assignment assignment : ofNode(report.node())) {
            next = assignment.applyTo(next);
        }
        return next;
    }

    /** They count as used from then on. */
    private List<Assignment> ofNode(String node) {
        List<Assignment> found =
                assignments.stream().filter(it -> it.bearsOnNode(node)).toList();
        used.addAll(found);
        return found;
    }

    private PolicyChange overridden(PolicyChange change) {
        Set<PolicyChange.Key> keys = new HashSet<>(change.keys());
        Policy next = change.applyTo(policy);
        for (Assignment assignment : assignments) {
            if (assignment.bearsOn(next)) {
                used.add(assignment);
                keys.addAll(assignment.keys());
                next = assignment.applyTo(next);
            }
        }
        return new PolicyChange(keys, next);
    }

    /** A value for a field that the patch does not set has no effect. */
    private WorkloadPatch overridden(WorkloadPatch patch) {
        return patch.withValues(overridden(WorkloadChange.of(patch.values())).spec());
    }

    private WorkloadChange overridden(WorkloadChange change) {
        WorkloadSpec spec = change.spec();
        for (Assignment assignment : assignments) {
            if (assignment.bearsOn(spec)) {
                used.add(assignment);
                spec = assignment.applyTo(spec);
            }
        }
        return new WorkloadChange(spec, change.stopped(), change.runningOn(), change.promotedOn());
    }
}
