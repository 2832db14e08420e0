package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.NodeState;
import dev.berth.core.expression.Recent;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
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
    private final SlotLog changed = new SlotLog();
    private int[] active = {};
    private int[] instances = {};
    private int[] nameRanks = {};
    private long[] versions = {};
    private long version;
    private boolean ranksStale;

    public Dimensions dimensions() {
        return dimensions;
    }

    public @Nullable Node named(String name) {
        return byName.get(name);
    }

    public Node get(String name) {
        return requireNonNull(byName.get(name), name);
    }

    public Node at(int slot) {
        return requireNonNull(bySlot.get(slot));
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
        bySlot.set(slot, node);
        byName.put(node.name(), node);
        inNameOrder.add(-Collections.binarySearch(inNameOrder, node, Node.BY_NAME) - 1, node);
        ranksStale = true;
        return node;
    }

    void remove(Node node) {
        dimensions.all().forEach(column -> column.describe(node.slot(), NodeSpec.blank(node.name()), Policy.DEFAULT));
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
        active[slot] = node.mode() == NodeMode.ACTIVE && node.health().isFine() ? 1 : 0;
        versions[slot] = ++version;
        changed.add(slot);
    }

    /** Counts the instance's demand on the node, or with a {@code sign} of -1 takes it off. */
    void use(Node node, Workload workload, int sign) {
        Demand demand = workload.demand();
        for (int i = 0; i < demand.size(); i++) {
            demand.column(i).use(node.slot(), demand.amount(i) * sign, workload.endsByItself());
        }
        instances[node.slot()] += sign;
        changed.add(node.slot());
    }

    /** Counts what a copy that is to leave takes on its host, or with a {@code sign} of -1 stops counting it. */
    void linger(Instance instance, int sign) {
        Node host = instance.host();
        if (sign > 0) {
            host.lingering().add(instance);
            withLingering.add(host);
        } else if (host.lingering().remove(instance) && host.lingering().isEmpty()) {
            withLingering.remove(host);
        }
        // Where it is placed on the same node, its room is counted already. A stuck one's room is promised to nobody.
        Demand demand = instance.workload().demand();
        for (int i = 0; i < demand.size() && instance.occupiesHost() && instance.node != host; i++) {
            if (instance.isStuck()) {
                demand.column(i).use(host.slot(), demand.amount(i) * sign, false);
                changed.add(host.slot());
            } else {
                demand.column(i).linger(host.slot(), demand.amount(i) * sign);
            }
        }
    }

    private void grow(int slots) {
        dimensions.grow(slots);
        changed.grow(slots);
        active = Arrays.copyOf(active, slots);
        instances = Arrays.copyOf(instances, slots);
        nameRanks = Arrays.copyOf(nameRanks, slots);
        versions = Arrays.copyOf(versions, slots);
    }
}
