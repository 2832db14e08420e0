package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.inventory.NodeCondition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Location constraints, summed for each primitive and node. */
final class Locations {
    private final Cluster cluster;
    private final List<ClusterNode> members;
    private final Resources resources;
    private final OperationHistory history;
    private final LiveAttributes attributes;
    private final LocationRules rules;
    private final Map<String, List<LocationScores>> byPrimitive = new HashMap<>();
    private final Map<String, List<LocationScores>> ofPromoted = new HashMap<>();
    private final List<DateRules.Ban> datedBans = new ArrayList<>();
    private final Multimap<String, NodeCondition> required = ArrayListMultimap.create();
    private final Set<String> onLiveAttributes = new HashSet<>();
    private final Map<String, Map<String, Long>> lent = new HashMap<>();

    Locations(
            Cluster cluster,
            List<ClusterNode> members,
            Resources resources,
            OperationHistory history,
            LiveAttributes attributes,
            DateRules dates) {
        this.attributes = attributes;
        rules = new LocationRules(cluster, members, attributes);
        this.cluster = cluster;
        this.members = members;
        this.resources = resources;
        this.history = history;
        cluster.configured("constraints", "rsc_location").forEach(this::read);
        for (DateRules.Ban ban : dates.follow(datedBans)) {
            rules.judge(ban.rule(), ban.resource(), ban.naming(), false)
                    .forEach(scores -> add(ban.resource(), "", scores));
        }
        NodeHealth health = new NodeHealth(cluster, members, resources);
        resources.tops().forEach(top -> health.scores(top).forEach(scores -> add(top, "", scores)));
    }

    /** Keeps all of the resource to the nodes where this holds, and lets it in nowhere. */
    void require(CibResource resource, NodeCondition condition) {
        resource.primitives().forEach(primitive -> required.put(primitive.id(), condition));
    }

    /** The sum on this node, before stickiness. It is -INFINITY where the primitive is not let in. */
    int total(CibResource primitive, ClusterNode member) {
        return isOpen(primitive, member)
                        && !history.isBanned(primitive, member)
                        && required.get(primitive.id()).stream().allMatch(it -> it.holdsOn(member.node()))
                ? of(primitive).stream().map(scores -> scores.on(member)).reduce(member.baseScore(), CibValues::add)
                : -CibValues.INFINITY;
    }

    /** Whether it is kept off the node whatever its attributes become. */
    boolean isShut(CibResource primitive, ClusterNode member) {
        return !isOpen(primitive, member)
                || of(primitive).stream()
                        .anyMatch(scores -> scores.condition() == null && scores.on(member) == -CibValues.INFINITY);
    }

    /** The locations of a clone's promoted role. */
    List<LocationScores> ofPromoted(CibResource clone) {
        return ofPromoted.getOrDefault(clone.id(), List.of());
    }

    /** Adds to the primitive's preference for the node, and never bans it. */
    void lend(CibResource primitive, ClusterNode member, long score) {
        lent.computeIfAbsent(primitive.id(), id -> new HashMap<>()).merge(member.name(), score, Long::sum);
    }

    /**
     * Sets {@code only}, {@code never}, {@code require} and {@code prefer}, so that they give each node its sum.
     *
     * @param support what stickiness and followers add on a node, which can make up for a finite negative sum
     */
    void apply(
            CibResource primitive,
            int stickiness,
            ToIntFunction<ClusterNode> support,
            List<String> runningOn,
            WorkloadSpec.Builder workload) {
        List<LocationScores> conditional = of(primitive).stream()
                .filter(scores -> scores.condition() != null && scores.score() != 0)
                .toList();
        // A finite negative score bans unless something could make up for it.
        long offset = (long) stickiness
                + of(primitive).stream()
                        .mapToLong(scores ->
                                Math.max(0, scores.byNode().values().stream().reduce(scores.score(), Math::max)))
                        .sum();
        Predicate<LocationScores> bans = rule -> rule.score() == -CibValues.INFINITY || rule.score() + offset < 0;
        Optional<NodeCondition> opening = opening(primitive);
        Optional<NodeCondition> require = Stream.concat(
                        opening.stream(),
                        conditional.stream()
                                .filter(bans)
                                .map(rule -> requireNonNull(rule.condition()).negate()))
                .reduce(NodeCondition::and)
                .filter(NodeCondition::fitsTheLimit);
        List<LocationScores> weighed =
                conditional.stream().filter(bans.negate()).toList();
        List<Preference> prefer = new ArrayList<>();
        weighed.forEach(rule ->
                prefer.add(new Preference(null, requireNonNull(rule.condition()).cel(), rule.score())));
        prefer.addAll(towardsScores(primitive, runningOn));
        boolean listed = isOptIn(primitive) && (opening.isEmpty() || require.isEmpty());
        List<ClusterNode> open = members.stream()
                .filter(member -> !listed || isOpen(primitive, member))
                .toList();
        List<String> never = new ArrayList<>();
        for (ClusterNode member : open) {
            // What the conditions give is left to them, so that it follows the attributes.
            int fixed = history.isBanned(primitive, member)
                    ? -CibValues.INFINITY
                    : of(primitive).stream()
                            .filter(scores -> scores.condition() == null || (require.isEmpty() && bans.test(scores)))
                            .map(scores -> scores.on(member))
                            .reduce(member.baseScore(), CibValues::add);
            int liked =
                    weighed.stream().map(rule -> Math.max(0, rule.on(member))).reduce(0, CibValues::add);
            int total = CibValues.add(fixed, liked);
            if (total < 0 && CibValues.add(total, support.applyAsInt(member)) < 0) {
                never.add(member.name());
                if (total > -CibValues.INFINITY) {
                    cluster.warn(primitive.id() + " on " + member.name(), "a finite negative score becomes a ban");
                }
                continue;
            }
            long rest = (total == CibValues.INFINITY ? (long) total - liked : fixed)
                    + lent.getOrDefault(primitive.id(), Map.of()).getOrDefault(member.name(), 0L);
            if (rest != 0) {
                prefer.add(new Preference(member.name(), null, (double) rest));
            }
        }
        workload.only(listed ? open.stream().map(ClusterNode::name).toList() : null)
                .never(never)
                .require(Stream.concat(required.get(primitive.id()).stream(), require.stream())
                        .reduce(NodeCondition::and)
                        .map(NodeCondition::cel)
                        .orElse(null))
                .prefer(prefer);
    }

    List<LocationScores> of(CibResource primitive) {
        return byPrimitive.getOrDefault(primitive.id(), List.of());
    }

    /** Pacemaker adds the promotion score to a node's, which matters where a clone has too few instances to be there. */
    private List<Preference> towardsScores(CibResource primitive, List<String> runningOn) {
        CibResource top = resources.top(primitive);
        boolean matters = top.isPromotable()
                && top.placers().contains(primitive)
                && top.meta().score("clone-max", members.size()) < members.size()
                && members.stream()
                        .anyMatch(member -> !runningOn.contains(member.name())
                                && attributes.promotionScore(primitive, member).orElse(0) > 0);
        if (!matters) {
            return List.of();
        }
        List<Integer> levels = members.stream()
                .map(member -> attributes.promotionScore(primitive, member).orElse(0))
                .filter(score -> score > 0)
                .distinct()
                .sorted()
                .toList();
        return rules.steps(Optional.empty(), Promotion.scoreName(primitive.id()), levels, false).stream()
                .map(step ->
                        new Preference(null, requireNonNull(step.condition()).cel(), step.score()))
                .toList();
    }

    /** Where an opt-in primitive is let in, if that depends on what agents set. */
    private Optional<NodeCondition> opening(CibResource primitive) {
        if (!isOptIn(primitive) || !onLiveAttributes.contains(primitive.id())) {
            return Optional.empty();
        }
        boolean exclusive = of(primitive).stream().anyMatch(LocationScores::exclusive);
        return of(primitive).stream()
                .filter(scores -> scores.exclusive() == exclusive && scores.score() >= 0)
                .filter(scores -> scores.condition() != null || !scores.byNode().isEmpty())
                .map(scores -> requireNonNullElse(
                        scores.condition(),
                        NodeCondition.nameIn(
                                scores.byNode().keySet().stream().sorted().toList())))
                .reduce(NodeCondition::or);
    }

    private boolean isOptIn(CibResource primitive) {
        return !cluster.options().flag("symmetric-cluster", true)
                || of(primitive).stream().anyMatch(LocationScores::exclusive);
    }

    private boolean isOpen(CibResource primitive, ClusterNode member) {
        boolean exclusive = of(primitive).stream().anyMatch(LocationScores::exclusive);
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
        Pattern pattern = CibValues.pattern(text.substring(inverted ? 1 : 0)).orElse(null);
        if (pattern == null) {
            cluster.warn(constraint.id(), "its rsc-pattern cannot be read, so it is left out");
            return;
        }
        for (CibResource top : resources.tops()) {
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

    private void add(Xml constraint, Xml roleGiver, CibResource resource, UnaryOperator<String> naming) {
        boolean exclusive = constraint.word("resource-discovery", "").equals("exclusive");
        if (constraint.has("node")) {
            String node = constraint.get("node", "");
            int score = CibValues.score(constraint.get("score", ""));
            members.stream()
                    .filter(member -> member.name().equalsIgnoreCase(node))
                    .findFirst()
                    .ifPresentOrElse(
                            member -> add(
                                    resource,
                                    roleGiver.get("role", ""),
                                    LocationScores.fixed(Map.of(member.name(), score), exclusive)),
                            () -> cluster.warn(
                                    constraint.id(),
                                    "it names " + node + ", which is no cluster node, so it is left out"));
        }
        for (Xml rule : constraint.all("rule")) {
            String role = rule.get("role", roleGiver.get("role", ""));
            if (DateRules.isBan(rule)
                    && resource.role(role) == null
                    && !CibValues.isPromoted(role)
                    && !exclusive
                    && !rules.readsLive(rule, naming)) {
                datedBans.add(new DateRules.Ban(rule, resource, naming));
                continue;
            }
            rules.judge(rule, resource, naming, exclusive).forEach(scores -> add(resource, role, scores));
            if (rules.readsLive(rule, naming)) {
                resource.primitives().forEach(primitive -> onLiveAttributes.add(primitive.id()));
            }
        }
    }

    /** A primary starts as a replica, so a location of the unpromoted role holds for every instance. */
    void add(CibResource resource, String role, LocationScores scores) {
        if (CibValues.isPromoted(role)) {
            ofPromoted.computeIfAbsent(resource.id(), id -> new ArrayList<>()).add(scores);
            return;
        }
        Set<String> placers = resource.placers().stream().map(CibResource::id).collect(Collectors.toSet());
        for (CibResource primitive : resource.primitives()) {
            byPrimitive
                    .computeIfAbsent(primitive.id(), id -> new ArrayList<>())
                    .add(placers.contains(primitive.id()) ? scores : scores.neutral());
        }
    }
}
