package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.FutureRoom;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.ReservationRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a holder's {@link HoldPlan}. It holds until the pool next changes. */
final class HoldPlanner {
    /** Past so many windows in a row, a gang's start is taken as not known. */
    private static final int MOST_WINDOWS = 16;

    /** Room for one instance, beside so many {@code others} of its gang. */
    private record Seat(Node node, int others, long atMs, boolean held, double shortfall) {
        /** Where the times are equal or unknown, the nearest node that no other group holds. */
        static final Comparator<Seat> EARLIEST = Comparator.comparingLong(Seat::atMs)
                .thenComparing(Seat::held)
                .thenComparingDouble(Seat::shortfall)
                .thenComparing(Seat::node, Node.BY_NAME)
                .thenComparingInt(Seat::others);

        /** So that what is free now stays open to work of any length. */
        static final Comparator<Seat> BUSIEST = Comparator.comparing(Seat::isIdle)
                .thenComparing(Comparator.comparingLong(Seat::atMs).reversed())
                .thenComparing(EARLIEST);

        boolean isIdle() {
            return shortfall == 0;
        }
    }

    private final Pool pool;
    private final Instance holder;
    private final Workload workload;
    private final Demand demand;
    private final String group;
    private final int size;
    private final Predicate<Hold> ahead;
    private final List<Domains> keptApart;
    private @Nullable Candidacy candidacy;

    private HoldPlanner(Pool pool, Instance holder, Predicate<Hold> ahead) {
        this.pool = pool;
        this.holder = holder;
        this.workload = holder.workload();
        this.demand = workload.demand();
        this.group = groupOf(holder);
        this.size = holder.workload().together();
        this.ahead = other -> !other.group().equals(group) && ahead.test(other);
        this.keptApart = workload.links().isEmpty()
                ? List.of()
                : workload.links().stream()
                        .filter(link -> link.isHard(Link.Kind.APART) && link.targets(workload))
                        .map(link -> pool.nodes().domains(link.rule().by()))
                        .toList();
    }

    /** For nodes that it has yet to get. It comes after the holds that are there, unless only they borrow. */
    static HoldPlanner ofNewcomer(Pool pool, Instance holder) {
        return new HoldPlanner(pool, holder, other -> !HoldRule.borrows(pool, other) || HoldRule.borrows(pool, holder));
    }

    /** How a hold stands on the nodes that it has. Null if the holder could no longer start there. */
    static @Nullable HoldPlan asItStands(Pool pool, Instance holder, Hold hold) {
        return new HoldPlanner(pool, holder, other -> HoldRule.precedes(pool, other, hold)).on(hold.nodes());
    }

    static String groupOf(Instance holder) {
        return holder.workload().charge().group().key();
    }

    static Iterable<Instance> together(Instance holder) {
        return holder.workload().spec().gang() ? holder.workload().waiting() : List.of(holder);
    }

    /** Null if it would not fit even once every job has ended, on the nodes that take another hold. */
    @Nullable
    HoldPlan best() {
        if (workload.isTied()) {
            return on(Streams.stream(together(holder)).map(Instance::home).toList());
        }
        return size == 1 ? bestAmong(candidacy().shortlist(), true) : bestOfGang();
    }

    /** For one instance: whether {@link #best} has an answer. */
    boolean exists() {
        return Iterables.any(
                candidacy().nodesToTry(),
                node -> demand.timesOn(node.slot(), true) > 0
                        && pool.holds().takes(node.slot(), group)
                        && candidacy().isAllowedOn(node.slot()));
    }

    /** For one instance, among some nodes or all. Room that is free already needs no hold: the queue gives it out, in this pass. */
    @Nullable
    HoldPlan bestWithoutRoom(@Nullable Collection<Node> nodes) {
        return bestAmong(nodes != null ? nodes : candidacy().shortlist(), false);
    }

    private @Nullable HoldPlan bestAmong(@Nullable Collection<Node> nodes, boolean evenWithRoom) {
        Seat best = null;
        if (nodes == null) {
            for (int slot = 0; slot < pool.nodes().slots(); slot++) {
                best = better(best, slot, evenWithRoom);
            }
        } else {
            for (Node node : nodes) {
                best = node.isGone() ? best : better(best, node.slot(), evenWithRoom);
            }
        }
        return best == null ? null : planOf(List.of(best));
    }

    private @Nullable Seat better(@Nullable Seat best, int slot, boolean evenWithRoom) {
        if (!pool.nodes().isActive(slot)
                || (demand.hasRoomOn(slot) ? !evenWithRoom : best != null && !mayBeat(best, slot))) {
            return best;
        }
        Seat seat = Iterables.<@Nullable Seat>getFirst(seatsOn(pool.nodes().at(slot), 1, FutureRoom.NOW), null);
        return seat != null
                        && (best == null || Seat.EARLIEST.compare(seat, best) < 0)
                        && candidacy().isAllowedOn(slot)
                ? seat
                : best;
    }

    /** For a node without room. It spares working out most seats. */
    private boolean mayBeat(Seat best, int slot) {

        if (best.atMs != Timers.NEVER) {
            return FutureRoom.hasRoomBy(pool, slot, demand, best.atMs, ahead);
        }
        double lead = best.shortfall - demand.shortfall(slot, 0);
        return best.held
                || pool.nodes().firstReleaseMs(slot) != Timers.NEVER
                || lead > 0
                || (lead == 0 && pool.nodes().nameRank(slot) < pool.nodes().nameRank(best.node.slot()));
    }

    /** Whether they could all start now, as far as room and the holds go. */
    boolean fitsNow() {
        if (workload.isTied()) {
            return Iterables.all(together(holder), instance -> {
                Candidacy own = Candidacy.of(pool, instance);
                return Iterables.any(own.nodesToTry(), node -> own.fitsOn(node.slot()));
            });
        }
        List<Seat> free = new ArrayList<>();
        for (Node node :
                Iterables.filter(candidacy().nodesToTry(), it -> candidacy().fitsOn(it.slot()))) {
            Iterables.addAll(free, Iterables.filter(seatsOn(node, size, FutureRoom.NOW), Seat::isIdle));
        }
        return pick(free) != null;
    }

    private @Nullable HoldPlan bestOfGang() {
        List<Seat> all = allSeats(FutureRoom.NOW);
        List<Seat> first = settled(sinceMs -> pick(sinceMs == FutureRoom.NOW ? all : allSeats(sinceMs)));
        if (first == null) {
            return null;
        }
        long atMs = latest(first);
        // Any of the seats that are free by then will do.
        List<Seat> busiest = atMs == Timers.NEVER
                ? null
                : pick(all.stream()
                        .filter(seat -> seat.atMs <= atMs && isOpenAt(seat.node, atMs))
                        .sorted(Seat.BUSIEST)
                        .toList());
        HoldPlan plan = busiest == null
                ? null
                : on(busiest.stream().map(seat -> seat.node.name()).toList());
        return plan != null ? plan : planOf(first);
    }

    /** The earliest first. */
    private List<Seat> allSeats(long sinceMs) {
        return candidacy().nodesToTry().stream()
                .filter(node -> candidacy().isAllowedOn(node.slot()))
                .flatMap(node -> seatsOn(node, size, sinceMs).stream())
                .sorted(Seat.EARLIEST)
                .toList();
    }

    private @Nullable HoldPlan on(List<String> names) {
        if (names.size() != size) {
            return null;
        }
        Map<Node, Integer> counts = new LinkedHashMap<>();
        Iterator<Instance> instances = together(holder).iterator();
        for (String name : names) {
            Node node = pool.nodes().named(name);
            Instance instance = instances.next();
            if (node == null
                    || !(workload.isTied() ? Candidacy.of(pool, instance) : candidacy()).isAllowedOn(node.slot())) {
                return null;
            }
            counts.merge(node, 1, Integer::sum);
        }
        List<Seat> seats = settled(sinceMs -> pick(counts.entrySet().stream()
                .flatMap(each -> seatsOn(each.getKey(), each.getValue(), sinceMs).stream())
                .toList()));
        return seats == null ? null : planOf(names, seats);
    }

    /** A gang starts at one time, and a reservation may close a seat that was free earlier. Then it looks again from there. */
    private @Nullable List<Seat> settled(LongFunction<@Nullable List<Seat>> seatsSince) {
        List<Seat> seats = seatsSince.apply(FutureRoom.NOW);
        for (int i = 0; seats != null && i < MOST_WINDOWS; i++) {
            long atMs = latest(seats);
            if (atMs == Timers.NEVER || Iterables.all(seats, seat -> isOpenAt(seat.node, atMs))) {
                return seats;
            }
            seats = seatsSince.apply(atMs);
        }
        return seats == null ? null : seatsSince.apply(Timers.NEVER);
    }

    /** The first that are enough, under one value of the label if it must be {@code within} one. */
    private @Nullable List<Seat> pick(List<Seat> seats) {
        String label = workload.spec().within();
        if (label == null) {
            return pickApart(seats);
        }
        Map<Seat, Integer> places = new HashMap<>();
        seats.forEach(seat -> places.put(seat, places.size()));
        return seats.stream()
                .collect(Collectors.groupingBy(seat -> requireNonNull(WithinRule.valueOf(seat.node, label))))
                .values()
                .stream()
                .flatMap(domain -> Stream.ofNullable(pickApart(domain)))
                .min(Comparator.comparingInt(picked -> requireNonNull(places.get(Iterables.getLast(picked)))))
                .orElse(null);
    }

    /** The first that are enough, and keep the gang's instances apart as its rules ask. */
    private @Nullable List<Seat> pickApart(List<Seat> seats) {
        List<Seat> picked = new ArrayList<>();
        SetMultimap<Domains, Integer> occupied = HashMultimap.create();
        for (int i = 0; i < seats.size() && picked.size() < size; i++) {
            int slot = seats.get(i).node.slot();
            if (!Iterables.any(
                    keptApart, by -> by.of(slot) != Domains.NONE && occupied.containsEntry(by, by.of(slot)))) {
                picked.add(seats.get(i));
                keptApart.forEach(by -> occupied.put(by, by.of(slot)));
            }
        }
        return picked.size() == size ? picked : null;
    }

    /** Those that there will be once every job has ended, the earliest first, and none earlier than {@code sinceMs}. */
    private List<Seat> seatsOn(Node node, int most, long sinceMs) {
        Integer max = workload.spec().maxPerNode();
        long count = Math.min(
                demand.timesOn(node.slot(), true),
                max == null ? most : Math.min(most, max - workload.placedOn().getOrDefault(node, 0)));
        if (count <= 0 || !pool.holds().takes(node.slot(), group)) {
            return List.of();
        }
        List<Seat> seats = new ArrayList<>(1);
        FutureRoom room = new FutureRoom(pool, node, demand, ahead);
        boolean held = Iterables.any(pool.holds().on(node), part -> ahead.test(part.hold()));
        long freeMs = FutureRoom.NOW;
        for (int others = 0; others < count; others++) {
            freeMs = room.takeNext(freeMs);
            seats.add(new Seat(
                    node,
                    others,
                    firstOpenMs(node, Math.max(freeMs, sinceMs)),
                    held,
                    demand.shortfall(node.slot(), others)));
        }
        return seats;
    }

    private long firstOpenMs(Node node, long atMs) {
        if (atMs == Timers.NEVER || node.reservations().isEmpty()) {
            return atMs;
        }
        long startMs = Math.max(atMs, pool.timeMs());
        long openMs = ReservationRule.firstOpenMs(node, workload, startMs);
        return openMs == startMs ? atMs : openMs;
    }

    private boolean isOpenAt(Node node, long atMs) {
        return firstOpenMs(node, atMs) == atMs;
    }

    private static long latest(List<Seat> seats) {
        return seats.stream().mapToLong(Seat::atMs).max().orElseThrow();
    }

    private static HoldPlan planOf(List<Seat> seats) {
        return planOf(seats.stream().map(seat -> seat.node.name()).toList(), seats);
    }

    private static HoldPlan planOf(List<String> names, List<Seat> seats) {
        return new HoldPlan(names, latest(seats), Iterables.size(Iterables.filter(seats, Seat::isIdle)));
    }

    private Candidacy candidacy() {
        candidacy = candidacy != null ? candidacy : Candidacy.of(pool, holder);
        return candidacy;
    }
}
