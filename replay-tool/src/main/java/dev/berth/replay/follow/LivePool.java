package dev.berth.replay.follow;

import com.google.common.base.Stopwatch;
import dev.berth.client.live.JournalFeed;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.JournalWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.topic.TopicJournal;
import dev.berth.schemas.avro.JournalEntry;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A pool as its journal leaves it, kept up as that grows. Each method throws {@link UnavailableException} if Kafka fails. */
public final class LivePool implements AutoCloseable {
    /** The pause after a look at the pool is so many times its length. */
    private static final int PAUSE_FACTOR = 10;

    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final String name;
    private final JournalFeed feed;
    private final Engine engine;
    private final Stopwatch sinceEntry = Stopwatch.createStarted();
    private long seenSeq = -1;
    private boolean following;
    private long notBeforeNanos = System.nanoTime();

    public LivePool(Connection connection, String name) {
        this.name = name;
        // The feed begins no later than the journal that is read here ends.
        feed = new JournalFeed(connection, name, JournalFeed.From.NOW);
        try (TopicJournal journal = new TopicJournal(connection)) {
            Origin origin = new PoolHistory(journal, name).at(Moment.END, Origin.Need.POOL);
            engine = origin.engine();
            journal.readAfter(Map.of(name, origin.seq()), record -> {
                foldIfNew(record, entry -> {});
                return true;
            });
        } catch (RuntimeException | OutOfMemoryError e) {
            feed.close();
            throw e;
        }
    }

    public String name() {
        return name;
    }

    public long seq() {
        return engine.head().seq();
    }

    public Optional<NodeState> node(String node) {
        return engine.nodeDefinition(node);
    }

    public Definitions definitions() {
        return new Definitions(engine);
    }

    /** The scheduler's time, as nearly as can be told. If the local clock is behind, it still goes on from the latest entry. */
    public long nowMs() {
        return Math.max(
                System.currentTimeMillis(),
                engine.head().timeMs() + sinceEntry.elapsed().toMillis());
    }

    /** As {@link #nowMs}, but from the first new entry on it trusts only entries, for a local clock that is ahead. */
    public long entryTimeMs() {
        return following ? engine.head().timeMs() + sinceEntry.elapsed().toMillis() : nowMs();
    }

    /** Makes a look due though the pool has not changed, for what depends on the time. */
    public void lookAgain() {
        seenSeq = -1;
    }

    /** Shows the pool if that has changed and is between two passes, and as seldom as keeps looking cheap. */
    public void lookIfDue(Consumer<Engine> look) {
        long startNanos = System.nanoTime();
        if (engine.head().seq() > seenSeq && engine.head().open() == null && startNanos - notBeforeNanos >= 0) {
            seenSeq = engine.head().seq();
            look.accept(engine);
            notBeforeNanos =
                    startNanos + Math.min(LONGEST_PAUSE.toNanos(), (System.nanoTime() - startNanos) * PAUSE_FACTOR);
        }
    }

    /**
     * Waits a short while for new entries, and shows each to the onlooker.
     *
     * @throws JournalException once a later release decides the pool
     */
    public void poll(Consumer<Entry> onlooker) {
        long before = seq();
        feed.poll().forEach(record -> foldIfNew(record, onlooker));
        following |= seq() > before;
    }

    private void foldIfNew(JournalEntry record, Consumer<Entry> onlooker) {
        if (record.getPool().equals(name) && record.getSeq() > engine.head().seq()) {
            Entry entry = JournalWire.entry(record);
            if (entry.event() instanceof Event.Opened opened && opened.rulesRevision() > Engine.RULES_REVISION) {
                throw new JournalException("a later release decides pool " + name + ". Use that release's berth.");
            }
            engine.fold(entry);
            sinceEntry.reset().start();
            onlooker.accept(entry);
        }
    }

    @Override
    public void close() {
        feed.close();
    }
}
