package dev.berth.ingest.pacemaker;

import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one workload of each primitive, and of each orphan. */
record Workloads(
        Cluster cluster,
        List<ClusterNode> members,
        Resources resources,
        OperationHistory history,
        Locations locations,
        ResourceLinks links) {
    private static final Pattern SECRET =
            Pattern.compile("(?i)pass(w|ph|$|_)|pwd|secret|token|credential|(api|access|private|auth)_?key|community");

    List<WorkloadChange> all() {
        Map<String, Integer> priorities = links.priorities();
        ResourceStatus resourceStatus = new ResourceStatus(cluster, resources, history, locations, links);
        return Stream.concat(
                        resources.tops().stream()
                                .sorted(Comparator.comparing((Resource top) -> !movesFirst(top))
                                        .thenComparing(this::claim, (one, other) -> Arrays.compare(other, one)))
                                .flatMap(top -> top.primitives().stream())
                                .map(each -> of(each, priorities.getOrDefault(each.id(), 0), resourceStatus)),
                        history.orphans().stream().map(id -> orphan(id, resourceStatus.nothingManaged())))
                .toList();
    }

    /** Of two that run and want to be together, Pacemaker moves the dependent, and Berth the one listed first. */
    private boolean movesFirst(Resource top) {
        return top.primitives().stream()
                .anyMatch(each ->
                        links.hasSoftWith(each) && !history.copies(each.id()).isEmpty());
    }

    /** Where capacity counts, Pacemaker serves what runs first, and then the higher score on each node in turn. */
    private int[] claim(Resource top) {
        boolean runs = top.primitives().stream()
                .anyMatch(each -> !history.copies(each.id()).isEmpty());
        return runs || cluster.strategy().equals("default") ? new int[] {Integer.MAX_VALUE} : scores(top);
    }

    /** On the nodes that can take anything, in name order. */
    private int[] scores(Resource top) {
        return members.stream()
                .filter(member -> member.node().mode() == NodeMode.ACTIVE)
                .sorted(Comparator.comparing(ClusterNode::name))
                .mapToInt(member -> top.placers().stream()
                        .map(each -> locations.total(each, member))
                        .reduce(0, CibValues::add))
                .toArray();
    }

    private WorkloadChange of(Resource primitive, int priority, ResourceStatus resourceStatus) {
        Resource top = resources.top(primitive);
        Settings meta = primitive.meta();
        Settings options = cluster.options();
        WorkloadSpec.Builder workload = WorkloadSpec.named(primitive.id());
        int instances = top.isClone() ? Math.max(0, top.meta().score("clone-max", members.size())) : 1;
        int perNode = perNode(top);
        if (top.isClone()) {
            // Pacemaker fills the best node first.
            boolean even = Arrays.stream(scores(top))
                            .filter(score -> score >= 0)
                            .distinct()
                            .count()
                    <= 1;
            workload.instances(new InstanceCount.Fixed(instances))
                    .maxPerNode(perNode)
                    .spread(perNode > 1 && even ? WorkloadSpec.SPREAD_OVER_NODES : null);
        }
        int stickiness = Math.max(
                0,
                meta.score("resource-stickiness", options.score("default-resource-stickiness", top.isClone() ? 1 : 0)));
        List<String> runningOn = runningOn(primitive, instances, perNode, resourceStatus.isUnmanaged(primitive));
        locations.apply(primitive, stickiness, runningOn, workload);
        links.apply(primitive, workload);
        workload.demand(cluster.utilization(primitive.id(), primitive.utilization()))
                .priority(priority)
                .stickiness(stickiness == 0 ? null : Double.valueOf(stickiness))
                .migrate(meta.flag("allow-migrate", false))
                .frozen(resourceStatus.isFrozen(primitive))
                .recovery(recovery(meta))
                .run(run(primitive));
        return new WorkloadChange(workload.build(), resourceStatus.isStopped(primitive), runningOn);
    }

    private int perNode(Resource top) {
        int most = top.isClone() ? Math.max(1, top.meta().score("clone-node-max", 1)) : 1;
        boolean uniqueByDefault = CibValues.compareVersions(cluster.cib().get("crm_feature_set", ""), "3.20") >= 0;
        return top.meta().flag("globally-unique", uniqueByDefault) ? most : 1;
    }

    /** Berth stops the last of too many copies, so those that Pacemaker would stop come last. */
    private List<String> runningOn(Resource primitive, int instances, int perNode, boolean unmanaged) {
        boolean unique = resources.top(primitive).meta().flag("globally-unique", false);
        List<ClusterNode> places = history.copies(primitive.id()).stream()
                .filter(copy -> !(unmanaged && copy.foundDown()))
                .sorted(Comparator.comparing((OperationHistory.Copy copy) -> unique && copy.number() >= instances)
                        .thenComparing(copy -> copy.member().node().mode() == NodeMode.DRAIN)
                        .thenComparing(copy -> -locations.total(primitive, copy.member())))
                .map(OperationHistory.Copy::member)
                .toList();
        List<String> kept = new ArrayList<>();
        List<String> surplus = new ArrayList<>();
        places.forEach(
                member -> (Collections.frequency(kept, member.name()) < perNode ? kept : surplus).add(member.name()));
        kept.addAll(surplus);
        return kept;
    }

    private WorkloadChange orphan(String id, boolean unmanaged) {
        Settings options = cluster.options();
        boolean kept =
                unmanaged || !options.flag("stop-removed-resources", options.flag("stop-orphan-resources", true));
        cluster.warn(id, "it runs but is no longer configured, so it is " + (kept ? "frozen" : "stopped"));
        List<String> runningOn =
                history.copies(id).stream().map(copy -> copy.member().name()).toList();
        return new WorkloadChange(
                WorkloadSpec.named(id)
                        .instances(new InstanceCount.Fixed(runningOn.size()))
                        .frozen(kept)
                        .build(),
                true,
                runningOn);
    }

    /** Where Pacemaker has no limit, Berth gets its largest. */
    private Recovery recovery(Settings meta) {
        int threshold = meta.score("migration-threshold", 0);
        long timeout = CibValues.interval(meta.get("failure-timeout", "")).toSeconds();
        return new Recovery(
                Recovery.DEFAULT.maxUnavailable(),
                threshold > 0 ? threshold : CibValues.INFINITY,
                timeout > 0 && timeout < Limits.DURATION.toSeconds() ? Duration.ofSeconds(timeout) : Limits.DURATION,
                Recovery.DEFAULT.retries(),
                Recovery.IfNodeLost.FENCE,
                Recovery.DEFAULT.minReady(),
                cluster.options().flag("start-failure-is-fatal", true),
                Recovery.DEFAULT.maxSurge());
    }

    private @Nullable Run run(Resource primitive) {
        if (!primitive.operations().isEmpty()) {
            cluster.warn(
                    primitive.id(), "of its operations only the timeouts carry over, and not intervals or on-fail");
        }
        if (primitive.meta().flag("notify", false)) {
            cluster.warn(primitive.id(), "it gets no notifications");
        }
        if (primitive.meta().has("remote-node")) {
            cluster.warn(
                    primitive.meta().get("remote-node", ""),
                    "remote and guest nodes are left out, with what runs on them");
        }
        String standard = primitive.agent().get("class", "");
        if (!standard.equalsIgnoreCase("ocf")) {
            cluster.warn(
                    primitive.id(),
                    standard.equals("stonith")
                            ? "a fence device becomes an ordinary workload, without its parameters, and fences nothing"
                            : "only OCF agents carry over, so it is placed but has no run");
            return null;
        }
        primitive.params().values().keySet().stream()
                .filter(SECRET.asPredicate())
                .forEach(
                        name -> cluster.warn(
                                name + " of " + primitive.id(),
                                "it looks like a secret, and the journal would keep it for ever; take it out before you apply this"));
        return new Run.Ocf(
                primitive.agent().get("provider", "heartbeat") + ":"
                        + primitive.agent().get("type", ""),
                primitive.params().values(),
                Timeouts.of(cluster, primitive));
    }
}
