package dev.berth.core.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the engine to its promises on seeded random histories. {@code -Dberth.histories.seeds=N} sets how many each
 * profile plays, from {@code -Dberth.histories.seed=S} on. A seed without a number plays that one alone, and
 * {@code -Dberth.histories.profile=HOSTS} leaves out the other profiles.
 */
class HistoriesTest {
    private static final int USUAL_SEEDS = 40;

    /** Replaying a history takes three times what playing and judging it does, so the usual run does it for a few. */
    private static final int REPLAYED_ONE_IN = 4;

    private static final @Nullable Long SEED = Long.getLong("berth.histories.seed");
    private static final int SEEDS = Integer.getInteger("berth.histories.seeds", SEED == null ? USUAL_SEEDS : 1);

    static List<Profile> profiles() {
        String chosen = System.getProperty("berth.histories.profile");
        return chosen == null ? List.of(Profile.values()) : List.of(Profile.valueOf(chosen));
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void theEngineKeepsItsPromises(Profile profile) {
        Set<Object> seen = play(profile);
        if (SEED == null && SEEDS >= USUAL_SEEDS) {
            assertThat(seen).containsAll(profile.reasons()).contains(Event.Verdict.REFUSED);
        }
    }

    /** Gives the reasons, rounds and verdicts that came up. */
    private static Set<Object> play(Profile profile) {
        long firstSeed = SEED == null ? 0 : SEED;
        Set<Object> seen = new HashSet<>();
        for (long seed = firstSeed; seed < firstSeed + SEEDS; seed++) {
            Examination exam = Examination.of(
                    RandomHistory.of(profile, seed), seed, SEEDS != USUAL_SEEDS || seed % REPLAYED_ONE_IN == 0);
            if (exam.failure() != null) {
                throw new AssertionError(
                        profile + " fails with -Dberth.histories.seed=" + seed + "\n"
                                + exam.shrunk().describe(),
                        exam.failure());
            }
            exam.passes().forEach(pass -> pass.events(Event.class).forEach(event -> note(event, seen)));
        }
        return seen;
    }

    /** Each of these once found a fault. */
    @ParameterizedTest
    @CsvSource({
        "DEVICES,472",
        "DEVICES,648",
        "DEVICES,10353",
        "FARM,208",
        "FARM,691",
        "FARM,3335",
        "FAILURES,89",
        "FAILURES,689",
        "FAILURES,1643",
        "MIXED,1955",
        "MIXED,1995",
        "MIXED,2843",
        "MIXED,3230",
        "MIXED,3361",
        "MIXED,400952",
        "GROUPS,2137",
        "GROUPS,2588",
        "GROUPS,15845",
        "PLACEMENT,12831",
        "PLACEMENT,14282",
        "ROLLOUTS,231",
        "ROLLOUTS,600138",
        "ROLLOUTS,500317",
        "ROLLOUTS,1714",
        "ROLLOUTS,955",
        "ROLLOUTS,4721",
        "ROLLOUTS,7349",
        "ROLLOUTS,10097",
        "HOSTS,2486",
        "HOSTS,600189",
        "BATCH,600830",
        "HOSTS,10814",
        "HOSTS,25353",
        "HOSTS,201056",
        "PLACEMENT,22335",
        "SURGES,202964",
        "SURGES,206319",
        "SURGES,218932",
        "SURGES,305986",
        "ROLES,189",
        "ROLES,1326",
        "ROLES,1820",
        "ROLES,1884",
        "ROLES,60169",
        "ROLES,67298",
        "ROLES,82926",
        "CALENDAR,31030",
        "CALENDAR,42726",
        "CALENDAR,44732"
    })
    void aHistoryThatFoundAFaultPasses(Profile profile, long seed) {
        assertThat(Examination.of(RandomHistory.of(profile, seed), seed, true).failure())
                .isNull();
    }

    @Test
    void theProfilesCoverEveryReason() {
        assertThat(Arrays.stream(Profile.values()).flatMap(profile -> profile.reasons().stream()))
                .contains(Reason.values())
                .containsAll(EnumSet.complementOf(EnumSet.of(WaitReason.FAULT)));
    }

    private static void note(Event event, Set<Object> seen) {
        if (event instanceof Decision.Start start) {
            seen.add(start.reason());
        } else if (event instanceof Decision.Stop stop) {
            seen.add(stop.reason());
        } else if (event instanceof Decision.RoleChange change) {
            seen.add(change.role());
        } else if (event instanceof Decision.Wait wait) {
            seen.add(wait.reason());
        } else if (event instanceof InstanceFact.Placed placed) {
            seen.add(placed.choice().round());
        } else if (event instanceof Event.Closed closed) {
            seen.add(closed.verdict());
        }
    }
}
