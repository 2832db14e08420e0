package dev.berth.core.rule;

import dev.berth.core.entity.Hold;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A held node is kept for its holder, and for the few that may pass a hold. */
public record HoldRule(Instance holder, BitSet slots) implements NodeRule {
    public record Held(String workload, int priority) implements Rejection {
        @Override
        public String rule() {
            return "held";
        }

        @Override
        public String detail() {
            return "it is held for " + workload + " (priority " + priority + ")";
        }
    }

    /** An instance that is moved by choice has not lost its place, and gets no favour for it. */
    public static @Nullable NodeRule prepare(Pool pool, Instance instance, boolean byChoice) {
        Instance holder = holder(pool);
        return holder == null || passes(pool, instance, holder, byChoice)
                ? null
                : new HoldRule(holder, heldSlots(pool));
    }

    public static @Nullable Instance holder(Pool pool) {
        Hold hold = pool.hold();
        return hold == null ? null : pool.instance(hold.holder());
    }

    public static BitSet heldSlots(Pool pool) {
        return pool.nodes()
                .slotsOf(pool.hold() == null ? List.of() : pool.hold().nodes());
    }

    public static boolean passes(Pool pool, Instance instance, Instance holder, boolean byChoice) {
        Workload workload = instance.workload();
        return instance == holder
                || (workload == holder.workload() && workload.spec().gang())
                || instance.priority() > holder.priority()
                || (!byChoice && instance.isDisplaced() && !workload.isJob())
                || (pool.ledger().withinOwnQuota(workload.charge())
                        && !pool.ledger().withinOwnQuota(holder.workload().charge()));
    }

    @Override
    public boolean allows(int slot) {
        return !slots.get(slot);
    }

    @Override
    public Rejection reject(int slot) {
        return new Held(holder.workload().name(), holder.priority());
    }
}
