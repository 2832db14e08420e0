package dev.berth.agent.state;

import com.google.common.collect.Comparators;
import dev.berth.client.api.Lease;
import java.time.Duration;
import java.util.Optional;

/**
 * An agent's lease, for its guard and for the next agent. The epoch before is kept, since copies are held by it while
 * they are stopped, and until a new agent has taken them over.
 *
 * @param savedAtUptimeMs the agent's last sign of life
 * @param lengthMs the shortest that the scheduler may be counting with, or 0 if that is not known
 */
public record SavedLease(
        String boot,
        long epoch,
        long endsAtUptimeMs,
        long previousEpoch,
        long previousEndsAtUptimeMs,
        long savedAtUptimeMs,
        long lengthMs) {
    static final SavedLease NONE = new SavedLease("", 0, 0, 0, 0, 0, 0);

    /** An agent that is only starting shows no life yet, so that one which keeps crashing does not keep its guard idle. */
    SavedLease next(Lease lease, boolean alive, boolean reported) {
        long ownMs = lease.length().toMillis();
        long current = lease.epoch();
        long now = BootClock.uptimeMs();
        boolean same = current == epoch;
        return new SavedLease(
                BootClock.id(),
                current,
                now + lease.left(current).toMillis(),
                same ? previousEpoch : epoch,
                same ? previousEndsAtUptimeMs : endsAtUptimeMs,
                alive ? now : savedAtUptimeMs,
                reported || lengthMs == 0 ? ownMs : Math.min(ownMs, lengthMs));
    }

    /** Empty if the epoch is over, or nothing can be told of it. */
    public Optional<Duration> left(long ofEpoch) {
        return untilEnd(ofEpoch).filter(left -> left.toMillis() > 0);
    }

    public Duration age() {
        return Duration.ofMillis(BootClock.uptimeMs() - savedAtUptimeMs);
    }

    /** An epoch before the last two is long over. */
    public Duration sinceEnd(long ofEpoch) {
        return epoch == 0
                ? Duration.ZERO
                : untilEnd(ofEpoch)
                        .map(left -> left.isNegative() ? left.negated() : Duration.ZERO)
                        .orElse(Lease.LONGEST);
    }

    /** A longer lease counts only once it has been reported. */
    public Duration lengthAtMost(Duration own) {
        return lengthMs == 0 ? own : Comparators.min(own, Duration.ofMillis(lengthMs));
    }

    private Optional<Duration> untilEnd(long ofEpoch) {
        long endMs = ofEpoch == epoch ? endsAtUptimeMs : previousEndsAtUptimeMs;
        return ofEpoch == epoch || ofEpoch == previousEpoch
                ? Optional.of(Duration.ofMillis(endMs - BootClock.uptimeMs()))
                : Optional.empty();
    }
}
