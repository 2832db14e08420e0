package dev.berth.replay.diff;

import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows a pool's policy, nodes, reservations and workloads from pass to pass, and says which of their fields each one changed. */
public final class DefinitionChanges {
    private record Key(Class<? extends Entity> kind, String name) {}

    private final Map<Key, Entity> known = new HashMap<>();

    public DefinitionChanges(List<Entity> state) {
        state.forEach(entity -> keyOf(entity).ifPresent(key -> known.put(key, entity)));
    }

    /** For a slice that is a whole pass. */
    public List<Diff.Change> follow(Slice pass) {
        List<Entity> before = new ArrayList<>();
        List<Entity> after = new ArrayList<>();
        for (Entity entity : pass.deleted()) {
            keyOf(entity).map(known::remove).ifPresent(before::add);
        }
        for (Entity entity : pass.written()) {
            keyOf(entity).ifPresent(key -> {
                Optional.ofNullable(known.put(key, entity)).ifPresent(before::add);
                after.add(entity);
            });
        }
        return new PoolContents(before).changesTo(new PoolContents(after));
    }

    private static Optional<Key> keyOf(Entity entity) {
        String name = entity instanceof NodeState node
                ? node.spec().name()
                : entity instanceof WorkloadState workload
                        ? workload.spec().name()
                        : entity instanceof ReservationState reservation
                                ? reservation.name()
                                : entity instanceof PolicyState ? "" : null;
        return Optional.ofNullable(name).map(it -> new Key(entity.getClass(), it));
    }
}
