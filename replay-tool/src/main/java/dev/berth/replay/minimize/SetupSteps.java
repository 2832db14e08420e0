package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.RequestTree;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Setting;
import dev.berth.core.model.WorkloadChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Steps that set a pool up as it stood, with {@code runningOn} and {@code promotedOn}. They are near enough for most decisions, but carry no
 * failure count, past use, hold, timer or move under way.
 */
final class SetupSteps {
    /** Keeps a step well inside the limit for a request. */
    private static final int ENTRIES_PER_STEP = 1000;

    private final Policy policy;
    private final List<NodeState> nodes;
    private final List<WorkloadState> workloads;
    private final List<Reservation> reservations;
    private final Map<String, List<InstanceState>> placed;

    SetupSteps(List<Entity> entities) {
        policy = all(entities, PolicyState.class).stream()
                .map(PolicyState::policy)
                .findFirst()
                .orElse(Policy.DEFAULT);
        nodes = all(entities, NodeState.class).stream()
                .filter(node -> node.presence() != NodeState.Presence.REMOVED)
                .sorted(Comparator.comparing(node -> node.spec().name()))
                .toList();
        reservations = Lists.transform(all(entities, ReservationState.class), ReservationState::spec);
        placed = all(entities, InstanceState.class).stream()
                .filter(instance -> instance.seat().stage() == Stage.PLACED)
                .sorted(Comparator.comparingInt(instance -> instance.id().number()))
                .collect(Collectors.groupingBy(instance -> instance.id().workload()));
        workloads = all(entities, WorkloadState.class).stream()
                .filter(workload -> workload.status() != WorkloadStatus.LEAVING)
                .sorted(Comparator.comparingLong(this::age))
                .toList();
    }

    List<ObjectNode> steps() {
        List<Request> requests = new ArrayList<>();
        requests.add(request().policy(policy(true)).build());
        for (List<NodeState> some : Lists.partition(nodes, ENTRIES_PER_STEP)) {
            requests.add(request()
                    .nodes(some.stream()
                            .map(node -> change(NodeSpec.blank(node.spec().name()), definition(node)))
                            .toList())
                    .build());
        }
        write(nodes.stream().map(NodeState::attributes), requests);
        for (List<WorkloadState> some : Lists.partition(workloads, ENTRIES_PER_STEP)) {
            requests.add(
                    request().workloads(Lists.transform(some, this::change)).build());
        }
        write(workloads.stream().map(WorkloadState::attributes), requests);
        for (List<Reservation> some : Lists.partition(reservations, ENTRIES_PER_STEP)) {
            requests.add(request().reservations(some).build());
        }
        requests.add(request().policy(policy(policy.paused())).build());
        for (List<Ack> some : Lists.partition(confirmations(), ENTRIES_PER_STEP)) {
            requests.add(request().acks(some).build());
        }
        List<ObjectNode> steps = new ArrayList<>(Lists.transform(requests, RequestTree::of));
        steps.add(new Mapping()
                .put("silence", names(node -> node.health().liveness() != Liveness.LIVE))
                .put("fenced", names(node -> node.health().fenced()))
                .build());
        return steps;
    }

    private static void write(Stream<Map<String, Attribute>> attributes, List<Request> requests) {
        for (List<Attribute> some :
                Lists.partition(attributes.flatMap(it -> it.values().stream()).toList(), ENTRIES_PER_STEP)) {
            requests.add(request().attributes(some).build());
        }
    }

    /** Without its attributes, which as labels would hide whatever is written later, and without the sums of its devices. */
    static NodeSpec definition(NodeState node) {
        NodeSpec it = node.withAttributes(Map.of()).effective();
        Amounts reported = node.report() == null ? Amounts.NONE : node.report().capacity();
        Amounts pooled =
                new Amounts(Patch.setting(node.spec().capacity().thousandths()).applyTo(reported.thousandths()));
        return new NodeSpec(
                it.name(),
                pooled,
                it.reserved(),
                it.overcommit(),
                it.labels(),
                it.metrics(),
                it.accepts(),
                it.mode(),
                it.confirms(),
                it.lease(),
                it.devices(),
                it.brokenDevices());
    }

    /** The entry of {@code nodes} that turns the one into the other. */
    static NodeChange change(NodeSpec old, NodeSpec next) {
        boolean confirms = Boolean.TRUE.equals(next.confirms());
        return new NodeChange(
                next.name(),
                patch(old.capacity().thousandths(), next.capacity().thousandths()),
                patch(old.reserved().thousandths(), next.reserved().thousandths()),
                patch(old.overcommit().thousandths(), next.overcommit().thousandths()),
                patch(old.labels(), next.labels()),
                patch(old.metrics(), next.metrics()),
                Objects.equals(old.accepts(), next.accepts()) ? null : new Setting<>(next.accepts()),
                old.mode() == next.mode() ? null : next.mode(),
                Boolean.TRUE.equals(old.confirms()) == confirms ? null : confirms,
                Objects.equals(old.lease(), next.lease()) ? null : new Setting<>(next.lease()),
                old.devices().equals(next.devices()) ? null : next.devices(),
                old.brokenDevices().equals(next.brokenDevices()) ? null : next.brokenDevices());
    }

    private static <V> Patch<V> patch(Map<String, V> old, Map<String, V> next) {
        return new Patch<>(
                Sets.difference(next.entrySet(), old.entrySet()).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                Sets.difference(old.keySet(), next.keySet()));
    }

    private WorkloadChange change(WorkloadState workload) {
        List<String> runningOn = placedOf(workload).stream()
                .map(instance -> Objects.requireNonNull(instance.seat().node()))
                .toList();
        return new WorkloadChange(
                workload.spec(),
                workload.status() == WorkloadStatus.STOPPED ? true : null,
                runningOn,
                promotedOn(workload));
    }

    /** One that has lost its score would be refused. */
    private List<String> promotedOn(WorkloadState workload) {
        Promotion promote = workload.spec().promote();
        if (promote == null) {
            return List.of();
        }
        List<String> scored = names(node -> promote.score() != null
                || node.effective()
                        .metrics()
                        .containsKey(Promotion.scoreName(workload.spec().name())));
        return placedOf(workload).stream()
                .filter(instance ->
                        instance.role().chosen() && instance.role().step().isToldPromoted())
                .map(instance -> Objects.requireNonNull(instance.seat().node()))
                .filter(scored::contains)
                .limit(promote.count())
                .toList();
    }

    /** The order of adoption stands in for that of starting, which picks victims. */
    private long age(WorkloadState workload) {
        return placedOf(workload).stream()
                .mapToLong(instance -> instance.seat().sinceSeq())
                .max()
                .orElse(workload.askedSeq());
    }

    private List<Ack> confirmations() {
        Set<String> confirming =
                Set.copyOf(names(node -> Boolean.TRUE.equals(node.effective().confirms())));
        List<Ack> acks = new ArrayList<>();
        for (WorkloadState workload : workloads) {
            List<InstanceState> instances = placedOf(workload);
            for (int i = 0; i < instances.size(); i++) {
                InstanceState.Copy copy = instances.get(i).copy();
                if (copy != null && copy.condition().serves() && confirming.contains(copy.node())) {
                    acks.add(new Ack(new InstanceId(workload.spec().name(), i), Ack.Outcome.STARTED, null, null));
                }
            }
        }
        return acks;
    }

    /** The pool is paused while it is set up, so that nothing is decided on a part of it. */
    private PolicyChange policy(boolean paused) {
        Policy values = new PolicyChange(
                        Set.of(PolicyChange.Key.PAUSED),
                        Policy.builder().paused(paused).build())
                .applyTo(policy);
        Set<PolicyChange.Key> keys = paused ? RequestTree.unusualKeys(policy) : Set.of();
        return new PolicyChange(Sets.union(keys, Set.of(PolicyChange.Key.PAUSED)), values);
    }

    private List<InstanceState> placedOf(WorkloadState workload) {
        return placed.getOrDefault(workload.spec().name(), List.of());
    }

    private List<String> names(Predicate<NodeState> wanted) {
        return nodes.stream().filter(wanted).map(node -> node.spec().name()).toList();
    }

    private static Request.Builder request() {
        return Request.withId("snapshot");
    }

    private static <T> List<T> all(List<Entity> entities, Class<T> type) {
        return Lists.newArrayList(Iterables.filter(entities, type));
    }
}
