package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.model.Figures;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Portion;
import dev.berth.core.report.Rejection;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.HoldTable;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A held node takes its holder, work that cannot delay the holder, and the few that may pass a hold. */
public record HoldRule(Pool pool, Instance instance) implements NodeRule {
    /** {@code fromMs} is the hold's, and {@code limit} that of the work which it keeps away. */
    public record Held(
            String workload,
            int priority,
            @Nullable Long fromMs,
            @Nullable Duration limit) implements Rejection {
        @Override
        public String rule() {
            return "held";
        }

        @Override
        public String detail() {
            return "it is held for " + workload + " (priority " + priority + ")"
                    + (fromMs == null ? "" : " from " + Figures.time(fromMs));
        }
    }

    /** An instance that is moved by choice has not lost its place, and gets no favour for it. */
    public static @Nullable HoldRule prepare(Pool pool, Instance instance, boolean byChoice) {
        return pool.holds().isEmpty()
                        || (!byChoice
                                && instance.isDisplaced()
                                && !instance.workload().isJob())
                ? null
                : new HoldRule(pool, instance);
    }

    /** Whether the holder is beyond its group's own quota. */
    public static boolean borrows(Pool pool, Hold hold) {
        Instance holder = pool.holds().holderOf(hold);
        return holder == null || borrows(pool, holder);
    }

    /** Of a gang, all that waits counts. */
    public static boolean borrows(Pool pool, Instance holder) {
        return !pool.ledger().withinOwnQuota(holder.workload().charge().group(), amountOf(holder));
    }

    private static Portion amountOf(Instance holder) {
        return holder.workload().charge().portion().times(holder.workload().together());
    }

    /** Of two holds on a node, the one within its own quota goes first, and else the one that was there first. */
    public static boolean precedes(Pool pool, Hold one, Hold other) {
        boolean borrows = borrows(pool, one);
        return borrows != borrows(pool, other) ? !borrows : one.sinceSeq() < other.sinceSeq();
    }

    /**
     * By when work of at least this demand must end to start on the node, if it has no hold and passes none by its priority. It is
     * {@link Timers#NEVER} if any length may do, and {@link FutureRoom#NOW} if none will.
     */
    public static long openUntilMs(Pool pool, int slot, Demand demand, boolean withinOwnQuota) {
        Node node = pool.nodes().at(slot);
        long untilMs = Timers.NEVER;
        for (HoldTable.Part part : pool.holds().on(node)) {
            Instance holder = pool.holds().holderOf(part.hold());
            if (holder != null
                    && !(withinOwnQuota && borrows(pool, holder))
                    && !hasRoomBeside(pool, node, demand, part, holder, List.of())) {
                untilMs = Math.min(untilMs, requireNonNullElse(part.hold().fromMs(), FutureRoom.NOW));
            }
        }
        return untilMs;
    }

    /** Whether work that starts now with this limit ends by a time of {@link #openUntilMs}. */
    public static boolean endsBy(Pool pool, long limitMs, long untilMs) {
        return LongMath.saturatedAdd(pool.timeMs(), limitMs) <= untilMs;
    }

    /** Priority counts inside a group, and quota between groups. */
    private boolean outranks(Instance holder) {
        Charge charge = instance.workload().charge();
        return charge.group() == holder.workload().charge().group()
                ? instance.priority() > holder.priority()
                : pool.ledger().withinOwnQuota(charge) && borrows(pool, holder);
    }

    private boolean endsInTime(Hold hold) {
        return hold.fromMs() != null && endsBy(pool, instance.workload().limitMs(), hold.fromMs());
    }

    /** Where the hold has no time, nothing can be counted on to end before the holder starts. */
    private static boolean hasRoomBeside(
            Pool pool, Node node, Demand demand, HoldTable.Part part, Instance holder, List<String> devices) {
        return roomUnder(pool, node, demand, part.hold())
                .hasRoomBeside(
                        holder.workload().demand(),
                        part.instances(),
                        requireNonNullElse(part.hold().fromMs(), FutureRoom.NOW),
                        devices);
    }

    private static FutureRoom roomUnder(Pool pool, Node node, Demand demand, Hold hold) {
        return new FutureRoom(
                pool, node, demand, other -> !other.group().equals(hold.group()) && precedes(pool, other, hold));
    }

    /** The devices that it takes: the usual ones, unless only others keep out of the holders' way. Null if it does not fit. */
    public @Nullable List<String> devicesOn(Node node) {
        NodeDevices devices = node.devices();
        List<String> usual = devices == null ? List.of() : devices.choice().pick(instance);
        if (devices == null || usual == null || usual.isEmpty() || against(node, usual) == null) {
            return usual;
        }
        DeviceRoom left = devices.room().copy();
        for (HoldTable.Part part : pool.holds().on(node)) {
            Instance holder = pool.holds().holderOf(part.hold());
            if (holder != null && !passes(part.hold(), holder) && !endsInTime(part.hold())) {
                left.takeAtLeast(roomUnder(pool, node, instance.workload().demand(), part.hold())
                        .devicesBeside(
                                holder.workload().demand(),
                                part.instances(),
                                requireNonNullElse(part.hold().fromMs(), FutureRoom.NOW)));
            }
        }
        List<String> other = devices.choice().pick(instance, left);
        return other != null && against(node, other) == null ? other : usual;
    }

    /** Of the holds that keep it off the node, the oldest. */
    private @Nullable Hold against(int slot) {
        Node node = pool.nodes().at(slot);
        return against(node, requireNonNullElse(devicesOn(node), List.of()));
    }

    private @Nullable Hold against(Node node, List<String> devices) {
        Hold first = null;
        for (HoldTable.Part part : pool.holds().on(node)) {
            Instance holder = pool.holds().holderOf(part.hold());
            if (holder != null
                    && !passes(part.hold(), holder)
                    && !backfills(node, part, holder, devices)
                    && (first == null || part.hold().sinceSeq() < first.sinceSeq())) {
                first = part.hold();
            }
        }
        return first;
    }

    private boolean passes(Hold hold, Instance holder) {
        Hold own = pool.holds().keptFor(instance);
        return (own != null && (own.group().equals(hold.group()) || precedes(pool, own, hold))) || outranks(holder);
    }

    private boolean backfills(Node node, HoldTable.Part part, Instance holder, List<String> devices) {
        Workload workload = instance.workload();
        Workload held = holder.workload();
        return workload != held
                && !areRivals(workload, held)
                && (endsInTime(part.hold())
                        || (hasRoomBeside(pool, node, workload.demand(), part, holder, devices)
                                && leavesShare(pool, workload, holder)));
    }

    /** Whether either has a hard rule to be apart from the other. */
    public static boolean areRivals(Workload one, Workload other) {
        return shuns(one, other) || shuns(other, one);
    }

    private static boolean shuns(Workload one, Workload other) {
        return Iterables.any(one.links(), link -> link.isHard(Link.Kind.APART) && link.targets(other));
    }

    /** Whether a start of the workload leaves the holder its counters, and its room under every cap that they share. */
    public static boolean leavesShare(Pool pool, Workload workload, Instance holder) {
        Charge own = workload.charge();
        Charge held = holder.workload().charge();
        return Collections.disjoint(own.counters().dimensions(), held.counters().dimensions())
                && (!own.portion().overlaps(held.portion())
                        || pool.ledger()
                                        .capPassedBy(
                                                held.group().commonAncestor(own.group()),
                                                amountOf(holder)
                                                        .plus(own.portion().times(workload.together()))
                                                        .sharedWith(own.portion())
                                                        .sharedWith(held.portion()),
                                                pool.ledger().capsOf(held.group()))
                                == null);
    }

    @Override
    public boolean allows(int slot) {
        return !pool.holds().slots().get(slot) || against(slot) == null;
    }

    @Override
    public Rejection reject(int slot) {
        Hold hold = requireNonNull(against(slot));
        return new Held(
                hold.holder().workload(),
                requireNonNull(pool.holds().holderOf(hold)).priority(),
                hold.fromMs(),
                instance.workload().spec().limit());
    }
}
