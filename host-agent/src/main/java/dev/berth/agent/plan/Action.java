package dev.berth.agent.plan;

import dev.berth.agent.state.Copy;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import org.jspecify.annotations.Nullable;

/** The next thing to do about one instance. */
public sealed interface Action {
    Instance instance();

    /** With {@code mayBeThere}, another may have started it here, and this agent has no record of it. */
    record Begin(Order.Start start, boolean mayBeThere) implements Action {
        @Override
        public Instance instance() {
            return start.instance();
        }
    }

    /** See whether it still runs, and clean up if not. */
    record Check(Copy copy) implements OnCopy {}

    /** Let it stand for a newer start, if it still runs or has ended by itself. For a frozen start, nothing is checked. */
    record Adopt(Copy copy, Order.Start start, long epoch) implements OnCopy {}

    /** Give it the role that the start has. */
    record ChangeRole(Copy copy, Order.Start start) implements OnCopy {}

    record Notify(Copy copy, Notice notice) implements OnCopy {}

    record End(Copy copy, Copy.Ending ending, @Nullable String migrateTo) implements OnCopy {}

    /** Stop what this start may have stood for, although this agent never began it. A stray is looked for first. */
    record Clear(Order.Start start, @Nullable String migrateTo, boolean stray) implements Action {
        @Override
        public Instance instance() {
            return start.instance();
        }
    }

    /** The scheduler no longer counts this unclear copy: stop it if the agent may, and else give it up. */
    record WriteOff(Copy copy) implements OnCopy {}

    /** Deliver the ack of its interruption, before another copy's record replaces its own. */
    record Report(Copy copy) implements OnCopy {}

    record Forget(Copy copy) implements OnCopy {}

    sealed interface OnCopy extends Action {
        Copy copy();

        @Override
        default Instance instance() {
            return copy().instance();
        }
    }
}
