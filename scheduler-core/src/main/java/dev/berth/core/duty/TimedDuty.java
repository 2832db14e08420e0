package dev.berth.core.duty;

import dev.berth.core.state.Pool;
import java.util.Comparator;

/** A duty that acts on each of some things when its time comes. */
public abstract class TimedDuty<T> extends Duty {
    protected final Pool pool;
    private final Timers<T> timers;

    /** Those that are due together go in the order of their ranks. */
    protected TimedDuty(Pool pool, Comparator<T> rank) {
        this.pool = pool;
        this.timers = new Timers<>(rank);
    }

    /** Or {@link Timers#NEVER}. */
    protected abstract long dueMs(T subject);

    /** It must record a fact that changes when the subject is due. */
    protected abstract void act(T subject);

    /** For whatever may be due at another time than it was. */
    protected final void refile(T subject) {
        timers.set(subject, dueMs(subject));
    }

    @Override
    public final long nextTimerMs() {
        return timers.nextMs();
    }

    @Override
    public boolean step() {
        return timers.fire(pool.timeMs(), this::act);
    }
}
