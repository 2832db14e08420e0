package dev.berth.replay.verify;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.replay.checkpoint.CheckpointAudit;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.PassReader;
import dev.berth.schemas.avro.JournalEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides one pool's passes again, up to the first difference. */
final class PoolVerifier {
    private static final int SHOWN_LENGTH = 300;

    private final String pool;
    private final long after;
    private final PassReader reader;
    private final CheckpointAudit checkpoints;
    private Engine engine;

    /** The pool as earlier rules left it, for as long as those decided it. */
    private @Nullable Engine beforeUpgrade;

    private final List<String> notes = new ArrayList<>();
    private long passes;
    private long entries;
    private long failedPasses;
    private Verification.@Nullable Difference difference;

    PoolVerifier(String journal, PoolHistory history) {
        Origin origin = history.earliest(Origin.Need.ALL);
        pool = history.pool();
        after = origin.seq();
        reader = new PassReader(journal, pool, origin.seq());
        checkpoints = new CheckpointAudit(history, origin);
        engine = origin.engine();
        beforeUpgrade = origin.engine();
        notes.addAll(history.notes());
        if (origin.seq() > 0) {
            notes.add("the first checkpoint is taken on trust, as " + history.reach());
        }
    }

    void take(JournalEntry record) {
        Pass pass = reader.take(record);
        if (pass != null) {
            check(pass);
            checkpoints.see(pass);
        }
    }

    private void check(Pass pass) {
        if (beforeUpgrade != null && pass.opened().rulesRevision() < Engine.RULES_REVISION) {
            pass.foldInto(beforeUpgrade);
        } else if (beforeUpgrade != null) {
            beginPresentRules(beforeUpgrade, pass);
        }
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

    /** Once a pool has been upgraded, what the present rules would have done before then is no finding. */
    private void beginPresentRules(Engine upgraded, Pass first) {
        if (difference != null) {
            notes.add("earlier rules decided the passes before #" + first.seq() + ". They differ from today's at #"
                    + difference.seq() + ", and from there on are taken as recorded");
        }
        difference = null;
        engine = upgraded;
        beforeUpgrade = null;
    }

    Verification.PoolResult result() {
        return new Verification.PoolResult(
                pool,
                after,
                passes,
                entries,
                failedPasses,
                difference,
                checkpoints.agreed(),
                checkpoints.mismatches(),
                Stream.concat(reader.notes().stream(), notes.stream()).toList());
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
                if (beforeUpgrade != null && pass.cameToTheSameAs(decided)) {
                    // Earlier rules came to the same by other steps.
                    engine = Engine.restore(beforeUpgrade.entities());
                    return null;
                }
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
