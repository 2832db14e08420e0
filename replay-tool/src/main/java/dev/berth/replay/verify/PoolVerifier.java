package dev.berth.replay.verify;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides one pool's passes again, up to the first difference. */
final class PoolVerifier {
    private static final int SHOWN_LENGTH = 300;

    private final Engine engine = Engine.empty();
    private long passes;
    private long entries;
    private long failedPasses;
    private Verification.@Nullable Difference difference;

    void check(Pass pass) {
        if (difference != null) {
            return;
        }
        if (pass.closed().verdict() == Event.Verdict.FAILED) {
            pass.foldInto(engine);
            failedPasses++;
        } else {
            difference = decideAgain(pass);
        }
        if (difference == null) {
            passes++;
            entries += pass.entries().size();
        }
    }

    Verification.PoolResult result(String pool, List<String> notes) {
        return new Verification.PoolResult(pool, passes, entries, failedPasses, difference, notes);
    }

    private Verification.@Nullable Difference decideAgain(Pass pass) {
        List<Entry> recorded = pass.entries();
        List<Entry> decided;
        try {
            decided = engine.decide(pass.opened().input(), pass.timeMs());
        } catch (RuntimeException e) {
            return difference(pass, recorded.get(1), "the engine failed: " + e);
        }
        // The opening entry is the question, and holds the rules' revision. Both lists end with their only close.
        for (int i = 1; i < recorded.size(); i++) {
            Entry then = recorded.get(i);
            Entry now = decided.get(i);
            if (!then.equals(now)) {
                return difference(
                        pass,
                        then,
                        then.event().equals(now.event())
                                ? "the same, at " + Instant.ofEpochMilli(now.timeMs()) + " and not "
                                        + Instant.ofEpochMilli(then.timeMs())
                                : now.event().toString());
            }
        }
        return null;
    }

    private static Verification.Difference difference(Pass pass, Entry recorded, String decided) {
        String then = recorded.event().toString();
        int at = Arrays.mismatch(then.toCharArray(), decided.toCharArray());
        return new Verification.Difference(
                recorded.seq(),
                Cause.of(pass),
                around(then, at),
                around(decided, at),
                pass.opened().rulesRevision(),
                Engine.RULES_REVISION);
    }

    /** A definition can be long, so only the part near the difference is kept. */
    private static String around(String text, int at) {
        int start = Math.max(0, Math.min(at - SHOWN_LENGTH / 2, text.length() - SHOWN_LENGTH));
        int end = Math.min(text.length(), start + SHOWN_LENGTH);
        return (start > 0 ? "..." : "") + text.substring(start, end) + (end < text.length() ? "..." : "");
    }
}
