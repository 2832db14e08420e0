package dev.berth.ingest.pacemaker;

import dev.berth.client.steps.FenceDevice;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Imports a CIB, a pe-input file or the text of {@code crm configure show}. */
public final class PacemakerImporter implements Importer {
    /** Pacemaker counts resources only between equal scores, so this weighs less than the smallest score. */
    private static final double FEWEST_INSTANCES = -0.5;

    /**
     * What the operator decides.
     *
     * @param assumeFenced the nodes that Pacemaker would fence are off
     * @param devicesApart fence devices go to the fencer's file, and become no workloads
     * @param withSecrets parameters that look like secrets are written too
     */
    public record Choices(boolean assumeFenced, boolean devicesApart, boolean withSecrets) {}

    private final Clock clock;
    private final Choices choices;

    /** The clock judges date rules and the age of failures, unless the file says when it was decided. Its zone is the nodes'. */
    public PacemakerImporter(Clock clock, Choices choices) {
        this.choices = choices;
        this.clock = clock;
    }

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        if (sources.size() != 1) {
            throw new ImportException("a CIB is a whole cluster, so give one file at a time.");
        }
        Cluster cluster = Cluster.of(Xml.cib(sources.get(0), warnings), clock, choices, warnings);
        if (!cluster.hasStatus()) {
            cluster.warn(
                    "status",
                    "there is none, so the nodes count as up and nothing is known to run; what Pacemaker still runs would be started a second time, so take over a live cluster from cibadmin --query");
        }
        List<ClusterNode> members = ClusterNode.all(cluster);
        Resources resources = new Resources(cluster);
        OperationHistory history = new OperationHistory(cluster, members, resources);
        LiveAttributes attributes = new LiveAttributes(cluster, members, resources, history);
        DateRules dates = new DateRules(cluster, members, resources, history);
        List<WorkloadChange> workloads = workloads(cluster, members, resources, history, attributes, dates);
        List<String> lost = lost(cluster, members, history);
        List<ImportedNode> nodes = members.stream()
                .map(member -> ImportedNode.of(
                        member.name(),
                        member.node().capacity(),
                        attributes.fixedLabels(member),
                        history.isCutOff(member)
                                ? NodeMode.FROZEN
                                : mode(
                                        dates.outsideStandby(member),
                                        history.isEmptied(member),
                                        lost.contains(member.name()))))
                .toList();
        List<FenceDevice> devices =
                choices.devicesApart() ? new StonithDevices(cluster, members, resources).all() : List.of();
        cluster.rules().warnOfDates(dates.followedSets());
        return new ImportedInventory(
                policy(cluster),
                nodes,
                dates.reservations(),
                workloads,
                attributes.all(),
                lost,
                devices,
                workloads.stream()
                        .mapToInt(each -> overShare(each, nodes, warnings))
                        .sum());
    }

    private static List<WorkloadChange> workloads(
            Cluster cluster,
            List<ClusterNode> members,
            Resources resources,
            OperationHistory history,
            LiveAttributes attributes,
            DateRules dates) {
        Freezes freezes = new Freezes(cluster);
        new Unsupported(cluster, members, resources, history, freezes).read();
        Locations locations = new Locations(cluster, members, resources, history, attributes, dates);
        new Tickets(cluster, members, resources, history, locations).read();
        NeedGraph needs = new NeedGraph(resources.primitives());
        ResourceLinks links = new ResourceLinks(cluster, resources, needs, freezes);
        PromotionLinks promotions = new PromotionLinks(cluster, resources, links, needs, freezes);
        PromotionScores scores = new PromotionScores(members, locations, freezes);
        OrderConstraints.read(cluster, resources, links, promotions);
        new Colocations(cluster, members, resources, history, locations, links, promotions, scores).read();
        new StatePins(cluster, members, resources, history, locations, links).read();
        promotions.settle();
        PromotableClones promotables = new PromotableClones(cluster, resources, attributes, scores, promotions);
        return new Workloads(cluster, members, resources, history, locations, links, promotables, freezes, dates).all();
    }

    private static List<String> lost(Cluster cluster, List<ClusterNode> members, OperationHistory history) {
        List<String> lost = new ArrayList<>();
        for (ClusterNode member : members.stream().filter(history::isUnclean).toList()) {
            String effect =
                    "it is unclean, but Pacemaker fences nothing now, so it is lost and its work waits for fenced";
            if (history.isOff(member)) {
                effect = "Pacemaker would fence it first; it is drained, which assumes that it is off";
            } else if (history.isToBeFenced(member)) {
                effect =
                        "Pacemaker would fence it first, so it is lost and its work waits for fenced; if it is off, give --assume-fenced";
            } else if (history.isCutOff(member)) {
                effect =
                        "it may be at work in another partition, so it is lost and frozen; thaw it once it is back or fenced";
            }
            cluster.warn(member.name(), effect);
            if (!history.isOff(member)) {
                lost.add(member.name());
            }
        }
        return lost;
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

    /** A lost node is not drained as well, so that it takes work again once it is back. */
    private static NodeMode mode(ClusterNode member, boolean emptied, boolean lost) {
        if (lost) {
            return member.attributes().flag("standby", false) ? NodeMode.DRAIN : NodeMode.ACTIVE;
        }
        NodeMode mode = member.node().mode();
        return emptied && mode == NodeMode.ACTIVE ? NodeMode.DRAIN : mode;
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
}
