package dev.berth.agent.state;

import dev.berth.client.api.Lease;
import java.time.Duration;
import java.util.Optional;

/**
 * An agent's lease, for its guard and for the next agent. The epoch before is kept, since copies are held by it while
 * they are stopped, and until a new agent has taken them over.
 *
 * @param savedAtUptimeMs the agent's last sign of life
 */
public record SavedLease(
        String boot,
        long epoch,
        long endsAtUptimeMs,
        long previousEpoch,
        long previousEndsAtUptimeMs,
        long savedAtUptimeMs) {
    static final SavedLease NONE = new SavedLease("", 0, 0, 0, 0, 0);

    SavedLease next(Lease lease) {
        long current = lease.epoch();
        long now = BootClock.uptimeMs();
        boolean same = current == epoch;
        return new SavedLease(
                BootClock.id(),
                current,
                now + lease.left(current).toMillis(),
                same ? previousEpoch : epoch,
                same ? previousEndsAtUptimeMs : endsAtUptimeMs,
                now);
    }

    /** Empty if the epoch is over, or nothing can be told of it. */
    public Optional<Duration> left(long ofEpoch) {
        return untilEnd(ofEpoch).filter(left -> left.toMillis() > 0);
    }

    public Duration age() {
        return Duration.ofMillis(BootClock.uptimeMs() - savedAtUptimeMs);
    }

    Duration sinceEnd(long ofEpoch) {
        return untilEnd(ofEpoch)
                .filter(Duration::isNegative)
                .orElse(Duration.ZERO)
                .negated();
    }

    private Optional<Duration> untilEnd(long ofEpoch) {
        long endMs = ofEpoch == epoch ? endsAtUptimeMs : previousEndsAtUptimeMs;
        return ofEpoch == epoch || ofEpoch == previousEpoch
                ? Optional.of(Duration.ofMillis(endMs - BootClock.uptimeMs()))
                : Optional.empty();
    }
}
