package dev.berth.core.state;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node as the engine works with it. Its slot indexes the columns, and differs between engines: it orders nothing. */
public final class Node {
    /** By code point, which is not the order of UTF-16 strings. */
    public static final Comparator<Node> BY_NAME =
            (a, b) -> a.hasSurrogates || b.hasSurrogates ? compareCodePoints(a.name, b.name) : a.name.compareTo(b.name);

    private final int slot;
    private final String name;
    private final boolean hasSurrogates;
    private final List<Instance> residents = new ArrayList<>();
    private final Set<Instance> lingering = new LinkedHashSet<>();
    private List<ReservationState> reservations = List.of();
    private @Nullable NavigableSet<Release> releases;
    private NodeState state;
    private NodeSpec spec;
    private boolean confirms;
    private boolean gone;

    /** Whether {@link Routine} covers it. */
    boolean routine;

    @Nullable
    NodeDevices devices;

    Node(int slot, NodeState state) {
        this.slot = slot;
        this.state = state;
        this.spec = state.effective();
        this.name = spec.name();
        this.hasSurrogates = name.codePointCount(0, name.length()) != name.length();
    }

    public int slot() {
        return slot;
    }

    public String name() {
        return name;
    }

    public NodeState state() {
        return state;
    }

    /** What the host reports and operators set, together. */
    public NodeSpec spec() {
        return spec;
    }

    /** Null if it has none. */
    public @Nullable NodeDevices devices() {
        return devices;
    }

    /** What is on such a device counts against no sum, so its leaving may put the node past its limit. */
    public boolean hasBrokenDevices() {
        return !spec.brokenDevices().isEmpty() || Iterables.any(spec.devices(), DeviceSpec::broken);
    }

    public NodeMode mode() {
        return spec.mode();
    }

    public boolean isGone() {
        return gone;
    }

    /** The instances placed on it, in no order that may be relied on. */
    public List<Instance> residents() {
        return residents;
    }

    /** The instances whose copy or stopping copy is here and is to leave, in no order that may be relied on. */
    public Set<Instance> lingering() {
        return lingering;
    }

    /** Those that are to give up room here: what lingers and may still run, and the stopping copies with a surplus. */
    public Stream<Instance> leaving() {
        return Stream.concat(
                        lingering.stream().filter(Instance::occupiesHost),
                        residents.stream().filter(resident -> resident.hasSurplus() && resident.shedsSurplus()))
                .distinct();
    }

    /** Its residents and those that linger. One that restarts in place comes twice. */
    public Stream<Instance> everyone() {
        return Stream.concat(residents.stream(), lingering.stream());
    }

    /** Those that cover it, in name order. */
    public List<ReservationState> reservations() {
        return reservations;
    }

    /** The first whose open window shuts the workload out. */
    public @Nullable ReservationState reservedAgainst(Workload workload) {
        for (int i = 0; i < reservations.size(); i++) {
            if (reservations.get(i).open() && !reservations.get(i).spec().isFor(workload.spec())) {
                return reservations.get(i);
            }
        }
        return null;
    }

    /** Whether its mode or a reservation has the workload leave. */
    public boolean drains(Workload workload) {
        return mode() == NodeMode.DRAIN || reservedAgainst(workload) != null;
    }

    /** The id of the request that has the workload leave, or has the node evacuated. */
    public @Nullable String drainedBy(Workload workload) {
        ReservationState reservation = mode() == NodeMode.DRAIN ? null : reservedAgainst(workload);
        return reservation != null ? reservation.setBy() : state.drainedBy();
    }

    /** Of the jobs here that have a limit, the earliest first. */
    public Collection<Release> releases() {
        return releases == null ? List.of() : releases;
    }

    public NodeState.Health health() {
        return state.health();
    }

    public boolean confirms() {
        return confirms;
    }

    /** Whether a stop here is done only once something says so. No decision reaches a lost node at once. */
    public boolean awaitsStops() {
        return confirms() || health().isLost();
    }

    /** Its agent's, or 0. */
    public long epoch() {
        return state.report() == null ? 0 : state.report().epoch();
    }

    public @Nullable String agent() {
        return state.report() == null ? null : state.report().agent();
    }

    void set(NodeState next) {
        state = next;
        spec = next.effective();
        confirms = Objects.equals(spec.confirms(), true);
        routine = Routine.covers(this);
    }

    void reserve(List<ReservationState> next) {
        reservations = next;
        routine = Routine.covers(this);
    }

    /** Gives the time of the earliest that is left. */
    long count(Release release, int sign) {
        releases = releases != null ? releases : new TreeSet<>(Release.ORDER);
        if (sign > 0) {
            releases.add(release);
        } else {
            releases.remove(release);
        }
        return releases.isEmpty() ? Long.MAX_VALUE : releases.first().atMs();
    }

    void leave() {
        gone = true;
    }

    void add(Instance instance) {
        instance.residentIndex = residents.size();
        residents.add(instance);
    }

    void remove(Instance instance) {
        Instance last = residents.remove(residents.size() - 1);
        if (last != instance) {
            residents.set(instance.residentIndex, last);
            last.residentIndex = instance.residentIndex;
        }
    }

    private static int compareCodePoints(String a, String b) {
        for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }

    @Override
    public String toString() {
        return name();
    }
}
