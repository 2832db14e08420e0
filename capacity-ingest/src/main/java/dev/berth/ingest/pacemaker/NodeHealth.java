package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Node health as the location scores that Pacemaker makes of it. A colour that bans is followed as it changes. */
record NodeHealth(Cluster cluster, List<ClusterNode> members) {
    private static final String PREFIX = "#health";

    List<LocationScores> scores(CibResource top) {
        if (cluster.healthStrategy().equals("none")) {
            return List.of();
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
        members.stream()
                .flatMap(member -> member.node().labels().keySet().stream())
                .filter(name -> name.startsWith(PREFIX) && !banning.isEmpty())
                .distinct()
                .map(name -> NodeCondition.labelIn(name, banning))
                .reduce(NodeCondition::or)
                .ifPresent(ill -> all.add(LocationScores.where(ill, -CibValues.INFINITY, members, false)));
        return all;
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
