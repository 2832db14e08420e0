package dev.berth.ingest.pacemaker;

import com.google.common.collect.Comparators;
import dev.berth.core.model.Limits;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The times, from the import on, at which something that turns on date expressions is so. */
record DateWindows(List<Window> all) {
    /** Where simulated clocks start. A window that is open at the import begins by then, so that a simulation shows it open. */
    private static final Instant LONG_AGO = Instant.parse("2000-01-01T00:00:00Z");

    private static final Duration WEEK = Duration.ofDays(7);
    private static final List<Duration> PERIODS = List.of(Duration.ofHours(1), Duration.ofDays(1), WEEK);
    private static final Set<String> WEEKLY_FIELDS = Set.of("weekdays", "hours", "minutes");
    private static final int MOST_WINDOWS = 32;

    record Window(Instant from, Instant until, @Nullable Duration every) {}

    /** Empty if reservations cannot say them. {@code isSo} is asked once for each stretch in which no expression changes. */
    static Optional<DateWindows> of(List<Xml> expressions, Cluster cluster, Predicate<Instant> isSo) {
        ZonedDateTime now = cluster.now().atZone(cluster.zone());
        List<Xml> specs = expressions.stream().filter(Dates::isSpec).toList();
        NavigableSet<Instant> edges = new TreeSet<>();
        try {
            expressions.stream()
                    .filter(expression -> !Dates.isSpec(expression))
                    .flatMap(expression -> Dates.edges(expression, now.getZone()))
                    .map(ZonedDateTime::toInstant)
                    .filter(edge -> edge.isAfter(cluster.now()) && edge.isBefore(Limits.LATEST_TIME))
                    .forEach(edges::add);
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
        if (!specs.isEmpty()
                && !(edges.isEmpty()
                        && specs.stream().allMatch(DateWindows::isWeekly)
                        && now.getZone().getRules().nextTransition(cluster.now()) == null)) {
            return Optional.empty();
        }
        // Pacemaker's ranges include both their ends, so a stretch is judged just inside.
        List<Window> windows = specs.isEmpty()
                ? windows(edges, cluster.now(), edge -> isSo.test(edge.plusMillis(1)))
                : weekly(specs, now, edge -> isSo.test(edge.plusMillis(1)));
        return Optional.of(new DateWindows(windows)).filter(it -> windows.size() <= MOST_WINDOWS);
    }

    /** Whether it is sometimes so, and sometimes not. */
    boolean changes() {
        return !all.isEmpty() && !(isOpenNow(all.get(0)) && all.get(0).until().equals(Limits.LATEST_TIME));
    }

    /** The time from which it is never so again, if it is so until then. */
    Optional<Instant> onlyUntil() {
        return all.size() == 1 && isOpenNow(all.get(0)) && changes()
                ? Optional.of(all.get(0).until())
                : Optional.empty();
    }

    /** A time at which it is not so, given that it {@link #changes}. */
    Instant outside() {
        Window first = all.get(0);
        return isOpenNow(first) ? first.until().plusMillis(1) : first.from().minusMillis(1);
    }

    private static boolean isOpenNow(Window window) {
        return !window.from().isAfter(LONG_AGO);
    }

    private static boolean isWeekly(Xml expression) {
        return expression.all("date_spec").stream()
                .flatMap(spec -> spec.attributes().values().entrySet().stream())
                .allMatch(field -> field.getKey().equals("id")
                        || (WEEKLY_FIELDS.contains(field.getKey())
                                && field.getValue().matches("\\d\\d?(-\\d\\d?)?")));
    }

    private static List<Window> windows(NavigableSet<Instant> edges, Instant now, Predicate<Instant> isSo) {
        List<Window> windows = new ArrayList<>();
        Instant from = isSo.test(now) ? Comparators.min(LONG_AGO, now) : null;
        for (Instant edge : edges) {
            boolean so = isSo.test(edge);
            if (from != null && !so) {
                windows.add(new Window(from, edge, null));
            }
            from = !so ? null : from == null ? edge : from;
        }
        if (from != null) {
            windows.add(new Window(from, Limits.LATEST_TIME, null));
        }
        return windows;
    }

    /** The one that is open now, and those that begin in the shortest period after which all repeats. */
    private static List<Window> weekly(List<Xml> specs, ZonedDateTime now, Predicate<Instant> isSo) {
        // A window that begins within a week ends within two.
        NavigableSet<Instant> edges = new TreeSet<>();
        ChronoUnit unit =
                specs.stream().flatMap(it -> it.all("date_spec").stream()).anyMatch(it -> it.has("minutes"))
                        ? ChronoUnit.MINUTES
                        : ChronoUnit.HOURS;
        List<Boolean> before = judge(specs, now);
        for (ZonedDateTime time = now.truncatedTo(unit).plus(1, unit);
                !time.isAfter(now.plusWeeks(2));
                time = time.plus(1, unit)) {
            List<Boolean> after = judge(specs, time);
            if (!after.equals(before)) {
                edges.add(time.toInstant());
            }
            before = after;
        }
        List<Window> found = windows(edges, now.toInstant(), isSo);
        List<Window> week = beginningWithin(found, now, WEEK);
        Set<Window> known = Set.copyOf(found);
        Duration period = PERIODS.stream()
                .filter(each -> week.stream()
                        .allMatch(it -> known.contains(
                                new Window(it.from().plus(each), it.until().plus(each), null))))
                .findFirst()
                .orElse(WEEK);
        return Stream.concat(
                        found.stream().filter(DateWindows::isOpenNow),
                        beginningWithin(found, now, period).stream()
                                .map(it -> new Window(it.from(), it.until(), period)))
                .toList();
    }

    private static List<Boolean> judge(List<Xml> specs, ZonedDateTime time) {
        return specs.stream().map(spec -> Dates.hold(spec, time)).toList();
    }

    private static List<Window> beginningWithin(List<Window> windows, ZonedDateTime now, Duration span) {
        return windows.stream()
                .filter(it -> it.from().isAfter(now.toInstant())
                        && !it.from().isAfter(now.toInstant().plus(span)))
                .toList();
    }
}
