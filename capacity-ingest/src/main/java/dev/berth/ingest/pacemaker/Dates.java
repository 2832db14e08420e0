package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a {@code date_expression} at one moment. A time without a zone is in the moment's, but a bare date is in UTC. */
final class Dates {
    private static final Pattern MOMENT = Pattern.compile(
            "(\\d{4}-(?:\\d\\d-\\d\\d|\\d{3}))(?:[T ](\\d\\d:\\d\\d(?::\\d\\d)?))? *(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final ImmutableMap<String, TemporalField> FIELDS = ImmutableMap.of(
            "years", ChronoField.YEAR,
            "months", ChronoField.MONTH_OF_YEAR,
            "monthdays", ChronoField.DAY_OF_MONTH,
            "hours", ChronoField.HOUR_OF_DAY,
            "minutes", ChronoField.MINUTE_OF_HOUR,
            "seconds", ChronoField.SECOND_OF_MINUTE,
            "yeardays", ChronoField.DAY_OF_YEAR,
            "weekyears", IsoFields.WEEK_BASED_YEAR,
            "weeks", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "weekdays", ChronoField.DAY_OF_WEEK);

    private Dates() {}

    /** Throws {@link DateTimeException} for a date that it cannot read. */
    static boolean hold(Xml expression, ZonedDateTime now) {
        return switch (expression.word("operation", "in_range")) {
            case "gt" -> now.isAfter(parse(expression.get("start", ""), now.getZone()));
            case "lt" -> now.isBefore(parse(expression.get("end", ""), now.getZone()));
            case "date_spec" -> expression.all("date_spec").stream().allMatch(spec -> matches(spec, now));
            default -> inRange(expression, now);
        };
    }

    static boolean isSpec(Xml expression) {
        return expression.word("operation", "").equals("date_spec");
    }

    /** Whether its meaning turns on the nodes' time zone. */
    static boolean isLocal(Xml expression) {
        return isSpec(expression)
                || Stream.of("start", "end")
                        .map(key -> MOMENT.matcher(expression.get(key, "").strip()))
                        .anyMatch(parts -> parts.matches() && parts.group(2) != null && parts.group(3) == null);
    }

    /** The times at which one that is no {@code date_spec} may begin or cease to hold. */
    static Stream<ZonedDateTime> edges(Xml expression, ZoneId zone) {
        return Stream.of(start(expression, zone), end(expression, zone)).filter(Objects::nonNull);
    }

    private static boolean inRange(Xml expression, ZonedDateTime now) {
        ZonedDateTime start = start(expression, now.getZone());
        ZonedDateTime end = end(expression, now.getZone());
        return (start == null || !now.isBefore(start)) && (end == null || !now.isAfter(end));
    }

    private static @Nullable ZonedDateTime start(Xml expression, ZoneId zone) {
        return expression.has("start") ? parse(expression.get("start", ""), zone) : null;
    }

    private static @Nullable ZonedDateTime end(Xml expression, ZoneId zone) {
        ZonedDateTime start = start(expression, zone);
        ZonedDateTime end = expression.has("end") ? parse(expression.get("end", ""), zone) : null;
        for (Xml span : expression.all("duration")) {
            if (start != null && end == null) {
                Function<String, Long> count =
                        unit -> CibValues.integer(span.get(unit, "")).orElse(0L);
                end = start.plusYears(count.apply("years"))
                        .plusMonths(count.apply("months"))
                        .plusWeeks(count.apply("weeks"))
                        .plusDays(count.apply("days"))
                        .plusHours(count.apply("hours"))
                        .plusMinutes(count.apply("minutes"))
                        .plusSeconds(count.apply("seconds"));
            }
        }
        return end;
    }

    private static boolean matches(Xml spec, ZonedDateTime now) {
        return FIELDS.entrySet().stream()
                .filter(field -> spec.has(field.getKey()))
                .allMatch(field -> {
                    List<String> bounds = Splitter.on('-').splitToList(spec.get(field.getKey(), ""));
                    long value = now.getLong(field.getValue());
                    return value >= CibValues.integer(bounds.get(0)).orElse(0L)
                            && value
                                    <= CibValues.integer(bounds.get(bounds.size() - 1))
                                            .orElse(Long.MAX_VALUE);
                });
    }

    private static ZonedDateTime parse(String text, ZoneId zone) {
        Matcher parts = MOMENT.matcher(text.strip());
        if (!parts.matches()) {
            throw new DateTimeException(text);
        }
        String day = parts.group(1);
        return ZonedDateTime.of(
                LocalDate.parse(
                        day, day.length() == 8 ? DateTimeFormatter.ISO_ORDINAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE),
                LocalTime.parse(requireNonNullElse(parts.group(2), "00:00")),
                parts.group(3) != null
                        ? ZoneOffset.of(parts.group(3))
                        : parts.group(2) != null ? zone : ZoneOffset.UTC);
    }
}
