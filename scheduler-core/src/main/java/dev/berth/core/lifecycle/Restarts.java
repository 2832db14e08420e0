package dev.berth.core.lifecycle;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Marks the instances that must restart because what they run after has a break. One on a lost node does so if that returns. */
public final class Restarts extends Duty {
    private final Pool pool;
    private final Agenda<Workload> suspects = Agenda.ofWorkloads();

    public Restarts(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.LINKS;
    }

    @Override
    public void notice(Changes changes) {

        Predicate<Workload> depends =
                workload -> workload.placedCount() > 0 && !workload.after().isEmpty();
        suspects.addIf(changes.rechecked(), depends);
        suspects.addIf(changes.neighbours().dependents(), depends);
        suspects.addIf(changes.shifted(), depends);
    }

    @Override
    public boolean step() {
        return suspects.step(workload -> {
            List<DependencyCount> doubtful = workload.after().stream()
                    .filter(entry -> !entry.startOnly())
                    .map(entry -> new DependencyCount(pool, workload, entry, DependencyCount.Counting.THROUGHOUT))
                    .filter(DependencyCount::mayFail)
                    .toList();
            List<Fact> due = new ArrayList<>();
            for (Instance instance : doubtful.isEmpty() ? List.<Instance>of() : workload.placed()) {
                if (due.size() < BATCH && instance.keepsCopy() && !instance.isFrozen() && !instance.owesRestart()) {
                    doubtful.stream()
                            .filter(counted -> !counted.holdsAt(instance.host().slot()))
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
