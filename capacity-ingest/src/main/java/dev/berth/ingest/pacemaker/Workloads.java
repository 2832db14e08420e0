package dev.berth.ingest.pacemaker;

import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes one workload of each primitive, and of each orphan. */
record Workloads(
        Cluster cluster,
        List<ClusterNode> members,
        Resources resources,
        OperationHistory history,
        Locations locations,
        ResourceLinks links,
        PromotableClones promotables,
        Freezes freezes,
        DateRules dates) {
    List<WorkloadChange> all() {
        Map<String, Integer> priorities = links.priorities();
        ResourceStatus resourceStatus =
                new ResourceStatus(cluster, members, resources, history, locations, links, freezes);
        return Stream.concat(
                        resources.tops().stream()
                                .sorted(Comparator.comparing((CibResource top) -> !movesFirst(top))
                                        .thenComparing(this::claim, (one, other) -> Arrays.compare(other, one)))
                                .flatMap(top -> top.primitives().stream())
                                .map(each -> of(each, priorities.getOrDefault(each.id(), 0), resourceStatus)),
                        history.orphans().stream().map(id -> orphan(id, resourceStatus.nothingManaged())))
                .toList();
    }

    /** Of two that run and want to be together, Pacemaker moves the dependent, and Berth the one listed first. */
    private boolean movesFirst(CibResource top) {
        return top.primitives().stream()
                .anyMatch(each ->
                        links.hasSoftWith(each) && !history.copies(each.id()).isEmpty());
    }

    /** Where capacity counts, Pacemaker serves what runs first, and then the higher score on each node in turn. */
    private int[] claim(CibResource top) {
        boolean runs = top.primitives().stream()
                .anyMatch(each -> !history.copies(each.id()).isEmpty());
        return runs || cluster.strategy().equals("default") ? new int[] {Integer.MAX_VALUE} : scores(top);
    }

    /** On the nodes that can take anything, in name order. */
    private int[] scores(CibResource top) {
        return members.stream()
                .filter(member -> member.node().mode() == NodeMode.ACTIVE)
                .sorted(Comparator.comparing(ClusterNode::name))
                .mapToInt(member -> top.placers().stream()
                        .map(each -> locations.total(each, member))
                        .reduce(0, CibValues::add))
                .toArray();
    }

    private WorkloadChange of(CibResource primitive, int priority, ResourceStatus resourceStatus) {
        CibResource top = resources.top(primitive);
        Settings meta = primitive.meta();
        WorkloadSpec.Builder workload = WorkloadSpec.named(primitive.id());
        int instances = top.isClone() ? Math.max(0, top.meta().score("clone-max", members.size())) : 1;
        if (top.isClone()
                && resourceStatus.lacksQuorum(primitive)
                && !resourceStatus.isStopped(primitive)
                && !history.copies(primitive.id()).isEmpty()) {
            instances = Math.min(instances, history.copies(primitive.id()).size());
        }
        int perNode = cluster.perNode(top);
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
        int stickiness = cluster.stickiness(primitive, top);
        boolean unmanaged = resourceStatus.isUnmanaged(primitive);
        List<String> runningOn = runningOn(primitive, instances, perNode, unmanaged);

        locations.apply(
                primitive, top.isClone() ? 0 : stickiness, member -> support(primitive, member), runningOn, workload);
        workload.prefer(Stream.concat(
                        workload.build().prefer().stream(),
                        new Chains(cluster, members, resources, locations, links).preferences(primitive).stream())
                .toList());
        links.apply(primitive, workload);
        List<ClusterNode> primaries = history.copies(primitive.id()).stream()
                .filter(copy -> top.isPromotable() && copy.promoted())
                .map(OperationHistory.Copy::member)
                .filter(member -> !history.isOff(member))
                .toList();
        workload.promote(promotables.of(primitive, primaries));
        if (top.isPromotable()) {
            boolean couldMove = instances < members.size() * perNode
                    && (!workload.build().prefer().isEmpty() || links.hasSoftWith(primitive));
            stickiness = Math.max(couldMove ? stickiness : 0, followersStickiness(primitive, resourceStatus));
            stickiness = Math.min(PromotionScores.MOST, stickiness);
        } else if (links.followsAPrimary(primitive)) {
            workload.prefer(workload.build().prefer().stream()
                    .map(it -> new Preference(it.node(), it.where(), Math.min(PromotionScores.MOST, it.score())))
                    .toList());
        }
        workload.demand(cluster.utilization(primitive.id(), primitive.utilization()))
                .priority(priority)
                .stickiness(stickiness == 0 ? null : Double.valueOf(stickiness))
                .migrate(meta.flag("allow-migrate", false) && !top.isPromotable())
                .frozen(resourceStatus.isFrozen(primitive))
                .notBefore(dates.notBefore(primitive))
                .recovery(recovery(meta))
                .run(new Runs(cluster).of(primitive, top));
        return new WorkloadChange(
                workload.build(),
                resourceStatus.isStopped(dates.onceStarted(primitive)),
                runningOn,
                primaries.stream().map(ClusterNode::name).toList());
    }

    /** What its stickiness, and the scores and stickiness of its followers, add to the node's score in Pacemaker. */
    private int support(CibResource primitive, ClusterNode member) {
        return Stream.concat(
                        links.followers(primitive, null).stream(), links.followers(primitive, Role.PROMOTED).stream())
                .map(follower -> CibValues.add(locations.total(follower, member), stickinessOn(follower, member)))
                .filter(score -> score > -CibValues.INFINITY)
                .reduce(stickinessOn(primitive, member), CibValues::add);
    }

    /** What is active on several nodes sticks to none, and a clone does not though its instances do. */
    private int stickinessOn(CibResource primitive, ClusterNode member) {
        List<OperationHistory.Copy> copies = history.copies(primitive.id());
        return !resources.top(primitive).isClone()
                        && copies.size() == 1
                        && copies.get(0).member().equals(member)
                ? cluster.stickiness(primitive, resources.top(primitive))
                : 0;
    }

    /** How many primitives Pacemaker has placed on the node by the time that it comes to this one. */
    private long placedBefore(CibResource primitive, ClusterNode member) {
        return resources.primitives().stream()
                .takeWhile(each -> !each.equals(primitive))
                .flatMap(each -> history.copies(each.id()).stream())
                .filter(copy -> copy.member().equals(member))
                .count();
    }

    /** In Pacemaker a primary is held in place by the stickiness of what runs with it, and not by its own. */
    private int followersStickiness(CibResource primitive, ResourceStatus resourceStatus) {
        return links.followers(primitive, Role.PROMOTED).stream()
                .filter(follower -> !resourceStatus.isStopped(follower)
                        && !resources.top(follower).isClone())
                .map(follower -> cluster.stickiness(follower, resources.top(follower)))
                .reduce(0, CibValues::add);
    }

    /** Berth stops the last of too many copies, so those that Pacemaker would stop come last. */
    private List<String> runningOn(CibResource primitive, int instances, int perNode, boolean unmanaged) {
        boolean clone = resources.top(primitive).isClone();
        boolean unique = cluster.isUnique(resources.top(primitive));
        List<ClusterNode> places = history.copies(primitive.id()).stream()
                .filter(copy -> !(unmanaged && (copy.foundDown() || history.isOff(copy.member()))))
                .sorted(Comparator.comparing((OperationHistory.Copy copy) -> unique && copy.number() >= instances)
                        .thenComparing(copy -> copy.member().node().mode() == NodeMode.DRAIN)
                        .thenComparing(copy -> !copy.promoted())
                        .thenComparing(copy -> -CibValues.add(
                                locations.total(primitive, copy.member()),
                                clone ? 0 : support(primitive, copy.member())))
                        .thenComparing(copy -> clone ? 0 : placedBefore(primitive, copy.member()))
                        .thenComparing(copy -> copy.failure() != null)
                        .thenComparing(
                                copy -> unique ? copy.number() : copy.member().position()))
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
                        .recovery(Recovery.DEFAULT.toBuilder()
                                .ifNodeLost(cluster.fencing() ? Recovery.IfNodeLost.WAIT : null)
                                .build())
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
                cluster.fencing() ? Recovery.IfNodeLost.WAIT : Recovery.IfNodeLost.FENCE,
                Recovery.DEFAULT.minReady(),
                cluster.options().flag("start-failure-is-fatal", true),
                Recovery.DEFAULT.maxSurge());
    }
}
