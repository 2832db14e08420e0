package dev.berth.core.history;

import dev.berth.core.engine.Slice;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Stands in for the state stores: one record for each entity, written through. */
final class Store {
    private final Map<List<Object>, Entity> records = new LinkedHashMap<>();

    void write(Slice slice) {
        slice.deleted().forEach(entity -> records.remove(key(entity)));
        slice.written().forEach(entity -> records.put(key(entity), entity));
    }

    List<Entity> shuffled(Random random) {
        List<Entity> entities = new ArrayList<>(records.values());
        Collections.shuffle(entities, random);
        return entities;
    }

    private static List<Object> key(Entity entity) {
        if (entity instanceof InstanceState instance) {
            return List.of("instance", instance.id());
        } else if (entity instanceof WorkloadState workload) {
            return List.of("workload", workload.spec().name());
        } else if (entity instanceof NodeState node) {
            return List.of("node", node.spec().name());
        } else if (entity instanceof FinishedJob job) {
            return List.of("job", job.spec().name());
        } else if (entity instanceof CommonDemand common) {
            return List.of("demand", common.place());
        } else if (entity instanceof Hold hold) {
            return List.of("hold", hold.group());
        } else if (entity instanceof ReservationState reservation) {
            return List.of("reservation", reservation.name());
        } else if (entity instanceof Share share) {
            return List.of("share", share.group(), share.user());
        }
        return List.of(entity.getClass());
    }
}
