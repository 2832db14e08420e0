package dev.berth.replay.verify;

import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.PassReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Whether deciding a journal's inputs again gives the journal. */
public record Verification(boolean agrees, List<PoolResult> pools) {
    /**
     * One pool's part. The counts end where the difference is.
     *
     * @param failedPasses those that the scheduler failed on, which are taken as recorded
     */
    public record PoolResult(
            String pool,
            long passes,
            long entries,
            long failedPasses,
            @Nullable Difference difference,
            List<String> notes) {}

    /**
     * The first entry that comes out otherwise. The record stays the truth.
     *
     * @param recordedRules the revision of the rules that made the record, where {@code rules} is this release's
     */
    public record Difference(long seq, Cause cause, String recorded, String decided, int recordedRules, int rules) {}

    /** Checks one pool or, if that is null, every pool. */
    public static Verification of(Journal journal, @Nullable String pool) {
        Map<String, PoolVerifier> verifiers = new HashMap<>();
        PassReader passes = PassReader.read(journal, pool, pass -> {
            verifiers.computeIfAbsent(pass.pool(), name -> new PoolVerifier()).check(pass);
            return true;
        });
        if (pool != null) {
            passes.requirePool(pool);
        }
        List<PoolResult> results = passes.poolsSeen().stream()
                .filter(name -> pool == null || pool.equals(name))
                .map(name -> verifiers
                        .computeIfAbsent(name, unclosed -> new PoolVerifier())
                        .result(name, passes.notes(name)))
                .toList();
        return new Verification(results.stream().allMatch(result -> result.difference() == null), results);
    }
}
