package dev.berth.streams;

import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a commit soon after work while its thread is quiet, and ever more rarely while it is busy. No fixed interval
 * does both: a long one delays every answer, and with a short one a busy thread spends most of its time committing.
 */
final class CommitPacer {
    static final long LONGEST_WAIT_MS = 500;

    private static final int GROWTH = 5;
    /** A thread's tasks share one transaction. */
    private static final ThreadLocal<Uncommitted> UNCOMMITTED = ThreadLocal.withInitial(Uncommitted::new);

    private final ProcessingContext context;
    private final Alarm alarm;

    private static final class Uncommitted {
        /** The pacer that will ask for the commit. */
        @Nullable
        CommitPacer owner;

        long sinceNanos;
        long busyNanos;
        long waitMs = 1;
    }

    CommitPacer(ProcessingContext context) {
        this.context = context;
        this.alarm = new Alarm(context, nowMs -> commit());
    }

    /** Call it after each piece of work, with the {@link System#nanoTime} at which that began. */
    void workedSince(long startNanos) {
        Uncommitted work = UNCOMMITTED.get();
        if (work.owner == null) {
            work.owner = this;
            work.sinceNanos = startNanos;
            work.busyNanos = 0;
            alarm.ringBy(context.currentSystemTimeMs() + work.waitMs);
        }
        work.busyNanos += System.nanoTime() - startNanos;
    }

    void stop() {
        alarm.cancel();
        Uncommitted work = UNCOMMITTED.get();
        if (equals(work.owner)) {
            work.owner = null;
        }
    }

    private void commit() {
        Uncommitted work = UNCOMMITTED.get();
        boolean busy = 3 * work.busyNanos > System.nanoTime() - work.sinceNanos;
        work.waitMs = busy ? Math.min(GROWTH * work.waitMs, LONGEST_WAIT_MS) : 1;
        work.owner = null;
        context.commit();
    }
}
