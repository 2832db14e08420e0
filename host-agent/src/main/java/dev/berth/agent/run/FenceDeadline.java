package dev.berth.agent.run;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Tells one action on {@code fence} work that the lease has run out, and then when asking nicely must end. */
public final class FenceDeadline {
    static final FenceDeadline NONE = new FenceDeadline(() -> false, () -> Duration.ZERO);

    private final BooleanSupplier leaseIsOver;
    private final Supplier<Duration> graceLeft;

    public FenceDeadline(BooleanSupplier leaseIsOver, Supplier<Duration> graceLeft) {
        this.leaseIsOver = leaseIsOver;
        this.graceLeft = graceLeft;
    }

    public boolean mustStop() {
        return leaseIsOver.getAsBoolean();
    }

    /** Once it must stop, the time until it must be killed. */
    Duration graceLeft() {
        return graceLeft.get();
    }

    boolean mustKill() {
        return mustStop() && graceLeft().compareTo(Duration.ZERO) <= 0;
    }
}
