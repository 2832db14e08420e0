package dev.berth.core.state;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import dev.berth.core.entity.Hold;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The pool's holds, by group and by node. */
public final class HoldTable {
    /** What one hold keeps on one node: room for so many instances. */
    public record Part(Hold hold, int instances) {}

    private final NodeTable nodes;
    private final SortedMap<String, Hold> byGroup = new TreeMap<>();
    private final ListMultimap<String, Part> byNode = ArrayListMultimap.create(16, 1);
    private @Nullable BitSet slots;

    HoldTable(NodeTable nodes) {
        this.nodes = nodes;
    }

    public boolean isEmpty() {
        return byGroup.isEmpty();
    }

    /** By the names of their groups. */
    public Collection<Hold> all() {
        return byGroup.values();
    }

    public @Nullable Hold of(String group) {
        return byGroup.get(group);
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
            before.nodes()
                    .forEach(node ->
                            byNode.get(node).removeIf(part -> part.hold.group().equals(before.group())));
        }
        if (after != null) {
            byGroup.put(after.group(), after);
            HashMultiset.create(after.nodes()).forEachEntry((node, count) -> byNode.put(node, new Part(after, count)));
        }
        forgetSlots();
    }
}
