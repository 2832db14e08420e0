package dev.berth.client.live;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.ResultJoiner;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.Result;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests without waiting on each, and gives their outcomes in the order of sending. It is for one thread.
 * Each method throws {@link UnavailableException} if Kafka or the registry fails.
 */
public final class Submitter implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration QUIET_TIME = Duration.ofSeconds(2);

    private record Place(int partition, long offset) {}

    private record Sent(String id, CompletableFuture<Place> place) {
        boolean isInKafka() {
            return place.isDone() && !place.isCompletedExceptionally();
        }
    }

    private final Connection connection;
    private final Duration patience;
    private final Set<String> pools;
    private final int mostListed;
    private final Serializer<dev.berth.schemas.avro.Request> requests;
    private final Deserializer<Result> results;
    private final TopicReader reader;
    private final List<TopicPartition> requestPartitions;
    private volatile Producer<String, byte[]> producer;

    /** Where Kafka put each request that has no outcome yet. Ids may repeat, so only this tells results apart. */
    private final Deque<Sent> unanswered = new ArrayDeque<>();

    private final Multiset<String> sentIds = HashMultiset.create();
    private final Map<Place, ResultJoiner> parts = new HashMap<>();
    /** Results that are read, and stay here while the registry is away. */
    private final Deque<ConsumerRecord<String, byte[]>> undecoded = new ArrayDeque<>();

    private volatile @Nullable Exception sendFailure;

    /**
     * @param pools all the pools that requests will be sent to
     * @param patience how long to wait while nothing moves
     */
    public Submitter(Connection connection, Set<String> pools, Duration patience) {
        this(connection, pools, patience, Integer.MAX_VALUE);
    }

    /** An outcome then lists at most so many decisions, and so many warnings. */
    public Submitter(Connection connection, Set<String> pools, Duration patience, int mostListed) {
        this.mostListed = mostListed;
        this.connection = connection;
        this.patience = patience;
        this.pools = Set.copyOf(pools);
        requests = connection.serde(dev.berth.schemas.avro.Request.class).serializer();
        results = connection.serde(Result.class).deserializer();
        reader = new TopicReader(connection);
        try {
            requestPartitions = reader.partitions(connection.topics().requests());
            List<TopicPartition> all = reader.partitions(connection.topics().results());
            reader.readFrom(reader.ends(pools.stream()
                    .map(pool -> TopicReader.ofPool(pool, all))
                    .distinct()
                    .toList()));
            producer = producer(connection, patience);
        } catch (RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    public void send(String pool, Request request) {
        send(InputWire.toAvro(pool, request));
    }

    void send(dev.berth.schemas.avro.Request request) {
        String pool = request.getPool();
        if (!pools.contains(pool)) {
            throw new IllegalArgumentException("The results of pool " + pool + " are not being read.");
        }
        requireSendsSucceeded();
        TopicPartition partition = TopicReader.ofPool(pool, requestPartitions);
        CompletableFuture<Place> queued = new CompletableFuture<>();
        try {
            Headers headers = new RecordHeaders();
            byte[] value = requests.serialize(partition.topic(), headers, request);
            var unused = producer.send(
                    new ProducerRecord<>(partition.topic(), partition.partition(), pool, value, headers),
                    (place, failure) -> {
                        if (failure == null) {
                            queued.complete(new Place(place.partition(), place.offset()));
                        } else {
                            queued.completeExceptionally(failure);
                            stopSending(failure);
                        }
                    });
        } catch (KafkaException | IllegalStateException e) {
            requireSendsSucceeded();
            throw Failures.of(connection, e);
        }
        sentIds.add(request.getId());
        unanswered.add(new Sent(request.getId(), queued));
    }

    /**
     * The outcome of the oldest request that has had none. It is empty if all the requests are in Kafka, where they
     * stay, but no scheduler has made progress towards this one within the patience.
     *
     * @param whileWaiting runs before each short wait
     */
    public Optional<RequestOutcome> next(Runnable whileWaiting) {
        Stopwatch sinceProgress = Stopwatch.createStarted();
        try {
            while (!isAnswered()) {
                requireSendsSucceeded();
                whileWaiting.run();
                if (collect()) {
                    sinceProgress.reset().start();
                } else if (sinceProgress.elapsed().compareTo(patience) > 0) {
                    reader.requireKafka();
                    producer.flush();
                    requireSendsSucceeded();
                    return Optional.empty();
                } else if (sinceProgress.elapsed().compareTo(QUIET_TIME) > 0) {
                    reader.requireKafka();
                }
            }
        } catch (UnavailableException e) {
            stopSending(e);
            throw e;
        }
        return Optional.of(requireNonNull(forget(unanswered.remove())).outcome());
    }

    /** Gives up on the outcome of the oldest request. */
    void skip() {
        forget(unanswered.remove());
    }

    /**
     * Goes on after a failure. It returns how many of the requests without an outcome are surely in Kafka. It forgets those
     * after them, which the caller sends again.
     */
    int resume() {
        // This also waits for the last callback.
        producer.close(Duration.ZERO);
        long kept = unanswered.stream().takeWhile(Sent::isInKafka).count();
        while (unanswered.size() > kept) {
            forget(unanswered.removeLast());
        }
        producer = producer(connection, patience);
        sendFailure = null;
        return unanswered.size();
    }

    @CanIgnoreReturnValue
    private @Nullable ResultJoiner forget(Sent sent) {
        sentIds.remove(sent.id);
        return sent.isInKafka() ? parts.remove(sent.place.join()) : null;
    }

    /** Waits for what has been sent to be in Kafka, so that a caller that ends early loses no request. */
    @Override
    public void close() {
        try (reader) {
            producer.close(patience);
        }
    }

    private boolean isAnswered() {
        Place place = firstUnanswered();
        ResultJoiner gathered = place == null ? null : parts.get(place);
        return gathered != null && gathered.isComplete();
    }

    /** Takes in results, and says whether any was for these requests or for one ahead of them in the queue. */
    private boolean collect() {
        boolean progress = false;
        if (undecoded.isEmpty()) {
            reader.poll(POLL).forEach(undecoded::add);
        }
        for (; !undecoded.isEmpty(); undecoded.remove()) {
            ConsumerRecord<String, byte[]> record = undecoded.element();
            if (record.key() != null && pools.contains(record.key())) {
                Result part = reader.decode(record, results);
                Place answered = new Place(
                        part.getSource().getPartition(), part.getSource().getOffset());
                if (sentIds.contains(part.getId())) {
                    parts.computeIfAbsent(answered, place -> new ResultJoiner(mostListed))
                            .add(part);
                }
                Place awaited = firstUnanswered();
                progress |= awaited != null
                        && answered.partition() == awaited.partition()
                        && answered.offset() <= awaited.offset();
            }
        }
        return progress;
    }

    private @Nullable Place firstUnanswered() {
        try {
            return unanswered.element().place.getNow(null);
        } catch (CompletionException e) {
            requireSendsSucceeded();
            throw Failures.of(connection, e);
        }
    }

    /** Later requests must not overtake one that was lost. */
    private void stopSending(Exception failure) {
        if (sendFailure == null) {
            sendFailure = failure;
            producer.close(Duration.ZERO);
        }
    }

    private void requireSendsSucceeded() {
        Exception failure = sendFailure;
        if (failure != null) {
            throw Failures.of(connection, failure);
        }
    }

    private static Producer<String, byte[]> producer(Connection connection, Duration patience) {
        Map<String, Object> config = connection.producerConfig();
        config.putIfAbsent(
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                Math.max(patience.toMillis(), Connection.FAILOVER_PATIENCE.toMillis()));
        config.putIfAbsent(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, false);
        config.putIfAbsent(ProducerConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
        try {
            return new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw Failures.ofSettings(e);
        }
    }
}
