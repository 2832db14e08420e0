package dev.berth.core.move;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.NodeMode;
import dev.berth.core.placement.Chooser;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.MaxPerNodeRule;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.rule.StuckRivalRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides anew for an instance whose start is not yet published, when its node no longer takes it. */
public final class PendingStartRecheck extends Duty {
    private final Pool pool;
    private final Chooser chooser;
    private final Agenda<Node> agenda = new Agenda<>(Node.BY_NAME);

    public PendingStartRecheck(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.nodes(), node -> !node.residents().isEmpty());
        agenda.addIf(changes.freed(), Node::hasBrokenDevices);
        changes.nodes()
                .forEach(node -> node.lingering().stream()
                        .filter(Instance::isPutOff)
                        .forEach(instance -> agenda.add(instance.node())));
        for (Workload dependent : changes.neighbours().dependents()) {
            Iterables.filter(dependent.lingering(), Instance::isPutOff)
                    .forEach(instance -> agenda.add(instance.node()));
        }
        if (pool.counts().anyIsStuck()) {
            changes.neighbours()
                    .rivals()
                    .forEach(workload -> workload.placed().forEach(instance -> agenda.add(instance.node())));
        }
        for (Instance instance : changes.instances()) {
            if (instance.isStuck()) {
                agenda.add(instance.host());
            }
            if (instance.isOnTrial() && instance.isPlaced() && instance.isBannedFrom(instance.node())) {
                agenda.add(instance.node());
            }
            if (instance.isRestartingInPlace()
                    ? instance.node().health().isLost() || lacksDevices(instance)
                    : instance.isPlaced() && instance.copy() != null && Overload.addsToTheExcess(instance)) {
                agenda.add(instance.node());
            }
        }
        for (Workload workload : changes.rechecked()) {
            for (Instance instance : workload.placed()) {
                if (workload.wantsInstances() && !changes.nodes().contains(instance.node())) {
                    agenda.add(instance.node());
                }
            }
        }
    }

    @Override
    public boolean step() {
        return agenda.step(node -> {
            Optional<Instance> unwelcome =
                    node.residents().stream().filter(this::isUnwelcome).min(Instance.JUNIOR_FIRST);
            unwelcome.ifPresent(this::takeBack);
            return unwelcome.isPresent();
        });
    }

    private boolean isUnwelcome(Instance instance) {
        Node node = instance.node();
        if (instance.staysPut() || instance.workload().isFrozen()) {
            return false;
        }
        // A restart in place keeps its room, and a migration that has begun arrives, even on a node that takes nothing
        // new.
        if (instance.isRestartingInPlace()) {
            return (node.health().isLost() || lacksDevices(instance)) && !instance.isFrozen();
        }
        // The copy may have reached a node that is merely lost, and is then given up like any other there.
        if (instance.isMigrating()) {
            return node.health().fenced() && !instance.isFrozen();
        }
        if (instance.isBannedFrom(node)
                || hasLostItsCause(instance)
                || hasStuckRival(instance)
                || MaxPerNodeRule.isCrowdedOut(instance)) {
            return true;
        }
        return !pool.nodes().isActive(node.slot())
                || instance.isOnDrainingNode()
                || Overload.addsToTheExcess(instance)
                || (instance.movesByChoice()
                        && !Rules.standing(pool, instance.workload()).allow(node.slot()));
    }

    /** The room that a restart in place keeps is that of the devices which it had. */
    private static boolean lacksDevices(Instance instance) {
        NodeDevices devices = instance.node().devices();
        return devices != null
                && (instance.devices()
                                .equals(instance.state().past().allocation().devices())
                        ? devices.lacks(instance)
                        : devices.excess().overloads(instance));
    }

    /** So that a rolling drain can be called off, and a move that cannot begin keeps nobody waiting for its room. */
    private boolean hasLostItsCause(Instance instance) {
        if (!instance.isPutOff() || !instance.movesByChoice()) {
            return false;
        }
        if (!DependencyCount.allMet(pool, instance.workload(), DependencyCount.Counting.PLACED_OR_DISPLACED)) {
            return true;
        }
        return requireNonNull(instance.causeOfStop()).reason() == Reason.DRAINED
                ? instance.host().mode() != NodeMode.EVACUATE && !hasFollowedOthers(instance)
                : Double.isInfinite(instance.workload().stickiness(pool.policy()));
    }

    /** Whether some of its {@code within} have left for another value already, so that it could not stay where it runs. */
    private static boolean hasFollowedOthers(Instance instance) {
        String label = instance.workload().spec().within();
        return label != null
                && !Objects.equals(
                        WithinRule.valueOf(instance.host(), label), WithinRule.valueOf(instance.node(), label))
                && Iterables.any(instance.workload().placed(), other -> !other.isPutOff() && !other.isOnDrainingNode());
    }

    private boolean hasStuckRival(Instance instance) {
        NodeRule rule = StuckRivalRule.prepare(pool, instance.workload());
        return rule != null && !rule.allows(instance.node().slot());
    }

    /** What was only moving by choice still runs where it did, and stays there with its followers. */
    private void takeBack(Instance instance) {
        if (!instance.movesByChoice()) {
            Reseating.force(pool, instance, Reason.INELIGIBLE, null);
            return;
        }
        try (Reseating callOff = new Reseating(pool, chooser, Change.FORCED)) {
            callOff.lift(List.of(instance), Reason.INELIGIBLE, null);
            for (Instance lifted : callOff.lifted()) {
                if (lifted.copy() != null && lifted.host() == instance.host()) {
                    callOff.putBack(lifted, lifted.host());
                }
            }
            callOff.commit();
        }
    }
}
