package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Attribute;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Promotion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The attributes that resource agents write. As labels they would hide what the agents report later. */
record LiveAttributes(Cluster cluster, List<ClusterNode> members, Resources resources, OperationHistory history) {
    private static final String SCORE = Promotion.scoreName("");

    /** The permanent ones that well-known agents keep under names other than their resource's. */
    private static final Pattern KEPT_BY_AGENTS =
            Pattern.compile("master-.*|.*-data-status|(hana|lpa)_.*|.*_mysql_master_IP|readable|#health.*");

    /** Whether an agent writes it, or may yet, since no node has it. */
    boolean isLive(String name) {
        return KEPT_BY_AGENTS.matcher(name).matches()
                || owner(name).isPresent()
                || members.stream().anyMatch(member -> member.transients().contains(name))
                || members.stream().noneMatch(member -> member.attributes().has(name));
    }

    Map<String, String> fixedLabels(ClusterNode member) {
        Map<String, String> labels = new TreeMap<>(member.node().labels());
        labels.keySet().removeIf(this::isLive);
        return labels;
    }

    /** The values above 0 that it has now, and those that a ping resource can give it, in rising order. */
    List<Integer> levels(String name) {
        Stream<Integer> pinged = resources.primitives().stream()
                .filter(each -> each.isAgent("pacemaker", "ping")
                        && each.params().get("name", "pingd").equals(name))
                .flatMap(ping -> IntStream.rangeClosed(
                                1,
                                CibValues.words(ping.params().get("host_list", ""))
                                        .size())
                        .mapToObj(hosts -> CibValues.score(
                                Long.toString((long) hosts * ping.params().score("multiplier", 1)))));
        return Stream.concat(
                        pinged,
                        members.stream().map(member -> member.attributes().score(name, 0)))
                .filter(level -> level > 0)
                .distinct()
                .sorted()
                .toList();
    }

    /** Pacemaker reads it under the name that the instance has in that node's history, which old releases numbered. */
    Optional<Integer> promotionScore(CibResource primitive, ClusterNode member) {
        return scoreName(primitive, member).map(name -> member.attributes().score(name, 0));
    }

    /** Scores come first, so that a limit never costs one. */
    List<Attribute> all() {
        List<Attribute> all = new ArrayList<>();
        for (ClusterNode member : members) {
            resources.primitives().stream()
                    .filter(primitive -> resources.top(primitive).isPromotable())
                    .forEach(primitive -> scoreName(primitive, member)
                            .ifPresent(name -> all.add(ofNode(
                                    member,
                                    name,
                                    Promotion.scoreName(primitive.id()),
                                    CibValues.scoreText(member.attributes().score(name, 0))))));
            member.node().labels().forEach((name, value) -> {
                if (!name.startsWith(SCORE) && isLive(name)) {
                    all.add(ofNode(member, name, name, value));
                }
            });
        }
        Map<String, String> properties =
                new TreeMap<>(cluster.agentsProperties().values());
        properties.keySet().removeIf(name -> owner(name).isEmpty());
        new Secrets(cluster).removeFrom(properties, "the cluster");
        properties.forEach((name, value) ->
                owner(name).ifPresent(owner -> all.add(new Attribute(null, owner.id(), name, value, false))));
        return withinLimits(all);
    }

    private static Attribute ofNode(ClusterNode member, String source, String name, String value) {
        return new Attribute(
                member.name(), null, name, value, !member.transients().contains(source));
    }

    private Optional<String> scoreName(CibResource primitive, ClusterNode member) {
        if (resources.top(primitive).primitives().stream().anyMatch(each -> history.failedToPromote(each, member))) {
            cluster.warn(
                    primitive.id() + " on " + member.name(),
                    "its promotion has failed, so it has no score until its agent reports one again");
            return Optional.empty();
        }
        String bare = Promotion.scoreName(primitive.id());
        List<Xml> entries = member.entriesOf(primitive);
        boolean unique = cluster.isUnique(resources.top(primitive));
        Stream<String> numbered = entries.isEmpty() || unique
                ? member.attributes().values().keySet().stream()
                        .filter(name -> name.matches(Pattern.quote(bare) + ":\\d+"))
                        .sorted(Comparator.comparingInt(
                                name -> -member.attributes().score(name, 0)))
                : Stream.empty();
        Stream<String> known = entries.stream()
                .filter(entry -> !unique || Operation.leavesActive(entry))
                .sorted(Comparator.comparing((Xml entry) -> !Operation.leavesActive(entry))
                        .thenComparing(entry -> unique ? -member.attributes().score(SCORE + entry.id(), 0) : 0))
                .limit(entries.stream().anyMatch(Operation::leavesActive) ? 1 : entries.size())
                .map(entry -> SCORE + entry.id());
        return Stream.of(known, Stream.of(bare), numbered)
                .flatMap(names -> names)
                .filter(member.attributes()::has)
                .findFirst();
    }

    /** Agents begin such a name with their resource's, as in {@code redis_REPL_INFO}. */
    private Optional<CibResource> owner(String name) {
        return resources.primitives().stream()
                .filter(each -> name.startsWith(each.id() + "_") || name.startsWith(each.id() + "-"))
                .max(Comparator.comparingInt(each -> each.id().length()));
    }

    private List<Attribute> withinLimits(List<Attribute> attributes) {
        Map<String, List<Integer>> sizes = new HashMap<>();
        List<Attribute> kept = new ArrayList<>();
        for (Attribute attribute : attributes) {
            String owner = attribute.node() != null ? "node " + attribute.node() : "workload " + attribute.workload();
            List<Integer> taken = sizes.computeIfAbsent(owner, key -> new ArrayList<>());
            int value = String.valueOf(attribute.value()).length();
            int size = attribute.name().length() + value;
            if (taken.size() < Limits.LABELS
                    && attribute.name().length() <= Limits.NAME_LENGTH
                    && value <= Limits.LABEL_VALUE_LENGTH
                    && taken.stream().reduce(size, Integer::sum) <= Limits.ATTRIBUTES_LENGTH) {
                taken.add(size);
                kept.add(attribute);
            } else {
                cluster.warn(attribute.name() + " of " + owner, "it is past the limits on attributes, and is left out");
            }
        }
        return kept;
    }
}
