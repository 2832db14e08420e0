package dev.berth.core.state;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.berth.core.entity.Hold;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pool's holds, by group and by node. */
public final class HoldTable {
    /** What one hold keeps on one node: room for so many instances. */
    public record Part(Hold hold, int instances) {}

    /** Each hold on a node is timed anew whenever one before it is, and those far back keep little. */
    private static final int MOST_ON_A_NODE = 4;

    private final NodeTable nodes;
    private final Map<String, Hold> byGroup = new HashMap<>();
    private final SortedSet<Hold> byAge =
            new TreeSet<>(Comparator.comparingLong(Hold::sinceSeq).thenComparing(Hold::group));
    private final ListMultimap<String, Part> byNode = ArrayListMultimap.create(16, 1);
    private final Map<String, Workload> workloads;

    /** By group. Each step asks for every holder. */
    private final Map<String, Instance> holders = new HashMap<>();

    private @Nullable BitSet slots;

    HoldTable(NodeTable nodes, Map<String, Workload> workloads) {
        this.nodes = nodes;
        this.workloads = workloads;
    }

    public boolean isEmpty() {
        return byGroup.isEmpty();
    }

    /** The oldest first. */
    public Collection<Hold> all() {
        return byAge;
    }

    public @Nullable Hold of(String group) {
        return byGroup.get(group);
    }

    /** Null if it has left the pool, and the hold has yet to end. */
    public @Nullable Instance holderOf(Hold hold) {
        Instance known = holders.get(hold.group());
        if (known != null && !known.isGone()) {
            return known;
        }
        Workload workload = workloads.get(hold.holder().workload());
        return holders.compute(
                hold.group(),
                (group, old) -> workload == null
                        ? null
                        : workload.instance(hold.holder().number()));
    }

    /** Whether the group's hold is on the node, or may come there. */
    public boolean takes(int slot, String group) {
        return !mayBeFull()
                || !slots().get(slot)
                || on(nodes.at(slot)).size() < MOST_ON_A_NODE
                || isOn(group, nodes.at(slot));
    }

    /** False if every node takes another hold. */
    public boolean mayBeFull() {
        return byNode.size() - byNode.keySet().size() >= MOST_ON_A_NODE - 1;
    }

    public boolean isOn(String group, Node node) {
        return Iterables.any(on(node), part -> part.hold.group().equals(group));
    }

    /** Those that are still in the pool, each once for every instance that it is held for. */
    public List<Node> nodesOf(Hold hold) {
        return hold.nodes().stream()
                .flatMap(name -> Stream.ofNullable(nodes.named(name)))
                .toList();
    }

    /** The one that is kept for the instance, or for its gang. */
    public @Nullable Hold keptFor(Instance instance) {
        Workload workload = instance.workload();
        Hold hold = isEmpty() ? null : byGroup.get(workload.charge().group().key());
        return hold != null
                        && hold.holder().workload().equals(workload.name())
                        && (workload.spec().gang() || hold.holder().number() == instance.number())
                ? hold
                : null;
    }

    /** In no order that may be relied on. */
    public List<Part> on(Node node) {
        return isEmpty() || !slots().get(node.slot()) ? List.of() : byNode.get(node.name());
    }

    /** Those of the held nodes. It is replaced, and never changed. */
    public BitSet slots() {
        slots = slots != null ? slots : nodes.slotsOf(byNode.keySet());
        return slots;
    }

    /** For when a node comes or goes. */
    void forgetSlots() {
        slots = null;
    }

    void replace(@Nullable Hold before, @Nullable Hold after) {
        if (before != null) {
            byGroup.remove(before.group());
            byAge.remove(before);
            holders.remove(before.group());
            before.nodes()
                    .forEach(node ->
                            byNode.get(node).removeIf(part -> part.hold.group().equals(before.group())));
        }
        if (after != null) {
            byGroup.put(after.group(), after);
            byAge.add(after);
            HashMultiset.create(after.nodes()).forEachEntry((node, count) -> byNode.put(node, new Part(after, count)));
        }
        if (slots != null) {
            BitSet next = (BitSet) slots.clone();
            for (String name : Iterables.concat(
                    before == null ? List.<String>of() : before.nodes(),
                    after == null ? List.<String>of() : after.nodes())) {
                Node node = nodes.named(name);
                if (node != null) {
                    next.set(node.slot(), byNode.containsKey(name));
                }
            }
            slots = next;
        }
    }
}
