package dev.berth.core.role;

import dev.berth.core.entity.InstanceState;
import dev.berth.core.expression.Value;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.NodeMode;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A placed instance, as a candidate for promotion.
 *
 * @param score its own, with the failure if it has none
 * @param liked what its followers prefer of its node
 * @param shutOut the followers that could not run there
 * @param bar why it may not be chosen, or null
 */
public record Contender(
        Instance instance,
        Value score,
        double liked,
        List<Workload> shutOut,
        @Nullable Bar bar) {
    /** What each follower that is shut out costs. It is Pacemaker's INFINITY. */
    public static final double SHUT_OUT = 1_000_000;

    public enum Bar {
        /** It is to stop, has ended, or is starting while others already run. */
        NOT_RUNNING,
        /** Its node is silent or lost. */
        OUT_OF_TOUCH,
        FROZEN,
        NO_SCORE,
        NEGATIVE_SCORE,
        /** A {@code with} or {@code after} inside {@code promote} does not hold. */
        NEEDS;

        /** To follow the instance's name. */
        public String words() {
            return switch (this) {
                case NOT_RUNNING -> "is not running";
                case OUT_OF_TOUCH -> "is out of touch";
                case FROZEN -> "is frozen";
                case NO_SCORE -> "has no score";
                case NEGATIVE_SCORE -> "has a negative score";
                case NEEDS -> "lacks what promote needs";
            };
        }
    }

    public double total() {
        return score.number() + liked - SHUT_OUT * shutOut.size();
    }

    /** Whether its host has been told to promote it, and not since to demote it. */
    public boolean isIncumbent() {
        return instance.role().step().isToldPromoted();
    }

    /** A node has at most one primary of a workload, as a second would add nothing against its loss. */
    public boolean sharesNodeWithPrimary() {
        return instance.node().residents().stream()
                .anyMatch(other -> other != instance && other.isChosen() && other.workload() == instance.workload());
    }

    public boolean isOnEvacuatingNode() {
        return instance.node().mode() == NodeMode.EVACUATE;
    }

    /** Whether an operator switched to it. A clear, or a change of {@code promote}, ends that. */
    public boolean isPinned() {
        InstanceState.Cause cause = instance.role().cause();
        return instance.isChosen() && cause != null && cause.reason() == Reason.MANUAL;
    }

    /** Of a healthy primary: it goes {@code together} with a follower whose failures have banned it from the node. */
    public Reason reasonToGiveWay() {
        return isOnEvacuatingNode()
                ? Reason.DRAINED
                : shutOut.stream()
                                .anyMatch(follower -> follower.state()
                                        .isBannedFrom(instance.node().name()))
                        ? Reason.TOGETHER
                        : Reason.PREFERRED;
    }

    /** Whether a primary that must leave its node may give way to it. */
    public boolean isUp() {
        return Election.runs(instance) && instance.failures().inARow() == 0;
    }

    /** Whether a healthy primary may give way to it for its score. */
    public boolean isProven() {
        return Election.runs(instance) && !instance.isOnTrial() && !hasFailed();
    }

    /** Whether it has yet to stay up, or lost the role here for a failure. Trying it again would cost a switchover each time. */
    boolean hasFailed() {
        InstanceState.Cause cause = instance.role().cause();
        return instance.failures().inARow() > 0
                || (cause != null
                        && instance.role().isLossByFailure()
                        && cause.seq() > instance.state().seat().sinceSeq());
    }
}
