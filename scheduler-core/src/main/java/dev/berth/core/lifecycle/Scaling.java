package dev.berth.core.lifecycle;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Adds and takes away instances as workloads, and for {@code instances: all} the nodes, change. */
public final class Scaling extends Duty {
    /** A tied workload is sized node by node. */
    private record Portion(Workload workload, String home) {}

    private final Pool pool;
    private final Sizing sizing;
    private final Set<Workload> onAllNodes = new LinkedHashSet<>();
    /** Those with an excess that is frozen or migrating. With a spread, another may become the one to go. */
    private final Set<Workload> heldBack = new LinkedHashSet<>();

    private final Agenda<Portion> agenda = new Agenda<>(
            Comparator.comparing(Portion::workload, Workload.STABLE_ORDER).thenComparing(Portion::home));

    public Scaling(Pool pool) {
        this.pool = pool;
        this.sizing = new Sizing(pool);
    }

    @Override
    public void notice(Changes changes) {
        for (Workload workload : changes.rechecked()) {
            if (!onAllNodes.isEmpty()) {
                onAllNodes.remove(workload);
            }
            lookAt(workload, "");
            if (workload.isTied() && !workload.isGone()) {
                workload.byHome().keySet().forEach(home -> agenda.add(new Portion(workload, home)));
                if (workload.spec().instances() instanceof InstanceCount.PerNode perNode) {
                    perNode.counts().keySet().forEach(home -> agenda.add(new Portion(workload, home)));
                } else {
                    onAllNodes.add(workload);
                    pool.nodes().inNameOrder().forEach(node -> agenda.add(new Portion(workload, node.name())));
                }
            }
        }
        if (!onAllNodes.isEmpty()) {
            changes.nodes()
                    .forEach(node -> onAllNodes.forEach(workload -> agenda.add(new Portion(workload, node.name()))));
        }
        for (Workload workload : heldBack.isEmpty() ? List.<Workload>of() : heldBack) {
            if (!changes.nodes().isEmpty() || changes.shifted().contains(workload)) {
                agenda.add(new Portion(workload, ""));
            }
        }
        boolean surges = pool.counts().concerns().contains(Concern.SURGES);
        for (Instance instance : changes.instances()) {
            // One that left its node may not be wanted any more, or may have been all that a frozen excess waited for.
            if (!instance.isPlaced() || surges) {
                lookAt(instance.workload(), instance.workload().isTied() ? instance.home() : "");
            }
        }
    }

    private void lookAt(Workload workload, String home) {
        if (workload.isTied() || !heldBack.isEmpty() || Sizing.excess(workload) != 0) {
            agenda.add(new Portion(workload, home));
        }
    }

    @Override
    public boolean step() {
        return agenda.step(portion -> {
            Workload workload = portion.workload;
            if (!heldBack.isEmpty()) {
                heldBack.remove(workload);
            }
            if (workload.isGone() || workload.isFrozen()) {
                return false;
            }
            boolean resized = workload.isTied() ? sizing.resize(workload, portion.home) : sizing.resize(workload);
            if (!workload.isTied() && workload.spec().spread() != null && Sizing.excess(workload) > 0) {
                heldBack.add(workload);
            }
            return resized;
        });
    }
}
