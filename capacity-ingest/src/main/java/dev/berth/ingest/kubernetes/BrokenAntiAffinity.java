package dev.berth.ingest.kubernetes;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.WorkloadChange;
import dev.berth.ingest.inventory.Warnings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Kubernetes leaves running pods together that break an anti-affinity. Berth would stop one, so such a rule is made soft. */
final class BrokenAntiAffinity {
    /** The highest weight that a preference may have in Kubernetes. */
    private static final double SCORE = 100;

    private final List<WorkloadChange> workloads;
    private final ListMultimap<String, WorkloadChange> byNamespace;
    private final Map<String, TaintedNode> nodes;
    private final Map<Affinity, Multiset<String>> targetsByRule = new HashMap<>();

    BrokenAntiAffinity(List<WorkloadChange> workloads, Map<String, TaintedNode> nodes) {
        this.workloads = workloads;
        this.nodes = nodes;
        byNamespace = Multimaps.index(workloads, each -> each.spec().labels().getOrDefault(Selectors.NAMESPACE, ""));
    }

    WorkloadChange softened(WorkloadChange workload, Warnings warnings) {
        List<Affinity> rules = workload.spec().apart().stream()
                .map(rule -> rule.isHard() && breaks(workload, rule)
                        ? new Affinity(rule.workload(), rule.labels(), rule.by(), SCORE)
                        : rule)
                .toList();
        if (rules.equals(workload.spec().apart())) {
            return workload;
        }
        warnings.add(
                workload.spec().name(),
                "it already runs beside a pod that its anti-affinity forbids, so that rule is only preferred");
        return new WorkloadChange(
                workload.spec().toBuilder().apart(rules).build(), workload.stopped(), workload.runningOn());
    }

    private boolean breaks(WorkloadChange workload, Affinity rule) {
        int itself = selects(rule, workload) ? 1 : 0;
        return domains(workload, rule)
                .anyMatch(domain ->
                        targetsByRule.computeIfAbsent(rule, this::targets).count(domain) > itself);
    }

    /** How many that the rule selects run in each value of its topology key. */
    private Multiset<String> targets(Affinity rule) {
        String namespace = rule.labels().get(Selectors.NAMESPACE);
        return HashMultiset.create((namespace == null ? workloads : byNamespace.get(namespace))
                .stream()
                        .filter(other -> selects(rule, other))
                        .flatMap(other -> domains(other, rule))
                        .toList());
    }

    private static boolean selects(Affinity rule, WorkloadChange workload) {
        return rule.workload() != null
                ? rule.workload().equals(workload.spec().name())
                : workload.spec().labels().entrySet().containsAll(rule.labels().entrySet());
    }

    private Stream<String> domains(WorkloadChange workload, Affinity rule) {
        return workload.runningOn().stream()
                .map(nodes::get)
                .map(node -> node.node().labels().get(rule.by()))
                .filter(Objects::nonNull);
    }
}
