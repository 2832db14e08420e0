package dev.berth.client.live;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Keys;
import dev.berth.client.topics.Partitions;
import dev.berth.schemas.avro.Decision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * Tells any thread how workloads of one pool end, from the one partition of the decisions topic that has the ends. It keeps
 * the place of each end that is there, and reads only while somebody waits.
 */
public final class EndWatch implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(1);
    private static final int FETCH_BYTES = 1 << 20;

    private record Follower(String key, CompletableFuture<Decision> end) {}

    private final Connection connection;
    private final String pool;
    private final BlockingQueue<Follower> arrivals = new LinkedBlockingQueue<>();
    private final Thread thread = new Thread(this::run, "berth-ends");
    private volatile boolean closed;

    // The rest is the thread's.
    private final List<Follower> fresh = new ArrayList<>();
    private final ListMultimap<String, CompletableFuture<Decision>> waiting = ArrayListMultimap.create();
    private final Map<String, Long> offsets = new HashMap<>();
    private long position;

    public EndWatch(Connection connection, String pool) {
        this.connection = connection;
        this.pool = pool;
        thread.setDaemon(true);
        thread.start();
    }

    /** The end of the run that is its latest once {@code after} is done. The future is completed on a thread that must not be kept waiting. */
    public CompletableFuture<Decision> follow(String workload, CompletableFuture<?> after) {
        Follower follower = new Follower(Keys.end(pool, workload), new CompletableFuture<>());
        var unused = after.thenRun(() -> {
            arrivals.add(follower);
            if (closed) {
                follower.end.cancel(false);
            }
        });
        return follower.end;
    }

    /** It cancels the futures that are left. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
    }

    private void run() {
        try {
            while (!closed) {
                awaitFollower();
                try {
                    read();
                } catch (RuntimeException e) {
                    if (!Failures.mayPass(e) && !closed) {
                        endAll(end -> end.completeExceptionally(e));
                    }
                    Thread.sleep(PAUSE_AFTER_FAILURE.toMillis());
                }
            }
        } catch (InterruptedException e) {
            closed = true;
        } finally {
            endAll(end -> end.cancel(false));
        }
    }

    private void awaitFollower() throws InterruptedException {
        waiting.values().removeIf(CompletableFuture::isDone);
        if (waiting.isEmpty() && fresh.isEmpty()) {
            fresh.add(arrivals.take());
        }
    }

    private void read() throws InterruptedException {
        Deserializer<Decision> values = connection.serde(Decision.class).deserializer();
        try (RangeReader reader = new RangeReader(connection, FETCH_BYTES)) {
            List<TopicPartition> all = reader.partitions(connection.topics().decisions());
            TopicPartition partition = all.get(Partitions.ofNode("", all.size()));
            while (!closed) {
                awaitFollower();
                arrivals.drainTo(fresh);
                catchUp(reader, partition, values);
                for (Follower follower : fresh) {
                    Long offset = offsets.get(follower.key);
                    if (offset != null) {
                        reader.read(
                                partition,
                                offset,
                                offset + 1,
                                record -> follower.end.complete(reader.decode(record, values)));
                    }
                }
                fresh.forEach(follower -> waiting.put(follower.key, follower.end));
                fresh.clear();
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    /** A newcomer may have just sent its workload again, and must not be given the end of the run before. */
    private void catchUp(RangeReader reader, TopicPartition partition, Deserializer<Decision> values) {
        List<TopicPartition> one = List.of(partition);
        long end = (fresh.isEmpty() ? reader.ends(one) : reader.settledEnds(one)).getOrDefault(partition, 0L);
        String prefix = Keys.node(pool, "") + '/';
        reader.read(partition, position, end, record -> {
            if (record.key() != null && record.key().startsWith(prefix)) {
                offsets.compute(record.key(), (key, before) -> record.value() == null ? null : record.offset());
                if (record.value() != null && waiting.containsKey(record.key())) {
                    Decision ended = reader.decode(record, values);
                    waiting.removeAll(record.key()).forEach(future -> future.complete(ended));
                }
            }
            position = record.offset() + 1;
            return true;
        });
        position = Math.max(position, end);
    }

    private void endAll(Consumer<CompletableFuture<Decision>> ending) {
        arrivals.drainTo(fresh);
        fresh.forEach(follower -> ending.accept(follower.end));
        waiting.values().forEach(ending);
        fresh.clear();
        waiting.clear();
    }
}
