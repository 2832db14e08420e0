package dev.berth.replay.line;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Iterables;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Figures;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The latest of what has happened to a workload since it came into the pool, oldest first.
 *
 * @param whole false if earlier events are left out
 */
public record Story(List<Chapter> chapters, boolean whole) {
    private static final int MOST_TOLD_IN_TURN = 4;

    /**
     * One event.
     *
     * @param text what follows the name of its instance or workload
     * @param waits for a wait, what it was for from time to time
     */
    public record Chapter(HistoryEvent event, String text, List<Stretch> waits) {}

    /**
     * A part of a wait.
     *
     * @param reason null while the workload was frozen or the pool paused
     * @param holder for {@code held}, the workload that the nodes were held for
     * @param approximate whether it may have begun earlier
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Stretch(
            @Nullable WaitReason reason,
            @Nullable String holder,
            Instant since,
            Duration duration,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean approximate) {
        String waitsFor() {
            return reason == null ? "while it was frozen or the pool paused" : Phrasing.waitsFor(reason, holder);
        }
    }

    /** Whether a story tells of the line. A wait belongs to every instance. */
    public static boolean tells(HistoryLine line, String workload, @Nullable Integer instance) {
        if (!(line instanceof HistoryLine.Listed listed)) {
            return line.names(workload);
        }
        HistoryEvent event = listed.event();
        return workload.equals(event.workload())
                && event.attribute() == null
                && (instance == null || event.instance() == null || instance.equals(event.instance()));
    }

    /** The lines are one workload's, in order. A wait that is not over is counted up to {@code nowMs}. */
    public static Story of(List<HistoryLine> lines, boolean whole, long nowMs) {
        Map<Long, List<HistoryLine.Waits>> waits = new HashMap<>();
        List<HistoryLine.Waits> open = null;
        for (HistoryLine.Waits change : Iterables.filter(lines, HistoryLine.Waits.class)) {
            if (open == null) {
                open = new ArrayList<>();
                waits.put(change.pass().seq(), open);
            }
            open.add(change);
            open = change.over() ? null : open;
        }
        List<Chapter> chapters = new ArrayList<>();
        for (HistoryLine.Listed line : Iterables.filter(lines, HistoryLine.Listed.class)) {
            List<HistoryLine.Waits> changes = line.event().action() == HistoryEvent.Action.WAIT
                    ? waits.get(line.pass().seq())
                    : null;
            chapters.add(
                    changes == null
                            ? new Chapter(line.event(), line.event().summary(), List.of())
                            : waited(line.event(), changes, nowMs));
        }
        return new Story(chapters, whole);
    }

    private static Chapter waited(HistoryEvent event, List<HistoryLine.Waits> changes, long nowMs) {
        List<Stretch> stretches = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            HistoryLine.Waits it = changes.get(i);
            long untilMs = i + 1 < changes.size() ? changes.get(i + 1).sinceMs() : nowMs;
            if (!it.over() && untilMs > it.sinceMs()) {
                stretches.add(new Stretch(
                        it.reason(),
                        it.holder(),
                        Instant.ofEpochMilli(it.sinceMs()),
                        Duration.ofMillis(untilMs - it.sinceMs()),
                        it.late()));
            }
        }
        if (stretches.isEmpty()) {
            return new Chapter(event, event.summary(), stretches);
        }
        return new Chapter(
                event,
                changes.get(changes.size() - 1).over()
                        ? "waited " + tell(stretches)
                        : "has waited " + tell(stretches) + ", as of the latest entry",
                stretches);
    }

    private static String tell(List<Stretch> stretches) {
        String about = stretches.stream().anyMatch(Stretch::approximate) ? "about " : "";
        if (stretches.size() <= MOST_TOLD_IN_TURN) {
            return stretches.stream()
                    .map(it -> about + rounded(it.duration()) + " " + it.waitsFor())
                    .collect(Collectors.joining(", then "));
        }
        Map<String, Duration> sums = new LinkedHashMap<>();
        stretches.forEach(it -> sums.merge(it.waitsFor(), it.duration(), Duration::plus));
        return "by turns "
                + Figures.some(sums.entrySet().stream()
                        .map(sum -> about + rounded(sum.getValue()) + " " + sum.getKey())
                        .toList());
    }

    private static String rounded(Duration time) {
        return Figures.duration(time.toSeconds() == 0 ? time : time.truncatedTo(ChronoUnit.SECONDS));
    }
}
