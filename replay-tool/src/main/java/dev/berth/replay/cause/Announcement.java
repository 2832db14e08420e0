package dev.berth.replay.cause;

import dev.berth.core.fact.Decision;
import org.jspecify.annotations.Nullable;

/** Why a start was published for a copy that was running already. The start's own reason is {@code adopted} for all of them. */
public enum Announcement {
    ADOPTION,
    FREEZE,
    THAW,
    /** The agent has restarted, or its lease has run out. Also any promotion of what is a primary already. */
    NEW_EPOCH,
    /** Whether the agent is to stop the copy at its lease's end has changed. */
    FENCING,
    /** Its timeouts have changed, or what it is to be stopped before. */
    SETTINGS;

    /** {@code previous} is the copy's last start, or null if it was adopted since. */
    public static Announcement of(Decision.@Nullable Start previous, Decision.Start start) {
        if (previous == null) {
            return ADOPTION;
        }
        if (previous.frozen() != start.frozen()) {
            return start.frozen() ? FREEZE : THAW;
        }
        if (previous.fenceEpoch() == start.fenceEpoch()) {
            return SETTINGS;
        }
        return previous.fenceEpoch() != 0 && start.fenceEpoch() != 0 ? NEW_EPOCH : FENCING;
    }

    /** What follows "its start was issued again". */
    public String purpose() {
        return switch (this) {
            case ADOPTION -> "as it already ran there";
            case FREEZE -> "to have the agent leave it alone while it is frozen";
            case THAW -> "to have the agent look after it again after a freeze";
            case NEW_EPOCH -> "as the agent there had restarted or its lease had run out";
            case SETTINGS -> "to tell the agent of a change that takes no restart";
            case FENCING -> "to tell the agent whether to stop it when its lease ends";
        };
    }
}
