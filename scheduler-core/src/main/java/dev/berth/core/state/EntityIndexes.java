package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.expression.Expressions;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes, workloads and instances, and every index that follows from their records. */
final class EntityIndexes {
    final NodeTable nodes = new NodeTable();
    final Map<String, Workload> workloads = new HashMap<>();
    final Map<String, NodeState> removedNodes = new HashMap<>();
    final Relations relations = new Relations(workloads);
    final HoldTable holds = new HoldTable(nodes, workloads);
    final ReservationTable reservations;
    final PoolCounts counts;
    private final Expressions expressions;
    Policy policy = Policy.DEFAULT;
    Ledger ledger;

    EntityIndexes(Expressions expressions) {
        this.expressions = expressions;
        this.counts = new PoolCounts(expressions);
        this.reservations = new ReservationTable(nodes, expressions);
        this.ledger = new Ledger(policy, expressions);
    }

    void setPolicy(Policy next) {
        policy = next;
        ledger = new Ledger(next, expressions);
        for (Node node : nodes.inNameOrder()) {
            nodes.describe(node, next);
            resize(node, 1);
        }
        for (Workload workload : workloads.values()) {
            workload.redefine(workload.state(), workload.demand(), ledger.chargeFor(workload.spec()), next);
            ledger.book(workload.charge(), workload.chargedCount(), workload.waitingCount());
            ledger.host(workload.charge(), workload.hostedCount());
        }
    }

    Edit setNode(String name, @Nullable NodeState before, @Nullable NodeState after) {
        Node node = nodes.named(name);
        removedNodes.remove(name);
        if (node != null) {
            count(node, -1);
        }
        if (after == null || after.presence() == NodeState.Presence.REMOVED) {
            if (node != null) {
                Invariant.check(node.everyone().findAny().isEmpty(), "a node is removed with instances on it", name);
                nodes.remove(node);
                holds.forgetSlots();
            }
            if (after != null) {
                removedNodes.put(name, after);
            }
        } else {
            if (node == null) {
                node = nodes.add(after);
                holds.forgetSlots();
            }
            // New labels may put its residents in other domains.
            Collection<Instance> linked = relations.hasLinks() ? node.residents() : List.of();
            linked.forEach(resident -> Relations.count(resident, -1));
            node.set(after);
            reservations.cover(node);
            count(node, 1);
            nodes.describe(node, policy);
            linked.forEach(resident -> Relations.count(resident, 1));
        }
        return new Edit(before, after, node, null, null, null);
    }

    private void count(Node node, int sign) {
        nodes.dimensions().retain(node.spec().capacity(), sign);
        nodes.dimensions().retain(node.spec().reserved(), sign);
        nodes.dimensions().retain(node.spec().overcommit(), sign);
        counts.count(node, sign);
        resize(node, sign);
    }

    private void resize(Node node, int sign) {
        ledger.resize(
                node.spec(),
                node.health().isLost(),
                (spec, dimension) -> Column.limitOf(spec, dimension, policy),
                sign);
    }

    Edit setWorkload(String name, @Nullable WorkloadState before, @Nullable WorkloadState after) {
        Workload workload = workloads.get(name);

        if (workload != null
                && after != null
                && workload.state().changedSeq() == after.changedSeq()
                && workload.state().quarantine() == after.quarantine()) {
            workload.set(after);
            return new Edit(before, after, null, workload, null, null);
        }
        List<Link> formerLinks = workload == null ? List.of() : workload.links;
        List<Selector> formerSelectors = workload == null ? List.of() : workload.selectedBy;
        List<Selector> concerned = new ArrayList<>(0);
        if (workload != null) {
            relations.remove(workload, concerned);
            count(workload, -1);
            nodes.dimensions().retain(workload.demand(), -1);
        }
        if (after == null) {
            Invariant.check(!requireNonNull(workload).hasInstances(), "a workload is removed with instances", name);
            workloads.remove(name);
            workload.gone = true;
        } else {
            workload = define(workload, after, concerned);
        }
        boolean relinked = !formerLinks.isEmpty() || !formerSelectors.isEmpty() || !concerned.isEmpty();
        return new Edit(
                before,
                after,
                null,
                workload,
                null,
                relinked ? new Relations.Relinking(formerLinks, formerSelectors, concerned) : null);
    }

    private Workload define(@Nullable Workload old, WorkloadState state, List<Selector> concerned) {
        Demand demand = nodes.dimensions().demand(state.spec(), expressions);
        nodes.dimensions().retain(demand, 1);
        Charge charge = ledger.chargeFor(state.spec());
        Workload workload = old != null ? old : new Workload(state, demand, charge, policy);
        if (old != null) {
            old.redefine(state, demand, charge, policy);
        }
        workloads.put(workload.name(), workload);
        relations.add(workload, concerned);
        count(workload, 1);
        return workload;
    }

    private void count(Workload workload, int sign) {
        workload.forEachInstance(instance -> nodes.occupy(instance, sign));
        ledger.book(workload.charge(), workload.chargedCount() * sign, workload.waitingCount() * sign);

        ledger.host(workload.charge(), workload.hostedCount() * sign);
        counts.count(workload.state(), sign);
        counts.countPlaced(workload, workload.placedCount() * sign);
    }

    Edit setInstance(InstanceId id, @Nullable InstanceState before, @Nullable InstanceState after) {
        Workload workload = requireNonNull(workloads.get(id.workload()), id.workload());
        Instance instance = workload.instance(id.number());
        if (instance == null) {
            instance = new Instance(workload, requireNonNull(after));
        } else {
            count(instance, -1);
        }
        Node node = after == null ? null : nodeOf(instance, after.seatNode());
        instance.host = after == null ? null : nodeOf(instance, after.hostNode());
        instance.node = node;
        if (after == null) {
            instance.gone = true;
        } else {
            instance.state = after;
            count(instance, 1);
        }
        return new Edit(before, after, null, workload, instance, null);
    }

    private @Nullable Node nodeOf(Instance instance, @Nullable String name) {
        return name == null ? null : requireNonNull(instance.nodeNamed(name, nodes), name);
    }

    private void count(Instance instance, int sign) {
        Workload workload = instance.workload();
        workload.count(instance, sign);
        counts.countRecord(instance, sign);
        nodes.occupy(instance, sign);
        if (instance.isStranded()) {
            ledger.book(workload.charge(), sign, 0);
        }
        if (instance.occupiesHost()) {
            ledger.host(workload.charge(), sign);
        }
        if (instance.isPlaced()) {
            if (sign > 0) {
                instance.node().add(instance);
            } else {
                instance.node().remove(instance);
            }
            ledger.book(workload.charge(), sign, 0);
            counts.countPlaced(workload, sign);
            Relations.count(instance, sign);
        } else if (instance.isWaiting()) {
            ledger.book(workload.charge(), 0, sign);
        }
    }
}
