package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Node health as the location scores that Pacemaker makes of it. A colour that bans is followed as it changes. */
record NodeHealth(Cluster cluster, List<ClusterNode> members, Resources resources) {
    private static final String PREFIX = "#health";
    private static final Map<String, String> SET_BY_AGENTS = Map.of(
            "HealthCPU", "#health-cpu",
            "HealthIOWait", "#health-iowait",
            "HealthSMART", "#health-smart",
            "SysInfo", "#health_disk");

    List<LocationScores> scores(CibResource top) {
        if (cluster.healthStrategy().equals("none")) {
            return List.of();
        }
        List<String> attributes = attributes();
        if (attributes.isEmpty()) {
            cluster.warn(
                    "node-health-strategy",
                    "no node has a #health attribute and no known agent sets one, so it is left out");
        }
        boolean exempt = top.meta().flag("allow-unhealthy-nodes", false);
        List<String> banning = Stream.of("red", "yellow", "green")
                .filter(colour -> !exempt && cluster.score(colour) == -CibValues.INFINITY)
                .toList();
        Map<String, Integer> sums = new HashMap<>();
        for (ClusterNode member : members) {
            int sum = sum(member, banning);
            if (exempt ? sum > 0 : sum != 0) {
                sums.put(member.name(), sum);
                cluster.warn(member.name(), "its health score counts as it is now, and is not followed");
            }
        }
        List<LocationScores> all = new ArrayList<>(List.of(LocationScores.fixed(sums, false)));
        attributes.stream()
                .filter(name -> !banning.isEmpty())
                .map(name -> NodeCondition.labelIn(name, banning))
                .reduce(NodeCondition::or)
                .ifPresent(ill -> all.add(LocationScores.where(ill, -CibValues.INFINITY, members, false)));
        return all;
    }

    /** Those that a node has now, and those that an agent will set, which is all that a CIB without a status shows. */
    private List<String> attributes() {
        Stream<String> present = members.stream()
                .flatMap(member -> member.node().labels().keySet().stream())
                .filter(name -> name.startsWith(PREFIX));
        Stream<String> expected = resources.primitives().stream()
                .map(primitive -> SET_BY_AGENTS.get(primitive.agent().get("type", "")))
                .filter(Objects::nonNull);
        return Stream.concat(present, expected).distinct().toList();
    }

    private int sum(ClusterNode member, List<String> followed) {
        int base = cluster.healthStrategy().equals("progressive")
                ? cluster.options().score("node-health-base", 0)
                : 0;
        return member.attributes().values().entrySet().stream()
                .filter(attribute -> attribute.getKey().startsWith(PREFIX) && !followed.contains(attribute.getValue()))
                .map(attribute -> cluster.score(attribute.getValue()))
                .reduce(base, CibValues::add);
    }
}
