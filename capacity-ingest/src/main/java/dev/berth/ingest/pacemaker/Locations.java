package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Preference;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Location constraints, summed for each primitive and node. */
final class Locations {
    /** The scores of one constraint or rule. With a condition, they are one score on the nodes where it holds. */
    private record Scores(
            Map<String, Integer> byNode, @Nullable NodeCondition condition, int score, boolean exclusive) {
        /** It opens the same nodes, and scores nothing. */
        Scores neutral() {
            Map<String, Integer> zeros = new HashMap<>(byNode);
            zeros.replaceAll((node, score) -> 0);
            return new Scores(zeros, null, 0, exclusive);
        }
    }

    private final Cluster cluster;
    private final List<ClusterNode> members;
    private final Resources resources;
    private final OperationHistory history;
    private final Map<String, List<Scores>> byPrimitive = new HashMap<>();
    private final Map<String, Map<String, Long>> lent = new HashMap<>();

    Locations(Cluster cluster, List<ClusterNode> members, Resources resources, OperationHistory history) {
        this.cluster = cluster;
        this.members = members;
        this.resources = resources;
        this.history = history;
        cluster.configured("constraints", "rsc_location").forEach(this::read);
    }

    /** The sum on this node, before stickiness. It is -INFINITY where the primitive is not let in. */
    int total(Resource primitive, ClusterNode member) {
        return isOpen(primitive, member) && !history.isBanned(primitive, member)
                ? of(primitive).stream()
                        .map(scores -> scores.byNode().getOrDefault(member.name(), 0))
                        .reduce(member.baseScore(), CibValues::add)
                : -CibValues.INFINITY;
    }

    /** Adds to the primitive's preference for the node, and never bans it. */
    void lend(Resource primitive, ClusterNode member, long score) {
        lent.computeIfAbsent(primitive.id(), id -> new HashMap<>()).merge(member.name(), score, Long::sum);
    }

    /** Sets {@code only}, {@code never}, {@code require} and {@code prefer}, so that they give each node its sum. */
    void apply(Resource primitive, int stickiness, List<String> runningOn, WorkloadSpec.Builder workload) {
        List<Scores> rules = of(primitive).stream()
                .filter(scores -> scores.condition() != null)
                .toList();
        Optional<NodeCondition> require = rules.stream()
                .filter(rule -> rule.score() == -CibValues.INFINITY)
                .map(rule -> requireNonNull(rule.condition()).negate())
                .reduce(NodeCondition::and)
                .filter(NodeCondition::fitsTheLimit);
        List<Scores> liked = rules.stream().filter(rule -> rule.score() > 0).toList();
        List<Preference> prefer = new ArrayList<>();
        liked.forEach(rule ->
                prefer.add(new Preference(null, requireNonNull(rule.condition()).cel(), rule.score())));
        List<ClusterNode> open =
                members.stream().filter(member -> isOpen(primitive, member)).toList();
        List<String> never = new ArrayList<>();
        for (ClusterNode member : open) {
            if (require.filter(condition -> !condition.holdsOn(member.node())).isPresent()) {
                continue;
            }
            int total = total(primitive, member);
            if (CibValues.add(total, runningOn.contains(member.name()) ? stickiness : 0) < 0) {
                never.add(member.name());
                if (total > -CibValues.INFINITY) {
                    cluster.warn(primitive.id() + " on " + member.name(), "a finite negative score becomes a ban");
                }
                continue;
            }
            long rest = total
                    + lent.getOrDefault(primitive.id(), Map.of()).getOrDefault(member.name(), 0L)
                    - liked.stream()
                            .mapToLong(rule -> rule.byNode().getOrDefault(member.name(), 0))
                            .sum();
            if (rest != 0) {
                prefer.add(new Preference(member.name(), null, (double) rest));
            }
        }
        workload.only(isOptIn(primitive) ? open.stream().map(ClusterNode::name).toList() : null)
                .never(never)
                .require(require.map(NodeCondition::cel).orElse(null))
                .prefer(prefer);
    }

    private List<Scores> of(Resource primitive) {
        return byPrimitive.getOrDefault(primitive.id(), List.of());
    }

    private boolean isOptIn(Resource primitive) {
        return !cluster.options().flag("symmetric-cluster", true)
                || of(primitive).stream().anyMatch(Scores::exclusive);
    }

    private boolean isOpen(Resource primitive, ClusterNode member) {
        boolean exclusive = of(primitive).stream().anyMatch(Scores::exclusive);
        return !isOptIn(primitive)
                || of(primitive).stream()
                        .anyMatch(scores -> scores.exclusive() == exclusive
                                && scores.byNode().containsKey(member.name()));
    }

    private void read(Xml constraint) {
        for (Xml set : constraint.all("resource_set")) {
            resources.inSet(constraint, set).forEach(resource -> add(constraint, set, resource, name -> name));
        }
        if (constraint.has("rsc")) {
            resources
                    .named(constraint, constraint.get("rsc", ""))
                    .forEach(resource -> add(constraint, constraint, resource, name -> name));
        }
        if (constraint.has("rsc-pattern")) {
            readPattern(constraint, constraint.get("rsc-pattern", ""));
        }
    }

    private void readPattern(Xml constraint, String text) {
        boolean inverted = text.startsWith("!");
        Pattern pattern;
        try {
            pattern = Pattern.compile(text.substring(inverted ? 1 : 0)
                    .replaceAll("\\[:(alnum|alpha|digit|lower|upper|punct|space|xdigit):]", "\\\\p{Is$1}"));
        } catch (PatternSyntaxException e) {
            cluster.warn(constraint.id(), "its rsc-pattern cannot be read, so it is left out");
            return;
        }
        for (Resource top : resources.tops()) {
            Matcher match = pattern.matcher(top.id());
            if (match.find() != inverted) {
                add(constraint, constraint, top, name -> inverted ? name : expand(name, match));
            }
        }
    }

    private static String expand(String name, Matcher match) {
        String expanded = name;
        for (int group = 0; group <= Math.min(9, match.groupCount()); group++) {
            expanded = expanded.replace("%" + group, requireNonNullElse(match.group(group), ""));
        }
        return expanded;
    }

    private void add(Xml constraint, Xml roleGiver, Resource resource, UnaryOperator<String> naming) {
        boolean exclusive = constraint.word("resource-discovery", "").equals("exclusive");
        List<Scores> all = new ArrayList<>();
        if (constraint.has("node") && !isForPromotion(constraint, roleGiver)) {
            String node = constraint.get("node", "");
            int score = CibValues.score(constraint.get("score", ""));
            members.stream()
                    .filter(member -> member.name().equalsIgnoreCase(node))
                    .findFirst()
                    .ifPresentOrElse(
                            member -> all.add(new Scores(Map.of(member.name(), score), null, score, exclusive)),
                            () -> cluster.warn(
                                    constraint.id(),
                                    "it names " + node + ", which is no cluster node, so it is left out"));
        }
        for (Xml rule : constraint.all("rule")) {
            if (!isForPromotion(constraint, rule.has("role") ? rule : roleGiver)) {
                all.add(judge(rule, resource, naming, exclusive));
            }
        }
        Set<String> placers = resource.placers().stream().map(Resource::id).collect(Collectors.toSet());
        for (Resource primitive : resource.primitives()) {
            for (Scores scores : all) {
                byPrimitive
                        .computeIfAbsent(primitive.id(), id -> new ArrayList<>())
                        .add(placers.contains(primitive.id()) ? scores : scores.neutral());
            }
        }
    }

    private Scores judge(Xml rule, Resource resource, UnaryOperator<String> naming, boolean exclusive) {
        boolean fixed = rule.has("score") || !rule.has("score-attribute");
        int score = CibValues.score(rule.get("score", ""));
        Map<String, Integer> byNode = new HashMap<>();
        for (ClusterNode member : members) {
            RuleEvaluator.Subject subject = new RuleEvaluator.Subject(
                    member.attributes(), resource.agent(), resource.params(), resource.meta());
            if (cluster.rules().holds(rule, subject, naming)) {
                byNode.put(
                        member.name(),
                        fixed
                                ? score
                                : member.attributes()
                                        .score(naming.apply(rule.get("score-attribute", "")), -CibValues.INFINITY));
            }
        }
        if (namesOneNode(rule) && fixed) {
            return new Scores(byNode, null, score, exclusive);
        }
        Optional<NodeCondition> condition = members.isEmpty()
                ? Optional.empty()
                : RuleEvaluator.condition(rule, naming)
                        .filter(cel -> fixed && (score >= 0 || score == -CibValues.INFINITY) && cel.fitsTheLimit())
                        .filter(cel -> members.stream()
                                .allMatch(member -> cel.holdsOn(member.node()) == byNode.containsKey(member.name())));
        if (condition.isEmpty()) {
            cluster.warn(
                    rule.id(),
                    "the rule becomes a list of the nodes that match now, and does not follow their attributes");
        }
        return new Scores(byNode, condition.orElse(null), score, exclusive);
    }

    private static boolean namesOneNode(Xml rule) {
        List<Xml> parts = rule.children();
        return parts.size() == 1
                && parts.get(0).get("attribute", "").equals("#uname")
                && parts.get(0).word("operation", "").equals("eq");
    }

    private boolean isForPromotion(Xml constraint, Xml roleGiver) {
        boolean promoted = ResourceLinks.isPromoted(roleGiver.word("role", ""));
        if (promoted) {
            cluster.warn(constraint.id(), ResourceLinks.FOR_PROMOTION);
        }
        return promoted;
    }
}
