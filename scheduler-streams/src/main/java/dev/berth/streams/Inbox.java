package dev.berth.streams;

import dev.berth.schemas.avro.PoolProgress;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import java.util.ArrayList;
import org.apache.kafka.streams.state.KeyValueStore;

/** How far a pool has read its sources, and its backlog: the inputs that it has taken and is not done with. */
final class Inbox {
    private final String pool;
    private final Codecs codecs;
    private final KeyValueStore<String, byte[]> progressStore;
    private final KeyValueStore<String, byte[]> backlog;
    private final PoolProgress progress;

    Inbox(
            String pool,
            Codecs codecs,
            KeyValueStore<String, byte[]> progressStore,
            KeyValueStore<String, byte[]> backlog) {
        this.pool = pool;
        this.codecs = codecs;
        this.progressStore = progressStore;
        this.backlog = backlog;
        byte[] saved = progressStore.get(pool);
        progress = saved == null ? new PoolProgress(new ArrayList<>(), 0L, 0L, 0) : codecs.progress.read(saved);
    }

    /** See {@link SourcePositions#advanceTo}. */
    boolean advanceTo(Source source) {
        return new SourcePositions(progress.getPositions()).advanceTo(source);
    }

    boolean isEmpty() {
        return progress.getBacklogStart() == progress.getBacklogEnd();
    }

    /** The place in the backlog that the next input gets. */
    long end() {
        return progress.getBacklogEnd();
    }

    boolean isDoneUpTo(long place) {
        return progress.getBacklogStart() >= place;
    }

    RoutedInput first() {
        byte[] saved = backlog.get(key(progress.getBacklogStart()));
        if (saved == null) {
            throw new SchedulerException(
                    "The stores of pool " + pool + " disagree: an input is missing from its backlog.");
        }
        return codecs.backlog.read(saved);
    }

    void addFirst(RoutedInput input) {
        progress.setBacklogStart(progress.getBacklogStart() - 1);
        backlog.put(key(progress.getBacklogStart()), codecs.backlog.write(input));
    }

    void addLast(RoutedInput input) {
        backlog.put(key(progress.getBacklogEnd()), codecs.backlog.write(input));
        progress.setBacklogEnd(progress.getBacklogEnd() + 1);
    }

    void removeFirst() {
        backlog.put(key(progress.getBacklogStart()), null);
        progress.setBacklogStart(progress.getBacklogStart() + 1);
    }

    /** How many parts of the open pass's result have been sent. */
    int partsSent() {
        return progress.getPartsSent();
    }

    void setPartsSent(int parts) {
        progress.setPartsSent(parts);
    }

    void save() {
        progressStore.put(pool, codecs.progress.write(progress));
    }

    private String key(long number) {
        return StoreKeys.ofBacklog(pool, number);
    }
}
