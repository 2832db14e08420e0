package dev.berth.client.api;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * A node's own count of its lease: on a monotonic clock, from the sending of the last report that Kafka acknowledged.
 * The scheduler's count never ends sooner. Each time that the lease runs out, a new epoch begins.
 *
 * <p>To keep the promise of {@code ifNodeLost: fence}, begin such work only if its {@link Order.Start#fenceEpoch()} is
 * the current {@link #epoch()}, and have it stopped within a quarter of a lease after that epoch ends. Acknowledge
 * that stop as {@link Outcome#INTERRUPTED}: the scheduler issues the start again if it still wants the work here.
 *
 * <p>It is thread-safe, and serves one {@link HostSession}.
 */
public final class Lease {
    public static final Duration SHORTEST = Duration.ofSeconds(1);
    public static final Duration LONGEST = Duration.ofDays(365);

    private static final SecureRandom EPOCHS = new SecureRandom();

    private final Duration length;
    private final LongSupplier nanoTime;
    private long epoch = newEpoch();
    private long endNanos;

    /** When a report was sent, and in which epoch. */
    record Stamp(long epoch, long nanos) {}

    Lease(Duration length, Duration left, LongSupplier nanoTime) {
        if (length.compareTo(SHORTEST) < 0 || length.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("A lease lasts from 1s to 365d.");
        }
        this.length = length;
        this.nanoTime = nanoTime;
        endNanos = nanoTime.getAsLong() + (left.compareTo(length) < 0 ? left : length).toNanos();
    }

    /** A new lease, whose length must be from {@link #SHORTEST} to {@link #LONGEST}. */
    public static Lease of(Duration length) {
        return resumed(length, length);
    }

    /** For a process that takes over running {@code fence} work: its first epoch has only what the last process left. */
    public static Lease resumed(Duration length, Duration left) {
        return new Lease(length, left, System::nanoTime);
    }

    public Duration length() {
        return length;
    }

    /** Never 0, and in no order. */
    public long epoch() {
        return stamp().epoch();
    }

    /** How long this epoch has unless the lease is renewed. Zero once it is over. */
    public synchronized Duration left(long ofEpoch) {
        Stamp now = stamp();
        return now.epoch() == ofEpoch ? Duration.ofNanos(endNanos - now.nanos()) : Duration.ZERO;
    }

    synchronized Stamp stamp() {
        long now = nanoTime.getAsLong();
        // An epoch that was never renewed ends too: a report may have arrived although its acknowledgement did not.
        if (now - endNanos >= 0) {
            epoch = newEpoch();
            endNanos = now + length.toNanos();
        }
        return new Stamp(epoch, now);
    }

    /** Kafka has acknowledged the report with this stamp. */
    synchronized void renew(Stamp sent) {
        if (sent.epoch() == epoch()) {
            endNanos = sent.nanos() + length.toNanos();
        }
    }

    /** Small enough for any JSON reader to keep exact. */
    private static long newEpoch() {
        return EPOCHS.nextLong(1, 1L << 53);
    }
}
