package dev.berth.streams.records;

import dev.berth.client.topics.Keys;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.Rebalance;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.GroupSpec;

/** Where each record of a pool is kept. Later releases look for them in the same places. */
public final class StoreKeys {
    private StoreKeys() {}

    /** The pool's name, a slash and the rest, each with its own slashes escaped. */
    public static String of(String pool, String rest) {
        return Keys.node(pool, rest);
    }

    public static String ofBacklog(String pool, long place) {
        return of(pool, Long.toString(place));
    }

    public static Store storeOf(Entity entity) {
        if (entity instanceof InstanceState) {
            return Store.INSTANCES;
        } else if (entity instanceof WorkloadState || entity instanceof FinishedJob) {
            return Store.WORKLOADS;
        }
        return entity instanceof NodeState ? Store.NODES : Store.POOLS;
    }

    public static String of(String pool, Entity entity) {
        if (entity instanceof InstanceState instance) {
            return of(pool, instance.id().workload()) + '/' + instance.id().number();
        } else if (entity instanceof WorkloadState workload) {
            return of(pool, workload.spec().name());
        } else if (entity instanceof FinishedJob job) {
            return of(pool, job.spec().name()) + "/finished";
        } else if (entity instanceof NodeState node) {
            return of(pool, node.spec().name());
        } else if (entity instanceof Share share) {
            return of(pool, "share") + '/' + of(share.group(), share.user());
        } else if (entity instanceof CommonDemand common) {
            return of(pool, "demand") + '/' + common.place();
        } else if (entity instanceof Head) {
            return of(pool, "head");
        } else if (entity instanceof PolicyState) {
            return of(pool, "policy");
        } else if (entity instanceof Hold hold) {
            return hold.group().equals(GroupSpec.ROOT)
                    ? of(pool, "hold")
                    : of(pool, "hold") + '/' + of("group", hold.group());
        } else if (entity instanceof ReservationState reservation) {
            return of(pool, "reservation") + '/' + of("name", reservation.name());
        } else if (entity instanceof Brake) {
            return of(pool, "brake");
        } else if (entity instanceof Rebalance) {
            return of(pool, "rebalance");
        }
        throw new IllegalArgumentException("No key for " + entity.getClass());
    }
}
