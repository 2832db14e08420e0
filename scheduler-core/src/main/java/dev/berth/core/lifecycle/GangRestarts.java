package dev.berth.core.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Agenda;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A gang job is of use only whole. When one instance is interrupted, all stop and start again, or all are given up. */
public final class GangRestarts extends Duty {
    private final Pool pool;
    private final Agenda<Workload> agenda = Agenda.ofWorkloads();

    public GangRestarts(Pool pool) {
        this.pool = pool;
    }

    @Override
    public Concern concern() {
        return Concern.FAILURES;
    }

    @Override
    public void notice(Changes changes) {
        if (changes.workloads().any(Workload::isGangJob)) {
            agenda.addIf(
                    changes.workloads(), gang -> isInPlay(gang) && (gang.givenUpCount() > 0 || lacksFinished(gang)));
            // One that runs on may have come beside another that is interrupted.
            for (Instance member : changes.instances()) {
                if (isInPlay(member.workload())
                        && (isInterrupted(member)
                                || (member.keepsCopy() && member.workload().anyUnsettled()))) {
                    agenda.add(member.workload());
                }
            }
        }
    }

    private static boolean isInPlay(Workload gang) {
        return gang.isGangJob() && !gang.isFrozen() && gang.wanted() > 0;
    }

    private static boolean lacksFinished(Workload gang) {
        return gang.finishedCount() > 0 && gang.givenUpCount() == 0 && gang.anyAwaitsRetry();
    }

    @Override
    public boolean step() {
        return agenda.step(gang -> {
            Instance broken = isInPlay(gang) ? firstBroken(gang) : null;
            if (broken != null && broken.state().seat().stage().isFailure()) {
                giveUp(gang, broken.state().seat().stage());
            } else if (broken != null) {
                restart(gang, gang.instances().anyMatch(member -> member.isWaiting() && isInterrupted(member)));
            }
            if (isInPlay(gang) && lacksFinished(gang)) {
                askForFinished(gang);
            }
            return false;
        });
    }

    /** The instance that has ended badly or, failing that, is interrupted although it is still wanted. */
    public static @Nullable Instance firstBroken(Workload gang) {
        return gang.instances()
                .filter(
                        gang.givenUpCount() > 0
                                ? member -> member.state().seat().stage().isFailure()
                                : GangRestarts::isInterrupted)
                .findFirst()
                .orElse(null);
    }

    private static boolean isInterrupted(Instance member) {
        InstanceState.Cause cause = member.causeOfStop();
        return cause != null
                && cause.reason() != Reason.GANG
                && member.isWanted()
                && !member.keepsCopy()
                && requireNonNull(member.copy()).condition() != InstanceState.Condition.FINISHED;
    }

    /** If the one that broke it has lost its place, the others give up theirs, so that the gang is placed whole. */
    private void restart(Workload gang, boolean requeue) {
        for (Instance member : members(gang)) {
            InstanceState.Copy copy = member.copy();
            if (member.isMigrating()
                    || (copy != null
                            && member.state().restart() == null
                            && !copy.condition().isOver())) {
                pool.record(new InstanceFact.RestartDue(member.id(), Reason.GANG, null));
            }
            if (requeue && member.isPlaced() && !member.isFixed()) {
                Reseating.force(pool, member, Reason.GANG, null);
            }
        }
    }

    private void giveUp(Workload gang, InstanceState.Stage first) {
        for (Instance member : members(gang)) {
            if (member.isPlaced() && !member.isFixed()) {
                Reseating.force(
                        pool,
                        member,
                        first == InstanceState.Stage.CANCELLED
                                ? Reason.CANCELLED
                                : first == InstanceState.Stage.TIMED_OUT && member.staysPut()
                                        ? Reason.TIMED_OUT
                                        : Reason.GANG,
                        null);
            }
            if (member.isWaiting()) {
                pool.record(
                        first == InstanceState.Stage.CANCELLED
                                ? new InstanceFact.Cancelled(member.id())
                                : new HostFact.GivenUp(member.id()));
            }
        }
    }

    private static List<Instance> members(Workload gang) {
        return gang.instances()
                .filter(member -> member.isWanted() && !member.isFrozen())
                .toList();
    }

    /** Those that had finished take part in the retry. */
    private void askForFinished(Workload gang) {

        gang.instances()
                .filter(member ->
                        member.state().seat().stage() == InstanceState.Stage.FINISHED && member.copy() == null)
                .toList()
                .forEach(member -> pool.record(new InstanceFact.Asked(member.id(), member.tiedTo())));
    }
}
