package dev.berth.streams.rebuild;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.berth.client.topics.Keys;
import dev.berth.client.wire.EntityWire;
import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.JournalWire;
import dev.berth.client.wire.NodeWire;
import dev.berth.client.wire.RequestHash;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Input;
import dev.berth.core.model.Request;
import dev.berth.core.report.NodeUse;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.schemas.avro.AcceptedRequest;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.JournalRange;
import dev.berth.schemas.avro.PassOpened;
import dev.berth.schemas.avro.PoolProgress;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.RoutedInput;
import dev.berth.schemas.avro.Source;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.pool.Slicer;
import dev.berth.streams.records.Codecs;
import dev.berth.streams.records.Store;
import dev.berth.streams.records.StoreKeys;
import dev.berth.streams.storage.SourcePositions;
import dev.berth.streams.storage.Tombstones;
import dev.berth.streams.timing.OneShotTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pool's store records, worked out from its journal and its results. */
final class RecoveredPool {
    /** How long before its end the journal must be read from. It is longer than a request's id lives. */
    static final Duration MEMORY = Tombstones.DELAY.multipliedBy(2);

    interface Sink {
        /** The time is the start of the record's window, in the store that has windows. */
        void put(Store store, String key, byte[] value, long timeMs);
    }

    private record Accepted(AcceptedRequest request, long timeMs) {}

    private final String name;
    private final long nowMs;
    private final Engine engine;
    private final long originSeq;
    private final SourcePositions positions;
    private final Map<String, Accepted> accepted = new HashMap<>();
    private final Map<String, Long> tombstonesDue = new HashMap<>();
    /** The entries of the pass that has not been closed yet. */
    private final List<Entry> open = new ArrayList<>();

    private @Nullable Source source;
    private int partsSent;

    RecoveredPool(String name, long nowMs, Origin origin) {
        this.name = name;
        this.nowMs = nowMs;
        originSeq = origin.seq();
        engine = origin.engine();
        positions = new SourcePositions(new ArrayList<>(origin.sources()));
        for (InstanceState instance : Iterables.filter(origin.entities(), InstanceState.class)) {
            if (instance.stoppingCopy() != null) {
                tombstonesDue.put(
                        Keys.decision(name, instance.stoppingCopy().node(), instance.id()), OneShotTimer.NEVER);
            }
        }
    }

    void add(JournalEntry record) {
        if (record.getSeq() <= originSeq && open.isEmpty() && entries() == originSeq) {
            return;
        }

        long wanted = engine.head().seq() + open.size() + 1;
        if (record.getSeq() != wanted) {
            throw new SchedulerException(
                    "The journal of pool %s has entry %d where %d should be, so no pool was rebuilt."
                                    .formatted(name, record.getSeq(), wanted)
                            + " Restore the journal, add its archive with --archive, or begin anew under another topic prefix.");
        }
        if (record.getEvent() instanceof PassOpened opened && opened.getRulesRevision() > Engine.RULES_REVISION) {
            throw new SchedulerException(
                    "Pool %s is at version %d from entry %d on, and this release of Berth knows only up to %d, so no pool was rebuilt."
                                    .formatted(name, opened.getRulesRevision(), record.getSeq(), Engine.RULES_REVISION)
                            + " Use the release that wrote the journal.");
        }
        Entry entry = JournalWire.entry(record);
        open.add(entry);
        followStops(entry);
        if (entry.event() instanceof Event.Opened) {
            source = record.getSource();
            if (source != null) {
                positions.advanceTo(source);
            }
        } else if (entry.event() instanceof Event.Closed closed) {
            if (closed.verdict() == Event.Verdict.ACCEPTED
                    && input() instanceof Request request
                    && entry.timeMs() > nowMs - RequestOutcome.ID_LIFETIME.toMillis()) {
                JournalRange pass = new JournalRange(open.get(0).seq(), entry.seq());
                accepted.put(
                        request.id(), new Accepted(new AcceptedRequest(RequestHash.of(request), pass), entry.timeMs()));
            }
            open.forEach(engine::fold);
            open.clear();
        }
    }

    /** After the journal. Repeats and early refusals are in the results alone. */
    void add(Result part) {
        long last = engine.head().seq() + open.size();
        if (part.getJournal() != null && part.getJournal().getLastSeq() > last) {
            throw new SchedulerException(
                    "The journal of pool %s ends at entry %d, but request %s was answered with entry %d, so no pool was rebuilt."
                                    .formatted(
                                            name,
                                            last,
                                            part.getId(),
                                            part.getJournal().getLastSeq())
                            + " Restore the journal's end, or begin anew under another topic prefix.");
        }
        positions.advanceTo(part.getSource());
        if (!open.isEmpty() && part.getSource().equals(source)) {
            partsSent = part.getPart() + 1;
        }
    }

    /** Facts do not say how far an open pass has come, so that pass is decided again up to its last entry. */
    void resumeOpenPass() {
        Slicer slicer = Slicer.ofWork(1);
        for (int done = 0; done < open.size(); ) {
            for (Entry entry :
                    slicer.next(engine, input(), open.get(0).timeMs()).entries()) {
                if (done == open.size() || !entry.equals(open.get(done++))) {
                    throw new SchedulerException(
                            "Pool " + name + " stopped in the middle of a pass that this release decides"
                                    + " otherwise, so no pool was rebuilt. Use the release that wrote the journal.");
                }
            }
        }
    }

    long entries() {
        return engine.head().seq();
    }

    int requestIds() {
        return accepted.size();
    }

    void writeTo(Sink sink, Codecs codecs) {
        if (entries() > 0) {
            for (Entity entity : engine.entities()) {
                Store store = StoreKeys.storeOf(entity);
                sink.put(
                        store,
                        StoreKeys.of(name, entity),
                        codecs.entities(store).write(EntityWire.toAvro(entity)),
                        nowMs);
                if (entity instanceof WorkloadState workload) {
                    tombstonesDue.compute(
                            Keys.end(name, workload.spec().name()),
                            (key, dueMs) -> workload.outcome() == null ? null : OneShotTimer.NEVER);
                }
            }
        }
        for (NodeUse use : engine.status().nodes()) {
            sink.put(
                    Store.NODE_UTILIZATION,
                    StoreKeys.of(name, use.node()),
                    codecs.utilization.write(NodeWire.toAvro(name, use)),
                    nowMs);
        }
        accepted.forEach((id, it) -> sink.put(
                Store.REQUEST_IDS, StoreKeys.of(name, id), codecs.requestIds.write(it.request()), it.timeMs()));
        // A second tombstone does no harm, so only those that were due long before the end are taken as sent.
        long sentUntilMs = engine.head().timeMs() - Tombstones.DELAY.toMillis();
        tombstonesDue.forEach((key, dueMs) -> {
            if (dueMs > sentUntilMs) {
                sink.put(Store.STOPS, key, Longs.toByteArray(dueMs), nowMs);
            }
        });
        if (!open.isEmpty()) {
            RoutedInput first = RoutedInput.newBuilder()
                    .setPool(name)
                    .setSource(source)
                    .setInput(InputWire.inputToAvro(name, input()))
                    .build();
            sink.put(Store.BACKLOG, StoreKeys.ofBacklog(name, 0), codecs.backlog.write(first), nowMs);
        }
        PoolProgress progress = new PoolProgress(positions.latest(), 0L, open.isEmpty() ? 0L : 1L, partsSent);
        sink.put(Store.PROGRESS, name, codecs.progress.write(progress), nowMs);
    }

    private Input input() {
        return ((Event.Opened) open.get(0).event()).input();
    }

    private void followStops(Entry entry) {
        if (entry.event() instanceof Decision.Start start) {
            tombstonesDue.remove(Keys.decision(name, start.node(), start.instance()));
        } else if (entry.event() instanceof Decision.Stop stop) {
            tombstonesDue.put(
                    Keys.decision(name, stop.node(), stop.instance()),
                    stop.awaited() ? OneShotTimer.NEVER : entry.timeMs() + Tombstones.DELAY.toMillis());
        } else if (entry.event() instanceof HostFact.StopConfirmed confirmed) {
            tombstonesDue.remove(Keys.decision(name, confirmed.node(), confirmed.instance()));
        } else if (entry.event() instanceof WorkloadFact.WorkloadRemoved removed) {
            tombstonesDue.put(Keys.end(name, removed.workload()), entry.timeMs() + Tombstones.DELAY.toMillis());
        }
    }
}
