package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.NodeState;
import dev.berth.core.expression.Recent;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes, with everything that choosing reads of them in arrays by slot. Callers only read the arrays. */
public final class NodeTable {
    /** Up to this many nodes are quicker to try one by one than to search for. */
    public static final int FEW = 128;

    /** A prime above the limit of nodes, so that it shares no factor with their number. */
    private static final int STRIDE = 1_618_033;

    private final Dimensions dimensions = new Dimensions();
    private final Map<String, Node> byName = new HashMap<>();
    private final List<Node> inNameOrder = new ArrayList<>();
    private final List<@Nullable Node> bySlot = new ArrayList<>();
    private final BitSet taken = new BitSet();
    private final Set<Node> withLingering = new LinkedHashSet<>();
    private final Recent<String, Domains> domains = new Recent<>();
    private final Recent<String, IntToDoubleFunction> metrics = new Recent<>();
    private final Set<Node> toExcuse = new LinkedHashSet<>();
    private final SlotLog changed = new SlotLog();
    private int[] active = {};
    private int[] instances = {};
    private int[] nameRanks = {};
    private long[] versions = {};
    private long[] firstReleases = {};
    private long version;
    private boolean ranksStale;
    private final Multiset<Node> surpluses = LinkedHashMultiset.create();

    public Dimensions dimensions() {
        return dimensions;
    }

    public DeviceTable devices() {
        return dimensions.devices();
    }

    public @Nullable Node named(String name) {
        return byName.get(name);
    }

    public Node get(String name) {
        return requireNonNull(byName.get(name), name);
    }

    /** Of those that exist. */
    public BitSet slotsOf(Collection<String> names) {
        BitSet slots = new BitSet();
        for (String name : names) {
            Node node = byName.get(name);
            if (node != null) {
                slots.set(node.slot());
            }
        }
        return slots;
    }

    public Node at(int slot) {
        return requireNonNull(bySlot.get(slot));
    }

    public boolean isTaken(int slot) {
        return taken.get(slot);
    }

    public List<Node> inNameOrder() {
        return inNameOrder;
    }

    /** One more than the highest slot. Some may be vacant. */
    public int slots() {
        return bySlot.size();
    }

    /** Every slot once, in strides, so that a search for any one with room does not first cross a packed stretch. */
    public IntStream slotsScattered() {
        int count = slots();
        return IntStream.range(0, count).map(i -> scattered(i, count));
    }

    /** Gives each index below the count once, with neighbours far apart. */
    public static int scattered(int index, int count) {
        return (int) ((long) index * STRIDE % count);
    }

    /** 1 for a node that takes new instances, else 0. */
    public int[] active() {
        return active;
    }

    public boolean isActive(int slot) {
        return active[slot] != 0;
    }

    public int[] instances() {
        return instances;
    }

    /** In no order that may be relied on. */
    public Set<Node> withLingering() {
        return withLingering;
    }

    /** Those with lingering copies, and those where a stopping copy takes more than its seat. In no order that may be relied on. */
    public Set<Node> withRoomToVacate() {
        return surpluses.isEmpty() ? withLingering : Sets.union(withLingering, surpluses.elementSet());
    }

    /** The instances that linger on the node or, with a label, in its domain. */
    public Stream<Instance> lingeringBeside(Node node, Domains by) {
        int domain = by.of(node.slot());
        Stream<Node> hosts = by == Domains.EACH_NODE
                ? Stream.of(node)
                : withLingering.stream().filter(other -> domain != Domains.NONE && by.of(other.slot()) == domain);
        return hosts.flatMap(host -> host.lingering().stream());
    }

    /** Grows whenever what expressions read of the node in this slot may have changed. */
    public long version(int slot) {
        return versions[slot];
    }

    /** No job on the node ends earlier by its limit. */
    public long firstReleaseMs(int slot) {
        return firstReleases[slot];
    }

    /** The slots whose amounts, instances or description changed. */
    public SlotLog changed() {
        return changed;
    }

    /** Of nodes whose scores tie, the lowest key wins: the fewest instances, then the lowest name. */
    public long tieKey(int slot) {
        return (long) instances[slot] << Integer.SIZE | nameRank(slot);
    }

    /** From 0. */
    public int nameRank(int slot) {
        return nameRanks()[slot];
    }

    private int[] nameRanks() {
        if (ranksStale) {
            for (int rank = 0; rank < inNameOrder.size(); rank++) {
                nameRanks[inNameOrder.get(rank).slot()] = rank;
            }
            ranksStale = false;
        }
        return nameRanks;
    }

    /** Whether two nodes have the same value of the label or, without one, are the same. */
    public boolean share(@Nullable String label, Node a, Node b) {
        Domains domains = domains(label);
        return domains.of(a.slot()) != Domains.NONE && domains.of(a.slot()) == domains.of(b.slot());
    }

    /** The nodes grouped by a label's value or, for null, each on its own. */
    public Domains domains(@Nullable String label) {
        return label == null
                ? Domains.EACH_NODE
                : domains.get(label, Limits.LABELS, key -> new LabelDomains(this, key));
    }

    public IntToDoubleFunction metric(String name) {
        return metrics.get(name, Limits.LABELS, key -> new MetricColumn(this, key));
    }

    Node add(NodeState state) {
        int slot = taken.nextClearBit(0);
        Node node = new Node(slot, state);
        if (slot == bySlot.size()) {
            bySlot.add(null);
        }
        if (slot == active.length) {
            grow(Math.max(16, slot * 2));
        }
        taken.set(slot);
        firstReleases[slot] = Long.MAX_VALUE;
        bySlot.set(slot, node);
        byName.put(node.name(), node);
        inNameOrder.add(-Collections.binarySearch(inNameOrder, node, Node.BY_NAME) - 1, node);
        ranksStale = true;
        return node;
    }

    void remove(Node node) {
        dimensions.all().forEach(column -> column.describe(node.slot(), NodeSpec.blank(node.name()), Policy.DEFAULT));
        devices().describe(node, NodeSpec.blank(node.name()), Policy.DEFAULT);
        active[node.slot()] = 0;
        changed.add(node.slot());
        taken.clear(node.slot());
        bySlot.set(node.slot(), null);
        byName.remove(node.name());
        inNameOrder.remove(Collections.binarySearch(inNameOrder, node, Node.BY_NAME));
        ranksStale = true;
        node.leave();
    }

    void describe(Node node, Policy policy) {
        int slot = node.slot();
        dimensions.all().forEach(column -> column.describe(slot, node.spec(), policy));
        devices().describe(node, node.spec(), policy);
        forgetDevices(node);
        active[slot] = node.mode() == NodeMode.ACTIVE && node.health().isFine() ? 1 : 0;
        versions[slot] = ++version;
        changed.add(slot);
    }

    /** Counts what the instance's seat and its copy take, or with a {@code sign} of -1 stops counting it. */
    void occupy(Instance instance, int sign) {
        Workload workload = instance.workload();
        Node node = instance.node;
        forgetDevices(node);
        forgetDevices(instance.host);
        if (node != null) {
            Allocation seat = instance.state.seat().allocation();
            use(node, demandOf(workload, seat, sign), sign, workload.endsByItself());
            instances[node.slot()] += sign;
            if (workload.hasLimit()) {
                firstReleases[node.slot()] =
                        node.count(new Release(instance.endMs(), instance, demandOf(workload, seat, 0), 1), sign);
            }
            Allocation there = instance.besideSeat();
            boolean otherDevices = !there.devices().equals(seat.devices());
            if (otherDevices || (!workload.demandsAsMuch(there) && !there.equals(seat))) {
                Demand surplus = demandOf(workload, there, sign).beyond(demandOf(workload, seat, 0));
                boolean any = otherDevices || surplus.size() > 0;
                instance.surplus = sign > 0 && any ? surplus : null;
                boolean leaves = instance.shedsSurplus();
                surpluses.setCount(node, surpluses.count(node) + (leaves && any ? sign : 0));
                hold(node, surplus, sign, !leaves);
            }
        }
        if (instance.lingers()) {
            linger(instance, instance.host(), sign);
        }
    }

    private void forgetDevices(@Nullable Node node) {
        if (node != null && node.devices != null) {
            node.devices.forget();
            if (node.devices.layout().anyBroken()) {
                toExcuse.add(node);
            }
        }
    }

    /** For when a change is complete. What cannot leave a broken device must not keep work off the sound ones. */
    void excuseBrokenDevices() {
        if (toExcuse.isEmpty()) {
            return;
        }
        for (Node node : toExcuse) {
            for (String dimension : node.devices == null
                    ? List.<String>of()
                    : node.devices.layout().dimensions()) {
                requireNonNull(node.devices).excuse(dimensions.column(dimension));
            }
            changed.add(node.slot());
        }
        toExcuse.clear();
    }

    private void linger(Instance instance, Node host, int sign) {
        if (sign > 0) {
            host.lingering().add(instance);
            withLingering.add(host);
        } else if (host.lingering().remove(instance) && host.lingering().isEmpty()) {
            withLingering.remove(host);
        }
        if (instance.occupiesHost() && instance.node != host) {
            Demand demand = demandOf(instance.workload(), instance.hosted(), sign);
            instance.leftBehind = sign > 0 ? demand : null;
            hold(host, demand, sign, instance.isStuck());
        }
    }

    /** A demand that the workload no longer has keeps its dimensions known for as long as it is counted. */
    private Demand demandOf(Workload workload, Allocation allocation, int sign) {
        if (workload.demandsAsMuch(allocation)) {
            return workload.demand();
        }
        dimensions.retain(requireNonNull(allocation.demand()), sign);
        return dimensions.demand(allocation.demand());
    }

    /** Room that a stop will free may be promised to others. Room that is held {@code forNow} is promised to nobody. */
    private void hold(Node node, Demand demand, int sign, boolean forNow) {
        if (forNow) {
            use(node, demand, sign, false);
            return;
        }
        for (int i = 0; i < demand.size(); i++) {
            demand.column(i).linger(node.slot(), demand.amount(i) * sign);
        }
    }

    private void use(Node node, Demand demand, int sign, boolean byJob) {
        for (int i = 0; i < demand.size(); i++) {
            demand.column(i).use(node.slot(), demand.amount(i) * sign, byJob);
        }
        changed.add(node.slot());
    }

    private void grow(int slots) {
        dimensions.grow(slots);
        changed.grow(slots);
        active = Arrays.copyOf(active, slots);
        instances = Arrays.copyOf(instances, slots);
        nameRanks = Arrays.copyOf(nameRanks, slots);
        versions = Arrays.copyOf(versions, slots);
        firstReleases = Arrays.copyOf(firstReleases, slots);
    }
}
