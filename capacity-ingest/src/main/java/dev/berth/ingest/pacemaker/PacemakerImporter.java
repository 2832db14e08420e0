package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Imports a CIB or a pe-input file, plain or compressed with bzip2. */
public final class PacemakerImporter implements Importer {
    /** Pacemaker counts resources only between equal scores, so this weighs less than the smallest score. */
    private static final double FEWEST_INSTANCES = -0.5;

    private final Clock clock;

    /** The clock judges date rules and the age of failures, unless the file says when it was decided. */
    public PacemakerImporter(Clock clock) {
        this.clock = clock;
    }

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        if (sources.size() != 1) {
            throw new ImportException("a CIB is a whole cluster, so give one file at a time.");
        }
        Cluster cluster = Cluster.of(Xml.cib(sources.get(0)), clock.instant(), warnings);
        List<ClusterNode> members = ClusterNode.all(cluster);
        Resources resources = new Resources(cluster);
        OperationHistory history = new OperationHistory(cluster, members, resources);
        Locations locations = new Locations(cluster, members, resources, history);
        ResourceLinks links = new ResourceLinks(cluster, resources);
        OrderConstraints.read(cluster, resources, links);
        new Colocations(cluster, members, resources, locations, links).read();
        List<WorkloadChange> workloads = new Workloads(cluster, members, resources, history, locations, links).all();
        warnOfTheRest(cluster);
        List<ImportedNode> nodes =
                members.stream().map(member -> node(member, history)).toList();
        return new ImportedInventory(
                policy(cluster),
                nodes,
                workloads,
                workloads.stream()
                        .mapToInt(each -> overShare(each, nodes, warnings))
                        .sum());
    }

    /** Pacemaker evens out a unique clone that has no stickiness, which Berth does only when asked. */
    private static int overShare(WorkloadChange workload, List<ImportedNode> nodes, Warnings warnings) {
        WorkloadSpec spec = workload.spec();
        if (spec.spread() == null
                || spec.stickiness() != null
                || spec.frozen()
                || Boolean.TRUE.equals(workload.stopped())
                || !(spec.instances() instanceof InstanceCount.Fixed wanted)) {
            return 0;
        }
        List<String> usable = nodes.stream()
                .filter(node -> node.mode() == NodeMode.ACTIVE)
                .map(ImportedNode::name)
                .filter(name -> !spec.never().contains(name)
                        && (spec.only() == null || spec.only().contains(name)))
                .toList();
        int share = (int) Math.ceil((double) wanted.count() / Math.max(1, usable.size()));
        int over = usable.stream()
                .mapToInt(name -> Math.max(0, Collections.frequency(workload.runningOn(), name) - share))
                .sum();
        if (over > 0) {
            warnings.add(
                    spec.name(),
                    "it is spread unevenly, so the step asks for one rebalance; later, only you can ask for one");
        }
        return over;
    }

    private static ImportedNode node(ClusterNode member, OperationHistory history) {
        ImportedNode node = member.node();
        return history.isEmptied(member) && node.mode() == NodeMode.ACTIVE
                ? ImportedNode.of(node.name(), node.capacity(), node.labels(), NodeMode.DRAIN)
                : node;
    }

    private static ImportedPolicy policy(Cluster cluster) {
        Strategy strategy = switch (cluster.strategy()) {
            case "balanced" -> Strategy.SPREAD;
            case "minimal" -> Strategy.PACK;
            default -> null;
        };
        if (!cluster.strategy().equals("default")) {
            cluster.warn(
                    "placement-strategy",
                    "nothing moves only to even out load, and an overloaded node keeps what has nowhere to go");
        }
        return new ImportedPolicy(
                strategy,
                strategy == null ? Map.of("instances", FEWEST_INSTANCES) : Map.of(),
                false,
                true,
                Amounts.NONE,
                List.of(),
                Amounts.NONE);
    }

    private static void warnOfTheRest(Cluster cluster) {
        if (!cluster.cib().flag("have-quorum", false)
                && !cluster.options().get("no-quorum-policy", "stop").equalsIgnoreCase("ignore")) {
            cluster.warn("no-quorum-policy", "the cluster has no quorum, and is imported as if it had");
        }
        cluster.configured("constraints", "rsc_ticket")
                .forEach(ticket -> cluster.warn(ticket.id(), "tickets are left out, so its resources run without one"));
        cluster.cib()
                .all("configuration", "op_defaults", "meta_attributes")
                .forEach(set -> cluster.warn(set.id(), "of <op_defaults> only a timeout without a rule carries over"));
        for (String section : List.of("fencing-topology", "alerts", "acls")) {
            cluster.cib().all("configuration", section).stream()
                    .flatMap(parent -> parent.children().stream())
                    .forEach(entry -> cluster.warn(entry.id(), "<" + section + "> is left out"));
        }
    }
}
