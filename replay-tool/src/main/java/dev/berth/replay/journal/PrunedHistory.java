package dev.berth.replay.journal;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Reason;
import dev.berth.replay.journal.EntryHeader.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pool's history without the workloads that came and went between the passes that matter, which is most of a long
 * one. Folded, it gives the true pool at each of those passes and at its end: a fact about a workload changes no other,
 * except that a job's finishing is remembered by those that run {@code after} it, and that failures and successes make a
 * node suspect or clear it. */
public final class PrunedHistory {
    private static final Set<Kind> TURNING_POINTS = EnumSet.of(Kind.PLACES, Kind.DISTURBS, Kind.DECIDES);
    private static final int LEAST_BETWEEN_SWEEPS = 1_000;

    /** The time for which a pool has a workload, or remembers it as a finished job. Its ends are passes. */
    private static final class Life {
        final String name;
        final long first;
        long last = Long.MAX_VALUE;
        boolean present;
        boolean remembered;
        Set<String> after = Set.of();

        Life(String name, long first) {
            this.name = name;
            this.first = first;
        }
    }

    private final Journal journal;
    private final Predicate<EntryHeader> watched;
    private final NavigableSet<Long> given;
    private final Map<Kind, Long> turningPoints = new EnumMap<>(Kind.class);
    private final Map<String, Life> living = new HashMap<>();
    private final List<Life> ended = new ArrayList<>();
    private final Set<String> kept = new HashSet<>();

    /** The nodes on which something has failed since a job last finished there. */
    private final Set<String> failedOn = new HashSet<>();

    private final JournalScan skimmed;
    private int sweepAt = LEAST_BETWEEN_SWEEPS;

    /**
     * Skims the history up to the moment, to learn what can be left out.
     *
     * @param pool as for {@link JournalScan}
     * @param watched the passes with the latest placement, departure and decision that it accepts matter
     * @param given more passes that matter, by the number of their input
     */
    public PrunedHistory(
            Journal journal, @Nullable String pool, Moment until, Predicate<EntryHeader> watched, Set<Long> given) {
        this.journal = journal;
        this.watched = watched;
        this.given = new TreeSet<>(given);
        skimmed = JournalScan.skim(journal, pool, until, this::see);
        sweep();
        ended.addAll(living.values());
        for (Life life : ended) {
            kept.add(life.name);
            kept.addAll(life.after);
        }
        living.clear();
        ended.clear();
    }

    /** Whether the pass is one of those that {@code watched} chose. */
    public boolean isTurningPoint(Span pass) {
        return turningPoints.containsValue(pass.seq());
    }

    /** Gives the reader each pass with the facts of the workloads that matter, and of those that {@code also} accepts. */
    public JournalScan read(Predicate<String> also, Consumer<Pass> reader) {
        try (AsyncPassConsumer async = new AsyncPassConsumer(reader)) {
            Predicate<String> wanted = also.or(kept::contains);
            JournalScan.skim(
                    journal,
                    skimmed.pool(),
                    new Moment.Seq(skimmed.lastSeq()),
                    pass -> async.accept(pass.about(wanted)));
        }
        return skimmed;
    }

    private void see(EncodedPass pass) {
        for (EntryHeader fact : pass.headers()) {
            if (TURNING_POINTS.contains(fact.kind()) && watched.test(fact)) {
                turningPoints.put(fact.kind(), pass.seq());
            }
        }
        for (EntryHeader fact : pass.headers()) {
            if (fact.workload() != null) {
                follow(fact.workload(), fact, pass.seq());
                if (bearsOnSuspicion(fact)) {
                    kept.add(fact.workload());
                }
            }
        }
        if (ended.size() >= sweepAt) {
            sweep();
        }
    }

    /** It errs towards yes, as it does not know which failures have lapsed or been cleared. */
    private boolean bearsOnSuspicion(EntryHeader fact) {
        if (fact.kind() != Kind.ENDS_COPY && (fact.kind() != Kind.CONFIRMS_STOP || failedOn.isEmpty())) {
            return fact.kind() == Kind.STAYS_UP;
        }
        Event event = EncodedPass.decode(fact).event();
        if (event instanceof HostFact.Ended end) {
            if (end.reason() == Reason.FAILED) {
                failedOn.add(end.node());
                return true;
            }
            return end.reason() == Reason.FINISHED && failedOn.remove(end.node());
        }
        return event instanceof HostFact.StopConfirmed stop && stop.finished() && failedOn.remove(stop.node());
    }

    private void follow(String name, EntryHeader fact, long pass) {
        Kind kind = fact.kind();
        if (kind != Kind.DEFINES && kind != Kind.REMOVES && kind != Kind.FINISHES_JOB && kind != Kind.FORGETS_JOB) {
            return;
        }
        Life life = living.computeIfAbsent(name, key -> new Life(name, pass));
        life.present = kind == Kind.DEFINES || (life.present && kind != Kind.REMOVES);
        life.remembered = kind == Kind.FINISHES_JOB || (life.remembered && kind == Kind.REMOVES);
        if (!life.after.containsAll(fact.after())) {
            life.after = new HashSet<>(life.after);
            life.after.addAll(fact.after());
        }
        if (!life.present && !life.remembered) {
            living.remove(name);
            life.last = pass;
            ended.add(life);
        }
    }

    /** Turning points only move on, so a life that is past and spans none never will. */
    private void sweep() {
        NavigableSet<Long> points = new TreeSet<>(given);
        points.addAll(turningPoints.values());
        ended.removeIf(life -> points.subSet(life.first, true, life.last, true).isEmpty());
        sweepAt = 2 * ended.size() + LEAST_BETWEEN_SWEEPS;
    }
}
