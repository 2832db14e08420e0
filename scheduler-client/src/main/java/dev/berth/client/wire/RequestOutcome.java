package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.Event.Verdict;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.report.GroupUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one step, whether it was simulated or sent to a scheduler.
 *
 * @param refusal the cause, unless the step was accepted
 * @param repeat the same request was accepted before, so this one did nothing
 * @param moreDecisions how many followed those listed, if the reader kept only so many
 * @param groups as they are after the step, without their users, who may be very many
 * @param journal the step's pass, or the first one's for a repeat; null if the step was not journaled
 */
public record RequestOutcome(
        String pool,
        String id,
        Verdict verdict,
        @Nullable String refusal,
        boolean repeat,
        List<String> warnings,
        List<SequencedDecision> decisions,
        long moreDecisions,
        List<GroupUse> groups,
        @Nullable Range journal) {
    /** How long an accepted request's id has no second effect. A refused request does not use up its id. */
    public static final Duration ID_LIFETIME = Duration.ofHours(24);

    /** How the warning begins that a step has made a pool. */
    public static final String NEW_POOL = "this step made the new pool ";

    public record Range(long firstSeq, long lastSeq) {}

    public RequestOutcome {
        warnings = List.copyOf(warnings);
        decisions = List.copyOf(decisions);
        groups = List.copyOf(each(groups, GroupUse::withoutUsers));
    }

    /** The entries end with the step's pass. In a simulation, the passes of timers may come before it. */
    public static RequestOutcome of(String pool, String id, List<Entry> entries, List<GroupUse> groups) {
        return of(pool, id, entries.get(0).seq(), entries, groups);
    }

    /** For the last slice of a pass that was opened at {@code firstSeq}. */
    public static RequestOutcome of(String pool, String id, long firstSeq, List<Entry> entries, List<GroupUse> groups) {
        Entry last = entries.get(entries.size() - 1);
        if (!(last.event() instanceof Event.Closed closed)) {
            throw new IllegalArgumentException("The pass is still open at entry " + last.seq());
        }
        return new RequestOutcome(
                pool,
                id,
                closed.verdict(),
                closed.cause(),
                false,
                warningsAmong(entries),
                SequencedDecision.among(entries),
                0,
                groups,
                new Range(firstSeq, last.seq()));
    }

    /** For a step that never reached the engine. */
    public static RequestOutcome refused(String pool, String id, String cause, List<GroupUse> groups) {
        return new RequestOutcome(pool, id, Verdict.REFUSED, cause, false, List.of(), List.of(), 0, groups, null);
    }

    /** For a request whose id and body were accepted before. */
    public static RequestOutcome repeated(String pool, String id, Range first, List<GroupUse> groups) {
        String warning = "request " + id + " was already applied, so this repeat changes nothing";
        return new RequestOutcome(
                pool, id, Verdict.ACCEPTED, null, true, List.of(warning), List.of(), 0, groups, first);
    }

    /** For a request whose id was accepted before with another body. */
    public static RequestOutcome idTaken(String pool, String id, List<GroupUse> groups) {
        return refused(
                pool, id, "the id " + id + " was already used for a different request; give this one a new id", groups);
    }

    static List<String> warningsAmong(List<Entry> entries) {
        List<String> warnings = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.event() instanceof PoolFact.Warned warned) {
                warnings.add(warned.text());
            }
        }
        return warnings;
    }
}
