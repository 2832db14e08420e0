package dev.berth.agent.plan;

import dev.berth.agent.state.Copy;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import org.jspecify.annotations.Nullable;

/** The next thing to do about one instance. */
public sealed interface Action {
    Instance instance();

    record Begin(Order.Start start) implements Action {
        @Override
        public Instance instance() {
            return start.instance();
        }
    }

    /** See whether it still runs, and clean up if not. */
    record Check(Copy copy) implements OnCopy {}

    /** Let it stand for a newer start, if it still runs or has finished. */
    record Adopt(Copy copy, Order.Start start, long epoch) implements OnCopy {}

    record End(Copy copy, Copy.Ending ending, @Nullable String migrateTo) implements OnCopy {}

    /** Stop what this start may have stood for, although this agent never began it. */
    record Clear(Order.Start start, @Nullable String migrateTo) implements Action {
        @Override
        public Instance instance() {
            return start.instance();
        }
    }

    record Forget(Copy copy) implements OnCopy {}

    sealed interface OnCopy extends Action {
        Copy copy();

        @Override
        default Instance instance() {
            return copy().instance();
        }
    }
}
