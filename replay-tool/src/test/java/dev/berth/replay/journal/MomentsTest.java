package dev.berth.replay.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final long NOON_MS = Instant.parse("2026-03-01T12:00:00Z").toEpochMilli();

    private static Moment parse(String text, ZoneId zone) {
        return Moments.parse(text, () -> NOON_MS, zone);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-01T12:00:00Z",
                "2026-03-01 12:00:00Z",
                " 2026-03-01 13:00 +01:00",
                "2026-03-01 12:00:00 UTC"
            })
    void aTimeIsItsWholeSecondHoweverItIsTyped(String text) {
        assertThat(parse(text, BERLIN)).isEqualTo(new Moment.Time(NOON_MS, NOON_MS + 999));
    }

    @Test
    void aTimeWithoutAZoneIsTakenOnlyWhereItCanMeanOneThing() {
        assertThat(parse("2026-03-01 12:00", ZoneOffset.UTC)).isEqualTo(new Moment.Time(NOON_MS, NOON_MS + 999));
        assertThatThrownBy(() -> parse("2026-03-01 12:00", BERLIN))
                .hasMessageContainingAll("2026-03-01T12:00Z", "2026-03-01T12:00+01:00");
    }

    @Test
    void numbersAreEntriesAndAgesCountBack() {
        assertThat(parse("#14", BERLIN)).isEqualTo(parse("14", BERLIN)).isEqualTo(new Moment.Seq(14));
        assertThat(parse("2h", BERLIN)).isEqualTo(new Moment.Time(NOON_MS - 7_200_000, NOON_MS - 7_200_000));
        assertThat(parse("now", BERLIN)).isEqualTo(Moment.END);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "yesterday", "-3", "03:10", "2026-13-01", "99999999999999999999"})
    void anythingElseIsToldTheForms(String text) {
        assertThatThrownBy(() -> parse(text, ZoneOffset.UTC)).hasMessageContaining("an age such as 2h");
    }
}
