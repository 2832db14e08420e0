package dev.berth.replay.statements;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.replay.RandomJournal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** A history, with the state that each of its entries left. */
final class Past {
    private final RandomJournal journal;
    private final List<State> states = new ArrayList<>(List.of(new State(List.of(), 0)));

    Past(RandomJournal journal) {
        this.journal = journal;
        Engine engine = Engine.empty();
        for (Entry entry : journal.entries()) {
            engine.fold(entry);
            states.add(new State(engine.entities(), entry.timeMs()));
        }
    }

    Event event(long seq) {
        return journal.event(seq);
    }

    State after(long seq) {
        return states.get((int) seq);
    }

    State before(long seq) {
        return new State(after(seq - 1).entities(), after(seq).nowMs());
    }

    /** From that entry to the end of its pass. */
    LongStream restOfPass(long seq) {
        return LongStream.iterate(seq, next -> !(event(next) instanceof Event.Closed), next -> next + 1);
    }
}
