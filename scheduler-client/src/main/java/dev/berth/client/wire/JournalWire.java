package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.RefusedException;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PassClosed;
import dev.berth.schemas.avro.PassOpened;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.Verdict;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Journal entries. */
public final class JournalWire {
    private JournalWire() {}

    /** The source is where the pass's input was read, if from Kafka. Only the entry that opens the pass keeps it. */
    public static JournalEntry toAvro(String pool, Entry entry, @Nullable Source source) {
        return new JournalEntry(
                pool,
                entry.seq(),
                entry.timeMs(),
                eventToAvro(pool, entry),
                entry.event() instanceof Event.Opened ? source : null);
    }

    /** Throws {@link UnreadableRecordException} if a later release wrote what this one cannot read. */
    public static Entry entry(JournalEntry avro) {
        try {
            return new Entry(avro.getSeq(), avro.getTimeMs(), event(avro.getEvent()));
        } catch (RefusedException e) {
            throw new UnreadableRecordException("journal entry " + avro.getSeq() + " of pool " + avro.getPool(), e);
        }
    }

    private static SpecificRecord eventToAvro(String pool, Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Opened opened) {
            return new PassOpened(InputWire.inputToAvro(pool, opened.input()), opened.rulesRevision());
        } else if (event instanceof Event.Closed closed) {
            return new PassClosed(symbol(closed.verdict(), Verdict.class), closed.cause());
        } else if (event instanceof Decision decision) {
            return DecisionWire.toAvro(pool, new SequencedDecision(entry.seq(), entry.timeMs(), decision));
        } else if (event instanceof InstanceFact fact) {
            return InstanceFactWire.toAvro(fact);
        } else if (event instanceof HostFact fact) {
            return HostFactWire.toAvro(fact);
        } else if (event instanceof WorkloadFact.WorkloadEnded ended) {
            return DecisionWire.toAvro(pool, entry.seq(), entry.timeMs(), ended);
        } else if (event instanceof WorkloadFact fact) {
            return WorkloadFactWire.toAvro(fact);
        } else if (event instanceof NodeFact fact) {
            return NodeFactWire.toAvro(fact);
        }
        return PoolFactWire.toAvro((PoolFact) event, entry.timeMs());
    }

    private static Event event(Object avro) {
        if (avro instanceof PassOpened opened) {
            return new Event.Opened(InputWire.input(opened.getInput()), opened.getRulesRevision());
        } else if (avro instanceof PassClosed closed) {
            return new Event.Closed(symbol(closed.getVerdict(), Event.Verdict.class), closed.getCause());
        } else if (avro instanceof dev.berth.schemas.avro.Decision decision) {
            return decision.getAction() == Action.END ? DecisionWire.end(decision) : DecisionWire.decision(decision);
        } else if (avro instanceof dev.berth.schemas.avro.InstanceFact fact) {
            return InstanceFactWire.fact(fact);
        } else if (avro instanceof dev.berth.schemas.avro.HostFact fact) {
            return HostFactWire.fact(fact);
        } else if (avro instanceof dev.berth.schemas.avro.WorkloadFact fact) {
            return WorkloadFactWire.fact(fact);
        } else if (avro instanceof dev.berth.schemas.avro.NodeFact fact) {
            return NodeFactWire.fact(fact);
        }
        return PoolFactWire.fact((dev.berth.schemas.avro.PoolFact) avro);
    }
}
