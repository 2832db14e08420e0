package dev.berth.replay.checkpoint;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.replay.cause.CauseTracker;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Span;
import dev.berth.replay.line.EventLister;
import dev.berth.replay.line.HistoryLine;
import dev.berth.replay.line.LineWire;
import dev.berth.replay.line.WaitWatch;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.StoredCarried;
import dev.berth.schemas.avro.StoredPoolTrace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that is kept up as a pool's journal is read, and that a checkpoint saves: the pool, its causes, and its lines. */
public final class Chronicle {
    private final @Nullable Engine engine;
    private final CauseTracker causes;
    private final EventLister events;
    private final WaitWatch waits;
    private final Map<List<Object>, Source> sources = new LinkedHashMap<>();

    /** Without an engine it is much quicker, and gives no lines about waits. */
    Chronicle(@Nullable Engine engine, CauseTracker causes, StoredCarried carried) {
        this.engine = engine;
        this.causes = causes;
        events = new EventLister(Lists.transform(carried.getUnderWay(), LineWire::event), carried.getNodes());
        waits = new WaitWatch(
                Lists.transform(carried.getWaits(), wait -> LineWire.waits(Span.at(0, 0), wait)),
                carried.getWaitCredit(),
                carried.getPassesUnseen());
        carried.getSources().forEach(this::note);
    }

    public Engine engine() {
        return requireNonNull(engine);
    }

    public CauseTracker causes() {
        return causes;
    }

    public EventLister events() {
        return events;
    }

    public WaitWatch waits() {
        return waits;
    }

    /** Takes the pool's next pass, and gives its decisions. */
    @CanIgnoreReturnValue
    public List<TracedDecision> see(Pass pass, Consumer<HistoryLine> out) {
        return see(pass, out, entry -> {});
    }

    /** The onlooker is shown each entry just before the engine has it. */
    public List<TracedDecision> see(Pass pass, Consumer<HistoryLine> out, Consumer<Entry> onlooker) {
        if (engine != null) {
            waits.before(pass, engine, out);
            for (Entry entry : pass.entries()) {
                onlooker.accept(entry);
                pass.fold(entry, engine);
            }
        }
        List<TracedDecision> decisions = new ArrayList<>();
        causes.see(pass, decisions::add);
        events.see(pass, decisions, causes.booked(), out);
        if (engine != null) {
            waits.after(pass, engine, out);
        }
        if (pass.source() != null) {
            note(pass.source());
        }
        return decisions;
    }

    StoredCarried carried(StoredPoolTrace poolCauses) {
        return new StoredCarried(
                poolCauses,
                Lists.transform(events.underWay(), LineWire::toAvro),
                List.copyOf(events.nodes()),
                Lists.transform(waits.waits(), LineWire::waitToAvro),
                waits.credit(),
                waits.passesUnseen(),
                List.copyOf(sources.values()));
    }

    private void note(Source source) {
        sources.merge(
                Arrays.asList(source.getTopic(), source.getPartition(), source.getTopicId()),
                source,
                (last, next) -> next.getOffset() > last.getOffset() ? next : last);
    }
}
