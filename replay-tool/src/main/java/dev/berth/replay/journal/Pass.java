package dev.berth.replay.journal;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.schemas.avro.Source;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One input and all that followed from it: the entries from its opening to its close.
 *
 * @param source where in Kafka the input was read, if it was
 */
public record Pass(
        String pool, List<Entry> entries, @Nullable Source source) implements Span {
    private static final int CHARACTERS_AN_ENTRY = 200;

    public Pass(String pool, List<Entry> entries) {
        this(pool, entries, null);
    }

    public Event.Opened opened() {
        return (Event.Opened) entries.get(0).event();
    }

    public Event.Closed closed() {
        return (Event.Closed) entries.get(entries.size() - 1).event();
    }

    @Override
    public long seq() {
        return entries.get(0).seq();
    }

    @Override
    public long lastSeq() {
        return entries.get(entries.size() - 1).seq();
    }

    @Override
    public long timeMs() {
        return entries.get(0).timeMs();
    }

    /** About how many usual entries take as much heap. A large request that changes nothing has only two of its own. */
    public long weight() {
        long weight = entries.size();
        if (opened().input() instanceof Request request) {
            weight += request.nodes().size()
                    + request.acks().size()
                    + request.patches().size()
                    + request.removeWorkloads().size();
            for (WorkloadChange change : request.workloads()) {
                Run run = change.spec().run();
                weight += 1
                        + (run == null
                                ? 0
                                : run.parts().stream().mapToLong(String::length).sum() / CHARACTERS_AN_ENTRY);
            }
        }
        return weight;
    }

    /** The acks in its input. */
    public List<Ack> acks() {
        Input input = opened().input();
        return input instanceof Ack ack ? List.of(ack) : input instanceof Request request ? request.acks() : List.of();
    }

    /** Whether its input is nothing but hosts' word. */
    public boolean isOnlyAcks() {
        Input input = opened().input();
        return input instanceof Ack
                || (input instanceof Request request
                        && request.equals(Request.withId(request.id())
                                .by(request.by())
                                .note(request.note())
                                .acks(request.acks())
                                .build()));
    }

    /** Whether the entries decide what it did, by whatever steps. Version 1 of the rules named no request in a decision. */
    public boolean cameToTheSameAs(List<Entry> others) {
        return outcome(entries).equals(outcome(others));
    }

    private static List<Event> outcome(List<Entry> pass) {
        return pass.stream()
                .map(Entry::event)
                .filter(event -> event instanceof Decision || event instanceof Event.Closed)
                .map(event -> event instanceof Decision decision ? decision.withoutRequest() : event)
                .toList();
    }

    /** The first placement of such an instance from that entry on. */
    public InstanceFact.@Nullable Placed nextPlaced(long from, Predicate<InstanceId> wanted) {
        for (Entry entry : entries.subList((int) (from - seq()), entries.size())) {
            if (entry.event() instanceof InstanceFact.Placed placed && wanted.test(placed.instance())) {
                return placed;
            }
        }
        return null;
    }

    /** Where the instance that left its node at that entry was put. It may have been sent on since. */
    public @Nullable String destination(long left, InstanceId instance) {
        InstanceFact.Placed next = nextPlaced(left, instance::equals);
        return next == null ? null : next.node();
    }

    /** Applies one of its entries to an engine that has had all those before it. */
    public void fold(Entry entry, Engine engine) {
        try {
            engine.fold(entry);
        } catch (RuntimeException e) {
            throw new JournalException(
                    "entry #" + entry.seq() + " of pool " + pool + " does not follow from those before it ("
                            + e.getMessage() + "). Run berth verify to find where the journal first goes wrong.",
                    e);
        }
    }

    public void foldInto(Engine engine) {
        entries.forEach(entry -> fold(entry, engine));
    }
}
