package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The scores of one location constraint or rule. With a condition, they are one score on the nodes where it holds. */
record LocationScores(Map<String, Integer> byNode, @Nullable NodeCondition condition, int score, boolean exclusive) {
    static LocationScores fixed(Map<String, Integer> byNode, boolean exclusive) {
        return new LocationScores(byNode, null, 0, exclusive);
    }

    static LocationScores where(NodeCondition condition, int score, List<ClusterNode> members, boolean exclusive) {
        Map<String, Integer> byNode = new HashMap<>();
        members.stream()
                .filter(member -> condition.holdsOn(member.node()))
                .forEach(member -> byNode.put(member.name(), score));
        return new LocationScores(byNode, condition, score, exclusive);
    }

    int on(ClusterNode member) {
        return byNode.getOrDefault(member.name(), 0);
    }

    /** It opens the same nodes, and scores nothing. */
    LocationScores neutral() {
        Map<String, Integer> zeros = new HashMap<>(byNode);
        zeros.replaceAll((node, given) -> 0);
        return new LocationScores(zeros, condition, 0, exclusive);
    }

    /** Where it gives -INFINITY. */
    Optional<NodeCondition> ban() {
        if (condition != null) {
            return Optional.of(condition).filter(where -> score == -CibValues.INFINITY);
        }
        List<String> nodes = byNode.entrySet().stream()
                .filter(entry -> entry.getValue() == -CibValues.INFINITY)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return nodes.isEmpty() ? Optional.empty() : Optional.of(NodeCondition.nameIn(nodes));
    }
}
