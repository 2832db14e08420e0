package dev.berth.streams.storage;

import static java.util.Objects.requireNonNull;

import dev.berth.client.topics.Keys;
import dev.berth.client.wire.DecisionWire;
import dev.berth.client.wire.EntityWire;
import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.RequestHash;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.Launch;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Request;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.OcfResource;
import dev.berth.schemas.avro.AcceptedRequest;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.JournalRange;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.Destinations;
import dev.berth.streams.records.Store;
import dev.berth.streams.records.StoreKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that one slice writes. It is encoded in full first, so that a failure on the way leaves nothing behind. */
public final class WriteBatch {
    private final String pool;
    private final long nowMs;
    private final Codecs codecs;

    private final List<Consumer<PoolStorage>> writes = new ArrayList<>();
    private int resultParts;

    /** Kafka would refuse the record, and Streams would then stop every pool. */
    public static final class TooLargeException extends RuntimeException {
        TooLargeException(String destination, int bytes) {
            super("it needs a record of " + bytes + " bytes in " + destination + ", and the limit is "
                    + Destinations.MAX_VALUE_BYTES);
        }
    }

    public WriteBatch(String pool, long nowMs, Codecs codecs) {
        this.pool = pool;
        this.nowMs = nowMs;
        this.codecs = codecs;
    }

    public void addSlice(Slice slice, @Nullable Source source) {
        for (Entry entry : slice.entries()) {
            JournalEntry avro = JournalWire.toAvro(pool, entry, source);
            send(Destinations.JOURNAL, pool, codecs.journal.write(avro));
            Launch launch = entry.event() instanceof Decision ? slice.launches().get(entry.seq()) : null;
            if (entry.event() instanceof Decision.Start || entry.event() instanceof Decision.RoleChange) {
                addOrder(entry, requireNonNull(launch));
            } else if (entry.event() instanceof Decision.Stop stop) {
                String key = Keys.decision(pool, stop.node(), stop.instance());
                send(
                        Destinations.DECISIONS,
                        key,
                        codecs.decisions.write(
                                launch == null
                                        ? (dev.berth.schemas.avro.Decision) avro.getEvent()
                                        : forHost(entry, launch)));
                writes.add(
                        stop.awaited()
                                ? storage -> storage.tombstones().await(key)
                                : storage -> storage.tombstones().schedule(key, nowMs));
            } else if (entry.event() instanceof HostFact.StopConfirmed confirmed) {
                String key = Keys.decision(pool, confirmed.node(), confirmed.instance());
                writes.add(storage -> storage.tombstones().confirm(key, nowMs));
            } else if (entry.event() instanceof WorkloadFact.WorkloadEnded ended) {
                String key = Keys.end(pool, ended.workload());
                send(Destinations.DECISIONS, key, codecs.decisions.write((dev.berth.schemas.avro.Decision)
                        avro.getEvent()));
                writes.add(storage -> storage.tombstones().await(key));
            } else if (entry.event() instanceof WorkloadFact.WorkloadRemoved removed) {
                writes.add(storage -> storage.tombstones().schedule(Keys.end(pool, removed.workload()), nowMs));
            }
        }
        for (OcfResource resource : slice.resources()) {
            long seq = slice.entries().isEmpty()
                    ? 0
                    : slice.entries().get(slice.entries().size() - 1).seq();
            send(
                    Destinations.DECISIONS,
                    Keys.resource(pool, resource.workload()),
                    codecs.decisions.write(DecisionWire.resource(pool, seq, nowMs, resource)));
        }
        slice.formerResources()
                .forEach(name -> writes.add(storage -> storage.tombstones().send(Keys.resource(pool, name), nowMs)));
        for (Entity entity : slice.deleted()) {
            delete(StoreKeys.storeOf(entity), StoreKeys.of(pool, entity));
            if (entity instanceof NodeState) {
                delete(Store.NODE_UTILIZATION, StoreKeys.of(pool, entity));
            }
        }
        for (Entity entity : slice.written()) {
            Store store = StoreKeys.storeOf(entity);
            put(store, StoreKeys.of(pool, entity), codecs.entities(store).write(EntityWire.toAvro(entity)));
            if (entity instanceof NodeState node && node.presence() == NodeState.Presence.REMOVED) {
                delete(Store.NODE_UTILIZATION, StoreKeys.of(pool, entity));
            } else if (entity instanceof WorkloadState workload && workload.outcome() == null) {
                // The end of an earlier run must not pass for this one's.
                writes.add(storage -> storage.tombstones()
                        .confirm(Keys.end(pool, workload.spec().name()), nowMs));
            }
        }
        for (NodeUse use : slice.nodeUse()) {
            put(
                    Store.NODE_UTILIZATION,
                    StoreKeys.of(pool, use.node()),
                    codecs.utilization.write(NodeWire.toAvro(pool, use)));
        }
    }

    public void addClaim(long seq, String node, String agent, long refusedEpoch) {
        send(
                Destinations.DECISIONS,
                Keys.node(pool, node),
                codecs.decisions.write(DecisionWire.claim(pool, seq, nowMs, node, agent, refusedEpoch)));
    }

    public void addResults(List<Result> parts) {
        parts.forEach(part -> send(Destinations.RESULTS, pool, codecs.results.write(part)));
        resultParts += parts.size();
    }

    public void addAccepted(Request request, JournalRange pass) {
        AcceptedRequest accepted = new AcceptedRequest(RequestHash.of(request), pass);
        writes.add(storage -> storage.requestIds().remember(pool, request.id(), accepted, nowMs));
    }

    public int resultParts() {
        return resultParts;
    }

    public void writeTo(PoolStorage storage) {
        writes.forEach(write -> write.accept(storage));
    }

    /** Encoded only as it is sent, or a slice would hold a copy of its run for each instance. Limits keep it within a record. */
    private void addOrder(Entry entry, Launch launch) {
        String key = Keys.decision(pool, launch.start().node(), launch.start().instance());
        var avro = forHost(entry, launch);
        writes.add(storage -> {
            storage.send(Destinations.DECISIONS, key, codecs.decisions.write(avro), nowMs);
            storage.tombstones().cancel(key);
        });
    }

    private dev.berth.schemas.avro.Decision forHost(Entry entry, Launch launch) {
        return DecisionWire.forHost(
                pool, new SequencedDecision(entry.seq(), entry.timeMs(), (Decision) entry.event()), launch);
    }

    private void send(String sink, String key, byte[] value) {
        if (value.length > Destinations.MAX_VALUE_BYTES) {
            throw new TooLargeException("the " + sink, value.length);
        }
        writes.add(storage -> storage.send(sink, key, value, nowMs));
    }

    private void put(Store store, String key, byte[] value) {
        if (value.length > Destinations.MAX_VALUE_BYTES) {
            throw new TooLargeException("the " + store.storeName() + " store", value.length);
        }
        writes.add(storage -> storage.store(store).put(key, value));
    }

    private void delete(Store store, String key) {
        writes.add(storage -> storage.store(store).delete(key));
    }
}
