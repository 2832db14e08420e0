package dev.berth.ingest.pacemaker;

import static java.util.stream.Collectors.joining;

import dev.berth.ingest.pacemaker.DraftCluster.Node;
import dev.berth.ingest.pacemaker.DraftCluster.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts a drawn cluster where Pacemaker would, and then lets something happen to it. */
final class Incidents {
    enum Subject {
        QUORUM,
        FAILED_STOP,
        ON_FAIL,
        MULTIPLE_ACTIVE,
        HEALTH,
        UTILIZATION,
        UTILIZATION_IN_CHAINS,
        MIGRATION,
        NODES,
        UNMANAGED,
        TICKETS,
        CONSTRAINTS
    }

    private record Copy(Resource top, Resource primitive, Node node, boolean promoted) {}

    private final RandomClusters draw;
    private final DraftCluster cluster;
    private final List<Copy> copies = new ArrayList<>();

    private Incidents(RandomClusters draw, Placement settled) {
        this.draw = draw;
        cluster = draw.cluster;
        for (Node node : cluster.nodes) {
            for (Resource top : cluster.tops) {
                top.primitives().forEach(primitive -> {
                    node.did(primitive.id, "monitor", 7);
                    if (settled.nodesOf(primitive.id).contains(node.name)) {
                        boolean promoted = settled.primariesOf(primitive.id).contains(node.name);
                        run(new Copy(top, primitive, node, promoted));
                    }
                });
            }
        }
    }

    static DraftCluster draw(Subject subject, long seed, CrmSimulate pacemaker) throws Exception {
        RandomClusters draw = new RandomClusters(31 * seed + subject.name().hashCode());
        Incidents incidents =
                new Incidents(draw, pacemaker.run(draw.cluster.xml()).orElseThrow());
        if (!incidents.copies.isEmpty()) {
            incidents.cause(subject);
        }
        return draw.cluster;
    }

    private void cause(Subject subject) {
        switch (subject) {
            case QUORUM -> loseQuorum();
            case FAILED_STOP -> failToStop();
            case ON_FAIL -> fail();
            case MULTIPLE_ACTIVE -> runTwice();
            case HEALTH -> fallIll();
            case UTILIZATION -> runShort();
            case UTILIZATION_IN_CHAINS -> chainAndRunShort();
            case MIGRATION -> interrupt();
            case NODES -> loseANode();
            case UNMANAGED -> letGo();
            case TICKETS -> needATicket();
            case CONSTRAINTS -> constrain();
        }
    }

    private void run(Copy copy) {
        copy.node().did(copy.primitive().id, copy.promoted() ? "promote" : "start", 0);
        monitor(copy, copy.promoted() ? 8 : 0);
        if (draw.services().contains(copy.top())) {
            copies.add(copy);
        }
    }

    private static void monitor(Copy copy, int code) {
        int seconds = copy.promoted() ? Resource.PROMOTED : Resource.STARTED;
        copy.node().did(copy.primitive().id, "monitor", seconds, code, 0, "");
    }

    private static void countFailure(Copy copy, String operation, String count) {
        String name = copy.primitive().id + "#" + operation;
        copy.node().transients.put("fail-count-" + name, count);
        copy.node().transients.put("last-failure-" + name, String.valueOf(DraftCluster.NOW - 500));
    }

    private static void forget(Copy copy) {
        copy.node().history.remove(copy.primitive().id);
        copy.node().did(copy.primitive().id, "monitor", 7);
    }

    /** Takes down the later members of its group, as Pacemaker does before it stops this one. */
    private void stopLaterMembers(Copy copy) {
        copies.stream()
                .filter(each -> each.top() == copy.top()
                        && each.node() == copy.node()
                        && each.primitive().id.compareTo(copy.primitive().id) > 0)
                .forEach(Incidents::forget);
    }

    private Node otherThan(Node node) {
        return draw.anyOf(cluster.nodes.stream().filter(each -> each != node).toList());
    }

    /** Something ordinary that makes Pacemaker want to start, stop or move a resource. */
    private void stir(int percent) {
        if (!draw.chance(percent)) {
            return;
        }
        Copy copy = draw.anyOf(copies);
        switch (draw.between(1, 6)) {
            case 1, 2 -> copy.node().permanent.put("standby", "on");
            case 3 -> draw.oneOf(copy.top(), copy.primitive()).meta.put("target-role", "Stopped");
            case 4 -> draw.prefer(copy.top(), copy.node(), "-INFINITY");
            case 5 -> draw.prefer(copy.top(), draw.node(), "5000");
            default -> copies.stream().filter(each -> each.top() == copy.top()).forEach(Incidents::forget);
        }
    }

    private void crash(Node node) {
        node.state = "in_ccm='false' crmd='offline' join='down' expected='member'";
    }

    private void loseQuorum() {
        cluster.quorum = false;
        cluster.options.put("no-quorum-policy", draw.oneOf("stop", "freeze", "freeze", "ignore", "demote", "suicide"));
        if (draw.chance(35)) {
            draw.service().meta.put("requires", draw.oneOf("nothing", "nothing", "quorum", "fencing"));
        }
        stir(50);
        if (draw.chance(40)) {
            crash(draw.node());
        }
    }

    private void failToStop() {
        stir(60);
        Copy copy = draw.anyOf(copies);
        if (draw.chance(45)) {
            copy.primitive().onFail.put("stop", draw.oneOf("block", "block", "ignore", "fence", "stop", "standby"));
        }
        if (draw.chance(70)) {
            stopLaterMembers(copy);
        }
        copy.node().did(copy.primitive().id, "stop", 0, draw.oneOf(1, 1, 1, 5, 6), draw.oneOf(0, 0, 2), "");
        if (draw.chance(70)) {
            countFailure(copy, "stop_0", "INFINITY");
        }
        if (draw.chance(15)) {
            cluster.quorum = false;
            cluster.options.put("no-quorum-policy", draw.oneOf("stop", "freeze", "ignore"));
        }
    }

    private void fail() {
        stir(25);
        Copy copy = draw.anyOf(copies);
        Resource primitive = copy.primitive();
        String action = copy.promoted()
                ? draw.oneOf("monitor", "monitor", "promote", "demote")
                : draw.oneOf("monitor", "monitor", "monitor", "start", "start", "probe");
        if (draw.chance(70) && !action.equals("probe")) {
            boolean demotes = copy.promoted() && !action.equals("demote") && draw.chance(40);
            primitive.onFail.put(
                    action, demotes ? "demote" : draw.oneOf("ignore", "block", "stop", "restart", "fence", "standby"));
        }
        int code = draw.oneOf(1, 1, 1, 1, 7, 7, 2, 3, 4, 5, 6);
        if (action.equals("monitor")) {
            monitor(copy, code);
            countFailure(
                    copy,
                    "monitor_" + 1000 * (copy.promoted() ? Resource.PROMOTED : Resource.STARTED),
                    String.valueOf(draw.between(1, 3)));
        } else if (action.equals("probe")) {
            Node node = draw.node();
            node.history.remove(primitive.id);
            node.did(primitive.id, "monitor", code);
        } else {
            forget(copy);
            stopLaterMembers(copy);
            copy.node().did(primitive.id, action, code);
            countFailure(copy, action + "_0", action.equals("start") && draw.chance(80) ? "INFINITY" : "1");
        }
        if (!action.equals("probe") && draw.chance(25)) {
            stopLaterMembers(copy);
            copy.node().did(primitive.id, "stop", 0);
        }
        if (draw.chance(40)) {
            primitive.meta.put("migration-threshold", String.valueOf(draw.between(1, 3)));
        }
        if (draw.chance(25)) {
            primitive.meta.put("failure-timeout", draw.oneOf("1min", "1h"));
        }
    }

    private void runTwice() {
        stir(20);
        Copy copy = draw.anyOf(copies);
        if (draw.chance(85)) {
            draw.oneOf(copy.top(), copy.primitive())
                    .meta
                    .put("multiple-active", draw.oneOf("block", "stop_only", "stop_start", "stop_unexpected"));
        }
        Node second = otherThan(copy.node());
        List<Resource> found = draw.chance(30) ? copy.top().primitives().toList() : List.of(copy.primitive());
        found.forEach(each -> second.did(each.id, "monitor", 0));
    }

    private void fallIll() {
        String strategy = draw.oneOf("none", "migrate-on-red", "only-green", "progressive", "progressive", "custom");
        cluster.options.put("node-health-strategy", strategy);
        if (strategy.equals("progressive") || strategy.equals("custom")) {
            Map.of("base", "50", "green", "10", "yellow", "-40", "red", "-500").entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .filter(score -> draw.chance(60))
                    .forEach(score -> cluster.options.put("node-health-" + score.getKey(), score.getValue()));
        }
        for (Node node : cluster.nodes) {
            for (String name : List.of("#health-cpu", "#health-disk")) {
                if (draw.chance(55)) {
                    node.transients.put(name, draw.oneOf("green", "green", "green", "yellow", "yellow", "red", "-20"));
                }
            }
        }
        if (strategy.equals("custom")) {
            String rule = "<rule id='ill' score-attribute='#health-cpu'>"
                    + "<expression id='known' attribute='#health-cpu' operation='defined'/></rule>";
            cluster.constrain("rsc_location", "rsc='" + draw.service().id + "'", rule);
        }
        if (draw.chance(30)) {
            Resource top = draw.service();
            draw.oneOf(top, top, draw.memberOf(top)).meta.put("allow-unhealthy-nodes", "true");
        }
        stir(25);
    }

    private void runShort() {
        cluster.options.put("placement-strategy", draw.oneOf("utilization", "balanced", "minimal"));
        int total = 0;
        for (Resource top : draw.services()) {
            for (Resource primitive : top.primitives().toList()) {
                int cpu = draw.between(0, 3);
                primitive.utilization.put("cpu", String.valueOf(cpu));
                total += top.isClone() ? cpu * cluster.nodes.size() : cpu;
            }
            if (draw.chance(30)) {
                top.meta.put("priority", String.valueOf(draw.between(1, 10)));
            }
        }
        int share = total / cluster.nodes.size() + 1;
        cluster.nodes.forEach(node -> node.utilization.put("cpu", String.valueOf(draw.between(share - 1, 2 * share))));
        if (draw.chance(55)) {
            copies.forEach(Incidents::forget);
        }
        stir(30);
    }

    /** All are tied together and have few preferences, so that room alone decides. */
    private void chainAndRunShort() {
        cluster.constraints.removeIf(constraint -> !constraint.contains("rsc='fence'"));
        List<Resource> tops = draw.services();
        for (int i = 1; i < tops.size(); i++) {
            Resource primary = draw.anyOf(tops.subList(0, i));
            if (primary.isClone() || !tops.get(i).isClone() || draw.chance(30)) {
                draw.colocate(tops.get(i), primary, "INFINITY");
            }
        }
        if (draw.chance(30)) {
            draw.prefer(draw.service(), draw.node(), "100");
        }
        if (draw.chance(70)) {
            copies.forEach(Incidents::forget);
        }
        runShort();
    }

    /** A migration or another action that is under way, or has failed half-way. */
    private void interrupt() {
        Copy copy = draw.anyOf(copies);
        String id = copy.primitive().id;
        if (copy.top() != copy.primitive() || draw.chance(20)) {
            stopLaterMembers(copy);
            String action = copy.promoted() ? draw.oneOf("promote", "demote") : draw.oneOf("start", "stop", "monitor");
            if (action.equals("start") || action.equals("monitor")) {
                copy.node().history.remove(id);
            }
            copy.node().did(id, action, 0, 193, -1, "");
            stir(40);
            return;
        }
        copy.primitive().meta.put("allow-migrate", "true");
        Node source = copy.node();
        Node target = otherThan(source);
        String ends = "migrate_source='%s' migrate_target='%s'".formatted(source.name, target.name);
        if (draw.chance(70)) {
            draw.prefer(copy.top(), draw.oneOf(source, target, target), "5000");
        }
        if (draw.chance(20)) {
            copy.primitive()
                    .onFail
                    .put(draw.oneOf("migrate_to", "migrate_from"), draw.oneOf("block", "stop", "standby"));
        }
        int departure = draw.oneOf(0, 0, 0, 1, 193);
        source.did(id, "migrate_to", 0, departure, departure == 193 ? -1 : 0, ends);
        if (departure == 0 && draw.chance(65)) {
            int arrival = draw.oneOf(0, 1, 1, 193);
            target.did(id, "migrate_from", 0, arrival, arrival == 193 ? -1 : 0, ends);
        }
        for (Node node : List.of(source, target)) {
            if (departure != 193 && draw.chance(20)) {
                node.did(id, "stop", 0);
            }
        }
        if (draw.chance(15)) {
            crash(draw.oneOf(source, target));
        }
    }

    private void loseANode() {
        stir(25);
        Node node = draw.node();
        switch (draw.between(1, 8)) {
            case 1, 2 -> crash(node);
            case 3 -> node.transients.put("terminate", "true");
            case 4 -> node.state = "in_ccm='true' crmd='offline' join='down' expected='member'";
            case 5 -> {
                node.state = "";
                cluster.options.put("startup-fencing", draw.oneOf("true", "false"));
            }
            case 6 -> {
                node.state = "in_ccm='true' crmd='online' join='pending' expected='down'";
                node.history.clear();
            }
            default -> {
                node.transients.put("shutdown", String.valueOf(DraftCluster.NOW - 5));
                cluster.options.put("shutdown-lock", draw.oneOf("true", "false"));
            }
        }
        if (draw.chance(15)) {
            draw.service().meta.put("requires", draw.oneOf("nothing", "quorum"));
        }
    }

    private void letGo() {
        Copy copy = draw.anyOf(copies);
        switch (draw.between(1, 9)) {
            case 1 -> copy.node().permanent.put("maintenance", "true");
            case 2 -> cluster.options.put(draw.oneOf("maintenance-mode", "stop-all-resources"), "true");
            case 3 -> {
                draw.node().did("orphan", "start", 0);
                cluster.options.put("stop-orphan-resources", draw.oneOf("true", "false"));
            }
            case 4 -> copy.top().meta.put("maintenance", "true");
            default -> draw.oneOf(copy.top(), copy.primitive()).meta.put("is-managed", "false");
        }
        if (draw.chance(20)) {
            monitor(copy, draw.oneOf(1, 7));
        }
        stir(90);
        if (draw.chance(15)) {
            crash(draw.node());
        }
    }

    private void needATicket() {
        Resource top = draw.service();
        String role = top.isPromotable() && draw.chance(60) ? " rsc-role='Promoted'" : "";
        String policy = draw.oneOf("stop", "demote", "fence", "freeze");
        cluster.constrain(
                "rsc_ticket", "ticket='site' rsc='%s' loss-policy='%s'%s".formatted(top.id, policy, role), "");
        if (draw.chance(85)) {
            cluster.tickets.add("<ticket_state id='site' granted='%s' standby='%s' last-granted='1'/>"
                    .formatted(draw.chance(55), draw.chance(20)));
        }
        if (draw.chance(40)) {
            copies.forEach(Incidents::forget);
        }
        stir(25);
    }

    private void constrain() {
        List<Resource> tops = draw.services();
        Resource last = tops.get(tops.size() - 1);
        Resource first = tops.get(0);
        String refs =
                tops.stream().map(top -> "<resource_ref id='" + top.id + "'/>").collect(joining());
        String set = "<resource_set id='set' sequential='" + draw.chance(80) + "'>" + refs + "</resource_set>";
        switch (first == last ? 1 : draw.between(1, 7)) {
            case 1 -> {
                cluster.options.put("symmetric-cluster", "false");
                cluster.tops.forEach(top -> draw.prefer(top, draw.node(), "0"));
            }
            case 2, 3 -> draw.colocate(last, first, draw.oneOf("-INFINITY", "-INFINITY", "-50"));
            case 4 -> draw.colocate(last, first, draw.oneOf("50", "500"));
            case 5 -> cluster.constrain("rsc_order", "symmetrical='" + draw.chance(70) + "'", set);
            case 6 -> cluster.constrain("rsc_colocation", "score='INFINITY'", set);
            default ->
                cluster.constrain(
                        "rsc_order",
                        "first='%s' first-action='%s' then='%s' then-action='%s' symmetrical='%s'"
                                .formatted(
                                        first.id,
                                        draw.oneOf("start", "stop"),
                                        last.id,
                                        draw.oneOf("start", "stop"),
                                        draw.chance(50)),
                        "");
        }
        if (draw.chance(30)) {
            copies.forEach(Incidents::forget);
        }
        stir(60);
    }
}
