package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A ticket becomes a label of every node, which the resources that need it require. */
record Tickets(
        Cluster cluster,
        List<ClusterNode> members,
        Resources resources,
        OperationHistory history,
        Locations locations) {
    private static final String GRANTED = "granted";
    private static final String REVOKED = "revoked";

    /** None without a status, so that applying a configuration revokes nothing. */
    static Map<String, String> labels(Cluster cluster) {
        Map<String, String> labels = new TreeMap<>();
        if (cluster.hasStatus()) {
            cluster.configured("constraints", "rsc_ticket").forEach(it -> labels.put(label(it), state(cluster, it)));
        }
        return labels;
    }

    void read() {
        for (Xml constraint : cluster.configured("constraints", "rsc_ticket")) {
            cluster.warn(
                    constraint.id(),
                    "its ticket becomes the node label " + label(constraint)
                            + ", which must be granted, and which Booth does not renew or revoke; set it to revoked before another site gets the ticket");
            if (constraint.has("rsc")) {
                resources
                        .named(constraint, constraint.get("rsc", ""))
                        .forEach(resource -> bind(constraint, resource, constraint.get("rsc-role", "")));
            }
            for (Xml set : constraint.all("resource_set")) {
                resources.inSet(constraint, set).forEach(resource -> bind(constraint, resource, set.get("role", "")));
            }
        }
    }

    private void bind(Xml constraint, CibResource resource, String role) {
        boolean ofPrimary = CibValues.isPromoted(role);
        String policy = constraint.word("loss-policy", ofPrimary ? "demote" : "stop");
        boolean fences = policy.equals("fence") && cluster.fencing();
        NodeCondition granted = NodeCondition.labelIn(label(constraint), List.of(GRANTED));
        if (ofPrimary && (fences || policy.equals("demote") || policy.equals("freeze"))) {
            locations.add(resource, role, LocationScores.where(granted.negate(), -CibValues.INFINITY, members, false));
        } else {
            locations.require(resource, granted);
        }
        if (!state(cluster, constraint).equals(REVOKED)) {
            return;
        }
        for (CibResource primitive : resource.primitives()) {
            for (OperationHistory.Copy copy : history.copies(primitive.id())) {
                if ((copy.promoted() || !ofPrimary) && (fences || policy.equals("freeze"))) {
                    history.respond(
                            copy.member(), primitive, fences ? OnFail.FENCE : OnFail.BLOCK, "it has lost its ticket");
                }
            }
        }
    }

    private static String label(Xml constraint) {
        return "ticket-" + constraint.get("ticket", "");
    }

    private static String state(Cluster cluster, Xml constraint) {
        return cluster.cib().all("status", "tickets", "ticket_state").stream()
                .filter(ticket -> ticket.id().equals(constraint.get("ticket", "")) && ticket.flag(GRANTED, false))
                .map(ticket -> ticket.flag("standby", false) ? "standby" : GRANTED)
                .findFirst()
                .orElse(REVOKED);
    }
}
