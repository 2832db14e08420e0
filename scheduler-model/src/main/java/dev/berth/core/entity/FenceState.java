package dev.berth.core.entity;

import static java.util.Objects.requireNonNull;

import dev.berth.core.model.FenceTry;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far fencers have come with a node. Nothing here needs a timer: a time is only compared when a fencer asks.
 *
 * @param last the latest try, which is never an operator's request
 * @param claimedUntilMs until when only the fencer of that try may go on
 * @param askedUntilMs until when an operator's request stands
 * @param restsUntilMs until when a stuck copy is no ground for switching the node off again
 * @param returned whether the node has come back, or its agent has begun a new epoch, since that try began
 * @param failing whether a fencer has run out of devices since the node was last switched off, was lost or came back
 */
public record FenceState(
        @Nullable FenceTry last,
        long lastMs,
        long claimedUntilMs,
        long askedUntilMs,
        long restsUntilMs,
        boolean returned,
        boolean failing) {
    public static final FenceState NONE = new FenceState(null, 0, 0, 0, 0, false, false);

    /** What a fencer has, beyond a device's own time, to hear from the scheduler and to answer. */
    public static final Duration GRACE = Duration.ofSeconds(15);

    /** A copy that is stuck again after each boot must not keep its node rebooting. */
    public static final Duration REST = Duration.ofMinutes(10);

    public FenceState after(FenceTry next, long nowMs) {
        long soonMs = nowMs + GRACE.toMillis();
        return switch (next.stage()) {
            case ASKED -> askedUntil(Math.max(soonMs, claimedUntilMs + GRACE.toMillis()));
            case CALLED_OFF ->
                isUnderWayBy(next.fencer())
                        ? new FenceState(next, nowMs, 0, 0, restsUntilMs, returned, failing)
                        : askedUntil(0);
            case BEGUN -> {
                long untilMs = soonMs + requireNonNull(next.timeout()).toMillis();
                yield new FenceState(next, nowMs, untilMs, isAsked(nowMs) ? untilMs : 0, restsUntilMs, false, failing);
            }
            case FAILED ->
                next.endsInFailure()
                        ? new FenceState(next, nowMs, 0, 0, restsUntilMs, false, true)
                        : new FenceState(
                                next, nowMs, soonMs, isAsked(nowMs) ? soonMs : 0, restsUntilMs, returned, failing);
            case SUCCEEDED, RETURNED, LATE ->
                new FenceState(next, nowMs, 0, 0, nowMs + REST.toMillis(), returned, false);
        };
    }

    public FenceState asReturned() {
        return last == null
                ? this
                : new FenceState(last, lastMs, claimedUntilMs, askedUntilMs, restsUntilMs, true, false);
    }

    /** What failed before a loss says nothing of how fencing goes for it. */
    public FenceState asLost() {
        return new FenceState(last, lastMs, claimedUntilMs, askedUntilMs, restsUntilMs, returned, false);
    }

    public boolean isAsked(long nowMs) {
        return nowMs < askedUntilMs;
    }

    /** The fencer that the others must leave the node to. */
    public @Nullable String claimant(long nowMs) {
        return last != null && nowMs < claimedUntilMs ? last.fencer() : null;
    }

    /** Whether the latest try is this fencer's, and has no outcome. */
    public boolean isUnderWayBy(@Nullable String fencer) {
        return last != null && last.stage() == FenceTry.Stage.BEGUN && Objects.equals(last.fencer(), fencer);
    }

    private FenceState askedUntil(long untilMs) {
        return new FenceState(last, lastMs, claimedUntilMs, untilMs, restsUntilMs, returned, failing);
    }
}
