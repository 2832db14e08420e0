package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.state.Demand;
import dev.berth.core.state.DeviceRoom;
import dev.berth.core.state.HoldTable;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Release;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A node's room for one demand as time goes on, if every job takes its limit. Work without a limit is taken not to end. */
public final class FutureRoom {
    /** The time of room that is free already. */
    public static final long NOW = Long.MIN_VALUE;

    private final Demand demand;
    private final long[] free;
    private final PeekingIterator<Release> releases;
    private final @Nullable FutureDevices devices;

    /** Each hold that is {@code ahead} counts as taking its room from now until its holder would have ended. */
    public FutureRoom(Pool pool, Node node, Demand demand, Predicate<Hold> ahead) {
        this.demand = demand;
        this.free = new long[demand.size()];
        Arrays.setAll(free, i -> demand.column(i).free(node.slot()));
        this.devices = FutureDevices.of(node, demand);
        List<Release> ofHolders = new ArrayList<>(0);
        List<HoldTable.Part> parts = pool.holds().on(node);
        for (HoldTable.Part part : devices == null
                ? parts
                : ImmutableList.sortedCopyOf(
                        Comparator.comparingLong(it -> it.hold().sinceSeq()), parts)) {
            Instance holder = pool.holds().holderOf(part.hold());
            if (holder != null && ahead.test(part.hold())) {
                Workload workload = holder.workload();
                add(workload.demand(), -part.instances());
                if (devices != null) {
                    devices.hold(node, holder, part.instances());
                }
                Long fromMs = part.hold().fromMs();
                if (fromMs != null && workload.hasLimit()) {
                    ofHolders.add(
                            new Release(fromMs + workload.limitMs(), holder, workload.demand(), part.instances()));
                }
            }
        }
        ofHolders.sort(Release.ORDER);
        this.releases = Iterators.peekingIterator(
                ofHolders.isEmpty()
                        ? node.releases().iterator()
                        : Iterators.mergeSorted(
                                List.of(node.releases().iterator(), ofHolders.iterator()), Release.ORDER));
    }

    /** For a node that lacks room now: whether it has any at this time. It is quick to say no. */
    public static boolean hasRoomBy(Pool pool, int slot, Demand demand, long atMs, Predicate<Hold> ahead) {
        if (pool.nodes().firstReleaseMs(slot) > atMs) {
            return false;
        }
        Node node = pool.nodes().at(slot);
        boolean held = pool.holds().slots().get(slot);
        return (held || isReleasedBy(node, demand, atMs))
                && ((!held && node.devices() == null) || new FutureRoom(pool, node, demand, ahead).hasRoomAt(atMs));
    }

    /** The same by sums, for a node without holds. A search asks it of hundreds, so it sets nothing up. */
    private static boolean isReleasedBy(Node node, Demand demand, long atMs) {
        for (int i = 0; i < demand.size(); i++) {
            long lacking = demand.amount(i) - demand.column(i).free(node.slot());
            for (Iterator<Release> next = node.releases().iterator(); lacking > 0; ) {
                Release release = next.hasNext() ? next.next() : null;
                if (release == null || release.atMs() > atMs) {
                    return false;
                }
                lacking -= release.demand().of(demand.column(i));
            }
        }
        return true;
    }

    /** Takes room for one more instance, as early as there is any. Gives that time, which is no earlier than {@code sinceMs}, or {@link Timers#NEVER}. */
    public long takeNext(long sinceMs) {
        long atMs = sinceMs;
        while (!hasRoom() && releases.hasNext()) {
            atMs = releaseNext();
        }
        if (!hasRoom()) {
            return Timers.NEVER;
        }
        add(demand, -1);
        if (devices != null) {
            devices.takeNext();
        }
        return atMs;
    }

    /** What is free on the devices at this time beside so many instances of another demand. For a demand that draws on them. */
    DeviceRoom devicesBeside(Demand other, int instances, long atMs) {
        while (releasesBy(atMs)) {
            releaseNext();
        }
        return requireNonNull(devices).with(other, instances);
    }

    /** Whether there is room at this time, on these devices, beside so many instances of another demand. */
    boolean hasRoomBeside(Demand other, int instances, long atMs, List<String> ids) {
        add(other, -instances);
        if (devices == null) {
            return hasRoomAt(atMs);
        }
        while (releasesBy(atMs)) {
            releaseNext();
        }
        return hasRoomInSum() && devices.leavesRoomFor(other, instances, ids);
    }

    private boolean hasRoomAt(long atMs) {
        while (!hasRoom() && releasesBy(atMs)) {
            releaseNext();
        }
        return hasRoom();
    }

    private boolean releasesBy(long atMs) {
        return releases.hasNext() && requireNonNull(releases.peek()).atMs() <= atMs;
    }

    /** Gives its time. */
    @CanIgnoreReturnValue
    private long releaseNext() {
        Release next = requireNonNull(releases.next());
        add(next.demand(), next.instances());
        if (devices != null) {
            devices.release(next.instance());
        }
        return next.atMs();
    }

    private boolean hasRoom() {
        return hasRoomInSum() && (devices == null || devices.hasRoom());
    }

    private boolean hasRoomInSum() {
        for (int i = 0; i < free.length; i++) {
            if (free[i] < demand.amount(i)) {
                return false;
            }
        }
        return true;
    }

    private void add(Demand other, int times) {
        for (int i = 0; i < free.length; i++) {
            free[i] = LongMath.saturatedAdd(free[i], LongMath.saturatedMultiply(other.of(demand.column(i)), times));
        }
    }
}
