package dev.berth.agent.run;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Tells one action on {@code fence} work that the lease has run out, and then when asking nicely must end. */
public final class Fuse {
    private final BooleanSupplier leaseIsOver;
    private final Duration grace;
    private final BooleanSupplier noTimeLeft;
    private boolean lit;
    private long litAtNanos;

    /** {@code noTimeLeft} burns it at once, without the grace. */
    public Fuse(BooleanSupplier leaseIsOver, Duration grace, BooleanSupplier noTimeLeft) {
        this.noTimeLeft = noTimeLeft;
        this.leaseIsOver = leaseIsOver;
        this.grace = grace;
        lit = leaseIsOver.getAsBoolean();
        litAtNanos = System.nanoTime();
    }

    public boolean isLit() {
        if (!lit && leaseIsOver.getAsBoolean()) {
            lit = true;
            litAtNanos = System.nanoTime();
        }
        return lit || noTimeLeft.getAsBoolean();
    }

    boolean isBurnt() {
        return isLit() && (noTimeLeft.getAsBoolean() || System.nanoTime() - litAtNanos >= grace.toNanos());
    }
}
