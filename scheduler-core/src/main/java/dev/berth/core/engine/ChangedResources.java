package dev.berth.core.engine;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.publish.Launches;
import dev.berth.core.report.OcfResource;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The workloads of which hosts must hear anew as a {@link OcfResource}, after one slice. */
final class ChangedResources {
    private final Pool pool;

    private final Set<String> names = new TreeSet<>();

    ChangedResources(Pool pool) {
        this.pool = pool;
    }

    void note(@Nullable Entity before, @Nullable Entity after) {
        if (after instanceof InstanceState now) {
            if (now.hostNode() != null || (before instanceof InstanceState was && was.hostNode() != null)) {
                notePeer(pool.workload(now.id().workload()));
            }
        } else if (before instanceof NodeState was && after instanceof NodeState now) {
            Node node = pool.nodes().named(now.spec().name());
            if (node != null
                    && (was.health().isLost() != now.health().isLost()
                            || !was.attributes().equals(now.attributes()))) {
                node.everyone().forEach(instance -> notePeer(instance.workload()));
            }
        } else if (!(before instanceof WorkloadState was
                && after instanceof WorkloadState now
                && was.changedSeq() == now.changedSeq()
                && was.attributes().equals(now.attributes()))) {
            noteDefinition(before);
            noteDefinition(after);
        }
    }

    private void noteDefinition(@Nullable Entity entity) {
        if (entity instanceof WorkloadState workload && Launches.isResource(workload.spec())) {
            names.add(workload.spec().name());
        }
    }

    private void notePeer(@Nullable Workload workload) {
        if (workload != null && Launches.hasPeers(workload.spec())) {
            noteDefinition(workload.state());
        }
    }

    List<OcfResource> present() {

        return names.isEmpty()
                ? List.of()
                : names.stream()
                        .filter(this::isPresent)
                        .map(name -> Launches.resource(requireNonNull(pool.workload(name))))
                        .toList();
    }

    List<String> gone() {
        return names.isEmpty()
                ? List.of()
                : names.stream().filter(name -> !isPresent(name)).toList();
    }

    private boolean isPresent(String name) {
        Workload workload = pool.workload(name);
        return workload != null && Launches.isResource(workload.spec());
    }
}
