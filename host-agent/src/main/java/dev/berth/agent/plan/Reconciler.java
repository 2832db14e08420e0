package dev.berth.agent.plan;

import dev.berth.agent.state.Copy;
import dev.berth.agent.state.Copy.Ending;
import dev.berth.agent.state.Copy.Promotion;
import dev.berth.agent.state.Copy.Stage;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Order;
import dev.berth.client.api.Outcome;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Role;
import dev.berth.client.api.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what to do and what to acknowledge. It changes nothing, and has no clock. */
public final class Reconciler {
    public record Ack(Order order, Outcome outcome, AckDetail detail) {
        public boolean isOfRole() {
            return outcome == Outcome.PROMOTED || outcome == Outcome.DEMOTED;
        }

        public long generation() {
            return isOfRole() && order instanceof Order.Start start ? start.roleSeq() : order.generation();
        }
    }

    private Reconciler() {}

    /** At most one action for each instance that is not busy, in the order of their names. */
    public static List<Action> actions(Situation now) {
        Map<Instance, Order> orders = Objects.requireNonNullElse(now.orders(), Map.of());
        SortedSet<Instance> instances = new TreeSet<>(now.copies().keySet());
        instances.addAll(orders.keySet());
        instances.removeAll(now.busy());
        // The scheduler has given away the room of a copy whose stop it does not await.
        boolean roomIsFree = now.copies().values().stream()
                .noneMatch(copy -> now.knowsOrderOf(copy.instance()) && isWrittenOff(copy, orders));
        List<Action> actions = new ArrayList<>();
        for (Instance instance : instances) {
            Copy copy = now.copies().get(instance);
            Order order = orders.get(instance);
            Action action = copy != null && copy.mayBeRunning()
                    ? forLive(copy, order, now)
                    : forAbsent(instance, copy, order, now);
            if (action != null && (roomIsFree || !(action instanceof Action.Begin))) {
                actions.add(action);
            }
        }
        return actions;
    }

    /** What is true of each order that has an answer. The caller leaves out what it has said already. */
    public static List<Ack> acks(Situation now) {
        return Objects.requireNonNullElse(now.orders(), Map.<Instance, Order>of()).values().stream()
                .filter(order -> now.knowsOrderOf(order.instance())
                        && !now.busy().contains(order.instance())
                        && (!now.unchecked().contains(order.instance()) || isFrozen(order)))
                .flatMap(order -> {
                    Copy copy = now.copies().get(order.instance());
                    return Stream.concat(
                            outcome(order, copy, now).map(it -> new Ack(order, it, detail(it, copy))).stream(),
                            roleOutcome(order, copy).map(it -> new Ack(order, it, AckDetail.NONE)).stream());
                })
                .toList();
    }

    /** Whether the order is about an earlier life than this copy, as from a replica that lags or a pool made anew. */
    public static boolean isStale(@Nullable Order order, @Nullable Copy copy) {
        return order != null && copy != null && order.generation() < copy.generation();
    }

    private static @Nullable Action forLive(Copy copy, @Nullable Order order, Situation now) {
        boolean unchecked = now.unchecked().contains(copy.instance());
        boolean due = unchecked || now.due().contains(copy.instance());
        boolean ordered = now.knowsOrderOf(copy.instance()) && !isStale(order, copy);
        Action retry = due ? new Action.End(copy, copy.ending(), null) : null;
        if (now.heldBack().contains(copy.instance())) {
            return null;
        }
        if (copy.outlives(now.epoch())) {
            return copy.stopHasBegun() ? retry : new Action.End(copy, Ending.INTERRUPTED, null);
        }
        if (now.leaving()) {
            return null;
        }
        if (ordered ? isFrozen(order) : copy.frozen()) {
            return ordered
                            && order instanceof Order.Start start
                            && start.generation() > copy.generation()
                            && !copy.stopHasBegun()
                    ? new Action.Adopt(copy, start, now.epoch())
                    : null;
        }
        if (copy.stopHasBegun()) {
            return retry;
        }
        if (unchecked) {
            return new Action.Check(copy);
        }
        boolean mayBeAdopted =
                now.returning() && order instanceof Order.Stop lost && lost.adoptable() && !copy.mayBePromoted();
        Action asked = ordered && !mayBeAdopted ? asked(copy, order, due, now) : null;
        return asked == null && due ? new Action.Check(copy) : asked;
    }

    /** What its order asks of a copy that may be running, unless that is to run on or must wait. */
    private static @Nullable Action asked(Copy copy, @Nullable Order order, boolean due, Situation now) {
        boolean unclear = copy.stage() == Stage.UNCLEAR;
        if (order instanceof Order.Start start) {
            if (start.generation() == copy.generation()) {
                return copy.stage() == Stage.RUNNING ? inPlace(copy, start, now) : null;
            }
            if (keeps(start, copy)) {
                return start.fenceEpoch() == 0 || now.guarded() ? new Action.Adopt(copy, start, now.epoch()) : null;
            }
        } else if (unclear && !countsAsGone(order)) {
            // The agent may not be allowed to, so it tries no more often than for any stuck copy.
            return due ? new Action.End(copy, Ending.STOPPED, null) : null;
        }
        return unclear
                ? new Action.WriteOff(copy)
                : new Action.End(copy, Ending.STOPPED, order instanceof Order.Stop stop ? stop.migrateTo() : null);
    }

    /** A demotion waits for nothing. A promotion comes after the news of what led to it, and only in its own epoch. */
    private static @Nullable Action inPlace(Copy copy, Order.Start start, Situation now) {
        if (isToBeDemoted(copy, start)) {
            return new Action.ChangeRole(copy, start);
        }
        Resource resource = now.resources().get(copy.instance().workload());
        Optional<Notice> notice =
                resource != null && copy.isNotified() ? Notice.next(copy, resource.peers()) : Optional.empty();
        if (notice.isPresent()) {
            return new Action.Notify(copy, notice.get());
        }
        return start.role() == Role.PROMOTED
                        && copy.promotion() != Promotion.PROMOTED
                        && start.roleEpoch() == now.epoch()
                ? new Action.ChangeRole(copy, start)
                : null;
    }

    private static boolean isToBeDemoted(Copy copy, Order.Start start) {
        return start.role() == Role.UNPROMOTED && copy.mayBePromoted() && !start.frozen();
    }

    private static @Nullable Action forAbsent(
            Instance instance, @Nullable Copy last, @Nullable Order order, Situation now) {
        if (now.leaving()) {
            return null;
        }
        if (last != null && last.endedAs(Ending.INTERRUPTED) && !last.reported()) {
            return new Action.Report(last);
        }
        if (!now.knowsOrderOf(instance) || isStale(order, last)) {
            return null;
        }
        if (order instanceof Order.Stop stop) {
            Order.Start unseen = unseenArrival(stop, last, now);
            return unseen == null ? null : new Action.Clear(unseen, stop.migrateTo(), stop.stray());
        }
        if (!(order instanceof Order.Start start)) {
            return last == null ? null : new Action.Forget(last);
        }
        if (last != null && last.generation() == start.generation() && !last.endedAs(Ending.INTERRUPTED)) {
            return null;
        }
        // The scheduler takes it to be running, so it has not heard of this end, and hears only of the latest
        // generation.
        if (last != null && ownEnd(last).isPresent() && keeps(start, last)) {
            return new Action.Adopt(last, start, now.epoch());
        }
        boolean mayBegin = start.fenceEpoch() == 0 || (start.fenceEpoch() == now.epoch() && now.guarded());
        boolean mayBeThere =
                start.migrateFrom() != null ? start.run() instanceof Run.Ocf : start.adopted() && last == null;
        // A demotion must be answered, and no start for this epoch follows if the copy is to stop.
        if (!mayBegin && start.fenceEpoch() != now.epoch() && mayBeThere && isDemotion(start) && !start.frozen()) {
            return new Action.Clear(start, null, false);
        }
        return mayBegin && !start.frozen() ? new Action.Begin(start, mayBeThere) : null;
    }

    private static Optional<Outcome> outcome(Order order, @Nullable Copy copy, Situation now) {
        if (isStale(order, copy)) {
            return Optional.empty();
        }
        if (copy != null && copy.countsAsStuck()) {
            return Optional.of(Outcome.STUCK);
        }
        Copy same = copy != null && copy.generation() == order.generation() ? copy : null;
        if (order instanceof Order.Stop stop) {
            boolean gone = (copy == null || !copy.mayBeRunning()) && unseenArrival(stop, copy, now) == null;
            // A job that finished as its stop was on the way must not run again elsewhere.
            return gone && stop.awaited() ? Optional.of(ownEnd(same).orElse(Outcome.STOPPED)) : Optional.empty();
        }
        // The scheduler would take it for a replica, and promote another.
        return same != null && same.stage() == Stage.RUNNING && !isToBeDemoted(same, (Order.Start) order)
                ? Optional.of(Outcome.STARTED)
                : ownEnd(same);
    }

    private static Optional<Outcome> roleOutcome(Order order, @Nullable Copy copy) {
        if (!(order instanceof Order.Start start) || start.roleSeq() == 0 || copy == null || isStale(order, copy)) {
            return Optional.empty();
        }
        boolean runs = copy.stage() == Stage.RUNNING && copy.generation() == start.generation();
        if (start.role() == Role.PROMOTED) {
            return runs && copy.promotion() == Promotion.PROMOTED ? Optional.of(Outcome.PROMOTED) : Optional.empty();
        }
        return !copy.mayBeRunning() || (runs && !copy.mayBePromoted())
                ? Optional.of(Outcome.DEMOTED)
                : Optional.empty();
    }

    private static boolean isDemotion(Order.Start start) {
        return start.role() == Role.UNPROMOTED && start.roleSeq() != 0;
    }

    private static AckDetail detail(Outcome outcome, @Nullable Copy copy) {
        if (copy == null || outcome == Outcome.STARTED || outcome == Outcome.STOPPED) {
            return AckDetail.NONE;
        }
        AckDetail why = copy.stuckBy();
        return outcome == Outcome.STUCK
                ? new AckDetail(why.cause(), why.output(), copy.stage() == Stage.UNCLEAR)
                : copy.endedBy();
    }

    private static Optional<Outcome> ownEnd(@Nullable Copy copy) {
        if (copy != null && copy.endedAs(Ending.FINISHED)) {
            return Optional.of(Outcome.FINISHED);
        }
        return copy != null && copy.endedAs(Ending.FAILED) ? Optional.of(Outcome.FAILED) : Optional.empty();
    }

    /**
     * A resource or a unit that was adopted or migrated is here without this agent's doing, even if its start was skipped.
     * A stray is left to whatever order has come for the same work since it was found.
     */
    private static Order.@Nullable Start unseenArrival(Order.Stop stop, @Nullable Copy last, Situation now) {
        Order.Start start = stop.ends();
        return stop.awaited()
                        && start != null
                        && (start.run() instanceof Run.Ocf || (start.run() instanceof Run.Systemd && start.adopted()))
                        && !(stop.stray() && now.accountsFor(start.instance().workload(), start.run()))
                        && (start.adopted() || start.migrateFrom() != null)
                        && (last == null || last.generation() < start.generation())
                ? start
                : null;
    }

    private static boolean keeps(Order.Start start, Copy copy) {
        return start.adopted()
                && (start.run() == null ? copy.run() == null : start.run().isSameWorkAs(copy.run()));
    }

    private static boolean isWrittenOff(Copy copy, Map<Instance, Order> orders) {
        Order order = orders.get(copy.instance());
        return copy.mayBeRunning() && !copy.countsAsStuck() && !isStale(order, copy) && countsAsGone(order);
    }

    private static boolean countsAsGone(@Nullable Order order) {
        return order == null || (order instanceof Order.Stop stop && !stop.awaited());
    }

    private static boolean isFrozen(@Nullable Order order) {
        return order instanceof Order.Start start && start.frozen();
    }
}
