package dev.berth.core.upkeep;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Figures;
import dev.berth.core.model.NodeMode;
import dev.berth.core.move.Overload;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Column;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.stream.Collectors;

/** Removes the nodes that have drained for it, and warns once of each that stays past its limit. */
public final class NodeUpkeep extends Duty {
    private final Pool pool;
    private final Agenda<Node> agenda = new Agenda<>(Node.BY_NAME);

    public NodeUpkeep(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.UPSETS;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.freed(), this::isDue);
        for (Instance instance : changes.instances()) {
            if (instance.isStuck()) {
                agenda.add(instance.host());
            }
        }
        agenda.addIf(changes.hosts(), node -> node.state().presence() == NodeState.Presence.LEAVING);
        for (Workload workload : changes.rechecked()) {
            for (Instance instance : workload.placed()) {
                if (!changes.freed().contains(instance.node()) && isDue(instance.node())) {
                    agenda.add(instance.node());
                }
            }
        }
    }

    private boolean isDue(Node node) {
        return node.state().presence() == NodeState.Presence.LEAVING
                || node.state().overloadNoted()
                || !Overload.exceeded(pool, node).isEmpty();
    }

    @Override
    public boolean step() {
        return agenda.step(node -> {
            if (node.isGone()) {
                return false;
            }
            List<Column> exceeded = Overload.exceeded(pool, node);
            if (node.state().presence() == NodeState.Presence.LEAVING
                    && node.everyone().findAny().isEmpty()
                    && node.mode() != NodeMode.FROZEN) {
                pool.record(new NodeFact.NodeRemoved(node.name()));
            } else if (exceeded.isEmpty() == node.state().overloadNoted()) {
                pool.record(new NodeFact.OverloadNoted(node.name(), !exceeded.isEmpty()));
                if (!exceeded.isEmpty()) {
                    pool.record(new PoolFact.Warned("node " + node + " is overloaded (" + describe(exceeded, node)
                            + "), and nothing more can move off it"));
                }
            }
            return false;
        });
    }

    public static String describe(List<Column> exceeded, Node node) {
        return exceeded.stream()
                .map(column -> column.dimension() + ": " + describe(column, node))
                .collect(Collectors.joining("; "));
    }

    private static String describe(Column column, Node node) {
        int slot = node.slot();
        NodeDevices devices = node.devices();
        if (devices != null && !devices.excess().lacking(column.dimension()).isEmpty()) {
            return "no device has room for " + Figures.some(devices.excess().lacking(column.dimension()));
        }
        int device = devices == null ? -1 : devices.excess().firstPastLimit(column.dimension());
        if (devices != null && device >= 0) {
            int dimension = devices.layout().dimensions().indexOf(column.dimension());
            return Figures.amount(devices.room().used(device, dimension)) + " used of "
                    + Figures.amount(devices.layout().limit(device, dimension)) + " on "
                    + devices.layout().devices().get(device).id();
        }
        return column.free(slot) < 0
                ? Figures.amount(column.used(slot)) + " used of " + Figures.amount(column.limit(slot))
                : "an instance is larger than its capacity of " + Figures.amount(column.capacity(slot));
    }
}
