package dev.berth.ingest.kubernetes;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.berth.core.model.WorkloadChange;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.Warnings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects of a snapshot in relation: which pods count, whose they are, and where they run. */
final class ClusterObjects {
    private final Map<String, TaintedNode> nodes = new LinkedHashMap<>();

    /** Without those of DaemonSets. */
    private final List<Item> pods;

    private final List<DaemonSet> sets = new ArrayList<>();
    private final ListMultimap<String, DaemonSet> setsByNode = ArrayListMultimap.create();

    /** The cordoned nodes that something waits for which tolerates that. */
    private final Set<String> open;

    private final int lowestPriority;
    private final Warnings warnings;

    ClusterObjects(Snapshot snapshot, Warnings warnings) {
        this.warnings = warnings;
        List<Item> listed = snapshot.all(Item.Kind.POD);
        ListMultimap<String, Item> byNode = Multimaps.index(listed, Item::nodeName);
        snapshot.all(Item.Kind.NODE)
                .forEach(node -> nodes.put(node.name(), TaintedNode.of(node, byNode.get(node.name()), warnings)));
        lowestPriority = listed.stream().mapToInt(Item::priority).min().orElse(0);
        pods = listed.stream()
                .filter(pod -> DaemonSet.ownerName(pod).isEmpty() && counts(pod))
                .toList();
        findSets(snapshot.all(Item.Kind.DAEMON_SET), listed);
        sets.forEach(set -> set.nodeNames().forEach(node -> setsByNode.put(node, set)));
        List<Item> waiting =
                pods.stream().filter(pod -> pod.nodeName().isEmpty()).toList();
        open = nodes.values().stream()
                .filter(node -> !node.cordons().isEmpty() && isAwaited(node, waiting))
                .map(TaintedNode::name)
                .collect(Collectors.toSet());
    }

    List<ImportedNode> nodes() {
        return nodes.values().stream()
                .map(node -> node.imported(setsByNode.get(node.name()), open.contains(node.name())))
                .toList();
    }

    List<WorkloadChange> workloads() {
        PodWorkloads workloads = new PodWorkloads(nodes, open, lowestPriority, warnings);
        Set<String> podNames = pods.stream().map(Item::name).collect(Collectors.toSet());
        List<WorkloadChange> all = Stream.concat(
                        sets.stream()
                                .map(set -> workloads.ofSet(
                                        set.name() + (podNames.contains(set.name()) ? "/daemon-set" : ""), set)),
                        pods.stream().map(workloads::ofPod))
                .toList();
        BrokenAntiAffinity broken = new BrokenAntiAffinity(all, nodes);
        return all.stream().map(workload -> broken.softened(workload, warnings)).toList();
    }

    private void findSets(List<Item> objects, List<Item> listed) {
        ListMultimap<String, Item> owned =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        listed.forEach(pod -> DaemonSet.ownerName(pod).ifPresent(name -> owned.put(pod.inNamespace(name), pod)));
        for (Item set : objects) {
            if (set.isBeingDeleted()) {
                warnings.add(set.name(), "it is being deleted, so only its pods count");
            } else {
                List<Item> own = owned.removeAll(set.name());
                sets.add(DaemonSet.ofObject(set, own, placed(own.stream().filter(this::counts)), warnings));
            }
        }
        for (List<Item> own : Multimaps.asMap(owned).values()) {
            List<Item> live = own.stream().filter(this::counts).toList();
            if (!live.isEmpty()) {
                sets.add(DaemonSet.ofPods(DaemonSet.ownerName(live.get(0)).orElseThrow(), own, placed(live.stream())));
            }
        }
    }

    private static List<Item> placed(Stream<Item> pods) {
        return pods.filter(pod -> !pod.nodeName().isEmpty()).toList();
    }

    private boolean counts(Item pod) {
        if (pod.text("/status/phase").matches("(?i)Succeeded|Failed")) {
            warnings.add(pod.name(), "it has ended, and is left out");
        } else if (!pod.nodeName().isEmpty() && !nodes.containsKey(pod.nodeName())) {
            warnings.add(pod.name(), "its node " + pod.nodeName() + " is not listed, so it is left out");
        } else if (pod.isBeingDeleted()) {
            warnings.add(pod.name(), "it is being deleted, and is left out");
        } else {
            return true;
        }
        return false;
    }

    private boolean isAwaited(TaintedNode node, List<Item> waiting) {
        Set<String> present =
                setsByNode.get(node.name()).stream().map(DaemonSet::name).collect(Collectors.toSet());
        Stream<Item> absent = sets.stream()
                .filter(set -> !present.contains(set.name())
                        && set.targets().orElse(nodes.keySet()).contains(node.name()))
                .map(DaemonSet::template);
        return Stream.concat(waiting.stream(), absent)
                .anyMatch(pod -> node.isToleratedBy(pod)
                        && Selectors.required(pod)
                                .map(required -> required.holdsOn(node.node()))
                                .orElse(true));
    }
}
