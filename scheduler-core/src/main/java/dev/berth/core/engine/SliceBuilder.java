package dev.berth.core.engine;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.CommonDemand;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.FinishedJob;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.Share;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.explain.Status;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Launch;
import dev.berth.core.publish.Launches;
import dev.berth.core.quota.UserKey;
import dev.berth.core.report.NodeUse;
import dev.berth.core.state.Commit;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers commits into a slice, in which each entity appears once. */
final class SliceBuilder {
    private record Key(Class<?> kind, Object id) {}

    private final Pool pool;
    private final ChangedResources resources;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Long, Launch> launches = new HashMap<>();
    private final Map<Key, Entity> written = new LinkedHashMap<>();
    private final Map<Key, Entity> deleted = new LinkedHashMap<>();
    private final Set<Node> nodes = new LinkedHashSet<>();

    SliceBuilder(Pool pool) {
        this.pool = pool;
        this.resources = new ChangedResources(pool);
    }

    void add(Commit commit) {
        for (Entry entry : commit.entries()) {
            entries.add(entry);
            if (entry.event() instanceof Decision.Start start) {
                launches.put(entry.seq(), Launches.of(pool, start));
            } else if (entry.event() instanceof Decision.RoleChange change) {
                launches.put(
                        entry.seq(),
                        Launches.of(
                                pool,
                                change.instance(),
                                requireNonNull(requireNonNull(pool.instance(change.instance()))
                                        .copy())));
            } else if (entry.event() instanceof Decision.Stop stop) {
                addUnannounced(entry.seq(), stop, commit);
            }
        }
        commit.addTouchedNodes(pool, nodes);
        commit.forEachEdit((before, after) -> {
            Entity entity = requireNonNull(after != null ? after : before);
            resources.note(before, after);
            Key key = new Key(entity.getClass(), idOf(entity));
            (after != null ? deleted : written).remove(key);
            (after != null ? written : deleted).put(key, entity);
        });
    }

    /** The host has to be told what it is to stop. */
    private void addUnannounced(long seq, Decision.Stop stop, Commit commit) {
        commit.forEachEdit((before, after) -> {
            if (before instanceof InstanceState was
                    && was.id().equals(stop.instance())
                    && was.copy() != null
                    && was.copy().condition() == InstanceState.Condition.ADOPTED) {
                launches.put(seq, Launches.of(pool, was.id(), was.copy()));
            }
        });
    }

    Slice build(Head head) {
        List<Entity> changed = new ArrayList<>(written.values());
        changed.add(head);
        List<NodeUse> use = nodes.stream()
                .filter(node -> !node.isGone())
                .map(node -> Status.of(pool, node))
                .toList();
        return new Slice(
                entries,
                launches,
                resources.present(),
                resources.gone(),
                changed,
                List.copyOf(deleted.values()),
                use,
                head.open() == null);
    }

    private static Object idOf(Entity entity) {
        if (entity instanceof InstanceState instance) {
            return instance.id();
        } else if (entity instanceof WorkloadState workload) {
            return workload.spec().name();
        } else if (entity instanceof NodeState node) {
            return node.spec().name();
        } else if (entity instanceof FinishedJob job) {
            return job.spec().name();
        } else if (entity instanceof Hold hold) {
            return hold.group();
        } else if (entity instanceof ReservationState reservation) {
            return reservation.name();
        } else if (entity instanceof CommonDemand common) {
            return common.place();
        } else if (entity instanceof Share share) {
            return new UserKey(share.group(), share.user());
        }
        return entity.getClass();
    }
}
