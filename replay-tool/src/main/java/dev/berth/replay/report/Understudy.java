package dev.berth.replay.report;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.replay.journal.Pass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An engine that decides history again, a fact or so at a time, for as long as that gives what was recorded. It is cheap
 * to ask for an explanation, where one that folds must first look over the whole pool.
 */
final class Understudy {
    private static final int MAX_ATTEMPTS = 20;

    private @Nullable Engine engine;
    private int attempts;

    /** Joins in, if it has not yet or has gone astray, from an engine that is between two passes. */
    void join(Engine folded) {
        if (engine == null && attempts++ < MAX_ATTEMPTS) {
            engine = Engine.restore(folded.entities());
        }
    }

    /** Goes on to this entry of the pass. Gives the engine, unless it went astray or could not stop there. */
    @CanIgnoreReturnValue
    @Nullable
    Engine reach(Pass pass, long seq) {
        while (engine != null && engine.head().seq() < seq) {
            if (!keepsToRecord(engine, pass)) {
                engine = null;
            }
        }
        return engine != null && engine.head().seq() == seq ? engine : null;
    }

    private static boolean keepsToRecord(Engine engine, Pass pass) {
        if (pass.closed().verdict() == Event.Verdict.FAILED) {
            return false;
        }
        List<Entry> record = pass.entries();
        int from = (int) (engine.head().seq() + 1 - pass.seq());
        Slice slice = from == 0
                ? engine.begin(pass.opened().input(), pass.timeMs(), 1)
                : engine.resume(pass.opened().input(), 1);
        int to = from + slice.entries().size();
        return to <= record.size() && slice.entries().equals(record.subList(from, to));
    }
}
