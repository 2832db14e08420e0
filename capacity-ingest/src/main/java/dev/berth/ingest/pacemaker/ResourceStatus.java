package dev.berth.ingest.pacemaker;

import dev.berth.core.model.NodeMode;
import java.util.List;
import java.util.Locale;

/** Whether Pacemaker would stop a primitive, or leave it alone. */
final class ResourceStatus {
    private final Cluster cluster;
    private final List<ClusterNode> members;
    private final Resources resources;
    private final OperationHistory history;
    private final Locations locations;
    private final ResourceLinks links;
    private final Freezes freezes;
    private final boolean nothingManaged;

    ResourceStatus(
            Cluster cluster,
            List<ClusterNode> members,
            Resources resources,
            OperationHistory history,
            Locations locations,
            ResourceLinks links,
            Freezes freezes) {
        this.freezes = freezes;
        this.cluster = cluster;
        this.members = members;
        this.resources = resources;
        this.history = history;
        this.locations = locations;
        this.links = links;
        boolean unfenced = cluster.fencing() && !resources.canFence();
        if (unfenced) {
            cluster.warn(
                    "stonith-enabled",
                    "there is no fence device, so Pacemaker manages nothing, and every workload is frozen");
        }
        nothingManaged = unfenced || cluster.options().flag("maintenance-mode", false);
    }

    boolean nothingManaged() {
        return nothingManaged;
    }

    boolean isUnmanaged(CibResource primitive) {
        return nothingManaged || cluster.isUnmanaged(primitive);
    }

    boolean isFrozen(CibResource primitive) {
        if (isLeftAlone(primitive) || freezes.has(primitive)) {
            return true;
        }
        if (lacksQuorum(primitive) && history.copies(primitive.id()).isEmpty() && !isTurnedOff(primitive)) {
            return true;
        }
        boolean held = isHeld(primitive);
        if (held) {
            cluster.warn(primitive.id(), "what must stop before it is unmanaged or blocked, so it is frozen");
        }
        return held;
    }

    boolean isStopped(CibResource primitive) {
        if (isTurnedOff(primitive)) {
            return true;
        }
        boolean stranded = !isFrozen(primitive)
                && links.after(primitive).stream()
                        .filter(entry -> !entry.startOnly() || !runs(primitive))
                        .anyMatch(entry -> entry.workloads().stream()
                                .flatMap(id -> resources.primitive(id).stream())
                                .allMatch(this::cannotRecover));
        if (stranded) {
            cluster.warn(
                    primitive.id(), "what it runs after is blocked, so it is stopped; start it once that is mended");
            return true;
        }
        boolean alone =
                links.formerPrimaries(primitive).stream().anyMatch(each -> isTurnedOff(each) && !isLeftAlone(each));
        if (alone) {
            cluster.warn(
                    primitive.id(), "what it is colocated with is stopped, so it is stopped too; start them together");
        }
        return alone;
    }

    /** Without quorum, what is not stopped goes on with the instances and roles that it has, and gains none. */
    boolean lacksQuorum(CibResource primitive) {
        boolean lacks = cluster.withoutQuorum(primitive) != Cluster.QuorumPolicy.IGNORE;
        if (lacks) {
            cluster.warn(
                    primitive.id(),
                    "the cluster has no quorum, and another partition may run it, so no-quorum-policy is applied for good");
        }
        return lacks;
    }

    private boolean isLeftAlone(CibResource primitive) {
        return isUnmanaged(primitive)
                || isBlocked(primitive)
                || (!ifActiveTwice(primitive).isEmpty()
                        && history.copies(primitive.id()).stream()
                                .anyMatch(copy -> copy.member().node().mode() == NodeMode.FROZEN));
    }

    /** A group with multiple-active=block is blocked whole. */
    private boolean isBlocked(CibResource primitive) {
        CibResource top = resources.top(primitive);
        boolean whole = top.meta().get("multiple-active", "").equalsIgnoreCase("block");
        return history.isBlocked(primitive)
                || (whole ? top : primitive)
                        .primitives().stream()
                                .anyMatch(each -> ifActiveTwice(each).equals("block"));
    }

    /**
     * Whether its stop would wait for one that never comes: of something blocked, or of an unmanaged member of its
     * group. Another clone is held only if an instance must leave now, so that it is not frozen for nothing.
     */
    private boolean isHeld(CibResource primitive) {
        CibResource top = resources.top(primitive);
        boolean leaves = history.copies(primitive.id()).stream().anyMatch(copy -> mustLeave(primitive, copy.member()));
        return runs(primitive)
                && links.stopFirst(primitive).stream()
                        .flatMap(id -> resources.primitive(id).stream())
                        .filter(other -> !history.copies(other.id()).isEmpty())
                        .anyMatch(other -> resources.top(other).equals(top)
                                ? isBlocked(other) || isUnmanaged(other)
                                : isBlocked(other) && (leaves || !top.isClone()));
    }

    /** It stays, but Pacemaker no longer counts it as started. */
    private boolean cannotRecover(CibResource primitive) {
        if (isUnmanaged(primitive)) {
            return false;
        }
        if (resources.top(primitive).isClone() && isBlocked(primitive)) {
            return members.stream()
                    .allMatch(member -> mustLeave(primitive, member)
                            || resources.top(primitive).primitives().stream()
                                    .anyMatch(each -> history.isBlocked(each, member)));
        }
        return isBlocked(primitive) || (mustLeave(primitive) && isHeld(primitive));
    }

    private boolean isTurnedOff(CibResource primitive) {
        return primitive.meta().get("target-role", "").equalsIgnoreCase("stopped")
                || cluster.options().flag("stop-all-resources", false)
                || stopsWithoutQuorum(primitive)
                || history.isHalted(primitive)
                || ifActiveTwice(primitive).equals("stop_only");
    }

    private boolean stopsWithoutQuorum(CibResource primitive) {
        Cluster.QuorumPolicy policy = cluster.withoutQuorum(primitive);
        return lacksQuorum(primitive)
                && policy != Cluster.QuorumPolicy.FREEZE
                && !(policy == Cluster.QuorumPolicy.DEMOTE
                        && resources.top(primitive).isPromotable());
    }

    private boolean runs(CibResource primitive) {
        return history.copies(primitive.id()).stream().anyMatch(copy -> !copy.foundDown());
    }

    /** Whether all its copies are on their way out. */
    private boolean mustLeave(CibResource primitive) {
        return runs(primitive)
                && history.copies(primitive.id()).stream().allMatch(copy -> mustLeave(primitive, copy.member()));
    }

    private boolean mustLeave(CibResource primitive, ClusterNode member) {
        return isTurnedOff(primitive)
                || member.node().mode() == NodeMode.DRAIN
                || locations.total(primitive, member) == -CibValues.INFINITY;
    }

    /** Its {@code multiple-active}, or empty unless that applies now. */
    private String ifActiveTwice(CibResource primitive) {
        if (resources.top(primitive).isClone() || history.copies(primitive.id()).size() < 2) {
            return "";
        }
        cluster.warn(
                primitive.id(),
                "it is active on several nodes; multiple-active is applied once, and nothing is restarted");
        return primitive.meta().get("multiple-active", "stop_start").toLowerCase(Locale.ROOT);
    }
}
