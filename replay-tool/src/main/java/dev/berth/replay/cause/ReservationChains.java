package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Reservation;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What has led to each reservation, and to its open window. */
final class ReservationChains {
    /** By name, the {@code ReservationSet}, which follows from its request. */
    final SortedMap<String, CauseLink> set = new TreeMap<>();

    /** By name, the fact that opened the window. */
    final SortedMap<String, CauseLink> open = new TreeMap<>();

    static @Nullable String nameIn(@Nullable Event event) {
        return event instanceof PoolFact.ReservationSet it
                ? it.reservation().name()
                : event instanceof PoolFact.WindowOpened opened ? opened.reservation() : null;
    }

    void see(Pass pass, Entry entry, PoolFact fact, DirectCauses why) {
        if (fact instanceof PoolFact.ReservationSet it) {
            String name = it.reservation().name();
            CauseLink link = CauseLink.fact(pass, entry, why.input());
            set.put(name, link);
            open.compute(
                    name,
                    (key, old) -> it.reservation().nextWindowMs(entry.timeMs()).orElseThrow() <= entry.timeMs()
                            ? link
                            : null);
        } else if (fact instanceof PoolFact.WindowOpened it) {
            open.put(it.reservation(), CauseLink.fact(pass, entry, requireNonNull(set.get(it.reservation()))));
        } else if (fact instanceof PoolFact.WindowClosed it) {
            Reservation spec = spec(it.reservation());
            why.windowClosed(entry, spec);
            open.remove(spec.name());
            if (spec.nextWindowMs(entry.timeMs()).isEmpty()) {
                set.remove(spec.name());
            }
        } else if (fact instanceof PoolFact.ReservationRemoved it) {
            set.remove(it.reservation());
            open.remove(it.reservation());
        }
    }

    /**
     * The open window that drains the workload off the node. Only an engine knows which nodes an expression covers, so
     * where several may be behind it, this gives the request that they share, or nothing.
     *
     * @param request the id of the one that the engine named for the stop, if that is published already
     * @param surely whether nothing but a reservation can be the cause
     */
    @Nullable
    CauseLink draining(Traits workload, String node, Pass pass, boolean surely, Supplier<@Nullable String> request) {
        List<CauseLink> may = new ArrayList<>();
        for (Map.Entry<String, CauseLink> window : open.entrySet()) {
            Reservation spec = spec(window.getKey());
            boolean own = spec.group() != null && spec.group().equalsIgnoreCase(workload.topGroup());
            if (spec.group() == null && spec.nodes().contains(node)) {
                return window.getValue();
            }
            if (!own && mayCover(spec, node)) {
                may.add(window.getValue());
            }
        }
        String named = may.size() > 1 ? request.get() : null;
        if (named != null) {
            may.removeIf(it -> !named.equals(it.root().id()));
        }
        List<CauseLink> fresh =
                may.stream().filter(it -> it.passSeq() == pass.seq()).toList();
        List<CauseLink> likely = fresh.isEmpty() && surely ? may : fresh;
        if (likely.size() == 1) {
            return likely.get(0);
        }
        return likely.stream().map(CauseLink::root).distinct().count() == 1
                ? likely.get(0).rootLink()
                : null;
    }

    static boolean mayCover(Reservation reservation, String node) {
        return reservation.where() != null || reservation.nodes().contains(node);
    }

    private Reservation spec(String name) {
        return ((PoolFact.ReservationSet)
                        requireNonNull(requireNonNull(set.get(name)).event()))
                .reservation();
    }
}
