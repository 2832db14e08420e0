package dev.berth.ingest.pacemaker;

import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Turns a location rule into conditions that follow the nodes' attributes, or failing that into today's scores. */
record LocationRules(Cluster cluster, List<ClusterNode> members, LiveAttributes attributes) {
    List<LocationScores> judge(Xml rule, CibResource resource, UnaryOperator<String> naming, boolean exclusive) {
        boolean fixed = rule.has("score") || !rule.has("score-attribute");
        int score = CibValues.score(rule.get("score", ""));
        String attribute = naming.apply(rule.get("score-attribute", ""));
        Map<String, Integer> byNode = new HashMap<>();
        for (ClusterNode member : members) {
            RuleEvaluator.Subject subject = new RuleEvaluator.Subject(
                    member.attributes(), resource.agent(), resource.params(), resource.meta(), Settings.NONE);
            if (cluster.rules().holds(rule, subject, naming)) {
                byNode.put(
                        member.name(),
                        fixed ? score : cluster.score(member.attributes().get(attribute, "-INFINITY")));
            }
        }
        LocationScores now = LocationScores.fixed(byNode, exclusive);
        if (namesOneNode(rule) && fixed) {
            return List.of(now);
        }
        boolean follows = fixed
                ? score >= 0 || score == -CibValues.INFINITY || readsLive(rule, naming)
                : attributes.isLive(attribute);
        return RuleEvaluator.condition(rule, naming)
                .filter(where -> follows
                        && !members.isEmpty()
                        && members.stream()
                                .allMatch(member -> where.holdsOn(member.node()) == byNode.containsKey(member.name())))
                .map(where -> fixed
                        ? List.of(LocationScores.where(where, score, members, exclusive))
                        : byAttribute(where, attribute, exclusive))
                .filter(all -> all.stream()
                        .allMatch(each ->
                                each.condition() != null && each.condition().fitsTheLimit()))
                .filter(all -> fixed || members.stream().allMatch(member -> agrees(all, now, member)))
                .orElseGet(() -> {
                    cluster.warn(
                            rule.id(),
                            "the rule becomes a list of the nodes that match now, and does not follow their attributes");
                    return List.of(now);
                });
    }

    /** Whether the rule names an attribute that agents set. */
    boolean readsLive(Xml part, UnaryOperator<String> naming) {
        return part.tag().equals("expression")
                ? attributes.isLive(naming.apply(part.get("attribute", "")))
                : part.children().stream().anyMatch(child -> readsLive(child, naming));
    }

    /** A preference has one score, so the attribute's value is made of a step for each level that it can have. */
    List<LocationScores> steps(
            Optional<NodeCondition> where, String attribute, List<Integer> levels, boolean exclusive) {
        List<LocationScores> steps = new ArrayList<>();
        int below = 0;
        for (int level : levels) {
            NodeCondition reached = atLeast(attribute, level);
            steps.add(LocationScores.where(
                    where.map(it -> it.and(reached)).orElse(reached), level - below, members, exclusive));
            below = level;
        }
        return steps;
    }

    private List<LocationScores> byAttribute(NodeCondition where, String attribute, boolean exclusive) {
        boolean ifDefined = where.cel().equals(NodeCondition.hasLabel(attribute).cel());
        List<LocationScores> all =
                steps(Optional.of(where).filter(it -> !ifDefined), attribute, attributes.levels(attribute), exclusive);
        all.add(LocationScores.where(where, 0, members, exclusive));
        all.add(LocationScores.where(
                where.and(atLeast(attribute, 0).negate()), -CibValues.INFINITY, members, exclusive));
        return all;
    }

    private static boolean agrees(List<LocationScores> all, LocationScores now, ClusterNode member) {
        int sum = all.stream().map(each -> each.on(member)).reduce(0, CibValues::add);
        return sum == now.on(member);
    }

    private static NodeCondition atLeast(String attribute, int level) {
        return NodeCondition.compare(attribute, NodeCondition.Comparison.GTE, Integer.toString(level))
                .orElseThrow();
    }

    private static boolean namesOneNode(Xml rule) {
        List<Xml> parts = rule.children();
        return parts.size() == 1
                && parts.get(0).get("attribute", "").equals("#uname")
                && parts.get(0).word("operation", "").equals("eq");
    }
}
