package dev.berth.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.history.Histories;
import dev.berth.replay.cause.CauseTracker;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.Moment;
import dev.berth.schemas.avro.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A seeded random history, as a journal. {@code -Dberth.replay.seeds=N} sets how many each profile plays, from {@code -Dberth.replay.seed} on. {@code -Dberth.replay.profile} leaves the other profiles out. */
public record RandomJournal(String name, List<Entry> entries, List<JournalEntry> records) implements Journal {

    static RandomJournal of(String profile, long seed) {
        List<Entry> entries = Histories.play(profile, seed);
        return new RandomJournal(
                profile + " with seed " + seed,
                entries,
                entries.stream()
                        .map(entry -> JournalWire.toAvro("default", entry, null))
                        .toList());
    }

    public static void forEachSeed(String profile, int usualSeeds, Consumer<RandomJournal> check) {
        assumeThat(profile).isEqualTo(System.getProperty("berth.replay.profile", profile));
        int first = Integer.getInteger("berth.replay.seed", 0);
        for (long seed = first; seed < first + Integer.getInteger("berth.replay.seeds", usualSeeds); seed++) {
            RandomJournal history = of(profile, seed);
            try {
                check.accept(history);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(history.name() + ": " + e, e);
            }
        }
    }

    @Override
    public void read(@Nullable String pool, Predicate<JournalEntry> reader) {
        for (JournalEntry record : records) {
            if (!reader.test(record)) {
                return;
            }
        }
    }

    public Event event(long seq) {
        return entries.get((int) seq - 1).event();
    }

    /** Traced from the first entry. */
    public List<TracedDecision> published() {
        CauseTracker causes = new CauseTracker();
        List<TracedDecision> published = new ArrayList<>();
        PoolHistory.of(this, null).read(Origin.beginning(), Moment.END, pass -> causes.see(pass, published::add));
        assertThat(published).hasSameSizeAs(SequencedDecision.among(entries));
        return published;
    }
}
