package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.ResultWire;
import dev.berth.schemas.avro.Request;
import dev.berth.schemas.avro.Result;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** A producer that outlasts any outage, and a reader of all results. It knows which requests Kafka has acknowledged. */
final class Traffic implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    record Place(int partition, long offset) {}

    record Answer(Place place, RequestOutcome outcome) {}

    /** The id of the request at each place. */
    final Map<Place, String> acknowledged = new ConcurrentHashMap<>();

    final Queue<Answer> answers = new ConcurrentLinkedQueue<>();

    private final Map<Place, RequestOutcome> outcomes = new ConcurrentHashMap<>();
    private final Installation installation;
    private final Topics topics;
    private final Serializer<Request> requests;
    private final KafkaProducer<String, byte[]> producer;
    private final CompletableFuture<Void> reading;
    private final AtomicInteger ids = new AtomicInteger();
    private volatile boolean closed;

    Traffic(Installation installation) {
        this.installation = installation;
        Connection connection = installation.connection;
        topics = connection.topics();
        requests = connection.serde(Request.class).serializer();
        Map<String, Object> config = connection.producerConfig();
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, (int) PATIENCE.toMillis());
        producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
        reading = CompletableFuture.runAsync(() -> read(connection), task -> new Thread(task, "results").start());
    }

    /** With an id of its own. */
    Request request(String pool, String yaml) {
        String id = "r" + ids.incrementAndGet();
        Step.Body body = StepFiles.read("-", new ByteArrayInputStream(yaml.getBytes(UTF_8)), number -> id)
                .get(0)
                .body();
        assertThat(body).isInstanceOf(Step.Valid.class);
        return InputWire.toAvro(pool, ((Step.Valid) body).request());
    }

    byte[] encode(Request request) {
        return requests.serialize(topics.requests(), request);
    }

    @CanIgnoreReturnValue
    CompletableFuture<Place> send(Request request) {
        return send(request.getPool(), encode(request)).thenApply(place -> {
            acknowledged.put(place, request.getId());
            return place;
        });
    }

    CompletableFuture<Place> send(String pool, byte @Nullable [] value) {
        CompletableFuture<Place> sent = new CompletableFuture<>();
        var unused = producer.send(new ProducerRecord<>(topics.requests(), pool, value), (place, failure) -> {
            if (failure == null) {
                sent.complete(new Place(place.partition(), place.offset()));
            } else {
                sent.completeExceptionally(failure);
            }
        });
        return sent;
    }

    @CanIgnoreReturnValue
    RequestOutcome outcome(CompletableFuture<Place> sent) {
        Place place = sent.join();
        awaitUntil(() -> outcomes.containsKey(place));
        return requireNonNull(outcomes.get(place));
    }

    /** Sends each pool a request, and says how long it took until all were answered. */
    @CanIgnoreReturnValue
    Duration probe(List<String> pools) {
        Stopwatch watch = Stopwatch.createStarted();
        pools.stream().map(pool -> send(request(pool, "note: probe"))).toList().forEach(this::outcome);
        return watch.elapsed();
    }

    void awaitAllAnswers() {
        producer.flush();
        awaitUntil(() -> outcomes.keySet().containsAll(acknowledged.keySet()));
    }

    @Override
    public void close() {
        closed = true;
        producer.close(Duration.ZERO);
        reading.join();
    }

    private void awaitUntil(BooleanSupplier answered) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .pollDelay(Duration.ZERO)
                .until(() -> {
                    installation.assertSchedulersRun();
                    if (reading.isDone()) {
                        reading.join();
                    }
                    return answered.getAsBoolean();
                });
    }

    private void read(Connection connection) {
        Deserializer<Result> values = connection.serde(Result.class).deserializer();
        Map<Place, List<Result>> open = new HashMap<>();
        try (var consumer = new KafkaConsumer<>(connection.consumerConfig(), new StringDeserializer(), values)) {
            consumer.assign(consumer.partitionsFor(topics.results()).stream()
                    .map(it -> new TopicPartition(it.topic(), it.partition()))
                    .toList());
            while (!closed) {
                for (ConsumerRecord<String, Result> record : consumer.poll(Duration.ofMillis(200))) {
                    Result part = record.value();
                    Place place = new Place(
                            part.getSource().getPartition(), part.getSource().getOffset());
                    open.computeIfAbsent(place, absent -> new ArrayList<>()).add(part);
                    if (ResultWire.isLast(part)) {
                        RequestOutcome outcome = ResultWire.outcome(requireNonNull(open.remove(place)));
                        answers.add(new Answer(place, outcome));
                        outcomes.put(place, outcome);
                    }
                }
            }
        }
    }
}
