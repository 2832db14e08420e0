package dev.berth.agent.run;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Tells one action on {@code fence} work that the lease has run out, and then when asking nicely must end. */
public final class FenceDeadline {
    private final BooleanSupplier leaseIsOver;
    private final Duration grace;
    private final BooleanSupplier noTimeLeft;
    private boolean leaseEnded;
    private long leaseEndedNanos;

    /** {@code noTimeLeft} calls for force at once, without the grace. */
    public FenceDeadline(BooleanSupplier leaseIsOver, Duration grace, BooleanSupplier noTimeLeft) {
        this.noTimeLeft = noTimeLeft;
        this.leaseIsOver = leaseIsOver;
        this.grace = grace;
        leaseEnded = leaseIsOver.getAsBoolean();
        leaseEndedNanos = System.nanoTime();
    }

    public boolean mustStop() {
        if (!leaseEnded && leaseIsOver.getAsBoolean()) {
            leaseEnded = true;
            leaseEndedNanos = System.nanoTime();
        }
        return leaseEnded || noTimeLeft.getAsBoolean();
    }

    boolean mustKill() {
        return mustStop() && (noTimeLeft.getAsBoolean() || System.nanoTime() - leaseEndedNanos >= grace.toNanos());
    }
}
