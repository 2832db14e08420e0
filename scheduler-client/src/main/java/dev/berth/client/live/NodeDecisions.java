package dev.berth.client.live;

import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.berth.client.topics.Connection;
import dev.berth.client.topics.Keys;
import dev.berth.client.topics.Partitions;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.Run;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * The latest decision on each instance of one node, and the pool's resources, from that node's partition alone. After a failure, or
 * {@link #close}, the next poll begins again at the partition's start. It is for one thread.
 */
public final class NodeDecisions implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration QUIET_TIME = Duration.ofSeconds(30);

    /** If the topic is compressed, one fetch can hold thousands of starts with a large run each. */
    private static final int MOST_POLLED = 250;

    /** A start, a change of role or a stop and, for a stop, the one that it replaced, if that was seen. */
    public record Latest(Decision decision, @Nullable Decision before) {}

    /** An instance whose latest decision this release does not know. */
    public record Unknown(String workload, int number) {}

    /**
     * {@code known} has the last known decision on each instance, even if an unknown decision has followed it.
     *
     * @param claim the scheduler's last word on which agent has the node
     */
    public record Snapshot(
            List<Latest> known,
            List<Unknown> unknown,
            @Nullable Decision claim,
            List<Decision> resources) {}

    private static final ImmutableSet<Action> ORDERS =
            Sets.immutableEnumSet(Action.START, Action.STOP, Action.PROMOTE, Action.DEMOTE);

    private final Connection connection;
    private final String node;
    private final String claimKey;
    private final String keyPrefix;
    private final String resourcePrefix;
    private final Supplier<Deserializer<Decision>> values;
    private @Nullable Reading reading;

    public NodeDecisions(Connection connection, String pool, String node) {
        this.connection = connection;
        this.node = node;
        claimKey = Keys.node(pool, node);
        keyPrefix = claimKey + '/';
        resourcePrefix = Keys.node(pool, "") + '/';
        values = Suppliers.memoize(() -> connection.serde(Decision.class).deserializer());
    }

    /**
     * All of the node's decisions, if they have changed and the partition is read to its end. It waits a moment.
     *
     * @throws UnavailableException if Kafka or the registry fails, or one of them cannot be decoded
     */
    public Optional<Snapshot> poll() {
        try {
            if (reading == null) {
                reading = new Reading();
                reading.begin();
                return Optional.empty();
            }
            return reading.poll();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        Reading closing = reading;
        reading = null;
        if (closing != null) {
            // A consumer cannot close on an interrupted thread.
            boolean interrupted = Thread.interrupted();
            closing.reader.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final class Reading {
        // A log that was cut back must be read anew, not merged with what it once held.
        private final TopicReader reader = new TopicReader(
                connection,
                Map.of(
                        ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
                        "none",
                        ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
                        MOST_POLLED));
        /** Newest first. They are decoded only when asked for, since most are replaced before then. */
        private final Map<String, Deque<ConsumerRecord<String, byte[]>>> byKey = new TreeMap<>();

        private final Map<String, Supplier<Decision>> resources = new TreeMap<>();
        private final Stopwatch sinceContact = Stopwatch.createStarted();
        private TopicPartition partition =
                new TopicPartition(connection.topics().decisions(), 0);
        private @Nullable Decision claim;
        private boolean changed = true;
        private OptionalLong end = OptionalLong.empty();

        void begin() {
            List<TopicPartition> partitions = reader.partitions(partition.topic());
            partition = partitions.get(Partitions.ofNode(node, partitions.size()));
            end = OptionalLong.of(reader.ends(List.of(partition)).getOrDefault(partition, Long.MAX_VALUE));
            reader.readFromStart(partition);
        }

        Optional<Snapshot> poll() {
            reader.poll(POLL).forEach(this::take);
            if (sinceContact.elapsed().compareTo(QUIET_TIME) > 0) {
                reader.requireKafka();
                sinceContact.reset().start();
            }
            if (!changed) {
                return Optional.empty();
            }
            long position = reader.position(partition);
            if (end.isEmpty()) {
                reader.lag(partition).ifPresent(lag -> end = OptionalLong.of(position + lag));
            }
            if (position < end.orElse(Long.MAX_VALUE)) {
                return Optional.empty();
            }
            changed = false;
            end = OptionalLong.empty();
            return Optional.of(snapshot());
        }

        private void take(ConsumerRecord<String, byte[]> record) {
            sinceContact.reset().start();
            if (claimKey.equals(record.key())) {
                claim = record.value() == null ? null : reader.decode(record, values.get());
                changed = true;
            }
            if (record.key() != null && record.key().startsWith(resourcePrefix) && Keys.isResource(record.key())) {
                resources.compute(
                        record.key(),
                        (key, old) -> record.value() == null
                                ? null
                                : Suppliers.memoize(() -> reader.decode(record, values.get())));
                changed = true;
            }
            if (record.key() == null || !record.key().startsWith(keyPrefix)) {
                return;
            }
            changed = true;
            if (record.value() == null) {
                byKey.remove(record.key());
            } else {
                byKey.computeIfAbsent(record.key(), key -> new ArrayDeque<>(2)).addFirst(record);
            }
        }

        /** An unknown decision is not just skipped: its instance could then be missing, and so be stopped. */
        private Snapshot snapshot() {
            List<Latest> known = new ArrayList<>();
            List<Unknown> unknown = new ArrayList<>();
            byKey.forEach((key, records) -> {
                Iterator<ConsumerRecord<String, byte[]>> older = records.iterator();
                Decision last = reader.decode(older.next(), values.get());
                if (!isKnown(last)) {
                    // Under a key of another form, it replaces no instance's order.
                    Keys.parseDecision(key)
                            .ifPresent(it -> unknown.add(new Unknown(
                                    it.instance().workload(), it.instance().number())));
                    last = nextKnown(older);
                }
                if (last != null) {
                    known.add(new Latest(last, last.getAction() == Action.STOP ? nextKnown(older) : null));
                }
                forgetRest(older);
            });
            return new Snapshot(
                    known,
                    unknown,
                    claim,
                    resources.values().stream()
                            .map(Supplier::get)
                            .filter(NodeDecisions::isResource)
                            .toList());
        }

        private @Nullable Decision nextKnown(Iterator<ConsumerRecord<String, byte[]>> records) {
            while (records.hasNext()) {
                Decision decision = reader.decode(records.next(), values.get());
                if (isKnown(decision)) {
                    return decision;
                }
            }
            return null;
        }
    }

    private static void forgetRest(Iterator<?> records) {
        while (records.hasNext()) {
            records.next();
            records.remove();
        }
    }

    private static boolean isKnown(Decision decision) {
        Run run = decision.getRun();
        return ORDERS.contains(decision.getAction())
                && decision.getInstance() != null
                && decision.getGeneration() != null
                && (run == null || run.getOcf() != null || run.getCommand() != null || run.getSystemd() != null);
    }

    private static boolean isResource(Decision decision) {
        return decision.getAction() == Action.RESOURCE
                && decision.getResource() != null
                && decision.getRun() != null
                && decision.getRun().getOcf() != null;
    }
}
