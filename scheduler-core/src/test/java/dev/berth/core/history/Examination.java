package dev.berth.core.history;

import dev.berth.core.reference.Referee;
import dev.berth.core.reference.Violation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One history, played and checked. */
record Examination(
        List<Step> history,
        long seed,
        List<Pass> passes,
        @Nullable Throwable failure) {
    /** With {@code replay}, engines that are restored, folded, sliced or given other names must also agree. */
    static Examination of(List<Step> history, long seed, boolean replay) {
        Player player = new Player();
        try {
            player.play(history);
            Referee referee = new Referee();
            player.passes().forEach(pass -> pass.entries().forEach(referee::judge));
            referee.checkSettled(player.running(), player.primaries());
            if (replay) {
                Determinism.checkAll(player.passes(), seed);
            }
            return new Examination(history, seed, player.passes(), null);
        } catch (Violation | RuntimeException | StackOverflowError failure) {
            return new Examination(history, seed, player.passes(), failure);
        }
    }

    /** The promise that was broken, or where the engine threw. */
    String symptom() {
        if (failure instanceof Violation violation) {
            return violation.promise();
        }
        return failure == null
                ? ""
                : failure.getClass() + " "
                        + Arrays.stream(failure.getStackTrace()).limit(2).toList();
    }

    Examination shrunk() {
        return of(
                Shrinker.shrink(
                        history, shorter -> of(shorter, seed, true).symptom().equals(symptom())),
                seed,
                true);
    }

    String describe() {
        return failure + Transcript.of(passes);
    }
}
