package dev.berth.core.publish;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.RootRequests;
import dev.berth.core.state.Workload;
import java.util.LinkedHashSet;
import java.util.Set;

/** Publishes a wait once, when a workload begins to have instances waiting. */
public final class Waits extends Duty {
    private final Pool pool;

    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    /** Those whose wait depends on others' places and the nodes' labels, through {@code with} and {@code apart}. */
    private final Set<Workload> onAllNodes = new LinkedHashSet<>();

    public Waits(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(
                changes.workloads(),
                workload -> workload.waitingCount() > 0 || workload.state().waitPublished());
        agenda.addIf(changes.neighbours().relinked(), workload -> workload.waitingCount() > 0 && workload.isTied());
        if (!changes.nodes().isEmpty() || changes.neighbours().any()) {
            onAllNodes.forEach(agenda::add);
        }
    }

    @Override
    public boolean step() {
        return agenda.step(workload -> {
            Instance first = Candidacy.firstWaiting(pool, workload);
            if (workload.waitingCount() > 0
                    && workload.hasLinks()
                    && workload.spec().instances() instanceof InstanceCount.All) {
                onAllNodes.add(workload);
            } else if (!onAllNodes.isEmpty()) {
                onAllNodes.remove(workload);
            }
            if (first == null && workload.state().waitPublished() && !workload.isGone()) {
                pool.record(new WorkloadFact.WaitEnded(workload.name()));
            } else if (first != null && !workload.state().waitPublished() && !workload.isFrozen()) {
                WaitReason reason = requireNonNullElse(Candidacy.of(pool, first).waitReason(), WaitReason.FAULT);
                pool.record(new Decision.Wait(workload.name(), reason, RootRequests.ofAsking(first)));
                if (reason == WaitReason.FAULT) {
                    pool.record(
                            new PoolFact.Warned(
                                    first
                                            + " waits with nothing in its way, which is a fault in Berth; please report it with the journal"));
                }
            }
            return false;
        });
    }
}
