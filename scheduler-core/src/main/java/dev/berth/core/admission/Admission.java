package dev.berth.core.admission;

import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.placement.Chooser;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import java.util.List;
import java.util.OptionalInt;

/** Takes an input in whole, or refuses it and changes nothing. */
public final class Admission {
    private final Pool pool;
    private final Chooser chooser;

    public Admission(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
    }

    /**
     * False if the input is valid but more than {@code work} allows, so that it must be taken in by {@link #resume}.
     *
     * @throws RefusedException if it is invalid
     */
    public boolean admit(Input input, long inputSeq, long work) {
        try (Trial trial = pool.trial()) {
            if (input instanceof Request request) {
                RequestChecks.check(request, pool.expressions());
                Request whole = Patches.resolve(pool, request);
                if (!request.patches().isEmpty()) {
                    RequestChecks.check(whole, pool.expressions());
                }
                RunningWorkGuard guard = new RunningWorkGuard(pool, chooser, whole);
                List<Runnable> edits = new Edits(pool, chooser, request, inputSeq).list();
                edits.forEach(Runnable::run);
                if (request.removePool()) {
                    PoolRemoval.check(pool);
                }
                PoolChecks.checkSize(pool);
                PoolChecks.checkCounters(pool, whole);
                Cycles.check(pool, whole);

                guard.check();
                return trial.keepIf(edits.size() <= work);
            }
            if (input instanceof Ack ack) {
                Acks.check(ack);
                new Acks(pool).take(ack);
            } else if (input instanceof CapacityReport report) {
                new Reports(pool).take(report);
            } else if (input instanceof LivenessChange change) {
                new Reports(pool).take(change);
            }
            return trial.keepIf(true);
        }
    }

    /** Takes in more of a valid request. Gives how many of its edits are done, or nothing once all are. */
    public OptionalInt resume(Request request, long inputSeq, int done, long work) {
        List<Runnable> edits = new Edits(pool, chooser, request, inputSeq).list();
        int until = done + (int) Math.min(edits.size() - done, work);
        edits.subList(done, until).forEach(Runnable::run);
        return until == edits.size() ? OptionalInt.empty() : OptionalInt.of(until);
    }
}
