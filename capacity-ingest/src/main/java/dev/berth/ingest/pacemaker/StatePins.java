package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.List;
import java.util.function.Predicate;

/** Keeps a resource to some nodes where the cluster's state does so, and no constraint. */
record StatePins(
        Cluster cluster,
        List<ClusterNode> members,
        Resources resources,
        OperationHistory history,
        Locations locations,
        ResourceLinks links) {
    void read() {
        for (CibResource primitive : resources.primitives()) {
            lockToItsNode(primitive);
            keepOffBlockedInstances(primitive);
        }
        resources.tops().stream().filter(CibResource::isPromotable).forEach(this::promoteNoOther);
    }

    /** Under shutdown-lock, a resource waits for the node that was shut down under it. */
    private void lockToItsNode(CibResource primitive) {
        if (!cluster.options().flag("shutdown-lock", false)
                || resources.top(primitive).isClone()
                || primitive.isFenceDevice()) {
            return;
        }
        List<OperationHistory.Copy> copies = history.copies(primitive.id());
        Predicate<ClusterNode> locks = copies.isEmpty()
                ? member -> hasLock(member, primitive)
                : member -> copies.size() == 1 && copies.get(0).member().equals(member) && member.isShuttingDown();
        members.stream()
                .filter(locks.and(member -> !history.isUnclean(member)))
                .findFirst()
                .ifPresent(member -> {
                    cluster.warn(
                            primitive.id(),
                            "shutdown-lock keeps it for " + member.name()
                                    + ", which becomes a require that does not expire");
                    locations.require(primitive, NodeCondition.nameIn(List.of(member.name())));
                });
    }

    private boolean hasLock(ClusterNode member, CibResource primitive) {
        long limit = CibValues.interval(cluster.options().get("shutdown-lock-limit", ""))
                .toSeconds();
        return member.entriesOf(primitive).stream()
                .flatMap(entry -> CibValues.integer(entry.get("shutdown-lock", "")).stream())
                .anyMatch(since -> since > 0 && (limit == 0 || cluster.now().getEpochSecond() <= since + limit));
    }

    /** A blocked instance is frozen as running, but is no place for what must be with its clone. */
    private void keepOffBlockedInstances(CibResource primitive) {
        for (CibResource target : links.targets(primitive)) {
            CibResource clone = resources.top(target);
            List<String> blocked = members.stream()
                    .filter(member -> clone.primitives().stream().anyMatch(each -> history.isBlocked(each, member)))
                    .map(ClusterNode::name)
                    .toList();
            if (clone.isClone() && !clone.equals(resources.top(primitive)) && !blocked.isEmpty()) {
                cluster.warn(
                        primitive.id(),
                        "it is kept off the blocked instances of " + clone.id() + " by a require that does not expire");
                locations.require(primitive, NodeCondition.nameIn(blocked).negate());
            }
        }
    }

    /** Without quorum a primary may stay one, but the other partition may have promoted its own. */
    private void promoteNoOther(CibResource clone) {
        clone.leader()
                .filter(leader -> cluster.withoutQuorum(leader) == Cluster.QuorumPolicy.FREEZE)
                .map(leader -> NodeCondition.nameIn(history.copies(leader.id()).stream()
                        .filter(OperationHistory.Copy::promoted)
                        .map(copy -> copy.member().name())
                        .toList()))
                .ifPresent(primaries -> locations.add(
                        clone,
                        "promoted",
                        LocationScores.where(primaries.negate(), -CibValues.INFINITY, members, false)));
    }
}
