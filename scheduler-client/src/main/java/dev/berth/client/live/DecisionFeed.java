package dev.berth.client.live;

import dev.berth.client.topics.Connection;
import dev.berth.client.wire.DecisionWire;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.JournalEntry;
import java.util.ArrayList;
import java.util.List;

/**
 * One pool's decisions, in order, as they are committed. They come from the journal, since the decisions topic has no
 * waits, forgets old decisions and orders only each node's.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class DecisionFeed implements AutoCloseable {
    private final JournalFeed journal;

    public DecisionFeed(Connection connection, String pool, JournalFeed.From from) {
        journal = new JournalFeed(connection, pool, from);
    }

    /** The next decisions. It waits a short while for some, and may return none. */
    public List<SequencedDecision> poll() {
        List<SequencedDecision> decisions = new ArrayList<>();
        for (JournalEntry entry : journal.poll()) {
            if (entry.getEvent() instanceof Decision decision) {
                decisions.add(DecisionWire.decided(decision));
            }
        }
        return decisions;
    }

    @Override
    public void close() {
        journal.close();
    }
}
