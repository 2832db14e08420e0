package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.NodeMode;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.DeviceRule;
import dev.berth.core.rule.MaxPerNodeRule;
import dev.berth.core.rule.ModeRule;
import dev.berth.core.rule.NodeRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.Rules;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import org.jspecify.annotations.Nullable;

/** Takes instances off nodes that are draining or reserved, or that their own rules no longer allow. */
public final class NodeRuleEnforcer extends Duty {
    private final Pool pool;
    private final Agenda<Instance> suspects = new Agenda<>(Instance.STABLE_ORDER);

    public NodeRuleEnforcer(Pool pool) {
        this.pool = pool;
    }

    /** What forbids a placed instance to stay, going by its node and its own workload alone. */
    public static @Nullable Rejection objection(Pool pool, Instance instance) {
        Node node = instance.node();
        Workload workload = instance.workload();
        if (node.drains(workload) && !instance.awaitsSuccessor()) {
            return node.mode() == NodeMode.DRAIN
                    ? new ModeRule.Closed(node.mode())
                    : ReservationRule.rejection(requireNonNull(node.reservedAgainst(workload)), workload);
        }
        NodeRule against = Rules.standing(pool, workload).firstAgainst(node.slot());
        if (against != null) {
            return against.reject(node.slot());
        }
        Rejection ofDevices = DeviceRule.objection(pool, instance);
        if (ofDevices != null) {
            return ofDevices;
        }
        WithinRule within =
                workload.spec().within() == null || node.drains(workload) ? null : WithinRule.of(pool, workload);
        if (within != null && !within.allows(node.slot())) {
            return within.reject(node.slot());
        }
        Integer max = workload.spec().maxPerNode();
        int there = max == null ? 0 : workload.placedOn().getOrDefault(node, 0);
        if (max != null
                && there > max
                && node.residents().stream()
                                .filter(other ->
                                        other.workload() == workload && other.startedSeq() < instance.startedSeq())
                                .count()
                        >= max) {
            return new MaxPerNodeRule.Full(there, max);
        }
        return null;
    }

    public static Reason reasonFor(Rejection objection) {
        return objection instanceof ModeRule.Closed || objection instanceof ReservationRule.Reserved
                ? Reason.DRAINED
                : Reason.INELIGIBLE;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public void notice(Changes changes) {
        // By workload first, which is the agenda's order.
        changes.rechecked().forEach(workload -> workload.placed().forEach(this::suspect));
        changes.nodes().forEach(node -> node.residents().forEach(this::suspect));
        if (pool.counts().concerns().contains(Concern.SURGES)) {
            suspects.addIf(changes.instances(), Instance::isOnDrainingNode);
        }
    }

    private void suspect(Instance instance) {
        if (instance.isOnDrainingNode()
                || instance.workload().spec().maxPerNode() != null
                || instance.workload().spec().within() != null
                || DeviceRule.mayObject(instance)
                || Rules.anyStandingBinds(pool, instance.workload())) {
            suspects.add(instance);
        }
    }

    @Override
    public boolean step() {
        return suspects.step(instance -> {
            Rejection objection = instance.isPlaced() && !instance.isFixed() ? objection(pool, instance) : null;
            if (objection != null) {
                Reseating.force(pool, instance, reasonFor(objection), null);
            }
            return false;
        });
    }
}
