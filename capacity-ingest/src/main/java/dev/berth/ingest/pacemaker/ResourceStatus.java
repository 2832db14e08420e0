package dev.berth.ingest.pacemaker;

import dev.berth.core.model.NodeMode;

/** Whether Pacemaker would stop a primitive, or leave it alone. */
final class ResourceStatus {
    private final Cluster cluster;
    private final Resources resources;
    private final OperationHistory history;
    private final Locations locations;
    private final ResourceLinks links;
    private final Freezes freezes;
    private final boolean nothingManaged;

    ResourceStatus(
            Cluster cluster,
            Resources resources,
            OperationHistory history,
            Locations locations,
            ResourceLinks links,
            Freezes freezes) {
        this.freezes = freezes;
        this.cluster = cluster;
        this.resources = resources;
        this.history = history;
        this.locations = locations;
        this.links = links;
        boolean device = cluster.options().flag("have-watchdog", false)
                || !resources.fenceDevices().isEmpty();
        boolean unfenced = cluster.fencing() && !device;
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
        if (isLeftAlone(primitive)
                || freezes.has(primitive)
                || cluster.withoutQuorum(primitive) == Cluster.QuorumPolicy.FREEZE) {
            return true;
        }
        boolean held = mustLeave(primitive)
                && links.stopFirst(primitive).stream()
                        .flatMap(id -> resources.primitive(id).stream())
                        .anyMatch(other -> isLeftAlone(other) && runs(other));
        if (held) {
            cluster.warn(primitive.id(), "what must stop before it is unmanaged or blocked, so it is frozen");
        }
        return held;
    }

    boolean isStopped(CibResource primitive) {
        if (isTurnedOff(primitive)) {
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

    private boolean isLeftAlone(CibResource primitive) {
        return isUnmanaged(primitive)
                || history.isBlocked(primitive)
                || ifActiveTwice(primitive).equals("block");
    }

    private boolean isTurnedOff(CibResource primitive) {
        return primitive.meta().get("target-role", "").equalsIgnoreCase("stopped")
                || cluster.options().flag("stop-all-resources", false)
                || stopsWithoutQuorum(primitive)
                || (history.isHalted(primitive) && !resources.top(primitive).isClone())
                || ifActiveTwice(primitive).equals("stop_only");
    }

    private boolean stopsWithoutQuorum(CibResource primitive) {
        Cluster.QuorumPolicy policy = cluster.withoutQuorum(primitive);
        if (policy != Cluster.QuorumPolicy.IGNORE) {
            cluster.warn(
                    primitive.id(),
                    "the cluster has no quorum, and another partition may run it, so no-quorum-policy is applied for good");
        }
        return policy == Cluster.QuorumPolicy.STOP
                || (policy == Cluster.QuorumPolicy.DEMOTE
                        && !resources.top(primitive).isPromotable());
    }

    private boolean runs(CibResource primitive) {
        return history.copies(primitive.id()).stream().anyMatch(copy -> !copy.foundDown());
    }

    /** Whether all its copies are on their way out. */
    private boolean mustLeave(CibResource primitive) {
        return runs(primitive)
                && (isTurnedOff(primitive)
                        || history.copies(primitive.id()).stream()
                                .map(OperationHistory.Copy::member)
                                .allMatch(member -> member.node().mode() == NodeMode.DRAIN
                                        || locations.total(primitive, member) == -CibValues.INFINITY));
    }

    /** Its {@code multiple-active}, or empty unless that applies now. */
    private String ifActiveTwice(CibResource primitive) {
        if (resources.top(primitive).isClone() || history.copies(primitive.id()).size() < 2) {
            return "";
        }
        cluster.warn(
                primitive.id(),
                "it is active on several nodes; multiple-active is applied once, and nothing is restarted");
        return primitive.meta().get("multiple-active", "stop_start");
    }
}
