package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ContiguousSet;
import dev.berth.client.topics.Keys;
import dev.berth.client.topics.Partitions;
import dev.berth.client.topics.Topics;
import dev.berth.streams.input.InputDecoder;
import dev.berth.streams.pool.SharedResources;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.MarkerRecords;
import dev.berth.streams.records.Store;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;

/** Decode, repartition by pool, decide. The pools' markers go round again, through the capacity topic. */
final class SchedulerTopology {
    private static final String DECODE = "decode";
    private static final String POOL = "pool";

    private SchedulerTopology() {}

    static Topology build(
            Topics topics,
            int partitions,
            Codecs codecs,
            SharedResources shared,
            UnaryOperator<String> topicIds,
            ProcessorSupplier<String, byte[], String, byte[]> pools) {
        Partitioner byPool = (key, headers, count) -> Set.of(Partitions.ofPool(key, count));
        Partitioner byNode = (key, headers, count) -> Keys.isResource(key)
                ? ContiguousSet.closedOpen(0, count)
                : Set.of(Partitions.ofNode(Keys.nodeOf(key), count));
        Partitioner everyPartition = (key, headers, count) -> MarkerRecords.toEveryPartition(headers, count);

        StreamsBuilder builder = new StreamsBuilder();
        Stream.of(Store.values()).forEach(store -> builder.addStateStore(store.builder()));
        builder.stream(
                        List.of(topics.requests(), topics.capacity(), topics.acks()),
                        Consumed.with(Serdes.ByteArray(), Serdes.ByteArray())
                                // The default extractor stops the application at a record without a timestamp.
                                .withTimestampExtractor((record, partitionTime) -> Math.max(0, record.timestamp()))
                                .withName("sources"))
                .process(
                        () -> new InputDecoder(topics, codecs, shared.monitor(), shared.crashes(), topicIds),
                        Named.as(DECODE))
                .selectKey((pool, value) -> new String(pool, UTF_8), Named.as(Destinations.BY_POOL))
                .repartition(Repartitioned.with(Serdes.String(), Serdes.ByteArray())
                        .withName(Destinations.REPARTITION)
                        .withNumberOfPartitions(partitions)
                        .withStreamPartitioner(byPool))
                .process(
                        pools,
                        Named.as(POOL),
                        Stream.of(Store.values()).map(Store::storeName).toArray(String[]::new));

        Serializer<String> text = new StringSerializer();
        Serializer<byte[]> bytes = new ByteArraySerializer();
        return builder.build()
                .addSink(Destinations.DEAD_LETTERS, topics.deadLetters(), bytes, bytes, DECODE, POOL)
                .addSink(Destinations.JOURNAL, topics.journal(), text, bytes, byPool, POOL)
                .addSink(Destinations.DECISIONS, topics.decisions(), text, bytes, byNode, POOL)
                .addSink(Destinations.RESULTS, topics.results(), text, bytes, byPool, POOL)
                .addSink(Destinations.MARKERS, topics.capacity(), text, bytes, everyPartition, POOL);
    }

    private interface Partitioner extends StreamPartitioner<String, byte[]> {
        Set<Integer> choose(String key, Headers headers, int count);

        @Override
        default Optional<Set<Integer>> partitions(String topic, String key, byte[] value, Headers headers, int count) {
            return Optional.of(choose(key, headers, count));
        }

        // Kafka 4.4 deprecates the interface's only abstract method, so every partitioner has to implement it.
        @SuppressWarnings("removal")
        @Override
        default Optional<Set<Integer>> partitions(String topic, String key, byte[] value, int count) {
            return partitions(topic, key, value, new RecordHeaders(), count);
        }
    }
}
