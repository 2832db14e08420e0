package dev.berth.ingest.pacemaker;

import dev.berth.ingest.pacemaker.DraftCluster.Node;
import dev.berth.ingest.pacemaker.DraftCluster.Resource;
import java.util.List;
import java.util.SplittableRandom;

/** Draws a healthy cluster: two to four nodes, and up to five primitives, groups and clones with constraints. */
final class RandomClusters {
    final DraftCluster cluster = new DraftCluster();
    private final SplittableRandom random;

    RandomClusters(long seed) {
        random = new SplittableRandom(seed);
        int nodes = oneOf(2, 2, 2, 3, 3, 4);
        for (int i = 1; i <= nodes; i++) {
            cluster.nodes.add(new Node("n" + i));
        }
        cluster.defaults.put("resource-stickiness", oneOf("0", "1", "100", "100", "INFINITY"));
        cluster.defaults.values().remove("0");
        int tops = between(1, 5);
        for (int i = 0; i < tops; i++) {
            Resource top = resource(String.valueOf((char) ('A' + i)));
            locate(top);
            if (i > 0 && chance(55)) {
                link(top, anyOf(cluster.tops));
            }
            cluster.tops.add(top);
        }
        boolean fencing = chance(50);
        cluster.options.put("stonith-enabled", String.valueOf(fencing));
        if (fencing) {
            Resource device = new Resource("primitive", "fence");
            device.agent = "class='stonith' type='fence_xvm'";
            cluster.tops.add(0, device);
            prefer(device, node(), "25");
        }
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    @SafeVarargs
    final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Node node() {
        return anyOf(cluster.nodes);
    }

    /** All but the fence device. */
    List<Resource> services() {
        return cluster.tops.stream().filter(top -> !top.id.equals("fence")).toList();
    }

    Resource service() {
        return anyOf(services());
    }

    Resource memberOf(Resource top) {
        return anyOf(top.primitives().toList());
    }

    void prefer(Resource resource, Node node, String score) {
        cluster.constrain("rsc_location", "rsc='%s' node='%s' score='%s'".formatted(resource.id, node.name, score), "");
    }

    void colocate(Resource dependent, Resource primary, String score) {
        String role = primary.isPromotable() && chance(80) ? " with-rsc-role='Promoted'" : "";
        cluster.constrain(
                "rsc_colocation",
                "rsc='%s' with-rsc='%s' score='%s'%s".formatted(dependent.id, primary.id, score, role),
                "");
    }

    private Resource resource(String id) {
        int kind = random.nextInt(100);
        if (kind < 70) {
            return kind < 48 ? new Resource("primitive", id) : group(id);
        }
        Resource clone = new Resource("clone", id + "-clone");
        clone.children.add(chance(20) ? group(id) : new Resource("primitive", id));
        if (chance(40)) {
            clone.meta.put("interleave", "true");
        }
        if (chance(15)) {
            clone.meta.put("clone-max", String.valueOf(cluster.nodes.size() - 1));
        }
        if (kind >= 87) {
            clone.meta.put("promotable", "true");
            int first = random.nextInt(cluster.nodes.size());
            for (int i = 0; i < cluster.nodes.size(); i++) {
                Node node = cluster.nodes.get((first + i) % cluster.nodes.size());
                String score = String.valueOf(40 - 10 * i);
                clone.primitives().forEach(each -> node.transients.put("master-" + each.id, score));
            }
        }
        return clone;
    }

    private Resource group(String id) {
        Resource group = new Resource("group", id);
        int members = between(2, 3);
        for (int i = 1; i <= members; i++) {
            group.children.add(new Resource("primitive", id + i));
        }
        return group;
    }

    /** Most get a score on each node, or there would be few clusters without a tie. */
    private void locate(Resource top) {
        if (chance(top.isClone() ? 15 : 75)) {
            int first = random.nextInt(cluster.nodes.size());
            int score = between(30, 300);
            for (int i = 0; i < cluster.nodes.size() - 1; i++) {
                prefer(top, cluster.nodes.get((first + i) % cluster.nodes.size()), String.valueOf(score / (i + 1)));
            }
        }
        if (chance(10)) {
            prefer(top, node(), oneOf("-INFINITY", "-INFINITY", "INFINITY"));
        }
    }

    private void link(Resource then, Resource first) {
        int kind = random.nextInt(100);
        if (kind < 70 && (!then.isClone() || first.isClone())) {
            colocate(then, first, "INFINITY");
        }
        if (kind >= 25) {
            String action = first.isPromotable() && chance(70) ? "promote" : "start";
            cluster.constrain(
                    "rsc_order",
                    "first='%s' first-action='%s' then='%s' then-action='start'".formatted(first.id, action, then.id),
                    "");
        }
    }
}
