package dev.berth.core.publish;

import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Instances that have a decision to publish, in the order of their keys, except that some must let others go first. */
final class Outbox {
    /** The key of an instance that has nothing to publish. */
    static final long NOTHING = 0;

    private final ToLongFunction<Instance> key;
    private final NavigableMap<Long, Instance> all = new TreeMap<>();
    private final Map<Workload, NavigableMap<Long, Instance>> byWorkload = new HashMap<>();

    Outbox(ToLongFunction<Instance> key) {
        this.key = key;
    }

    void offer(Instance instance) {
        long at = key.applyAsLong(instance);
        if (at != NOTHING) {
            all.put(at, instance);
            byWorkload
                    .computeIfAbsent(instance.workload(), workload -> new TreeMap<>())
                    .put(at, instance);
        }
    }

    /** The first instance, or the first of those that it lets go ahead, and so on. */
    @Nullable
    Instance next(Function<Workload, Stream<Workload>> goAhead) {
        Instance next = first(all);
        if (next == null && !byWorkload.isEmpty()) {
            byWorkload.clear();
        }
        while (next != null && next.workload().isEntangled()) {
            Instance ahead = goAhead.apply(next.workload())
                    .map(byWorkload::get)
                    .filter(Objects::nonNull)
                    .map(this::first)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            if (ahead == null) {
                break;
            }
            next = ahead;
        }
        return next;
    }

    private @Nullable Instance first(NavigableMap<Long, Instance> pending) {
        while (!pending.isEmpty() && key.applyAsLong(pending.firstEntry().getValue()) != pending.firstKey()) {
            pending.pollFirstEntry();
        }
        return pending.isEmpty() ? null : pending.firstEntry().getValue();
    }
}
