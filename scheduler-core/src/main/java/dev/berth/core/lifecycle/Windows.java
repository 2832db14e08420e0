package dev.berth.core.lifecycle;

import dev.berth.core.duty.Duty;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.state.Concern;
import dev.berth.core.state.Pool;
import java.util.List;

/** Opens and closes the reservations' windows. */
public final class Windows extends Duty {
    private final Pool pool;
    private final long dueMs;

    /** The duties are made anew whenever a reservation changes. */
    public Windows(Pool pool) {
        this.pool = pool;
        this.dueMs = pool.reservations().all().stream()
                .mapToLong(ReservationState::nextEdgeMs)
                .min()
                .orElse(Timers.NEVER);
    }

    @Override
    public Concern concern() {
        return Concern.CALENDAR;
    }

    @Override
    public long nextTimerMs() {
        return dueMs;
    }

    /** A window that has passed while the pool was paused, or its scheduler down, drains nothing. */
    @Override
    public boolean step() {
        long nowMs = pool.timeMs();
        if (dueMs > nowMs) {
            return false;
        }
        for (ReservationState state : List.copyOf(pool.reservations().all())) {
            if (state.untilMs() <= nowMs) {
                pool.record(new PoolFact.WindowClosed(state.name()));
            } else if (state.nextEdgeMs() <= nowMs) {
                pool.record(new PoolFact.WindowOpened(state.name()));
            }
        }
        return true;
    }
}
