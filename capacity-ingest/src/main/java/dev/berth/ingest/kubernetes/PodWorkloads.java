package dev.berth.ingest.kubernetes;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.NodeCondition;
import dev.berth.ingest.inventory.Warnings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a workload of a pod, or of a DaemonSet. */
final class PodWorkloads {
    private final Map<String, TaintedNode> nodes;
    private final Set<String> open;
    private final List<Taint> allTaints;
    private final int lowestPriority;
    private final Warnings warnings;

    /** {@code open} names the nodes that are cordoned only once what tolerates that is placed. */
    PodWorkloads(Map<String, TaintedNode> nodes, Set<String> open, int lowestPriority, Warnings warnings) {
        this.nodes = nodes;
        this.open = open;
        this.lowestPriority = lowestPriority;
        this.warnings = warnings;
        allTaints = nodes.values().stream()
                .flatMap(TaintedNode::allTaints)
                .distinct()
                .toList();
    }

    WorkloadChange ofPod(Item pod) {
        TaintedNode node = nodes.get(pod.nodeName());
        List<String> runningOn = node == null ? List.of() : List.of(node.name());
        boolean isStatic = node != null && isStatic(pod);
        boolean job = pod.owner("Job").isPresent();
        boolean gated = node == null && !pod.list("/spec/schedulingGates").isEmpty();
        if (gated) {
            warnings.add(pod.name(), "it waits at a scheduling gate, so it is stopped");
        }
        Map<String, String> labels = labels(pod);
        if (node != null && isAdmitted(pod, node, isStatic)) {
            labels.put(TaintedNode.ADMITTED, node.name());
        }
        WorkloadSpec spec = common(pod.name(), pod)
                .apart(Selectors.apart(pod, warnings))
                .kind(job ? WorkloadKind.JOB : WorkloadKind.SERVICE)
                .timeLimit(timeLimit(pod, job, node != null))
                .demand(new Requests(pod).total())
                .labels(labels)
                .frozen(isStatic)
                .only(isStatic ? runningOn : null)
                .require(isStatic ? null : cel(pod, required(pod, runningOn)))
                .priority(priority(pod, node == null))
                .build();
        return new WorkloadChange(spec, gated, runningOn);
    }

    WorkloadChange ofSet(String name, DaemonSet set) {
        Item template = set.template();
        Map<String, String> labels = labels(template);
        labels.put(TaintedNode.DAEMON_SET, set.name());
        Optional<NodeCondition> required = required(template, set.nodeNames());
        WorkloadSpec spec = common(name, template)
                .apart(alsoFromItself(name, labels, Selectors.apart(template, warnings)))
                .instances(new InstanceCount.All())
                .demand(demand(set))
                .labels(labels)
                .only(only(set, required))
                .require(required.filter(NodeCondition::fitsTheLimit)
                        .map(NodeCondition::cel)
                        .orElse(null))
                .priority(priority(template, false))
                .build();
        return new WorkloadChange(spec, false, set.nodeNames());
    }

    private WorkloadSpec.Builder common(String name, Item pod) {
        LeftOut.warn(pod, warnings);
        return WorkloadSpec.named(name).prefer(Selectors.preferred(pod, warnings));
    }

    /** A rule by labels is about other workloads only. */
    private static List<Affinity> alsoFromItself(String name, Map<String, String> labels, List<Affinity> rules) {
        return Stream.concat(
                        rules.stream(),
                        rules.stream()
                                .filter(rule -> rule.isHard()
                                        && labels.entrySet()
                                                .containsAll(rule.labels().entrySet()))
                                .map(rule -> new Affinity(name, Map.of(), rule.by(), null)))
                .distinct()
                .toList();
    }

    /** What the API has is a mirror of the kubelet's own pod. Older ones have the annotation and no owner. */
    private static boolean isStatic(Item pod) {
        return pod.owner("Node").isPresent()
                || pod.json().at("/metadata/annotations").has("kubernetes.io/config.mirror");
    }

    /** Pods differ from the template during a rollout, and by what admission adds. */
    private Amounts demand(DaemonSet set) {
        Map<String, Long> most =
                new TreeMap<>(new Requests(set.template()).total().thousandths());
        List<Amounts> ofPods = set.running().stream()
                .map(pod -> new Requests(pod).total())
                .distinct()
                .toList();
        ofPods.forEach(demand -> Requests.raise(demand.thousandths(), most));
        if (ofPods.stream().anyMatch(demand -> !demand.thousandths().equals(most))) {
            warnings.add(
                    set.name(),
                    "its pods differ in their requests, from each other or from the set, so each counts as the largest");
        }
        return new Amounts(most);
    }

    /** Where an expression cannot say which nodes a set is for, they are listed. */
    private @Nullable List<String> only(DaemonSet set, Optional<NodeCondition> required) {
        if (!set.template().nodeName().isEmpty()) {
            return Stream.concat(Stream.of(set.template().nodeName()), set.nodeNames().stream())
                    .distinct()
                    .toList();
        }
        List<TaintedNode> selected = nodes.values().stream()
                .filter(node -> required.isEmpty() || required.get().holdsOn(node.node()))
                .toList();
        Set<String> targets = set.targets().orElse(nodes.keySet());
        if (selected.stream().anyMatch(node -> !targets.contains(node.name()) && node.isToleratedBy(set.template()))) {
            warnings.add(
                    set.name(),
                    "its pods do not show why some nodes have none, so it runs only where it has one;"
                            + " add the output of: kubectl get daemonsets -A -o json");
        } else if (required.isPresent() && !required.get().fitsTheLimit()) {
            warnings.add(
                    set.name(),
                    "its node affinity is past the limit for an expression, so its nodes are listed by name");
        } else {
            return null;
        }
        return selected.stream()
                .map(TaintedNode::name)
                .filter(targets::contains)
                .toList();
    }

    private @Nullable Duration timeLimit(Item pod, boolean job, boolean running) {
        long seconds = pod.json().at("/spec/activeDeadlineSeconds").asLong();
        if (seconds <= 0) {
            return null;
        }
        if (!job || seconds > Limits.DURATION.toSeconds()) {
            warnings.add(pod.name(), "activeDeadlineSeconds is left out");
            return null;
        }
        if (running) {
            warnings.add(pod.name(), "its time limit counts anew from the import");
        }
        return Duration.ofSeconds(seconds);
    }

    /** Berth has no way to spare others but a priority that is no higher than theirs. */
    private int priority(Item pod, boolean pending) {
        boolean polite = pod.text("/spec/preemptionPolicy").equalsIgnoreCase("Never");
        if (pending && pod.priority() > lowestPriority && (polite || LeftOut.mayKeepWaiting(pod))) {
            warnings.add(
                    pod.name(),
                    (polite ? "it waits with preemptionPolicy: Never" : "it may wait for what is left out")
                            + ", so it gets the lowest priority of any pod");
            return lowestPriority;
        }
        if (polite) {
            warnings.add(pod.name(), "preemptionPolicy: Never is left out");
        }
        return pod.priority();
    }

    private Map<String, String> labels(Item pod) {
        Map<String, String> labels = pod.labels();
        labels.put(Selectors.NAMESPACE, pod.text("/metadata/namespace"));
        allTaints.stream()
                .filter(taint -> taint.isToleratedBy(pod))
                .forEach(taint -> labels.put(taint.label(), "true"));
        return labels;
    }

    /** Whether it stays on its node in spite of a taint. */
    private boolean isAdmitted(Item pod, TaintedNode node, boolean isStatic) {
        List<Taint> untolerated = (open.contains(node.name()) ? node.allTaints() : node.taints().stream())
                .filter(taint -> !taint.isToleratedBy(pod))
                .toList();
        if (!isStatic && untolerated.stream().anyMatch(taint -> taint.evicts() && !taint.isCordon())) {
            warnings.add(
                    pod.name(),
                    "it does not tolerate a NoExecute taint of its node, so it is taken off, as in Kubernetes");
            return false;
        }
        return !untolerated.isEmpty();
    }

    /** Kubernetes leaves a pod on a node that has ceased to match, and Berth would not. */
    private Optional<NodeCondition> required(Item pod, List<String> runningOn) {
        return Selectors.required(pod).map(required -> {
            List<String> unmatched = runningOn.stream()
                    .map(nodes::get)
                    .filter(node -> !required.holdsOn(node.node()))
                    .map(TaintedNode::name)
                    .toList();
            if (unmatched.isEmpty()) {
                return required;
            }
            warnings.add(pod.name(), "its node no longer matches its selector, so that node is allowed by name");
            return required.or(NodeCondition.nameIn(unmatched));
        });
    }

    private @Nullable String cel(Item pod, Optional<NodeCondition> required) {
        if (required.isPresent() && !required.get().fitsTheLimit()) {
            warnings.add(pod.name(), "its node affinity is past the limit for an expression, and is left out");
            return null;
        }
        return required.map(NodeCondition::cel).orElse(null);
    }
}
