package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import dev.berth.core.model.Reservation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Follows the date rules that a reservation or {@code notBefore} can say. */
final class DateRules {
    private static final int LONGEST_NAME = 200;

    /** A location rule of -INFINITY with a date in it, for one resource. */
    record Ban(Xml rule, CibResource resource, UnaryOperator<String> naming) {}

    private record Closure(String node, DateWindows windows) {}

    private record Reserved(String id, Set<String> nodes) {}

    private final Cluster cluster;
    private final List<ClusterNode> members;
    private final Resources resources;
    private final OperationHistory history;
    private final Set<Xml> followedSets = new HashSet<>();
    private final Map<DateWindows.Window, Reserved> reserved = new LinkedHashMap<>();
    private final Map<String, ClusterNode> outsideStandby = new HashMap<>();
    private final Map<String, CibResource> onceStarted = new HashMap<>();
    private final Map<String, Instant> notBefore = new HashMap<>();

    DateRules(Cluster cluster, List<ClusterNode> members, Resources resources, OperationHistory history) {
        this.cluster = cluster;
        this.members = members;
        this.resources = resources;
        this.history = history;
        for (ClusterNode member : members) {
            cluster.configured("nodes", "node").stream()
                    .filter(node -> node.get("uname", node.id()).equals(member.name()))
                    .findFirst()
                    .ifPresent(node -> followStandby(member.name(), node));
        }
        followTargetRoles();
    }

    static boolean isBan(Xml rule) {
        return CibValues.score(rule.get("score", "")) == -CibValues.INFINITY
                && !RuleEvaluator.dates(rule).isEmpty();
    }

    /** Returns those that it cannot follow. */
    List<Ban> follow(List<Ban> bans) {
        Map<Ban, List<Closure>> closures = new HashMap<>();
        SetMultimap<Closure, String> banned = HashMultimap.create();
        List<Ban> others = bans.stream().filter(ban -> !defers(ban)).toList();
        for (Ban ban : others) {
            closures.put(ban, closures(ban));
            for (Closure closure : closures.get(ban)) {
                ban.resource().primitives().forEach(primitive -> banned.put(closure, primitive.id()));
            }
        }
        // An unmanaged resource may keep a banned one from stopping, which a reservation would not know.
        boolean alike = resources.primitives().stream()
                        .map(cluster::isUnmanaged)
                        .distinct()
                        .count()
                == 1;
        List<String> all = resources.primitives().stream().map(CibResource::id).toList();
        List<Ban> left = new ArrayList<>();
        for (Ban ban : others) {
            List<Closure> own = requireNonNull(closures.get(ban));
            if (alike
                    && !own.isEmpty()
                    && own.stream()
                            .allMatch(it ->
                                    it.windows().changes() && banned.get(it).containsAll(all))) {
                own.forEach(it -> reserve(ban.rule().id(), it.node(), it.windows()));
                cluster.warn(
                        ban.rule().id(),
                        "it becomes a reservation of the nodes that match now, which also keeps off workloads that you add");
                warnOfZone(RuleEvaluator.dates(ban.rule()));
            } else {
                left.add(ban);
            }
        }
        return left;
    }

    List<Reservation> reservations() {
        Multiset<String> taken = HashMultiset.create();
        List<Reservation> all = new ArrayList<>();
        reserved.forEach((window, it) -> {
            String stem = it.id().isEmpty() ? "window" : Ascii.truncate(it.id(), LONGEST_NAME, "");
            int earlier = taken.add(stem, 1);
            // No id has a slash.
            String name = earlier == 0 ? stem : stem + "/" + (earlier + 1);
            all.add(new Reservation(
                    name, List.copyOf(it.nodes()), null, window.from(), window.until(), window.every(), null));
        });
        return all;
    }

    /** The attribute sets whose dates are followed. */
    Set<Xml> followedSets() {
        return followedSets;
    }

    /** The node as it is outside the windows that are reserved for its standby. */
    ClusterNode outsideStandby(ClusterNode member) {
        return outsideStandby.getOrDefault(member.name(), member);
    }

    /** The primitive as it is once its {@code target-role} lets it run. */
    CibResource onceStarted(CibResource primitive) {
        return onceStarted.getOrDefault(primitive.id(), primitive);
    }

    @Nullable
    Instant notBefore(CibResource primitive) {
        return notBefore.get(primitive.id());
    }

    private void followStandby(String name, Xml node) {
        List<Xml> sets = setting("standby", node.all("instance_attributes"));
        List<Xml> dates = datesIn(sets);
        Function<Instant, ClusterNode> at = time -> ClusterNode.of(cluster.at(time), node, name);
        // Another date could change what else the node is outside the windows.
        if (dates.isEmpty() || !dates.equals(datesIn(node.all("instance_attributes")))) {
            return;
        }
        DateWindows.of(dates, cluster, time -> at.apply(time).attributes().flag("standby", false))
                .filter(windows -> windows.changes() && sets.stream().allMatch(set -> setsOnly("standby", set)))
                .ifPresent(windows -> {
                    reserve(name + "-standby", name, windows);
                    outsideStandby.put(name, at.apply(windows.outside()));
                    followedSets.addAll(sets);
                    warnOfZone(dates);
                });
    }

    /** A set may bear on many resources, so the warnings stay unless all are followed. */
    private void followTargetRoles() {
        List<Xml> sets = setting("target-role", cluster.rules().judged());
        List<Xml> dates = datesIn(sets);
        if (dates.isEmpty()) {
            return;
        }
        Map<Instant, Resources> byTime = new HashMap<>();
        boolean all = sets.stream().allMatch(set -> setsOnly("target-role", set));
        boolean any = false;
        for (CibResource primitive : resources.primitives()) {
            Function<Instant, CibResource> at =
                    time -> byTime.computeIfAbsent(time, key -> new Resources(cluster.at(key)))
                            .primitive(primitive.id())
                            .orElseThrow();
            Optional<DateWindows> stopped = DateWindows.of(
                    dates, cluster, time -> roleOf(at.apply(time)).equalsIgnoreCase("stopped"));
            boolean neverDemoted = DateWindows.of(
                            dates, cluster, time -> CibValues.isUnpromoted(roleOf(at.apply(time))))
                    .filter(windows -> !windows.changes())
                    .isPresent();
            Optional<Instant> until =
                    stopped.flatMap(DateWindows::onlyUntil).filter(time -> neverDemoted && !runs(primitive));
            if (until.isPresent()) {
                notBefore.put(primitive.id(), until.get());
                onceStarted.put(primitive.id(), at.apply(stopped.orElseThrow().outside()));
                any = true;
            } else {
                all &= neverDemoted && !stopped.orElseThrow().changes();
            }
        }
        if (any) {
            followedSets.addAll(all ? sets : List.of());
            warnOfZone(dates);
        }
    }

    /** Whether it only keeps a resource that does not run from starting anywhere before some time. */
    private boolean defers(Ban ban) {
        List<CibResource> primitives = ban.resource().primitives();
        if (RuleEvaluator.readsNode(ban.rule())
                || members.isEmpty()
                || primitives.stream().anyMatch(this::runs)) {
            return false;
        }
        Optional<Instant> until = windows(ban, members.get(0)).flatMap(DateWindows::onlyUntil);
        until.ifPresent(time -> {
            primitives.forEach(primitive -> notBefore.merge(primitive.id(), time, Comparators::max));
            warnOfZone(RuleEvaluator.dates(ban.rule()));
        });
        return until.isPresent();
    }

    /** None if the windows of any node cannot be said. */
    private List<Closure> closures(Ban ban) {
        List<Closure> closures = new ArrayList<>();
        for (ClusterNode member : members) {
            Optional<DateWindows> windows = windows(ban, member);
            if (windows.isEmpty()) {
                return List.of();
            }
            windows.filter(it -> !it.all().isEmpty()).ifPresent(it -> closures.add(new Closure(member.name(), it)));
        }
        return closures;
    }

    private Optional<DateWindows> windows(Ban ban, ClusterNode member) {
        CibResource resource = ban.resource();
        RuleEvaluator.Subject subject = new RuleEvaluator.Subject(
                member.attributes(), resource.agent(), resource.params(), resource.meta(), Settings.NONE);
        return DateWindows.of(
                RuleEvaluator.dates(ban.rule()),
                cluster,
                time -> cluster.at(time).rules().holds(ban.rule(), subject, ban.naming()));
    }

    private void reserve(String id, String node, DateWindows windows) {
        windows.all()
                .forEach(window -> reserved.computeIfAbsent(window, key -> new Reserved(id, new TreeSet<>()))
                        .nodes()
                        .add(node));
    }

    private void warnOfZone(List<Xml> dates) {
        dates.stream()
                .filter(Dates::isLocal)
                .forEach(date -> cluster.warn(
                        date.id(),
                        "its times are read in the zone " + cluster.zone()
                                + "; if the nodes have another, give --time-zone"));
    }

    private boolean runs(CibResource primitive) {
        return !history.copies(primitive.id()).isEmpty();
    }

    private static String roleOf(CibResource primitive) {
        return primitive.meta().get("target-role", "");
    }

    /** Those of the sets that have a date, and give this name a value. */
    private static List<Xml> setting(String name, List<Xml> sets) {
        return sets.stream()
                .filter(set ->
                        !RuleEvaluator.dates(set).isEmpty() && namesIn(set).contains(name))
                .toList();
    }

    private static boolean setsOnly(String name, Xml set) {
        return namesIn(set).equals(Set.of(name));
    }

    private static Set<String> namesIn(Xml set) {
        return Settings.of(List.of(set), rule -> true).values().keySet();
    }

    private static List<Xml> datesIn(List<Xml> sets) {
        return sets.stream().flatMap(set -> RuleEvaluator.dates(set).stream()).toList();
    }
}
