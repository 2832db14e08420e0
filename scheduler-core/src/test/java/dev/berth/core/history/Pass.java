package dev.berth.core.history;

import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Input;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** An input, what an engine that never stopped made of it, and that engine's state afterwards. */
record Pass(Input input, long timeMs, List<Entry> entries, List<Entity> after, OptionalLong nextTimerMs) {
    <T> Stream<T> events(Class<T> kind) {
        return entries.stream().map(Entry::event).filter(kind::isInstance).map(kind::cast);
    }

    boolean wasRefused() {
        return events(Event.Closed.class).anyMatch(closed -> closed.verdict() == Event.Verdict.REFUSED);
    }
}
