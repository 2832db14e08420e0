package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.net.HostAndPort;
import dev.berth.client.topics.Partitions;
import dev.berth.client.topics.Topics;
import dev.berth.client.wire.EntityWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.report.NodeUse;
import dev.berth.streams.http.Stores;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.Store;
import dev.berth.streams.records.StoreKeys;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;

/** Reads the stores through Kafka Streams' interactive queries. */
final class StoreReader implements Stores {
    private static final String AFTER_ANY_NAME =
            Character.toString(Character.MAX_CODE_POINT).repeat(2);

    /** What a usual record of a store takes in memory. */
    static final long RECORD_BYTES = 300;

    private final Supplier<Long> standbyRecords =
            Suppliers.memoizeWithExpiration(this::countStandbyRecords, Duration.ofSeconds(5));
    private final KafkaStreams streams;
    private final Topics topics;
    private final int partitions;
    private final Codecs codecs;
    private final String ownAddress;

    StoreReader(KafkaStreams streams, Topics topics, int partitions, Codecs codecs, String ownAddress) {
        this.streams = streams;
        this.topics = topics;
        this.partitions = partitions;
        this.codecs = codecs;
        this.ownAddress = ownAddress;
    }

    @Override
    public List<Entity> standing(String pool) {
        Stream<Entity> single =
                Stream.of("head", "policy", "hold", "brake").flatMap(name -> entity(Store.POOLS, pool, name).stream());
        Stream<Entity> several = Stream.of("hold", "reservation")
                .flatMap(kind -> scan(Store.POOLS, pool, StoreKeys.of(pool, kind) + '/', "", key -> true))
                .map(value -> decode(Store.POOLS, value));
        return Stream.concat(single, several).toList();
    }

    @Override
    public long backlog(String pool) {
        return Optional.ofNullable(store(Store.PROGRESS, pool).get(pool))
                .map(codecs.progress::read)
                .map(progress -> progress.getBacklogEnd() - progress.getBacklogStart())
                .orElse(0L);
    }

    @Override
    public Stream<NodeUse> nodes(String pool, Range names) {
        return scan(Store.NODE_UTILIZATION, pool, names).map(value -> NodeWire.use(codecs.utilization.read(value)));
    }

    @Override
    public Optional<NodeState> node(String pool, String name) {
        return entity(Store.NODES, pool, name).map(NodeState.class::cast);
    }

    @Override
    public Stream<WorkloadState> workloads(String pool, Range names) {
        return scan(Store.WORKLOADS, pool, names)
                .map(value -> decode(Store.WORKLOADS, value))
                .filter(WorkloadState.class::isInstance)
                .map(WorkloadState.class::cast);
    }

    @Override
    public Optional<WorkloadState> workload(String pool, String name) {
        return entity(Store.WORKLOADS, pool, name).map(WorkloadState.class::cast);
    }

    @Override
    public Stream<InstanceState> instances(String pool, String workload) {
        return scan(Store.INSTANCES, pool, StoreKeys.of(pool, workload) + '/', "", key -> true)
                .map(value -> (InstanceState) decode(Store.INSTANCES, value));
    }

    @Override
    public boolean isHere(String pool) {
        TopicPartition inputs = inputsOf(pool);
        return streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.activeTasks().stream())
                .anyMatch(task -> task.topicPartitions().contains(inputs));
    }

    @Override
    public Optional<String> addressOf(String pool) {
        TopicPartition inputs = inputsOf(pool);
        return schedulers()
                .filter(scheduler -> scheduler.topicPartitions().contains(inputs))
                .map(StoreReader::address)
                .findAny();
    }

    @Override
    public Set<String> otherAddresses() {
        return schedulers()
                .filter(scheduler -> scheduler.stateStoreNames().contains(Store.POOLS.storeName()))
                .map(StoreReader::address)
                .filter(address -> !address.equals(ownAddress))
                .collect(Collectors.toSet());
    }

    @Override
    public String ownAddress() {
        return ownAddress;
    }

    @Override
    public Map<String, Double> lag() {
        Map<String, Double> lag = new TreeMap<>();
        Stream.of(topics.requests(), topics.capacity(), topics.acks(), Destinations.repartitionTopic(topics))
                .forEach(topic -> lag.put(topic, 0.0));
        streams.metrics().forEach((name, metric) -> {
            if (name.name().equals("records-lag") && metric.metricValue() instanceof Double behind && behind > 0) {
                lag.computeIfPresent(name.tags().getOrDefault("topic", ""), (topic, sum) -> sum + behind);
            }
        });
        return lag;
    }

    /** About what this process's copies of other schedulers' stores take of its heap. */
    long standbyBytes() {
        return RECORD_BYTES * standbyRecords.get();
    }

    private long countStandbyRecords() {
        String inputs = Destinations.repartitionTopic(topics);
        return streams.metadataForLocalThreads().stream()
                .flatMap(thread -> thread.standbyTasks().stream())
                .flatMap(task -> task.topicPartitions().stream())
                .filter(partition -> partition.topic().equals(inputs))
                .mapToLong(partition -> countRecords(partition.partition()))
                .sum();
    }

    private long countRecords(int partition) {
        try {
            return Stream.of(Store.NODE_UTILIZATION, Store.NODES, Store.WORKLOADS, Store.INSTANCES)
                    .mapToLong(store -> store(store, partition).approximateNumEntries())
                    .sum();
        } catch (InvalidStateStoreException | IllegalStateException e) {
            // It is being handed over or closed.
            return 0;
        }
    }

    private Stream<StreamsMetadata> schedulers() {
        return streams.state().isRunningOrRebalancing()
                ? streams.metadataForAllStreamsClients().stream()
                : Stream.empty();
    }

    private static String address(StreamsMetadata scheduler) {
        return HostAndPort.fromParts(scheduler.host(), scheduler.port()).toString();
    }

    private TopicPartition inputsOf(String pool) {
        return new TopicPartition(Destinations.repartitionTopic(topics), Partitions.ofPool(pool, partitions));
    }

    private Optional<Entity> entity(Store store, String pool, String name) {
        return Optional.ofNullable(store(store, pool).get(StoreKeys.of(pool, name)))
                .map(value -> decode(store, value));
    }

    private Entity decode(Store store, byte[] value) {
        return EntityWire.entity(codecs.entities(store).read(value));
    }

    private Stream<byte[]> scan(Store store, String pool, Range names) {
        int nameBegins = StoreKeys.of(pool, "").length();
        return scan(
                store,
                pool,
                StoreKeys.of(pool, names.prefix()),
                StoreKeys.of(pool, names.after()) + '\0',
                key -> names.hasWords(key.substring(nameBegins)));
    }

    private Stream<byte[]> scan(Store store, String pool, String prefix, String from, Predicate<String> wanted) {
        String first = Arrays.compareUnsigned(prefix.getBytes(UTF_8), from.getBytes(UTF_8)) > 0 ? prefix : from;
        if (!first.startsWith(prefix)) {
            return Stream.empty();
        }
        KeyValueIterator<String, byte[]> records = store(store, pool).range(first, prefix + AFTER_ANY_NAME);
        // A record that is deleted during the scan may come without its value.
        return Streams.stream(records)
                .onClose(records::close)
                .filter(record -> wanted.test(record.key))
                .map(record -> record.value)
                .filter(Objects::nonNull);
    }

    /** Stale stores are allowed only so that a rebalance does not hide the pools that stay. Callers check that it is here. */
    private ReadOnlyKeyValueStore<String, byte[]> store(Store store, String pool) {
        return store(store, Partitions.ofPool(pool, partitions));
    }

    private ReadOnlyKeyValueStore<String, byte[]> store(Store store, int partition) {
        return streams.store(StoreQueryParameters.fromNameAndType(
                        store.storeName(), QueryableStoreTypes.<String, byte[]>keyValueStore())
                .withPartition(partition)
                .enableStaleStores());
    }
}
