package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Field;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;

/** Takes a host's word for the copy that it is about. One that is late or repeated changes nothing. */
record Acks(Pool pool) {

    static void check(Ack ack) {
        Field.STEP.reference("acks", ack.instance().workload());
        Field.STEP.reference("acks", ack.node());
        Field.STEP.atMost("attributes of an ack", ack.attributes().size(), Limits.LABELS);
        ack.attributes().forEach(Attributes::check);
    }

    void take(Ack ack) {
        for (Attribute attribute : ack.attributes()) {
            String obstacle = new Attributes(pool).write(attribute);
            if (obstacle != null) {
                pool.record(new PoolFact.Warned(obstacle + ", so it is not written"));
            }
        }
        if (ack.outcome() == Ack.Outcome.ATTRIBUTES || (ack.outcome() == Ack.Outcome.STRAY && takeStray(ack))) {
            return;
        }
        Instance instance = pool.instance(ack.instance());
        if (instance != null
                && ack.outcome() == Ack.Outcome.INTERRUPTED
                && (ack.node() != null || instance.lastNode() != null)) {
            // It is history, and often comes after the start that replaces the copy.
            pool.record(new HostFact.Interrupted(
                    instance.id(), requireNonNullElse(ack.node(), instance.lastNode()), ack.diagnosis()));
            return;
        }
        if (instance != null && instance.copy() == null && ack.outcome() == Ack.Outcome.DEMOTED) {
            // Its stop went out meanwhile.
            return;
        }
        boolean hosted = instance != null
                && ack.outcome() != Ack.Outcome.STRAY
                && (instance.copy() != null || instance.stoppingCopy() != null)
                && (ack.node() == null || ack.node().equals(instance.host().name()));
        if (instance == null || !hosted || !takeFor(instance, ack)) {
            pool.record(new PoolFact.Warned("the ack " + Words.of(ack.outcome()) + " for " + ack.instance()
                    + (ack.node() == null ? "" : " on " + ack.node())
                    + (ack.generation() == null ? "" : ", generation " + ack.generation() + ",")
                    + " matches nothing, and changes nothing"));
        }
    }

    /** It becomes an instance that is not wanted, so that it is stopped like any other. One that is expected there is no stray. */
    private boolean takeStray(Ack ack) {
        Workload workload = pool.workload(ack.instance().workload());
        Node node = ack.node() == null ? null : pool.nodes().named(ack.node());
        if (workload == null || node == null || workload.isJob()) {
            return false;
        }
        if (node.everyone()
                        .noneMatch(other -> other.workload() == workload
                                && (other.copy() != null || other.stoppingCopy() != null)
                                && other.host() == node)
                && !isExpectedOn(workload, node)) {
            InstanceId id = new InstanceId(
                    workload.name(),
                    workload.instances()
                                    .filter(other -> other.isWanted() || other.occupiesHost() || other.copy() != null)
                                    .mapToInt(Instance::number)
                                    .max()
                                    .orElse(-1)
                            + 1);
            Reseating.adopt(pool, id, node);
            Reseating.force(pool, requireNonNull(pool.instance(id)), Reason.STRAY, null);
            pool.record(new PoolFact.Warned(
                    workload + " was found running on " + node + ", which has no order for it, so it is "
                            + (workload.isFrozen()
                                            || node.mode() == NodeMode.FROZEN
                                            || pool.policy().paused()
                                    ? "to be stopped once nothing is frozen or paused"
                                    : "being stopped there")));
        }
        return true;
    }

    /** Whether a move is bringing it there, or it is about to be adopted there. */
    private static boolean isExpectedOn(Workload workload, Node node) {
        return workload.instances()
                .anyMatch(other -> (other.isMigrating() && other.isPlaced() && other.node() == node)
                        || (other.state().past().mayStillRun()
                                && other.isWaiting()
                                && node.name().equals(other.lastNode())));
    }

    /** An answer to an earlier decision, or a repeated one, matches and changes nothing. */
    private boolean takeForRole(Instance instance, Ack ack) {
        RoleState role = instance.role();
        boolean promoted = ack.outcome() == Ack.Outcome.PROMOTED;
        long answered = requireNonNullElse(ack.generation(), role.toldSeq());
        recordIf(
                instance.copy() != null
                        && answered == role.toldSeq()
                        && role.step() == (promoted ? RoleState.Step.PROMOTING : RoleState.Step.DEMOTING),
                new HostFact.RoleConfirmed(
                        instance.id(), instance.host().name(), promoted ? Role.PROMOTED : Role.UNPROMOTED));
        return answered < role.toldSeq()
                || (answered == role.toldSeq() && promoted == role.step().isToldPromoted());
    }

    /** Whether it matched. */
    private boolean takeFor(Instance instance, Ack ack) {
        if (ack.outcome() == Ack.Outcome.PROMOTED || ack.outcome() == Ack.Outcome.DEMOTED) {
            return takeForRole(instance, ack);
        }
        return instance.stoppingCopy() != null ? takeForStoppingCopy(instance, ack) : takeForCopy(instance, ack);
    }

    private boolean takeForCopy(Instance instance, Ack ack) {
        InstanceState.Copy copy = requireNonNull(instance.copy());
        if (ack.generation() != null && ack.generation() != copy.generation()) {
            // An agent that has restarted says again what runs, while those starts are being issued again.
            return ack.outcome() == Ack.Outcome.STARTED
                    && ack.generation() < copy.generation()
                    && copy.condition() == InstanceState.Condition.RUNNING;
        }
        boolean over = copy.condition().isOver();
        switch (ack.outcome()) {
            case STARTED ->
                recordIf(
                        copy.condition().awaitsAck()
                                || (copy.condition() == InstanceState.Condition.RUNNING
                                        && instance.state().past().unconfirmed()),
                        new HostFact.StartConfirmed(instance.id(), copy.node()));
            case STUCK -> stuck(instance, ack, !over);
            case STOPPED -> recordIf(instance.isStuck(), failure(instance, ack));
            case FINISHED, FAILED ->
                recordIf(
                        instance.occupiesHost(),
                        isDone(instance, ack)
                                ? new HostFact.Ended(instance.id(), copy.node(), Reason.FINISHED)
                                : failure(instance, ack));
            case INTERRUPTED, PROMOTED, DEMOTED, STRAY, ATTRIBUTES -> {}
        }
        return ack.outcome() != Ack.Outcome.STOPPED || over;
    }

    private static HostFact failure(Instance instance, Ack ack) {
        InstanceState.Copy copy = requireNonNull(instance.copy());
        boolean atStart = copy.condition().awaitsAck()
                && instance.workload().spec().recovery().startFailureIsFatal();
        Diagnosis diagnosis = ack.outcome() == Ack.Outcome.FINISHED
                        && ack.diagnosis().cause() == null
                ? new Diagnosis(
                        "it ended by itself, and is no job", ack.diagnosis().output())
                : ack.diagnosis();
        return new HostFact.Ended(instance.id(), copy.node(), Reason.FAILED, diagnosis, ack.hard() || atStart);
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
                stuck(instance, ack, !stoppingCopy.stuck());
            } else {
                // What was stopped for a changed run has not done the work that is now asked for.
                boolean ofThisRun = stoppingCopy.generation() > instance.arrival()
                        && (instance.keepsEarlierRun() || instance.workload().isCurrent(stoppingCopy.allocation()));
                boolean stillWanted =
                        instance.isWanted() || instance.state().seat().stage() == InstanceState.Stage.TIMED_OUT;
                pool.record(new HostFact.StopConfirmed(
                        instance.id(), stoppingCopy.node(), stillWanted && ofThisRun && isDone(instance, ack)));
            }
        }
        return true;
    }

    private static boolean isDone(Instance instance, Ack ack) {
        return ack.outcome() == Ack.Outcome.FINISHED && instance.workload().isJob();
    }

    private void stuck(Instance instance, Ack ack, boolean news) {
        recordIf(
                news || (instance.isStuck() && !instance.hasFailedToStop() && !ack.hard()),
                new HostFact.Stuck(instance.id(), instance.host().name(), ack.diagnosis(), ack.hard()));
        recordIf(
                news,
                new PoolFact.Warned(
                        instance.id() + " is stuck on " + instance.host()
                                + ack.diagnosis().aside()
                                + ": it keeps its room and starts nowhere else until it is confirmed stopped or the node is fenced"));
    }

    private void recordIf(boolean due, Fact fact) {
        if (due) {
            pool.record(fact);
        }
    }
}
