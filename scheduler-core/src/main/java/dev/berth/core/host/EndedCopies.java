package dev.berth.core.host;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Condition;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.lifecycle.JobEndings;
import dev.berth.core.model.Figures;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;

/** Acts on the copies that have ended by themselves: a job's is done, and any other restarts, moves or is given up. */
public final class EndedCopies extends Duty {
    private final Pool pool;
    private final Agenda<Instance> agenda = new Agenda<>(Instance.STABLE_ORDER);

    public EndedCopies(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.HOSTS;
    }

    @Override
    public void notice(Changes changes) {
        agenda.addIf(changes.instances(), EndedCopies::isOver);
        changes.nodes().forEach(node -> agenda.addIf(node.residents(), EndedCopies::isOver));
    }

    private static boolean isOver(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        return copy != null
                && copy.condition().isOver()
                && (instance.isWanted() || copy.condition() == Condition.LOST)
                && !instance.isFrozen();
    }

    @Override
    public boolean step() {
        return agenda.step(instance -> {
            if (isOver(instance)) {
                act(instance, requireNonNull(instance.copy()).condition());
            }
            return false;
        });
    }

    private void act(Instance instance, Condition condition) {
        Workload workload = instance.workload();
        int failures = instance.failures().count();
        Reason reason = condition == Condition.LOST ? Reason.LOST : Reason.FAILED;
        InstanceState.Cause pending = instance.causeOfStop();
        if (workload.isJob() && condition == Condition.FINISHED) {
            takeOff(instance, Reason.FINISHED);
        } else if (workload.isJob()
                && condition == Condition.FAILED
                && failures > workload.spec().recovery().retries()) {
            takeOff(instance, Reason.FAILED);
            pool.record(new HostFact.GivenUp(instance.id()));
            pool.record(new PoolFact.Warned(
                    "job " + instance.id() + " is given up after " + Figures.count(failures, "failure")
                            + ", the last on " + instance.host() + lastCause(instance) + JobEndings.outlook(workload)));
        } else if (instance.staysPut()
                && instance.restart() == null
                && (workload.isGangJob() || (condition == Condition.FAILED && triesAnotherNode(instance)))) {
            // Its retry goes through the queue, which may find it a better node or give it this one again.
            pool.record(new InstanceFact.RestartDue(instance.id(), reason, null));
            takeOff(instance, reason);
        } else if (instance.staysPut() && mustLeave(instance, condition)) {
            takeOff(instance, reason);
        } else if (pending == null || instance.endOutranks(pending.reason())) {
            pool.record(new InstanceFact.RestartDue(instance.id(), reason, null));
        }
    }

    /** An instance with an earlier {@code run} leaves when it would have been banned. */
    private static boolean triesAnotherNode(Instance instance) {
        Workload workload = instance.workload();
        FailureRecord failures = instance.failures();
        return !workload.isTied()
                && instance.failsAlone()
                && (workload.isJob()
                        || failures.inARow() >= workload.spec().recovery().maxFailures()
                        || (failures.last() != null && failures.last().fatal()));
    }

    private static String lastCause(Instance instance) {
        FailureRecord.Incident last = instance.failures().last();
        return last == null ? "" : last.diagnosis().aside();
    }

    private static boolean mustLeave(Instance instance, Condition condition) {
        Node node = instance.node();
        return (condition == Condition.FAILED && instance.isBannedFrom(node))
                || (node.health().isLost() && condition != Condition.STUCK);
    }

    private void takeOff(Instance instance, Reason reason) {
        if (instance.isPlaced()) {
            Reseating.force(pool, instance, reason, null);
        }
    }
}
