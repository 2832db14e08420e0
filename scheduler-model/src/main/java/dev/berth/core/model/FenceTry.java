package dev.berth.core.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One stage of switching a node off.
 *
 * @param fencer the process that tries, which an operator's request and its calling off need not name
 * @param device null for those two, and for the failure of a fencer that has none to try
 * @param timeout how long the device may take, once it is begun
 * @param cause of a failure
 */
public record FenceTry(
        String node,
        Stage stage,
        @Nullable String fencer,
        @Nullable Device device,
        @Nullable Duration timeout,
        @Nullable String cause) {

    public enum Stage {
        ASKED,
        /** Ends what was asked for, and a try that the fencer was allowed but did not run. */
        CALLED_OFF,
        BEGUN,
        FAILED,
        SUCCEEDED,
        /** What the scheduler makes of a success if the node has come back since the try began. */
        RETURNED,
        /** What it makes of one that comes after the try's time. */
        LATE
    }

    public enum Action {
        REBOOT,
        OFF
    }

    /** All that the pool learns of a device. It is the {@code number}th, from 1, {@code of} those for the node. */
    public record Device(String agent, Action action, int number, int of) {
        public String describe() {
            return agent + " (" + Words.of(action) + (of == 1 ? "" : ", device " + number + " of " + of) + ")";
        }
    }

    public static FenceTry asked(String node) {
        return new FenceTry(node, Stage.ASKED, null, null, null, null);
    }

    /** How this try went on. */
    public FenceTry then(Stage next, @Nullable String why) {
        return new FenceTry(node, next, fencer, device, null, why);
    }

    /** Whether it failed, and its fencer has no other device for the node. */
    public boolean endsInFailure() {
        return stage == Stage.FAILED && (device == null || device.number() == device.of());
    }

    public String describe() {
        String with = device == null ? "" : " with " + device.describe();
        String switched = "fencer " + fencer + " switched " + node + " off" + with;
        return switch (stage) {
            case ASKED -> "fencing of " + node + " was asked for";
            case CALLED_OFF -> "fencing of " + node + " was called off";
            case BEGUN -> "fencer " + fencer + " began to fence " + node + with;
            case FAILED -> "fencer " + fencer + " failed to fence " + node + with + (cause == null ? "" : ": " + cause);
            case SUCCEEDED -> switched;
            case RETURNED -> switched + ", but the node had come back meanwhile, so it does not count as fenced";
            case LATE -> switched + ", but word of it came too late to count";
        };
    }
}
