package dev.berth.core.explain;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.host.Pacing;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Recovery;
import dev.berth.core.publish.PublishBlocker;
import dev.berth.core.publish.PublishBlockers;
import dev.berth.core.publish.RoleChanges;
import dev.berth.core.report.Finding;
import dev.berth.core.role.Election;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an instance waits for from hosts, and what a node's loss had to do with its leaving. */
record HostExplainer(Pool pool) {
    private static final int SHOWN = 5;

    /** What is outstanding for the first few instances that have anything: the one asked about, then those in trouble. */
    List<Finding> outstanding(Workload workload, @Nullable Instance asked) {
        PublishBlockers publishBlockers = new PublishBlockers(pool);
        RolloutExplainer rollout = new RolloutExplainer(pool, workload);
        Set<Finding> findings = new LinkedHashSet<>();
        workload.instances()
                .sorted(Comparator.comparing((Instance instance) -> instance != asked)
                        .thenComparing(LostCopy.MOST_PRESSING)
                        .thenComparing(instance ->
                                !instance.isStuck() && instance.failures().inARow() == 0))
                .map(instance -> outstanding(instance, publishBlockers, rollout))
                .filter(found -> !found.isEmpty())
                .limit(SHOWN)
                .forEachOrdered(findings::addAll);
        findings.addAll(new RoleExplainer(pool).outstanding(workload));
        findings.addAll(rollout.findings());
        findings.addAll(FailureExplainer.badEnds(workload));
        return List.copyOf(findings);
    }

    private List<Finding> outstanding(Instance instance, PublishBlockers publishBlockers, RolloutExplainer rollout) {
        List<Finding> findings = new ArrayList<>(new FailureExplainer(pool).failing(instance));
        findings.addAll(SurgeFindings.ofSuccessor(instance));
        PublishBlocker blocker = publishBlockers.of(instance);
        String action = blocker == null
                ? instance.awaitsSuccessor() ? "stop" : "restart"
                : instance.causeOfStop() != null ? "stop" : "start";
        blocker = blocker != null || rollout.covers(instance) ? blocker : publishBlockers.toRestart(instance);
        if (blocker != null && holds(blocker, instance)) {
            findings.add(withheld(instance, action, blocker));
        }
        DeviceExplainer.outstanding(instance).ifPresent(findings::add);
        findings.addAll(changeOfRole(instance));
        InstanceState.StoppingCopy stoppingCopy = instance.stoppingCopy();
        Diagnosis said = instance.isStuck() ? FailureExplainer.lastDiagnosis(instance) : Diagnosis.NONE;
        if (stoppingCopy != null) {
            findings.add(new HostFindings.Unconfirmed(
                    instance.toString(),
                    stoppingCopy.node(),
                    stoppingCopy.stuck(),
                    stoppingCopy.sinceMs(),
                    said.cause(),
                    said.output()));
        } else if (instance.isStuck()) {
            findings.add(new FailureFindings.Stuck(instance.host().name(), said.cause(), said.output()));
        }
        if (instance.occupiesHost() && instance.host().health().isLost()) {
            findings.add(outOfReach(instance));
        }
        findings.addAll(FenceFindings.of(pool, instance));
        return findings;
    }

    private List<Finding> changeOfRole(Instance instance) {
        List<Finding> findings = new ArrayList<>();
        RoleState role = instance.role();
        if (role.step().awaitsAck() && instance.copy() != null && instance.occupiesHost()) {
            findings.add(new RoleFindings.Unanswered(
                    instance.toString(), instance.host().name(), role.step().toldRole(), role.toldMs()));
        }
        PublishBlocker blocker = new RoleChanges(pool).of(instance);
        if (blocker != null) {
            findings.add(withheld(instance, RoleChanges.isDemotionDue(instance) ? "demotion" : "promotion", blocker));
        }
        return findings;
    }

    private static Finding withheld(Instance instance, String action, PublishBlocker blocker) {
        boolean forRoom = blocker.kind() == PublishBlocker.Kind.ROOM;
        List<Instance> others = forRoom
                ? DeviceExplainer.inTheWay(instance, blocker.blockers().get())
                : blocker.blockers().get();
        // What runs on undisturbed is in the way only by its role.
        boolean forRole = !others.isEmpty()
                && others.stream()
                        .allMatch(other -> Election.runs(other)
                                && switch (blocker.kind()) {
                                    case APART, DEPENDENTS -> true;
                                    case AFTER ->
                                        other.isChosen() != (other.role().step() == RoleState.Step.PROMOTED)
                                                || other.role().step().awaitsAck();
                                    default -> false;
                                });
        return new HostFindings.Withheld(
                instance.toString(),
                action,
                (instance.copy() != null ? instance.host() : instance.node()).name(),
                blocker.kind(),
                others.stream().map(Instance::toString).toList(),
                forRole,
                !forRoom
                        ? List.of()
                        : instance.devices().stream()
                                .filter(id -> others.stream()
                                        .anyMatch(other ->
                                                other.hosted().devices().contains(id)))
                                .toList());
    }

    /** A paused pool paces nothing, so there an instance may lack its turn only for the pause, which is told apart. */
    private boolean holds(PublishBlocker blocker, Instance instance) {
        return switch (blocker.kind()) {
            case PACED ->
                !blocker.blockers().get().isEmpty()
                        || !DependencyCount.mayStart(pool, instance.workload())
                        || Pacing.awaitsJob(pool, instance.workload());
            case LOST -> instance.host().health().isLost();
            default -> true;
        };
    }

    private Finding outOfReach(Instance instance) {
        Node host = instance.host();
        long dueMs = NodeLosses.dueMs(pool, instance);
        Brake brake = pool.brake();
        return new HostFindings.OutOfReach(
                host.name(),
                host.health().sinceMs(),
                NodeLosses.promise(instance),
                brake != null && brake.on(),
                instance.hasFrozenCopy(),
                instance.workload().ifNodeLost() == Recovery.IfNodeLost.FENCE
                        && NodeLosses.promise(instance) != Recovery.IfNodeLost.FENCE,
                instance.workload().ifNodeLost() == Recovery.IfNodeLost.REPLACE && instance.mayBePrimary(),
                dueMs == Timers.NEVER ? null : Math.max(dueMs, host.health().sinceMs()));
    }

    /** For an instance whose copy on the node counts as lost. */
    Finding lost(Instance instance, Node node) {
        NodeState.Health health = node.health();
        if (!health.isLost()) {
            InstanceState.Copy copy = instance.copy();
            return new HostFindings.Returned(node.name(), copy != null && health.fencedSeq() > copy.generation());
        }
        return new HostFindings.Lost(
                node.name(),
                health.fenced(),
                requireNonNullElse(node.spec().lease(), Duration.ZERO).toMillis(),
                health.sinceMs(),
                instance.workload().ifNodeLost());
    }
}
