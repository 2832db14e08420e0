package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.ingest.inventory.ImportedNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A cluster node.
 *
 * @param node as the other resources see it, with every attribute as a label
 * @param attributes its own, the transient ones and the built-in ones such as {@code #uname}
 * @param transients the names of those that last until it restarts
 * @param position among the node states, in whose order Pacemaker numbers anonymous instances
 * @param baseScore what it adds to every resource's score
 * @param up whether it is in this partition
 * @param history its {@code lrm_resource} entries, unless it is down and there is no fencing
 */
record ClusterNode(
        ImportedNode node,
        Standing standing,
        Settings attributes,
        Set<String> transients,
        int position,
        int baseScore,
        boolean up,
        List<Xml> history) {
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "(#(?!health)|fail-count-|last-failure-).*|probe_complete|shutdown|terminate|standby|maintenance");

    enum Standing {
        CLEAN,
        /** Pacemaker would fence it. */
        UNCLEAN,
        /** The same, and nothing is known of what runs there. */
        UNSEEN,
        /** Up, but it has yet to join and be probed. */
        JOINING,
        /** Down, and unclean only if something is thought to run there. */
        OFFLINE
    }

    List<Xml> entriesOf(CibResource primitive) {
        return history.stream()
                .filter(entry -> Operation.isOf(entry, primitive))
                .toList();
    }

    boolean isShuttingDown() {
        return up && isUp(attributes.get("shutdown", ""));
    }

    String name() {
        return node.name();
    }

    static List<ClusterNode> all(Cluster cluster) {
        Map<String, ClusterNode> members = new LinkedHashMap<>();
        for (Xml node : cluster.configured("nodes", "node")) {
            String name = node.get("uname", node.id());
            if (node.word("type", "").equals("remote")) {
                cluster.warn(name, "remote and guest nodes are left out, with what runs on them");
            } else if (members.putIfAbsent(name, of(cluster, node, name)) != null) {
                cluster.warn(node.id(), "another node has its uname, so it is left out");
            }
        }
        cluster.cib().all("status", "node_state").stream()
                .filter(state -> state.flag("remote_node", false))
                .forEach(state -> cluster.warn(
                        state.get("uname", state.id()), "remote and guest nodes are left out, with what runs on them"));
        return List.copyOf(members.values());
    }

    static ClusterNode of(Cluster cluster, Xml node, String name) {
        List<Xml> states = cluster.cib().all("status", "node_state");
        Optional<Xml> state = states.stream()
                .filter(each -> each.id().equals(node.id()))
                .findFirst()
                .or(() -> states.stream()
                        .filter(each -> each.get("uname", "").equalsIgnoreCase(name))
                        .findFirst());
        Settings attributes = attributes(cluster, node, name, state);
        boolean up = state.filter(each -> isUp(each.get("in_ccm", "")) && isUp(each.get("crmd", "")))
                .isPresent();
        boolean joined = !cluster.hasStatus()
                || (up && state.orElseThrow().word("join", "").equals("member"));
        boolean expected =
                state.map(each -> each.word("expected", "").equals("member")).orElse(false);
        boolean leaving = isUp(attributes.get("shutdown", ""));
        boolean unclean = cluster.fencing()
                && (isUp(attributes.get("terminate", ""))
                        || (up && cluster.withoutQuorum() == Cluster.QuorumPolicy.SUICIDE)
                        || (state.isEmpty()
                                ? !joined && cluster.options().flag("startup-fencing", true)
                                : !up && expected && !leaving));
        boolean maintenance = attributes.flag("maintenance", false);
        boolean available = joined
                && !leaving
                && !unclean
                && !attributes.flag("standby", false)
                && !node.word("type", "").equals("ping");
        boolean remembered = joined || maintenance || cluster.fencing();
        // Old releases kept them after a node had left, and a stale score must not promote it when it returns.
        Optional<Xml> current = state.filter(each -> up || maintenance || unclean);
        attributes = attributes(cluster, node, name, current);
        Map<String, String> labels = new TreeMap<>(attributes.values());
        labels.keySet().removeIf(BOOKKEEPING.asMatchPredicate());
        new Secrets(cluster).removeFrom(labels, "node " + name);
        Amounts capacity = cluster.utilization(
                name, cluster.rules().settings(node.all("utilization"), RuleEvaluator.Subject.of(attributes)));
        NodeMode mode = maintenance ? NodeMode.FROZEN : available ? NodeMode.ACTIVE : NodeMode.DRAIN;
        Standing standing = Standing.CLEAN;
        if (unclean) {
            standing = state.isEmpty() ? Standing.UNSEEN : Standing.UNCLEAN;
        } else if (cluster.fencing() && !joined && !maintenance) {
            standing = up && !leaving ? Standing.JOINING : Standing.OFFLINE;
        }
        return new ClusterNode(
                ImportedNode.of(name, capacity, labels, mode),
                standing,
                attributes,
                Settings.of(transients(current), rule -> true).values().keySet(),
                state.map(states::indexOf).orElse(states.size()),
                CibValues.score(node.get("score", "")),
                up,
                state.stream()
                        .flatMap(each -> each.all("lrm", "lrm_resources", "lrm_resource").stream())
                        .filter(entry -> remembered || (entry.has("shutdown-lock") && !Operation.leavesActive(entry)))
                        .toList());
    }

    private static Settings attributes(Cluster cluster, Xml node, String name, Optional<Xml> state) {
        Map<String, String> builtIn = new TreeMap<>(Map.of("#uname", name, "#id", node.id(), "#kind", "cluster"));
        builtIn.put("#is_dc", String.valueOf(node.id().equals(cluster.cib().get("dc-uuid", ""))));
        RuleEvaluator.Subject subject = RuleEvaluator.Subject.of(new Settings(builtIn));
        Settings given = cluster.rules()
                .settings(transients(state), subject)
                .over(cluster.rules().settings(node.all("instance_attributes"), subject));
        String clusterName = cluster.options().get("cluster-name", "");
        builtIn.put("#cluster-name", clusterName);
        builtIn.put("#site-name", given.get("site-name", clusterName));
        builtIn.values().removeIf(String::isEmpty);
        builtIn.putAll(Tickets.labels(cluster));
        return new Settings(builtIn).over(given);
    }

    private static List<Xml> transients(Optional<Xml> state) {
        return state.map(each -> each.all("transient_attributes", "instance_attributes"))
                .orElse(List.of());
    }

    /** Old files have words here, and newer ones the time since when, or 0. */
    private static boolean isUp(String text) {
        return text.equalsIgnoreCase("online")
                || CibValues.flag(text, CibValues.integer(text).orElse(0L) > 0);
    }
}
