package dev.berth.core.lifecycle;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.rule.Tally;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;

/** Marks the instances that must restart: for a changed {@code run}, or because what they run after has a break. */
public final class Restarts implements Duty {
    private final Pool pool;
    private final Agenda<Workload> suspects = Agenda.ofWorkloads();

    public Restarts(Pool pool) {
        this.pool = pool;
    }

    @Override
    public void notice(Changes changes) {
        suspects.addIf(changes.redefined(), Workload::hasInstances);
        suspects.addIf(
                changes.neighbours(), workload -> !workload.spec().after().isEmpty());
        suspects.addIf(changes.shifted(), workload -> !workload.spec().after().isEmpty());
    }

    @Override
    public boolean step() {
        return suspects.step(workload -> {
            List<Tally> unbroken = workload.spec().after().stream()
                    .filter(entry -> !entry.startOnly())
                    .map(entry -> new Tally(pool, workload, entry, Tally.Counting.THROUGHOUT))
                    .toList();
            boolean mayStart = Tally.mayStart(pool, workload);
            List<Fact> due = new ArrayList<>();
            for (Instance instance : workload.placed()) {
                InstanceState.Copy copy = instance.copy();
                if (copy == null || instance.state().restart() != null || instance.isFrozen() || due.size() == BATCH) {
                    continue;
                }
                if (mayStart && instance.staysPut() && copy.runDigest() != workload.runDigest()) {
                    due.add(new InstanceFact.RestartDue(instance.id(), Reason.REQUESTED, null));
                } else if (instance.runsThroughout()) {
                    int slot = pool.nodes().get(copy.node()).slot();
                    unbroken.stream()
                            .filter(tally -> !tally.holdsAt(slot))
                            .findFirst()
                            .ifPresent(broken -> due.add(new InstanceFact.RestartDue(
                                    instance.id(), Reason.DEPENDENCY, Followers.missingTarget(pool, broken.entry()))));
                }
            }
            due.forEach(pool::record);
            return !due.isEmpty();
        });
    }
}
