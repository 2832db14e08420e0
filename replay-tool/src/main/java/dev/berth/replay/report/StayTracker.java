package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.quota.GroupTree;
import dev.berth.replay.report.Timeline.Stay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each instance ran, and when each workload waited, as published. */
final class StayTracker {
    private final Map<String, WorkloadSpec> specs = new HashMap<>();
    private final Map<String, Map<InstanceId, Stay>> running = new LinkedHashMap<>();
    private final Map<String, Stay> waiting = new LinkedHashMap<>();
    private final Set<InstanceId> primaries = new HashSet<>();
    private final List<Stay> ended = new ArrayList<>();

    StayTracker(List<Entity> state) {
        for (WorkloadState workload : Iterables.filter(state, WorkloadState.class)) {
            specs.put(workload.spec().name(), workload.spec());
            if (workload.waitPublished()) {
                beginWait(workload.spec().name(), 0);
            }
        }
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            if (instance.copy() != null) {
                InstanceId id = instance.id();
                if (instance.role().step().isToldPromoted()) {
                    primaries.add(id);
                }

                Amounts demand = instance.copy().allocation().demand();
                start(
                        id,
                        instance.copy().node(),
                        demand != null ? demand : spec(id.workload()).demand(),
                        0);
            }
        }
    }

    /** Whether the entry changed a stay. */
    boolean see(Entry entry) {
        long seq = entry.seq();
        Event event = entry.event();
        if (event instanceof Decision.Start start) {
            start(start.instance(), start.node(), start.demand(), seq);
        } else if (event instanceof Decision.Stop stop) {
            primaries.remove(stop.instance());
            end(instancesOf(stop.workload()).remove(stop.instance()), seq);
        } else if (event instanceof Decision.RoleChange change) {
            return setRole(change.instance(), change.role(), seq);
        } else if (event instanceof HostFact.RoleConfirmed confirmed) {
            // One that is adopted as a primary gets no promotion.
            return setRole(confirmed.instance(), confirmed.role(), seq);
        } else if (event instanceof Decision.Wait wait) {
            beginWait(wait.workload(), seq);

        } else if (event instanceof WorkloadFact.WorkloadSet set) {
            specs.put(set.workload(), set.spec());
            return redefine(set.spec(), seq);
        } else {
            return (event instanceof WorkloadFact.WorkloadRemoved
                            || event instanceof WorkloadFact.JobFinished
                            || event instanceof WorkloadFact.WaitEnded)
                    && end(waiting.remove(((WorkloadFact) event).workload()), seq);
        }
        return true;
    }

    /** In the order in which they began. */
    List<Stay> stays() {
        Stream<Stay> onNodes = running.values().stream().flatMap(instances -> instances.values().stream());
        return Stream.concat(ended.stream(), Stream.concat(onNodes, waiting.values().stream()))
                .sorted(Comparator.comparingLong(Stay::from))
                .toList();
    }

    private void start(InstanceId id, String node, Amounts demand, long seq) {
        Stay stay = new Stay(
                id.workload(), id.number(), node, groupOf(id.workload()), seq, 0, demand, primaries.contains(id));
        end(instancesOf(id.workload()).put(id, stay), seq);
    }

    private boolean setRole(InstanceId id, Role role, long seq) {
        boolean changed = role == Role.PROMOTED ? primaries.add(id) : primaries.remove(id);
        Stay old = instancesOf(id.workload()).get(id);
        if (changed && old != null) {
            start(id, requireNonNull(old.node()), old.demand(), seq);
        }
        return changed;
    }

    private void beginWait(String workload, long seq) {
        end(waiting.put(workload, new Stay(workload, 0, null, groupOf(workload), seq, 0, Amounts.NONE, false)), seq);
    }

    /** A demand or a group changes with no start, so the stay is cut in two. */
    private boolean redefine(WorkloadSpec spec, long seq) {
        boolean changed = false;
        String group = groupOf(spec.name());
        for (Map.Entry<InstanceId, Stay> each : instancesOf(spec.name()).entrySet()) {
            Stay old = each.getValue();
            if (!old.demand().equals(spec.demand()) || !Objects.equals(old.group(), group)) {
                changed = end(old, seq);
                each.setValue(new Stay(
                        spec.name(), old.instance(), old.node(), group, seq, 0, spec.demand(), old.promoted()));
            }
        }
        return changed;
    }

    private @Nullable String groupOf(String workload) {
        String group = spec(workload).group();
        return group == null ? null : GroupTree.fold(group);
    }

    private WorkloadSpec spec(String workload) {
        return requireNonNull(specs.get(workload));
    }

    private Map<InstanceId, Stay> instancesOf(String workload) {
        return running.computeIfAbsent(workload, name -> new LinkedHashMap<>());
    }

    @CanIgnoreReturnValue
    private boolean end(@Nullable Stay stay, long seq) {
        if (stay != null) {
            ended.add(stay.until(seq));
        }
        return stay != null;
    }
}
