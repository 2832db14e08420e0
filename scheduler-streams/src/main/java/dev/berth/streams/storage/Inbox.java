package dev.berth.streams.storage;

import dev.berth.schemas.avro.PoolProgress;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.input.RequestDecoder;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.StoreKeys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import org.apache.kafka.streams.state.KeyValueStore;

/** How far a pool has read its sources, and its backlog: the inputs that it has taken and is not done with. */
public final class Inbox {
    /** The most inputs that {@link #leading} gives. */
    public static final int MOST_LEADING = 100;

    /** A larger input is not kept decoded until it is first. */
    private static final int SMALL_BYTES = 4096;

    private final String pool;
    private final Codecs codecs;
    private final KeyValueStore<String, byte[]> progressStore;
    private final KeyValueStore<String, byte[]> backlog;
    private final PoolProgress progress;
    private final Deque<RoutedInput> leading = new ArrayDeque<>();
    /** A place in the backlog, less its number in the store. */
    private long placeOffset;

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
    public boolean advanceTo(Source source) {
        return new SourcePositions(progress.getPositions()).advanceTo(source);
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    public long size() {
        return progress.getBacklogEnd() - progress.getBacklogStart();
    }

    /** The place in the backlog that the next input gets. */
    public long end() {
        return placeOffset + progress.getBacklogEnd();
    }

    public boolean isDoneUpTo(long place) {
        return placeOffset + progress.getBacklogStart() >= place;
    }

    /** The first input in the backlog, and some of those behind it. */
    public Iterable<RoutedInput> leading() {
        while (leading.size() < Math.min(size(), MOST_LEADING)) {
            byte[] saved = backlog.get(key(progress.getBacklogStart() + leading.size()));
            if (saved == null) {
                throw new SchedulerException(
                        "The stores of pool " + pool + " disagree: an input is missing from its backlog.");
            }
            if (saved.length > SMALL_BYTES && !leading.isEmpty()) {
                break;
            }
            leading.addLast(RequestDecoder.readRouted(codecs.backlog, saved));
        }
        return Collections.unmodifiableCollection(leading);
    }

    public void addFirst(RoutedInput input) {
        progress.setBacklogStart(progress.getBacklogStart() - 1);
        backlog.put(key(progress.getBacklogStart()), codecs.backlog.write(input));
        leading.addFirst(input);
    }

    public void addLast(RoutedInput input) {
        byte[] value = codecs.backlog.write(input);
        if (leading.size() == size() && size() < MOST_LEADING && value.length <= SMALL_BYTES) {
            leading.addLast(input);
        }
        backlog.put(key(progress.getBacklogEnd()), value);
        progress.setBacklogEnd(progress.getBacklogEnd() + 1);
    }

    public void removeFirst(int count) {
        for (int i = 0; i < count; i++) {
            leading.pollFirst();
            backlog.put(key(progress.getBacklogStart()), null);
            progress.setBacklogStart(progress.getBacklogStart() + 1);
        }
        // With its numbers used again, all short stays in the backlog cost a commit only a few tombstones.
        if (isEmpty()) {
            placeOffset = end();
            progress.setBacklogStart(0);
            progress.setBacklogEnd(0);
        }
    }

    /** How many parts of the open pass's result have been sent. */
    public int partsSent() {
        return progress.getPartsSent();
    }

    public void setPartsSent(int parts) {
        progress.setPartsSent(parts);
    }

    public void save() {
        progressStore.put(pool, codecs.progress.write(progress));
    }

    private String key(long number) {
        return StoreKeys.ofBacklog(pool, number);
    }
}
