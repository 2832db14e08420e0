package dev.berth.core.duty;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** When each of some things is due. Those due together go in the order of their ranks. */
public final class Timers<T> {
    public static final long NEVER = Long.MAX_VALUE;

    private record Timer<T>(long dueMs, T subject) {}

    private final NavigableSet<Timer<T>> timers;
    private final Map<T, Timer<T>> bySubject = new HashMap<>();

    public Timers(Comparator<T> rank) {
        timers = new TreeSet<>(Comparator.<Timer<T>>comparingLong(Timer::dueMs).thenComparing(Timer::subject, rank));
    }

    /** Replaces the subject's timer. */
    public void set(T subject, long dueMs) {
        Timer<T> old = bySubject.isEmpty() ? null : bySubject.remove(subject);
        if (old != null) {
            timers.remove(old);
        }
        if (dueMs != NEVER) {
            Timer<T> timer = new Timer<>(dueMs, subject);
            timers.add(timer);
            bySubject.put(subject, timer);
        }
    }

    public long nextMs() {
        return timers.isEmpty() ? NEVER : timers.first().dueMs;
    }

    /** Acts on the first that is due, which must change it so that its timer is set anew. False if none is. */
    public boolean fire(long timeMs, Consumer<T> action) {
        if (nextMs() > timeMs) {
            return false;
        }
        action.accept(timers.first().subject);
        return true;
    }
}
