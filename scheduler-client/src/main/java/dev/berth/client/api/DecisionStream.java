package dev.berth.client.api;

import dev.berth.client.live.DecisionFeed;
import dev.berth.client.live.UnavailableException;
import java.util.List;

/** One pool's decisions, in order and each once. It is for one thread. */
public final class DecisionStream implements AutoCloseable {
    private final DecisionFeed feed;
    private final long afterSeq;

    DecisionStream(DecisionFeed feed, long afterSeq) {
        this.feed = feed;
        this.afterSeq = afterSeq;
    }

    /**
     * The next ones. It waits about a second for some, and may return none.
     *
     * @throws BerthException while Kafka or the registry is away. A later call goes on where this one was
     */
    public List<Decision> poll() {
        try {
            return feed.poll().stream()
                    .filter(it -> it.getSeq() > afterSeq)
                    .map(ProducerWire::decision)
                    .toList();
        } catch (UnavailableException e) {
            throw ProducerWire.failure(e);
        }
    }

    @Override
    public void close() {
        feed.close();
    }
}
