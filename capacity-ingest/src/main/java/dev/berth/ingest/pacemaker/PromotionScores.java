package dev.berth.ingest.pacemaker;

import static java.util.stream.Collectors.joining;

import dev.berth.core.model.Limits;
import dev.berth.core.model.Promotion;
import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Writes {@code promote.score}. The agent's score and the locations of the promoted role say whether an instance may be
 * promoted. Among those that may, the clone's other locations and its optional colocations count as well.
 */
final class PromotionScores {
    /**
     * What INFINITY is worth for or against a move of the primary. A follower that cannot run on a node costs it a
     * million, which as in Pacemaker has to outweigh stickiness and a preference together.
     */
    static final int MOST = 400_000;

    private static final String NONE = "-1";

    private final List<ClusterNode> members;
    private final Locations locations;
    private final Freezes freezes;
    private final Set<String> colocated = new HashSet<>();
    private final Map<String, Map<String, Long>> leanings = new HashMap<>();

    PromotionScores(List<ClusterNode> members, Locations locations, Freezes freezes) {
        this.members = members;
        this.locations = locations;
        this.freezes = freezes;
    }

    /** Ranks the node higher or lower for the clone's primary, and neither allows nor forbids it. */
    void lean(CibResource clone, ClusterNode member, long score) {
        leanings.computeIfAbsent(clone.id(), id -> new HashMap<>()).merge(member.name(), score, Long::sum);
    }

    /** Pacemaker adds a mandatory colocation of the promoted role to the score, so that it needs none from its agent. */
    void colocated(CibResource clone) {
        colocated.add(clone.id());
    }

    /** Empty if the agent's score is all that counts. */
    Optional<String> of(CibResource clone, CibResource leader) {
        List<LocationScores> promoted = locations.ofPromoted(clone);
        List<String> allowing = terms(promoted, fixedSums(promoted));
        if (colocated.contains(clone.id())) {
            allowing.add(MOST + ".0");
        }
        List<String> ranking = ranking(clone, leader);
        List<String> bans = new ArrayList<>();
        promoted.forEach(scores -> scores.ban().ifPresent(ban -> bans.add(ban.cel())));
        if (clone.primitives().size() == 1 && allowing.isEmpty() && ranking.isEmpty() && bans.isEmpty()) {
            return Optional.empty();
        }
        if (!allowing.isEmpty() || clone.primitives().size() > 1) {
            // An agent's -INFINITY marks stale data, which nothing may outweigh.
            clone.primitives()
                    .forEach(each -> bans.add(has(each) + " && " + read(each) + " <= -" + CibValues.INFINITY));
        }
        String score = sum(reported(clone), allowing);
        if (!ranking.isEmpty()) {
            bans.add(score + " < 0");
        }
        String expression =
                (bans.isEmpty() ? "" : String.join(" || ", bans) + " ? " + NONE + ".0 : ") + sum(score, ranking);
        if (expression.length() > Limits.EXPRESSION_LENGTH) {
            freezes.add(clone, "its rules for promotion are too long for an expression");
            return Optional.of(NONE);
        }
        return Optional.of(expression);
    }

    /** The sum of the members' scores, or -1 if none has one. */
    static String reported(CibResource clone) {
        List<CibResource> group = clone.primitives();
        String total = group.size() == 1
                ? read(group.get(0))
                : group.stream()
                        .map(each -> "(" + has(each) + " ? " + read(each) + " : 0.0)")
                        .collect(joining(" + "));
        return "(" + group.stream().map(PromotionScores::has).collect(joining(" || ")) + " ? " + total + " : " + NONE
                + ".0)";
    }

    /** None is negative, since that would forbid. */
    private List<String> ranking(CibResource clone, CibResource leader) {
        List<LocationScores> liked = locations.of(leader).stream()
                .filter(scores -> scores.condition() == null || scores.score() > 0)
                .toList();
        Map<String, Long> fixed = fixedSums(liked);
        leanings.getOrDefault(clone.id(), Map.of()).forEach((node, score) -> fixed.merge(node, score, Long::sum));
        members.stream()
                .filter(member -> locations.isShut(leader, member))
                .forEach(member -> fixed.remove(member.name()));
        long least = fixed.isEmpty() ? 0 : Collections.min(fixed.values());
        fixed.replaceAll((node, score) -> score - least);
        return terms(liked, fixed);
    }

    private Map<String, Long> fixedSums(List<LocationScores> all) {
        Map<String, Long> sums = new TreeMap<>();
        members.forEach(member -> sums.put(member.name(), (long) all.stream()
                .filter(scores -> scores.condition() == null)
                .map(scores -> scores.on(member))
                .filter(score -> score > -CibValues.INFINITY)
                .reduce(0, CibValues::add)));
        return sums;
    }

    private static List<String> terms(List<LocationScores> all, Map<String, Long> fixed) {
        List<String> terms = new ArrayList<>();
        for (LocationScores scores : all) {
            if (scores.condition() != null && scores.score() != 0 && scores.score() > -CibValues.INFINITY) {
                terms.add(term(scores.condition(), scores.score()));
            }
        }
        Map<Long, List<String>> nodesByScore = new TreeMap<>();
        fixed.forEach((node, score) ->
                nodesByScore.computeIfAbsent(score, key -> new ArrayList<>()).add(node));
        nodesByScore.remove(0L);
        nodesByScore.forEach((score, nodes) -> terms.add(term(NodeCondition.nameIn(nodes), score)));
        return terms;
    }

    private static String term(NodeCondition where, long score) {
        return "(" + where.cel() + " ? " + Math.min(MOST, score) + ".0 : 0.0)";
    }

    private static String sum(String first, List<String> more) {
        return Stream.concat(Stream.of(first), more.stream()).collect(joining(" + "));
    }

    private static String has(CibResource primitive) {
        return NodeCondition.quote(Promotion.scoreName(primitive.id())) + " in node.metrics";
    }

    private static String read(CibResource primitive) {
        return "node.metrics[" + NodeCondition.quote(Promotion.scoreName(primitive.id())) + "]";
    }
}
