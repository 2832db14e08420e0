package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Input;
import dev.berth.core.model.Request;
import dev.berth.core.model.Words;
import dev.berth.devstack.LocalRegistry;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import dev.berth.streams.failure.CrashLog;
import dev.berth.streams.failure.OutageRetry;
import dev.berth.streams.monitor.Monitor;
import dev.berth.streams.pool.HeapBudget;
import dev.berth.streams.pool.PoolProcessor;
import dev.berth.streams.pool.SharedResources;
import dev.berth.streams.pool.Slicer;
import dev.berth.streams.pool.TimeSharing;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.Store;
import dev.berth.streams.timing.Polls;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.test.TestRecord;
import org.jspecify.annotations.Nullable;

/** The topology in Kafka's test driver, with a real registry, a clock that stands still, and one turn in a round. */
public final class Driver implements AutoCloseable {
    public static final String POOL = "p";
    static final String TOPIC_ID = "id";
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private static final String PREFIX = "t.";

    public final Topics topics = new Topics(PREFIX);
    public final Codecs codecs;
    public Slicer slicer = Slicer.ofWork(500);
    /** Takes effect at a restart. */
    public Duration lightSlice = Duration.ofDays(1);
    /** Takes effect at a restart. */
    public boolean gather;

    /** Takes effect at a restart. */
    public long heapBytes = 2L << 30;

    private final TopologyTestDriver driver;
    private final List<JournalEntry> journal = new ArrayList<>();
    private final List<Result> results = new ArrayList<>();
    private final List<TestRecord<String, byte[]>> decisions = new ArrayList<>();
    private final List<byte[]> heldBack = new ArrayList<>();
    private final Map<Store, Map<String, byte[]>> changelogs = new EnumMap<>(Store.class);
    private final Path stateDirectory;
    private SharedResources shared;
    private boolean lagging;
    private boolean restartAsked;

    Driver(Codecs codecs, Path stateDirectory) {
        this.codecs = codecs;
        this.stateDirectory = stateDirectory;
        this.shared = newProcess();
        Properties config = new Properties();
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, topics.applicationId());
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDirectory.toString());
        driver = new TopologyTestDriver(
                SchedulerTopology.build(topics, 1, codecs, shared, topic -> TOPIC_ID, Restartable::new), config, START);
    }

    private SharedResources newProcess() {
        Monitor monitor = new Monitor();
        return new SharedResources(
                monitor,
                new HeapBudget(heapBytes, () -> 0),
                CrashLog.open(stateDirectory, heapBytes),
                monitor.pools()::keySet);
    }

    public Monitor monitor() {
        return shared.monitor();
    }

    public Path stateDirectory() {
        return stateDirectory;
    }

    static Codecs codecs(LocalRegistry registry) {
        return new Codecs(Connection.to("unused:1", registry.url(), PREFIX), new OutageRetry());
    }

    public void send(String id, String yaml) {
        send(POOL, Histories.request(id, yaml));
    }

    public void send(String pool, Request request) {
        sendRaw(topics.requests(), codecs.requests.write(InputWire.toAvro(pool, request)));
    }

    public void send(CapacityReport report) {
        sendRaw(topics.capacity(), codecs.reports.write(NodeWire.toAvro(POOL, report)));
    }

    public void send(Ack ack) {
        sendRaw(topics.acks(), codecs.acks.write(InputWire.toAvro(POOL, ack)));
    }

    /** From now on the capacity topic is not read. */
    public void lag() {
        lagging = true;
    }

    /** Reads the records that have piled up, in their order. */
    public void catchUp() {
        lagging = false;
        heldBack.forEach(this::route);
        heldBack.clear();
    }

    public void sendRaw(String topic, byte @Nullable [] value) {
        driver.createInputTopic(topic, new StringSerializer(), new ByteArraySerializer())
                .pipeInput("any key", value, 1_000);
    }

    /** As if the decoder had read the request at this offset. */
    public void sendFrom(long offset, String topicId, Request request) {
        RoutedInput input = new RoutedInput(
                POOL,
                new Source(topics.requests(), 0, offset, topicId),
                InputWire.inputToAvro(POOL, request),
                null,
                null,
                0L,
                null);
        route(codecs.routed.write(input));
    }

    /** As if a decoder had written it. */
    void route(byte[] input) {
        driver.createInputTopic(
                        Destinations.repartitionTopic(topics), new StringSerializer(), new ByteArraySerializer())
                .pipeInput(POOL, input);
    }

    public void advance(Duration time) {
        driver.advanceWallClockTime(time);
    }

    public void runRounds(int rounds) {
        for (int i = 0; i < rounds; i++) {
            advance(Duration.ofMillis(1));
        }
    }

    /** Replaces the processor with a new one, which has only the stores to go by. */
    public void restart() {
        restartAsked = true;
        runRounds(1);
    }

    public List<Entry> journal(String pool) {
        return Histories.entries(journalRecords(), pool);
    }

    public List<JournalEntry> journalRecords() {
        read(topics.journal()).forEach(record -> journal.add(codecs.journal.read(record.value())));
        return journal;
    }

    /** What compaction would leave, by the keys in hexadecimal. */
    public Map<String, byte[]> changelog(Store store) {
        Map<String, byte[]> latest = changelogs.computeIfAbsent(store, absent -> new TreeMap<>());
        driver.createOutputTopic(store.changelog(topics), new ByteArrayDeserializer(), new ByteArrayDeserializer())
                .readKeyValuesToList()
                .forEach(record -> latest.compute(HexFormat.of().formatHex(record.key), (key, old) -> record.value));
        return latest;
    }

    public List<Result> resultParts() {
        read(topics.results()).forEach(record -> results.add(codecs.results.read(record.value())));
        return results;
    }

    public List<RequestOutcome> outcomes() {
        return Histories.outcomes(resultParts());
    }

    public RequestOutcome lastOutcome() {
        List<RequestOutcome> outcomes = outcomes();
        return outcomes.get(outcomes.size() - 1);
    }

    /** Each key of the decisions topic with its action, or {@code tombstone}. */
    public List<String> published() {
        decisions.addAll(read(topics.decisions()));
        return decisions.stream()
                .map(it -> it.key() + " "
                        + (it.value() == null
                                ? "tombstone"
                                : Words.of(codecs.decisions.read(it.value()).getAction())))
                .toList();
    }

    /** What compaction would leave of a key of the decisions topic. */
    public dev.berth.schemas.avro.@Nullable Decision latest(String key) {
        decisions.addAll(read(topics.decisions()));
        byte[] value = Streams.findLast(decisions.stream().filter(it -> it.key().equals(key)))
                .orElseThrow()
                .value();
        return value == null ? null : codecs.decisions.read(value);
    }

    public List<TestRecord<String, byte[]>> read(String topic) {
        return driver.createOutputTopic(topic, new StringDeserializer(), new ByteArrayDeserializer())
                .readRecordsToList();
    }

    /** Puts a record of its changelog in the store. A restart then takes it up. */
    void load(Store store, byte[] key, byte[] value) {
        if (store == Store.REQUEST_IDS) {
            int length = key.length - Long.BYTES - Integer.BYTES;
            driver.<String, byte[]>getWindowStore(store.storeName())
                    .put(
                            new String(key, 0, length, UTF_8),
                            value,
                            ByteBuffer.wrap(key).getLong(length));
        } else {
            driver.<String, byte[]>getKeyValueStore(store.storeName()).put(new String(key, UTF_8), value);
        }
    }

    public Map<String, byte[]> store(Store store) {
        Map<String, byte[]> content = new TreeMap<>();
        try (KeyValueIterator<String, byte[]> all =
                driver.<String, byte[]>getKeyValueStore(store.storeName()).all()) {
            all.forEachRemaining(record -> content.put(record.key, record.value));
        }
        return content;
    }

    @Override
    public void close() {
        driver.close();
    }

    private final class Restartable implements Processor<String, byte[], String, byte[]> {
        private PoolProcessor current = create();

        @Override
        public void init(ProcessorContext<String, byte[]> context) {
            current.init(context);
            context.schedule(Duration.ofMillis(1), PunctuationType.WALL_CLOCK_TIME, nowMs -> {
                if (restartAsked) {
                    restartAsked = false;
                    current.close();
                    shared = newProcess();
                    current = create();
                    current.init(context);
                }
            });
        }

        @Override
        public void process(Record<String, byte[]> record) {
            if (lagging
                    && codecs.routed.read(record.value()).getSource().getTopic().equals(topics.capacity())) {
                heldBack.add(record.value());
            } else {
                current.process(record);
            }
        }

        private PoolProcessor create() {
            TimeSharing sharing = new TimeSharing(
                    new Slicer() {
                        @Override
                        public Slice next(Engine engine, Input input, long nowMs) {
                            return slicer.next(engine, input, nowMs);
                        }

                        @Override
                        public int prepare(Engine engine, List<Input> inputs) {
                            return slicer.prepare(engine, inputs);
                        }
                    },
                    Duration.ZERO,
                    lightSlice,
                    gather ? 0 : Integer.MAX_VALUE,
                    Polls::new);
            return new PoolProcessor(codecs, sharing, shared, () -> {});
        }
    }
}
