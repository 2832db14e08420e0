package dev.berth.agent.run;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Tells one action on {@code fence} work that the lease has run out, and then when asking nicely must end. */
public final class Fuse {
    private final BooleanSupplier leaseIsOver;
    private final Duration grace;
    private boolean lit;
    private long litAtNanos;

    public Fuse(BooleanSupplier leaseIsOver, Duration grace) {
        this.leaseIsOver = leaseIsOver;
        this.grace = grace;
    }

    public boolean isLit() {
        if (!lit && leaseIsOver.getAsBoolean()) {
            lit = true;
            litAtNanos = System.nanoTime();
        }
        return lit;
    }

    boolean isBurnt() {
        return isLit() && System.nanoTime() - litAtNanos >= grace.toNanos();
    }
}
