package dev.berth.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Holds the engine to its promises on seeded random histories. {@code -Dberth.histories.seeds=N} sets how many each
 * profile plays, and {@code -Dberth.histories.seed=S} plays that one alone.
 */
class HistoriesTest {
    private static final int USUAL_SEEDS = 80;
    private static final int SEEDS = Integer.getInteger("berth.histories.seeds", USUAL_SEEDS);
    private static final @Nullable Long SEED = Long.getLong("berth.histories.seed");

    @ParameterizedTest
    @EnumSource
    void theEngineKeepsItsPromises(Profile profile) {
        Set<Object> seen = new HashSet<>();
        (SEED == null ? LongStream.range(0, SEEDS) : LongStream.of(SEED)).forEach(seed -> {
            Examination exam = Examination.of(RandomHistory.of(profile, seed), seed);
            if (exam.failure() != null) {
                throw new AssertionError(
                        profile + " fails with -Dberth.histories.seed=" + seed + "\n"
                                + exam.shrunk().describe(),
                        exam.failure());
            }
            exam.passes().forEach(pass -> pass.events(Event.class).forEach(event -> note(event, seen)));
        });
        if (SEED == null && SEEDS >= USUAL_SEEDS) {
            assertThat(seen).containsAll(profile.reasons()).contains(Event.Verdict.REFUSED);
        }
    }

    @Test
    void theProfilesCoverEveryReason() {
        assertThat(Arrays.stream(Profile.values()).flatMap(profile -> profile.reasons().stream()))
                .contains(Reason.values())
                .contains(WaitReason.values());
    }

    private static void note(Event event, Set<Object> seen) {
        if (event instanceof Decision.Start start) {
            seen.add(start.reason());
        } else if (event instanceof Decision.Stop stop) {
            seen.add(stop.reason());
        } else if (event instanceof Decision.Wait wait) {
            seen.add(wait.reason());
        } else if (event instanceof InstanceFact.Placed placed) {
            seen.add(placed.choice().round());
        } else if (event instanceof Event.Closed closed) {
            seen.add(closed.verdict());
        }
    }
}
