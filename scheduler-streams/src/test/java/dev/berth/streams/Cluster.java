package dev.berth.streams;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Futures;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Keys;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Request;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.admin.TopicSetup;
import dev.berth.streams.failure.OutageRetry;
import dev.berth.streams.records.Codecs;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** One installation on the real broker, seen from outside: a producer, readers, and a scheduler to start and stop. */
public final class Cluster implements AutoCloseable {
    public static final String POOL = "p";
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    public final Connection connection;
    public final Topics topics;
    final Codecs codecs;
    final Path stateDirectory;
    private final KafkaProducer<String, byte[]> producer;
    private final Map<String, Reader> readers = new HashMap<>();
    private @Nullable SchedulerService scheduler;

    private record Reader(KafkaConsumer<String, byte[]> consumer, List<ConsumerRecord<String, byte[]>> seen) {}

    public Cluster(TestKafka kafka, String registryUrl, Path stateDirectory) {
        this.topics = new Topics(kafka.topicPrefix());
        this.connection = new Connection(
                kafka.bootstrapServers(),
                registryUrl,
                topics,
                Map.of(TopicSetup.PARTITIONS, "2", ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "50"));
        this.codecs = new Codecs(connection, new OutageRetry());
        this.stateDirectory = stateDirectory;
        this.producer =
                new KafkaProducer<>(connection.producerConfig(), new StringSerializer(), new ByteArraySerializer());
    }

    public SchedulerService start() throws InterruptedException {
        SchedulerService started = SchedulerService.start(new SchedulerSettings(connection, stateDirectory, 0));
        scheduler = started;
        assertThat(started.awaitReady()).isTrue();
        return started;
    }

    public void stop() {
        if (scheduler != null) {
            scheduler.close();
        }
    }

    public void send(String id, String yaml) {
        sendRaw(encode(Histories.request(id, yaml)));
    }

    public void sendAt(long timestampMs, String id, String yaml) {
        Futures.getUnchecked(producer.send(
                new ProducerRecord<>(topics.requests(), null, timestampMs, POOL, encode(Histories.request(id, yaml)))));
    }

    public void send(CapacityReport report, int partition) {
        Futures.getUnchecked(producer.send(new ProducerRecord<>(
                topics.capacity(),
                partition,
                Keys.node(POOL, report.node()),
                codecs.reports.write(NodeWire.toAvro(POOL, report)))));
    }

    byte[] encode(Request request) {
        return codecs.requests.write(InputWire.toAvro(POOL, request));
    }

    void sendRaw(byte[] value) {
        sendRaw(topics.requests(), null, POOL, value);
    }

    void sendRaw(String topic, @Nullable Integer partition, String key, byte[] value) {
        Futures.getUnchecked(producer.send(new ProducerRecord<>(topic, partition, key, value)));
    }

    /** Kafka leaves it open for longer than any test lasts. */
    public KafkaProducer<String, String> openTransaction(String transactionalId, String topic) {
        Map<String, Object> config = connection.producerConfig();
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId);
        config.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 900_000);
        var opened = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
        opened.initTransactions();
        opened.beginTransaction();
        Futures.getUnchecked(opened.send(new ProducerRecord<>(topic, POOL, "never committed")));
        return opened;
    }

    /** All that has been committed to the topic and has arrived so far. */
    public List<ConsumerRecord<String, byte[]>> read(String topic) {
        Reader reader = readers.computeIfAbsent(topic, this::reader);
        reader.consumer().poll(Duration.ofMillis(20)).forEach(reader.seen()::add);
        return reader.seen();
    }

    public List<ConsumerRecord<String, byte[]>> awaitRecords(String topic, int count) {
        return until(() -> read(topic), records -> records.size() >= count);
    }

    public List<RequestOutcome> awaitOutcomes(int count) {
        return until(
                () -> Histories.outcomes(read(topics.results()).stream()
                        .map(it -> codecs.results.read(it.value()))
                        .toList()),
                outcomes -> outcomes.size() >= count);
    }

    public List<Entry> awaitJournal(Predicate<List<Entry>> complete) {
        return until(
                () -> Histories.entries(
                        read(topics.journal()).stream()
                                .map(it -> codecs.journal.read(it.value()))
                                .toList(),
                        POOL),
                journal -> !journal.isEmpty()
                        && journal.get(journal.size() - 1).event() instanceof Event.Closed
                        && complete.test(journal));
    }

    /** The status and the body. */
    String get(String path) throws IOException, InterruptedException {
        return call(HttpRequest.newBuilder(uri(path)));
    }

    String post(String step) throws IOException, InterruptedException {
        return call(HttpRequest.newBuilder(uri("/v1/steps?pool=" + POOL))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(step)));
    }

    private URI uri(String path) {
        return URI.create("http://127.0.0.1:" + requireNonNull(scheduler).httpPort() + path);
    }

    private static String call(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply =
                HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofString());
        return reply.statusCode() + " " + reply.body().strip();
    }

    @Override
    public void close() {
        stop();
        producer.close();
        readers.values().forEach(reader -> reader.consumer().close());
    }

    private static <T> T until(Supplier<T> read, Predicate<T> complete) {
        return await().atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .until(read::get, complete);
    }

    private Reader reader(String topic) {
        var consumer =
                new KafkaConsumer<>(connection.consumerConfig(), new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(consumer.partitionsFor(topic).stream()
                .map(it -> new TopicPartition(topic, it.partition()))
                .toList());
        return new Reader(consumer, new ArrayList<>());
    }
}
