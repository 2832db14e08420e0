package dev.berth.core.move;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Instances that may want to move. One that cannot rests until a change could help it. */
final class Watchlist {
    /** The order is fixed at filing, and an instance is filed again when it changes. */
    private record Item(long first, long second, Instance instance) {
        static final Comparator<Item> ORDER = Comparator.comparingLong(Item::first)
                .thenComparingLong(Item::second)
                .thenComparing(Item::instance, Instance.STABLE_ORDER);
    }

    /** Room for the demand on any node that tempts those who have this {@code wish}. */
    record Lack(Amounts demand, Object wish) {}

    enum Verdict {
        /** It has moved, or has no cause to. */
        DONE,
        BLOCKED
    }

    private final Pool pool;
    private final ToLongFunction<Instance> first;
    private final ToLongFunction<Instance> second;
    private final NavigableSet<Item> due = new TreeSet<>(Item.ORDER);
    private final Map<Instance, Item> items = new HashMap<>();
    private final Set<Instance> resting = new LinkedHashSet<>();
    /** Those that lack the same rest together. While they may have found it, the first of them is due. */
    private final Map<Lack, NavigableSet<Item>> lacking = new LinkedHashMap<>();

    private final Map<Instance, Lack> lacks = new HashMap<>();
    private final Set<Node> freed = new LinkedHashSet<>();
    private boolean stirred;

    /** The lowest keys go first. */
    Watchlist(Pool pool, ToLongFunction<Instance> first, ToLongFunction<Instance> second) {
        this.pool = pool;
        this.first = first;
        this.second = second;
    }

    /** Forgets the instances that changed. It is for the caller to watch them again. */
    void notice(Changes changes) {
        if (!items.isEmpty() || !resting.isEmpty()) {
            changes.instances().forEach(this::forget);
            if (!(resting.isEmpty() && lacking.isEmpty()) && changes.anyShift()) {
                stirred = true;
                freed.addAll(changes.freed());
            }
        }
    }

    boolean isEmpty() {
        return items.isEmpty() && resting.isEmpty();
    }

    void watch(Instance instance) {
        forget(instance);
        Item item = new Item(first.applyAsLong(instance), second.applyAsLong(instance), instance);
        items.put(instance, item);
        due.add(item);
    }

    private void forget(Instance instance) {
        Item item = items.remove(instance);
        if (item != null) {
            boolean wasDue = due.remove(item);
            Lack lack = lacks.remove(instance);
            if (lack != null) {
                NavigableSet<Item> others = requireNonNull(lacking.get(lack));
                others.remove(item);
                if (others.isEmpty()) {
                    lacking.remove(lack);
                } else if (wasDue) {
                    due.add(others.first());
                }
            }
        }
        resting.remove(instance);
    }

    /** Tries the first that is due. A resting one is due again once a freed node has room for it and is {@code tempting}. */
    boolean step(BiPredicate<Instance, Node> tempting, Function<Instance, Verdict> attempt) {
        return step(tempting, instance -> null, attempt);
    }

    /** One for which {@code lackOf} gives anything is not tried. */
    boolean step(
            BiPredicate<Instance, Node> tempting,
            Function<Instance, @Nullable Lack> lackOf,
            Function<Instance, Verdict> attempt) {
        if (stirred) {
            wake(tempting);
        }
        if (due.isEmpty()) {
            return false;
        }
        Item item = due.first();
        Lack lack = lackOf.apply(item.instance);
        forget(item.instance);
        if (lack != null) {
            rest(item, lack);
        } else if (attempt.apply(item.instance) == Verdict.BLOCKED) {
            resting.add(item.instance);
        }
        return true;
    }

    private void rest(Item item, Lack lack) {
        NavigableSet<Item> others = lacking.computeIfAbsent(lack, key -> new TreeSet<>(Item.ORDER));
        if (!others.isEmpty()) {
            due.remove(others.first());
        }
        others.add(item);
        items.put(item.instance, item);
        lacks.put(item.instance, lack);
    }

    /** Put off until the queue has been served, which has often taken the freed room again. */
    private void wake(BiPredicate<Instance, Node> tempting) {
        // Who may pass a hold turns on priorities and quotas, which change without freeing any node.
        pool.holds().slots().stream().forEach(slot -> freed.add(pool.nodes().at(slot)));
        freed.removeIf(node -> node.isGone() || node.mode() != NodeMode.ACTIVE);
        for (Instance instance : List.copyOf(resting)) {
            Workload workload = instance.workload();
            if (workload.hasLinks()
                    || workload.spec().spread() != null
                    || workload.spec().within() != null
                    || anyFreedSuits(instance, tempting)) {
                watch(instance);
            }
        }
        for (NavigableSet<Item> alike : freed.isEmpty() ? List.<NavigableSet<Item>>of() : lacking.values()) {
            if (anyFreedSuits(alike.first().instance, tempting)) {
                due.add(alike.first());
            }
        }
        freed.clear();
        stirred = false;
    }

    private boolean anyFreedSuits(Instance instance, BiPredicate<Instance, Node> tempting) {
        return Iterables.any(
                freed, node -> instance.workload().demand().hasRoomOn(node.slot()) && tempting.test(instance, node));
    }
}
