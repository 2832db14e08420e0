package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Field;
import dev.berth.core.model.Words;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;

/** Takes a host's word for the copy that it is about. One that is late or repeated changes nothing. */
final class Acks {
    private final Pool pool;

    Acks(Pool pool) {
        this.pool = pool;
    }

    static void check(Ack ack) {
        Field.STEP.reference("acks", ack.instance().workload());
        Field.STEP.reference("acks", ack.node());
    }

    void take(Ack ack) {
        Instance instance = pool.instance(ack.instance());
        boolean hosted = instance != null
                && (instance.copy() != null || instance.stoppingCopy() != null)
                && (ack.node() == null || ack.node().equals(instance.host().name()));
        if (instance == null
                || !hosted
                || !(instance.stoppingCopy() != null
                        ? takeForStoppingCopy(instance, ack)
                        : takeForCopy(instance, ack))) {
            pool.record(new PoolFact.Warned("the ack " + Words.of(ack.outcome()) + " for " + ack.instance()
                    + (ack.node() == null ? "" : " on " + ack.node())
                    + (ack.generation() == null ? "" : ", generation " + ack.generation() + ",")
                    + " matches nothing, and changes nothing"));
        }
    }

    /** Whether it matched. */
    private boolean takeForCopy(Instance instance, Ack ack) {
        InstanceState.Copy copy = requireNonNull(instance.copy());
        if (ack.generation() != null && ack.generation() != copy.generation()) {
            return false;
        }
        boolean over = copy.condition().isOver();
        switch (ack.outcome()) {
            case STARTED ->
                recordIf(
                        copy.condition().awaitsAck()
                                || (copy.condition() == InstanceState.Condition.RUNNING
                                        && instance.state().past().unconfirmed()),
                        new HostFact.StartConfirmed(instance.id(), copy.node()));
            case STUCK -> stuck(instance, !over);
            case STOPPED -> recordIf(instance.isStuck(), new HostFact.Ended(instance.id(), copy.node(), Reason.FAILED));
            case FINISHED, FAILED ->
                recordIf(
                        instance.occupiesHost(),
                        new HostFact.Ended(
                                instance.id(), copy.node(), isDone(instance, ack) ? Reason.FINISHED : Reason.FAILED));
        }
        return ack.outcome() != Ack.Outcome.STOPPED || over;
    }

    /** A stop may be acknowledged by the generation that it ends, or by its own number. */
    private boolean takeForStoppingCopy(Instance instance, Ack ack) {
        InstanceState.StoppingCopy stoppingCopy = requireNonNull(instance.stoppingCopy());
        if (ack.generation() != null && ack.generation() < stoppingCopy.generation()) {
            return false;
        }
        if (ack.outcome() != Ack.Outcome.STARTED) {
            recordIf(
                    instance.isMigrating() && ack.outcome() != Ack.Outcome.STOPPED,
                    new InstanceFact.RestartDue(instance.id(), Reason.FAILED, null));
            if (ack.outcome() == Ack.Outcome.STUCK) {
                stuck(instance, !stoppingCopy.stuck());
            } else {
                boolean stillWanted = instance.isPlaced() || instance.isWaiting();
                pool.record(new HostFact.StopConfirmed(
                        instance.id(), stoppingCopy.node(), stillWanted && isDone(instance, ack)));
            }
        }
        return true;
    }

    private static boolean isDone(Instance instance, Ack ack) {
        return ack.outcome() == Ack.Outcome.FINISHED && instance.workload().isJob();
    }

    private void stuck(Instance instance, boolean news) {
        recordIf(news, new HostFact.Stuck(instance.id(), instance.host().name()));
        recordIf(
                news,
                new PoolFact.Warned(
                        instance.id() + " is stuck on " + instance.host()
                                + ": it keeps its room and starts nowhere else until it is confirmed stopped or the node is fenced"));
    }

    private void recordIf(boolean due, Fact fact) {
        if (due) {
            pool.record(fact);
        }
    }
}
