package dev.berth.replay.statements;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.graph.Traverser;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A pool's entities at one moment, read plainly: with none of the engine's indexes or rules. */
record State(List<Entity> entities, long nowMs) {
    <T> Stream<T> all(Class<T> kind) {
        return entities.stream().filter(kind::isInstance).map(kind::cast);
    }

    Policy policy() {
        return all(PolicyState.class).map(PolicyState::policy).findFirst().orElse(Policy.DEFAULT);
    }

    List<NodeState> nodes() {
        return all(NodeState.class)
                .filter(node -> node.presence() != NodeState.Presence.REMOVED)
                .toList();
    }

    Optional<NodeState> findNode(String name) {
        return nodes().stream().filter(node -> node.spec().name().equals(name)).findFirst();
    }

    NodeState node(String name) {
        return findNode(name).orElseThrow();
    }

    Optional<WorkloadState> findWorkload(String name) {
        return all(WorkloadState.class)
                .filter(it -> it.spec().name().equals(name))
                .findFirst();
    }

    WorkloadState workload(String name) {
        return findWorkload(name).orElseThrow();
    }

    WorkloadSpec spec(String name) {
        return workload(name).spec();
    }

    WorkloadSpec spec(InstanceState instance) {
        return spec(instance.id().workload());
    }

    InstanceState instance(InstanceId id) {
        return all(InstanceState.class)
                .filter(it -> it.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** As an explanation names it: {@code web/1}, or {@code web} for number 0, and maybe more words after that. */
    InstanceState instance(String named) {
        List<String> parts = Splitter.on('/').splitToList(named.replaceFirst("[ ,].*", ""));
        return instance(new InstanceId(parts.get(0), parts.size() > 1 ? Integer.parseInt(parts.get(1)) : 0));
    }

    List<InstanceState> instances(String workload) {
        return all(InstanceState.class)
                .filter(it -> it.id().workload().equals(workload))
                .toList();
    }

    List<InstanceState> inStage(String workload, Stage stage) {
        return instances(workload).stream()
                .filter(it -> it.seat().stage() == stage)
                .toList();
    }

    List<InstanceState> placed() {
        return all(InstanceState.class)
                .filter(it -> it.seat().stage() == Stage.PLACED)
                .toList();
    }

    List<InstanceState> residents(String node) {
        return placed().stream().filter(it -> node.equals(it.seat().node())).toList();
    }

    static String seat(InstanceState instance) {
        return requireNonNull(instance.seat().node());
    }

    /** The node of its copy or stopping copy. */
    static @Nullable String host(InstanceState instance) {
        return instance.copy() != null
                ? instance.copy().node()
                : instance.stoppingCopy() != null ? instance.stoppingCopy().node() : null;
    }

    static boolean is(InstanceState instance, Condition condition) {
        return instance.copy() != null && instance.copy().condition() == condition;
    }

    /** Whether it has a copy that is to stop, or was told to. */
    static boolean isOnItsWayOut(InstanceState instance) {
        return instance.stoppingCopy() != null
                || (instance.copy() != null
                        && (instance.restart() != null
                                || instance.departure() != null
                                || instance.copy().condition().isOver()));
    }

    /** Every instance has the null role. */
    static boolean isToBe(InstanceState instance, @Nullable Role role) {
        return role == null || instance.role().chosen() == (role == Role.PROMOTED);
    }

    static Diagnosis said(InstanceState instance) {
        FailureRecord.Incident last = instance.past().failures().last();
        return last == null ? Diagnosis.NONE : last.diagnosis();
    }

    NodeMode mode(String node) {
        return node(node).effective().mode();
    }

    boolean takesNewWork(String node) {
        return mode(node) == NodeMode.ACTIVE && node(node).health().isFine();
    }

    boolean isFrozen(InstanceState instance) {
        return workload(instance.id().workload()).isFrozen()
                || Stream.of(host(instance), instance.seat().stage() == Stage.PLACED ? seat(instance) : null)
                        .anyMatch(node -> node != null && mode(node) == NodeMode.FROZEN);
    }

    boolean hasPresentRun(InstanceState instance) {
        return requireNonNull(instance.copy()).allocation().revision()
                == Allocation.of(spec(instance)).revision();
    }

    int failuresOn(String workload, String node) {
        WorkloadState.Failures failures = workload(workload).failures().get(node);
        return failures == null ? 0 : failures.count();
    }

    boolean isBanned(String workload, String node) {
        return failuresOn(workload, node) >= spec(workload).recovery().maxFailures();
    }

    long limit(String name, String dimension) {
        NodeSpec node = node(name).effective();
        long ratio = node.overcommit()
                .thousandths()
                .getOrDefault(dimension, policy().overcommit().thousandths().getOrDefault(dimension, 1000L));
        return Math.max(0, node.capacity().of(dimension) - node.reserved().of(dimension)) * ratio / 1000;
    }

    /** What seats leave of the limit. Copies that outgrow their seats, or are stuck, may take more. */
    long unseated(String node, String dimension) {
        return limit(node, dimension)
                - residents(node).stream()
                        .mapToLong(it -> spec(it).demand().of(dimension))
                        .sum();
    }

    boolean onlySeatsTakeRoom(String node) {
        return all(InstanceState.class)
                .noneMatch(it -> (it.isStuck() && node.equals(host(it)))
                        || (node.equals(it.seat().node())
                                && it.seat().stage() == Stage.PLACED
                                && !(it.copy() != null
                                        && spec(it).demand()
                                                .equals(it.copy().allocation().demand()))
                                && (it.copy() != null || it.past().lastNode() != null)));
    }

    /** The instances that count against groups and counters. */
    List<InstanceState> charged() {
        return all(InstanceState.class)
                .filter(it -> it.seat().stage() == Stage.PLACED || it.isStuck())
                .toList();
    }

    /** A null label stands for the node itself. */
    boolean share(@Nullable String label, String one, String other) {
        String value = label == null ? null : node(one).effective().labels().get(label);
        return label == null
                ? one.equals(other)
                : value != null && value.equals(node(other).effective().labels().get(label));
    }

    static boolean matches(WorkloadSpec owner, Affinity rule, WorkloadSpec other) {
        return rule.workload() != null
                ? rule.workload().equals(other.name())
                : !owner.name().equals(other.name())
                        && other.labels().entrySet().containsAll(rule.labels().entrySet());
    }

    static boolean follows(WorkloadSpec one, WorkloadSpec other) {
        return one.with().stream().anyMatch(rule -> rule.isHard() && matches(one, rule, other));
    }

    static boolean promotionNeeds(WorkloadSpec one, String other) {
        return one.promote() != null && one.promote().targets().anyMatch(other::equals);
    }

    static boolean runsAfter(WorkloadSpec one, String other) {
        return one.startsAfter().stream().anyMatch(entry -> entry.workloads().contains(other));
    }

    /** Whether a hard rule of either forbids the one on its node beside the other on its own. */
    boolean mustPart(WorkloadSpec one, String node, WorkloadSpec other, String otherNode) {
        BiPredicate<WorkloadSpec, WorkloadSpec> shuns = (owner, target) -> owner.apart().stream()
                .anyMatch(rule -> rule.isHard() && matches(owner, rule, target) && share(rule.by(), node, otherNode));
        return shuns.test(one, other) || shuns.test(other, one);
    }

    /** Those that need it, however indirectly, and itself. */
    Set<WorkloadSpec> needers(String workload) {
        return ImmutableSet.copyOf(Traverser.<WorkloadSpec>forGraph(needed -> all(WorkloadState.class)
                        .map(WorkloadState::spec)
                        .filter(other -> runsAfter(other, needed.name())
                                || promotionNeeds(other, needed.name())
                                || follows(other, needed))
                        .toList())
                .breadthFirst(spec(workload)));
    }

    /** Whether that is its own priority, or a higher one of a workload that needs it. */
    boolean mayHavePriority(String workload, int priority) {
        return priority >= spec(workload).priority()
                && needers(workload).stream().anyMatch(it -> it.priority() == priority);
    }

    /** How many instances count towards the entry, on the node or else anywhere. */
    long counted(String workload, List<String> targets, @Nullable Role role, @Nullable String node) {
        return targets.stream()
                .distinct()
                .mapToLong(name -> {
                    Integer finished = workload(workload).sawFinish().get(name);
                    if (finished != null) {
                        return finished;
                    }
                    return inStage(name, Stage.PLACED).stream()
                            .filter(it -> spec(it).kind() == WorkloadKind.SERVICE && isToBe(it, role))
                            .filter(it -> node == null
                                    || spec(workload).with().stream()
                                            .allMatch(rule -> !rule.isHard()
                                                    || !name.equals(rule.workload())
                                                    || (role != null && rule.role() != role)
                                                    || share(rule.by(), node, seat(it))))
                            .count();
                })
                .sum();
    }

    /** How many of the workload's other instances the node's domain has. Nodes without the label make one domain, and one that is being replaced does not count. */
    long spreadBeside(InstanceId id, String by, String node) {
        Function<String, Optional<String>> domain = name -> Optional.ofNullable(
                by.equals(WorkloadSpec.SPREAD_OVER_NODES)
                        ? name
                        : node(name).effective().labels().get(by));
        return inStage(id.workload(), Stage.PLACED).stream()
                .filter(it -> !it.id().equals(id) && domain.apply(seat(it)).equals(domain.apply(node)))
                .filter(it -> instances(id.workload()).stream()
                        .noneMatch(other ->
                                Objects.equals(other.past().replaces(), it.id().number())))
                .count();
    }
}
