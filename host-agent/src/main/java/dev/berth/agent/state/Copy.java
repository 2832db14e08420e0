package dev.berth.agent.state;

import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One life of an instance on this host.
 *
 * @param token marks its processes, and stays the same when it is adopted under a new generation
 * @param fenceEpoch for {@code fence} work the epoch that it may not outlive, else 0
 * @param ending how it ended, or will have once it is stopped
 * @param hasRun whether it was ever seen running
 */
public record Copy(
        Instance instance,
        long generation,
        @Nullable Run run,
        String token,
        long fenceEpoch,
        Stage stage,
        Ending ending,
        boolean hasRun) {
    public enum Stage {
        STARTING,
        RUNNING,
        STOPPING,
        STUCK,
        ENDED
    }

    public enum Ending {
        STOPPED,
        FINISHED,
        FAILED,
        /** By the agent, for no fault of its own and with no order: the same generation may begin again. */
        INTERRUPTED
    }

    public static Copy starting(Order.Start start) {
        return new Copy(
                start.instance(),
                start.generation(),
                start.run(),
                UUID.randomUUID().toString(),
                start.fenceEpoch(),
                Stage.STARTING,
                Ending.STOPPED,
                false);
    }

    public Copy running() {
        return new Copy(instance, generation, run, token, fenceEpoch, Stage.RUNNING, ending, true);
    }

    public Copy in(Stage next, Ending how) {
        return new Copy(instance, generation, run, token, fenceEpoch, next, how, hasRun);
    }

    public Copy heldBy(long epoch) {
        return new Copy(instance, generation, run, token, epoch, stage, ending, hasRun);
    }

    /** Adoption never renews a hold: work from an epoch that is over must still stop. */
    public Copy adoptedAs(Order.Start start, long epoch) {
        long held = start.fenceEpoch() == 0 ? 0 : isFence() ? fenceEpoch : epoch;
        return new Copy(instance, start.generation(), run, token, held, stage, ending, hasRun);
    }

    public boolean mayBeRunning() {
        return stage != Stage.ENDED;
    }

    public boolean endedAs(Ending how) {
        return stage == Stage.ENDED && ending == how;
    }

    public boolean isFence() {
        return fenceEpoch != 0;
    }

    public boolean outlives(long epoch) {
        return isFence() && fenceEpoch != epoch && mayBeRunning();
    }
}
