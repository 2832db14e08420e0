package dev.berth.client.live;

import dev.berth.client.topics.Connection;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.JournalEntry;
import java.util.List;

/**
 * One pool's decisions and ends, in order, as they are committed. They come from the journal, since the decisions topic
 * has no waits, forgets old decisions and orders only each node's.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class DecisionFeed implements AutoCloseable {
    private final JournalFeed journal;

    public DecisionFeed(Connection connection, String pool, JournalFeed.From from) {
        journal = new JournalFeed(connection, pool, from);
    }

    /** The next ones. It waits a short while for some, and may return none. */
    public List<Decision> poll() {
        return journal.poll().stream()
                .map(JournalEntry::getEvent)
                .filter(Decision.class::isInstance)
                .map(Decision.class::cast)
                .toList();
    }

    @Override
    public void close() {
        journal.close();
    }
}
