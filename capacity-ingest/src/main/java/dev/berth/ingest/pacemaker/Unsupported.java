package dev.berth.ingest.pacemaker;

import dev.berth.core.model.NodeMode;
import java.util.List;
import java.util.stream.Stream;

/** Freezes what depends on a feature that Berth lacks, and warns of the sections that are left out. */
record Unsupported(
        Cluster cluster, List<ClusterNode> members, Resources resources, OperationHistory history, Freezes freezes) {
    void read() {

        cluster.configured("constraints", "rsc_colocation").stream()
                .filter(constraint -> CibValues.score(constraint.get("score", "")) == CibValues.INFINITY)
                .forEach(constraint -> onBundle(constraint, "rsc", "with-rsc"));
        cluster.configured("constraints", "rsc_order").stream()
                .filter(order -> OrderConstraints.isMandatory(order, order))
                .forEach(order -> onBundle(order, "then", "first"));
        resources.primitives().forEach(this::check);
        for (String section : List.of("alerts", "acls")) {
            cluster.cib().all("configuration", section).stream()
                    .flatMap(parent -> parent.children().stream())
                    .forEach(entry -> cluster.warn(entry.id(), "<" + section + "> is left out"));
        }
    }

    private void onBundle(Xml constraint, String dependent, String needed) {
        String cause = "it needs a bundle, which is left out";
        if (resources.isBundle(constraint.get(needed, ""))) {
            resources.named(constraint, constraint.get(dependent, "")).forEach(each -> freezes.add(each, cause));
        }
        if (constraint.all("resource_set", "resource_ref").stream().anyMatch(ref -> resources.isBundle(ref.id()))) {
            inSets(constraint).forEach(each -> freezes.add(each, cause));
        }
    }

    private Stream<CibResource> inSets(Xml constraint) {
        return constraint.all("resource_set").stream().flatMap(set -> resources.inSet(constraint, set).stream());
    }

    private void check(CibResource primitive) {
        if (primitive.meta().has("remote-node") || primitive.isAgent("pacemaker", "remote")) {
            freezes.add(primitive, "it provides a remote or guest node, which is left out");
        }
        if (history.runsOnARemoteNode(primitive)) {
            freezes.add(primitive, "it runs on a remote or guest node, and would be started a second time");
        }
        if (primitive.paramsVaryByNode() && !primitive.isFenceDevice()) {
            freezes.add(primitive, "its parameters differ by node, and a workload has one run");
        }
        List<OperationHistory.Copy> copies = history.copies(primitive.id());
        if (!copies.isEmpty()
                && primitive.agent().get("class", "").equalsIgnoreCase("ocf")
                && new Secrets(cluster).areMissingFrom(primitive)) {
            freezes.add(primitive, "it runs, and without its secret could fail its monitor and not start again");
        }
        boolean missing = resources.top(primitive).isPromotable()
                ? copies.stream().noneMatch(OperationHistory.Copy::promoted)
                : copies.isEmpty();
        if (missing && !cluster.choices().assumeFenced() && hasUnseenNode()) {
            freezes.add(
                    primitive,
                    "it may run on a node that the cluster has not seen; fence that node before you thaw it");
        }
        boolean unprobed = members.stream()
                .anyMatch(member -> member.standing() == ClusterNode.Standing.JOINING
                        && member.entriesOf(primitive).isEmpty());
        if (unprobed && copies.isEmpty()) {
            freezes.add(
                    primitive, "it may run on a node that is still joining; import again once that has been probed");
        }
    }

    /** Without any active node, nothing would start anyway. */
    private boolean hasUnseenNode() {
        return members.stream().anyMatch(member -> member.standing() == ClusterNode.Standing.UNSEEN)
                && members.stream().anyMatch(member -> member.node().mode() == NodeMode.ACTIVE);
    }
}
