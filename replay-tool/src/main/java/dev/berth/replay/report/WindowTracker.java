package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Reservation;
import dev.berth.replay.definitions.NodeDefinitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The windows of reservations, each with the nodes that it covered when it opened. */
final class WindowTracker {
    private final NodeDefinitions nodes;
    private final Map<String, Reservation> specs = new TreeMap<>();
    private final Map<String, Timeline.Reserved> open = new TreeMap<>();
    private final List<Timeline.Reserved> ended = new ArrayList<>();

    /** The caller keeps the nodes up to date. */
    WindowTracker(List<Entity> state, NodeDefinitions nodes) {
        this.nodes = nodes;
        for (ReservationState it : Iterables.filter(state, ReservationState.class)) {
            specs.put(it.name(), it.spec());
            if (it.open()) {
                open.put(it.name(), window(it.spec(), 0, it.fromMs(), false));
            }
        }
    }

    /** Whether the entry opened or closed a window. */
    boolean see(Entry entry) {
        Event event = entry.event();
        if (event instanceof PoolFact.ReservationSet set) {
            specs.put(set.reservation().name(), set.reservation());
            boolean closed = close(set.reservation().name(), entry);
            return openIfBegun(set.reservation(), entry) || closed;
        }
        if (event instanceof PoolFact.ReservationRemoved removed) {
            specs.remove(removed.reservation());
            return close(removed.reservation(), entry);
        }
        if (event instanceof PoolFact.WindowOpened opened) {
            return openIfBegun(requireNonNull(specs.get(opened.reservation())), entry);
        }
        return event instanceof PoolFact.WindowClosed closed && close(closed.reservation(), entry);
    }

    /** With the next window of each reservation that has none open at that time. */
    List<Timeline.Reserved> all(long timeMs) {
        List<Timeline.Reserved> all = new ArrayList<>(ended);
        all.addAll(open.values());
        for (Reservation spec :
                Maps.filterKeys(specs, name -> !open.containsKey(name)).values()) {
            spec.nextWindowMs(timeMs).ifPresent(fromMs -> all.add(window(spec, 0, fromMs, true)));
        }
        return all;
    }

    private boolean openIfBegun(Reservation spec, Entry entry) {
        long fromMs = spec.nextWindowMs(entry.timeMs()).orElse(Long.MAX_VALUE);
        if (fromMs <= entry.timeMs()) {
            open.put(spec.name(), window(spec, entry.seq(), fromMs, false));
        }
        return fromMs <= entry.timeMs();
    }

    private boolean close(String name, Entry entry) {
        Timeline.Reserved window = open.remove(name);
        return window != null && ended.add(window.until(entry.seq()));
    }

    private Timeline.Reserved window(Reservation spec, long seq, long fromMs, boolean coming) {
        return new Timeline.Reserved(
                spec.name(), covered(spec), spec.group(), seq, 0, fromMs, fromMs + spec.lengthMs(), coming);
    }

    /** An expression is put to an engine that has only the nodes. */
    private List<String> covered(Reservation spec) {
        if (spec.where() == null) {
            return spec.nodes();
        }
        Stream<Entity> present = nodes.present().map(node -> requireNonNull(nodes.node(node.name())));
        return Engine.restore(Stream.concat(present, Stream.of(new ReservationState(spec, 0, false, null)))
                        .toList())
                .reservations()
                .get(0)
                .nodes();
    }
}
