package dev.berth.replay.journal;

import dev.berth.client.steps.Quantities;
import dev.berth.core.entity.Head;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a moment as people type one. */
public final class Moments {
    private static final Pattern SEQ = Pattern.compile("#?(\\d{1,18})");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");
    private static final Pattern ZONED = Pattern.compile(".*T.*(Z|[+-]\\d\\d(:\\d\\d)?)");
    private static final String FORMS =
            "Write a sequence number, a time such as 2026-03-01T04:30:00Z, an age such as 2h, or now";

    private Moments() {}

    /**
     * The moment that the text names.
     *
     * @param nowMs what an age counts back from; asked only for an age
     * @param zone the user's own. Berth prints UTC, so a time without a zone is ambiguous in any other.
     * @throws IllegalArgumentException with what to write instead
     */
    public static Moment parse(String typed, LongSupplier nowMs, ZoneId zone) {
        String text = typed.strip();
        Matcher seq = SEQ.matcher(text);
        if (seq.matches()) {
            return new Moment.Seq(Long.parseLong(seq.group(1)));
        }
        if (text.equals("now")) {
            return Moment.END;
        }
        if (DATE.matcher(text).matches()) {
            long first = instant(text, zone).toEpochMilli();
            return new Moment.Time(first, text.contains(".") ? first : first + 999);
        }
        Duration age;
        try {
            age = Quantities.duration(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("is no moment. " + FORMS, e);
        }
        long then = nowMs.getAsLong() - age.toMillis();
        return new Moment.Time(then, then);
    }

    /** When a span that begins at the moment does, given the last entry that is not in it and the time of the next. */
    public static long beginsMs(Moment since, Head last, long nextMs) {
        if (last.seq() == 0) {
            return nextMs;
        }
        // Only a trimmed history begins after the moment.
        if (since.isReachedBy(Span.at(last.seq(), last.timeMs()))) {
            return last.timeMs();
        }
        return since instanceof Moment.Time time ? Math.min(time.firstMs(), nextMs) : nextMs;
    }

    /** An empty answer would hide the slip. */
    public static void checkOrder(Moment since, Moment until) {
        if ((since instanceof Moment.Seq from && until instanceof Moment.Seq to && from.seq() > to.seq())
                || (since instanceof Moment.Time first
                        && until instanceof Moment.Time last
                        && first.firstMs() > last.lastMs())) {
            throw new JournalException("since is after until. An age counts back from now, so 5h comes before 1h.");
        }
    }

    private static Instant instant(String text, ZoneId zone) {
        String iso = Quantities.asIso(text);
        try {
            if (ZONED.matcher(iso).matches()) {
                return OffsetDateTime.parse(iso).toInstant();
            }
            LocalDateTime local = iso.contains("T")
                    ? LocalDateTime.parse(iso)
                    : LocalDate.parse(iso).atStartOfDay();
            ZoneOffset offset = zone.getRules().getOffset(local);
            if (!offset.equals(ZoneOffset.UTC)) {
                throw new IllegalArgumentException(
                        "has no time zone. Write " + local + "Z for UTC, as Berth prints, or " + local + offset);
            }
            return local.toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("is no time. " + FORMS, e);
        }
    }
}
