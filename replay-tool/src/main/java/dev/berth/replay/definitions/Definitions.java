package dev.berth.replay.definitions;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.steps.RequestTree;
import dev.berth.client.steps.StepCutter;
import dev.berth.client.steps.WorkloadTree;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Setting;
import dev.berth.core.model.WorkloadChange;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What requests have set in a pool, as the parts of a step. What hosts report is no part of it, nor is what is being removed. */
public final class Definitions {
    private final Map<String, NodeState> nodes = new TreeMap<>();
    private final Map<String, WorkloadState> workloads = new LinkedHashMap<>();
    private final Map<String, FinishedJob> finished = new LinkedHashMap<>();
    private final Map<String, Reservation> reservations = new TreeMap<>();
    private final Policy policy;

    public Definitions(Engine engine) {
        policy = engine.policy();
        for (Entity entity : engine.entities()) {
            if (entity instanceof NodeState node && node.presence() != NodeState.Presence.REMOVED) {
                nodes.put(node.spec().name(), node);
            } else if (entity instanceof WorkloadState workload) {
                workloads.put(workload.spec().name(), workload);
            } else if (entity instanceof ReservationState reservation) {
                reservations.put(reservation.name(), reservation.spec());
            } else if (entity instanceof FinishedJob job) {
                finished.put(job.spec().name(), job);
            }
        }
    }

    /** In name order, with those that are being removed. */
    public Map<String, NodeState> nodes() {
        return nodes;
    }

    /** In the order in which they came, with those that are being removed. */
    public Map<String, WorkloadState> workloads() {
        return workloads;
    }

    /** The jobs that have finished, and are still remembered. */
    public Map<String, FinishedJob> finished() {
        return finished;
    }

    /** Empty for a reservation that the pool does not have. */
    public Optional<ObjectNode> reservation(String name) {
        return Optional.ofNullable(reservations.get(name))
                .map(it -> RequestTree.reservation(it).build());
    }

    /** With every key, so that it shows the defaults, and brings them back where it is applied. */
    public ObjectNode policy() {
        return RequestTree.policy(new PolicyChange(EnumSet.allOf(PolicyChange.Key.class), policy))
                .build();
    }

    public static boolean stays(NodeState node) {
        return node.presence() == NodeState.Presence.PRESENT;
    }

    public static boolean stays(WorkloadState workload) {
        return workload.status() != WorkloadStatus.LEAVING;
    }

    public static ObjectNode entry(NodeState node) {
        NodeSpec set = node.spec();
        return RequestTree.node(new NodeChange(
                        set.name(),
                        Patch.setting(set.capacity().thousandths()),
                        Patch.setting(set.reserved().thousandths()),
                        Patch.setting(set.overcommit().thousandths()),
                        Patch.setting(set.labels()),
                        Patch.setting(set.metrics()),
                        set.accepts() == null ? null : new Setting<>(set.accepts()),
                        set.mode() == NodeMode.ACTIVE ? null : set.mode(),
                        set.confirms(),
                        set.lease() == null ? null : new Setting<>(set.lease()),
                        set.devices().isEmpty() ? null : set.devices(),
                        set.brokenDevices().isEmpty() ? null : set.brokenDevices()))
                .build();
    }

    private static ObjectNode entry(WorkloadState workload) {
        return WorkloadTree.of(new WorkloadChange(
                        workload.spec(), workload.status() == WorkloadStatus.STOPPED ? true : null, List.of()))
                .build();
    }

    /** Empty for a workload that is being removed. */
    public Optional<ObjectNode> entryOf(String workload, boolean evenIfFinished) {
        return Optional.ofNullable(workloads.get(workload))
                .filter(Definitions::stays)
                .map(Definitions::entry)
                .or(() -> Optional.ofNullable(finished.get(workload))
                        .filter(job -> evenIfFinished)
                        .map(job ->
                                WorkloadTree.of(WorkloadChange.of(job.spec())).build()));
    }

    /** As few steps as the limit for a request allows. */
    public List<ObjectNode> everything() {
        StepCutter steps = new StepCutter(JsonNodeFactory.instance.objectNode().set("policy", policy()));
        nodes.values().stream().filter(Definitions::stays).forEach(node -> steps.add("nodes", entry(node)));
        reservations
                .values()
                .forEach(it ->
                        steps.add("reservations", RequestTree.reservation(it).build()));
        workloads.values().stream()
                .filter(Definitions::stays)
                .forEach(workload -> steps.add("workloads", entry(workload)));
        return steps.decidedTogether();
    }
}
