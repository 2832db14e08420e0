package dev.berth.replay.diff;

import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The net difference between a pool at two moments. Whatever came and went in between is not in it. */
public record Diff(String pool, Point from, Point to, List<Change> changes, List<String> notes) {
    /** The {@code time} is null before the first entry. */
    public record Point(long seq, @Nullable Instant time) {}

    public enum Subject {
        POLICY,
        NODE,
        WORKLOAD,
        INSTANCE
    }

    /**
     * One thing that came, went or changed. Values are written as in step files.
     *
     * @param field null if the whole subject came or went
     * @param before null if it was not there or not set, and {@code after} likewise
     */
    public record Change(
            Subject subject,
            String name,
            @Nullable String field,
            @Nullable String before,
            @Nullable String after) {}

    /** The {@code pool} is as for {@link JournalScan}. The moments may come in either order. */
    public static Diff of(Journal journal, @Nullable String pool, Moment from, Moment to) {
        Engine engine = Engine.empty();
        Map<Moment, List<Entity>> states = new HashMap<>();
        Set<Moment> moments = new HashSet<>(List.of(from, to));
        JournalScan scan = JournalScan.of(journal, pool, later(from, to), pass -> {
            for (Moment moment : moments) {
                if (!moment.covers(pass)) {
                    states.computeIfAbsent(moment, key -> engine.entities());
                }
            }
            if (states.size() < moments.size()) {
                pass.foldInto(engine);
            }
        });
        moments.forEach(moment -> moment.checkWithin(scan.pool(), scan.lastSeq()));
        PoolContents before = new PoolContents(states.computeIfAbsent(from, key -> engine.entities()));
        PoolContents after = new PoolContents(states.computeIfAbsent(to, key -> engine.entities()));
        return new Diff(scan.pool(), before.point(), after.point(), before.changesTo(after), scan.notes());
    }

    /** Which of a number and a time comes later is known only from the journal. */
    private static Moment later(Moment a, Moment b) {
        if (a instanceof Moment.Seq x && b instanceof Moment.Seq y) {
            return x.seq() > y.seq() ? a : b;
        }
        if (a instanceof Moment.Time x && b instanceof Moment.Time y) {
            return x.lastMs() > y.lastMs() ? a : b;
        }
        return Moment.END;
    }
}
