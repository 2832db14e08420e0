package dev.berth.streams.monitor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.RoleState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Promotion;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PhaseCounts;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Counts a pool's instances by phase from the records that its slices write, so that deciding pays nothing for it. Those
 * that wait are left to {@link WaitingWorkloads}.
 */
final class InstanceCensus {
    private final Map<String, Phase.Host> hosts = new ConcurrentHashMap<>();
    private final Map<InstanceId, InstanceState> instances = new ConcurrentHashMap<>();
    /** Of the active workloads with roles. */
    private final Map<String, Integer> primariesAsked = new ConcurrentHashMap<>();

    private final Multiset<Phase> phases = EnumMultiset.create(Phase.class);
    /** A node was lost, say. That is rare, and often comes in bursts, so all are counted anew when next asked for. */
    private boolean outdated;

    void follow(List<Entity> written, List<Entity> deleted) {
        for (Entity entity : written) {
            if (entity instanceof NodeState node) {
                Phase.Host now = Phase.Host.of(node);
                Phase.Host before = hosts.put(node.spec().name(), now);
                outdated |= before != null && !before.equals(now);
            } else if (entity instanceof WorkloadState workload) {
                primariesAsked.compute(workload.spec().name(), (name, before) -> primariesAskedBy(workload));
            }
        }
        for (Entity entity : written) {
            if (entity instanceof InstanceState instance) {
                Phase phase = Phase.of(instance, this::host);
                if (phase == null || phase == Phase.WAITING) {
                    discount(instances.remove(instance.id()));
                } else {
                    discount(instances.put(instance.id(), instance));
                    phases.add(phase);
                }
            }
        }
        for (Entity entity : deleted) {
            if (entity instanceof InstanceState instance) {
                discount(instances.remove(instance.id()));
            }
        }
        for (Entity entity : deleted) {
            if (entity instanceof NodeState node) {
                hosts.remove(node.spec().name());
            } else if (entity instanceof WorkloadState workload) {
                primariesAsked.remove(workload.spec().name());
            }
        }
    }

    PhaseCounts counts() {
        if (outdated) {
            phases.clear();
            instances.values().forEach(instance -> phases.add(phaseOf(instance)));
            outdated = false;
        }
        return new PhaseCounts(phases);
    }

    /** Any thread may ask. A node that is removed meanwhile counts as lost. */
    NavigableSet<String> workloadsWith(@Nullable Phase phase, @Nullable String node) {
        return instances.values().stream()
                .filter(it -> node == null || node.equals(Phase.nodeOf(it)))
                .filter(it -> phase == null || phase == Phase.of(it, name -> hosts.getOrDefault(name, Phase.Host.GONE)))
                .map(it -> it.id().workload())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** How many more confirmed primaries are asked for than there are on nodes that are not lost. Any thread may ask. */
    int missingPrimaries() {
        if (primariesAsked.isEmpty()) {
            return 0;
        }
        Multiset<String> primaries = instances.values().stream()
                .filter(it -> it.role().step() == RoleState.Step.PROMOTED
                        && it.copy() != null
                        && it.copy().condition().serves()
                        && !hosts.getOrDefault(it.copy().node(), Phase.Host.GONE)
                                .lost())
                .map(it -> it.id().workload())
                .collect(Collectors.toCollection(HashMultiset::create));
        return primariesAsked.entrySet().stream()
                .mapToInt(asked -> Math.max(0, asked.getValue() - primaries.count(asked.getKey())))
                .sum();
    }

    private static @Nullable Integer primariesAskedBy(WorkloadState workload) {
        Promotion promote = workload.spec().promote();
        if (promote == null || workload.status() != WorkloadStatus.ACTIVE) {
            return null;
        }
        return workload.spec().instances() instanceof InstanceCount.Fixed fixed
                ? Math.min(fixed.count(), promote.count())
                : promote.count();
    }

    private void discount(@Nullable InstanceState before) {
        if (before != null) {
            phases.remove(phaseOf(before));
        }
    }

    private Phase.Host host(String name) {
        return requireNonNull(hosts.get(name), name);
    }

    private Phase phaseOf(InstanceState counted) {
        return requireNonNull(Phase.of(counted, this::host));
    }
}
