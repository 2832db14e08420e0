package dev.berth.core.queue;

import dev.berth.core.fact.Round;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Links;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What some neighbouring lines of a {@link Lane} ask for at the least. If that is not to be had, none of them can start. */
final class Stretch {
    /** More sizes than this are merged into smaller ones, which rule out less. */
    private static final int MOST_SIZES = 8;

    /** A span of time in which a round of the queue gets no easier for any line. */
    record Era(Round round, long number) {
        /** The one round of a pool without groups asks what the last round does. */
        static Era of(@Nullable Round round, long number) {
            return new Era(round == null ? Round.AUTOREGROUP : round, number);
        }

        int bit() {
            return switch (round) {
                case OWN_QUOTA -> 1;
                case SURPLUS -> 2;
                case AUTOREGROUP -> 4;
            };
        }
    }

    /** A demand, and what it counts against a quota. */
    record Size(Demand demand, Portion portion) {}

    final Line first;
    /** Every line is at least as large as one of these. */
    final List<Size> sizes;

    final long earliestMs;

    /** The shortest limit of any line. */
    final long limitMs;

    /** The first by priority and arrival, which in a lane by size may be any line's. */
    final Line.Ticket senior;
    /** Whether the size of some line does not settle it: it is not held to caps, or what it needs is served at its turn. */
    final boolean anyExempt;
    /** Whether some line passes a hold, whatever its priority and quota. */
    final boolean anyPassesHold;

    /** A bit for each round. */
    private int failedRounds;

    private long failedAt;

    private Stretch(
            Line first,
            List<Size> sizes,
            long earliestMs,
            long limitMs,
            Line.Ticket senior,
            boolean anyExempt,
            boolean anyPassesHold) {
        this.first = first;
        this.sizes = sizes;
        this.earliestMs = earliestMs;
        this.limitMs = limitMs;
        this.senior = senior;
        this.anyExempt = anyExempt;
        this.anyPassesHold = anyPassesHold;
    }

    static Stretch of(Line line) {
        return new Stretch(
                line,
                List.of(new Size(line.shape().demand.pooled(), line.key.charge().portion())),
                line.earliestMs(),
                line.key.limitMs(),
                line.head(),
                line.key.capsWaived() || Links.hasNeeds(line.first().workload()),
                line.key.holder() || line.key.displacedService());
    }

    Stretch then(Stretch next) {
        List<Size> least = sizes;
        for (Size size : next.sizes) {
            least = with(least, size);
        }
        return new Stretch(
                first,
                least,
                Math.min(earliestMs, next.earliestMs),
                Math.min(limitMs, next.limitMs),
                next.senior.isSeniorTo(senior) ? next.senior : senior,
                anyExempt || next.anyExempt,
                anyPassesHold || next.anyPassesHold);
    }

    private static List<Size> with(List<Size> sizes, Size added) {
        for (Size size : sizes) {
            if (size.demand.isWithin(added.demand)) {
                return sizes;
            }
        }
        List<Size> least = new ArrayList<>(sizes);
        least.removeIf(size -> added.demand.isWithin(size.demand));
        if (least.size() < MOST_SIZES) {
            least.add(added);
            return least;
        }
        Size nearest = Collections.min(
                least, Comparator.comparingDouble(size -> Math.abs(size.portion.in(0) - added.portion.in(0))));
        return with(least, new Size(nearest.demand.atMost(added.demand), nearest.portion.atMost(added.portion)));
    }

    boolean anySize(Predicate<Size> test) {
        for (int i = 0; i < sizes.size(); i++) {
            if (test.test(sizes.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** The test is not asked again in an era in which it has failed. */
    boolean passes(Predicate<Stretch> test, @Nullable Era era) {
        boolean passes = !hasFailedIn(era) && test.test(this);
        if (!passes) {
            failIn(era);
        }
        return passes;
    }

    private boolean hasFailedIn(@Nullable Era era) {
        return era != null && failedAt == era.number && (failedRounds & era.bit()) != 0;
    }

    void failIn(@Nullable Era era) {
        if (era != null) {
            failedRounds = (failedAt == era.number ? failedRounds : 0) | era.bit();
            failedAt = era.number;
        }
    }
}
