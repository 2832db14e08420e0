package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.duty.Timers;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An open window keeps other groups' work off its nodes, and one that is to come keeps off the jobs that would run into it. */
public record ReservationRule(Pool pool, Workload workload) implements NodeRule {
    /** Past so many windows in a row, a job is taken to fit between none. */
    private static final int MOST_WINDOWS = 64;

    /** Unless the window is {@code open}, the job's {@code limit} is too long, or it has none. */
    public record Reserved(
            String reservation,
            long fromMs,
            long untilMs,
            boolean open,
            @Nullable String group,
            @Nullable Duration limit)
            implements Rejection {
        @Override
        public String rule() {
            return "reserved";
        }

        @Override
        public String detail() {
            String reserves = reservation + " reserves it" + (group == null ? "" : " for " + group);
            return open
                    ? reserves + " until " + Figures.time(untilMs)
                    : reserves + " from " + Figures.time(fromMs) + ", and "
                            + (limit == null
                                    ? "the job has no timeLimit"
                                    : "a job of up to " + Figures.duration(limit) + " may not have ended by then");
        }
    }

    /** As time passes it only ever allows less, until a window closes. So what has failed it needs no new look. */
    static final RuleKind KIND = new RuleKind(
            RuleKind.Scope.RELATIVE,
            (pool, workload) -> !pool.reservations().isEmpty(),
            (pool, workload) ->
                    List.of(runsMs(workload), requireNonNullElse(workload.spec().group(), "")),
            ReservationRule::new);

    /** A service may start until the last moment, as it moves when the window opens. */
    private static long runsMs(Workload workload) {
        return workload.isJob() ? workload.limitMs() : 0;
    }

    /** The first time, from this one on, at which no window keeps the workload off the node. Or {@link Timers#NEVER}. */
    public static long firstOpenMs(Node node, Workload workload, long timeMs) {
        long atMs = timeMs;
        for (int i = 0; i < MOST_WINDOWS; i++) {
            long clearMs = atMs;
            for (ReservationState state : node.reservations()) {
                OptionalLong fromMs = state.spec().nextWindowMs(atMs);
                if (fromMs.isPresent()
                        && !state.spec().isFor(workload.spec())
                        && runsInto(workload, atMs, fromMs.getAsLong())) {
                    clearMs =
                            Math.max(clearMs, fromMs.getAsLong() + state.spec().lengthMs());
                }
            }
            if (clearMs == atMs) {
                return atMs;
            }
            atMs = clearMs;
        }
        return Timers.NEVER;
    }

    /** When the next window is first too near for the workload to start on the node. Or {@link Timers#NEVER}. */
    public static long closesMs(Node node, Workload workload) {
        return node.reservations().stream()
                .filter(state -> !state.spec().isFor(workload.spec()))
                .mapToLong(state -> state.fromMs() - Math.max(0, runsMs(workload) - 1))
                .min()
                .orElse(Timers.NEVER);
    }

    private static boolean runsInto(Workload workload, long startMs, long windowMs) {
        return windowMs <= startMs || runsMs(workload) > windowMs - startMs;
    }

    /** Of the reservations that keep it off the node, the one whose window is first. */
    private @Nullable ReservationState against(int slot) {
        ReservationState first = null;
        for (ReservationState state : pool.nodes().at(slot).reservations()) {
            if (runsInto(workload, pool.timeMs(), state.fromMs())
                    && !state.spec().isFor(workload.spec())
                    && (first == null || state.fromMs() < first.fromMs())) {
                first = state;
            }
        }
        return first;
    }

    @Override
    public boolean allows(int slot) {
        return against(slot) == null;
    }

    @Override
    public Rejection reject(int slot) {
        return rejection(requireNonNull(against(slot)), workload);
    }

    public static Reserved rejection(ReservationState by, Workload workload) {
        return new Reserved(
                by.name(),
                by.fromMs(),
                by.untilMs(),
                by.open(),
                by.spec().group(),
                workload.spec().limit());
    }
}
