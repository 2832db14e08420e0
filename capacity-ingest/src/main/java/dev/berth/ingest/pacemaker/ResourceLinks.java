package dev.berth.ingest.pacemaker;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code after}, {@code with} and {@code apart} between primitives. It lets in no cycle, which a pool would refuse. */
final class ResourceLinks {
    static final String FOR_PROMOTION = "it is about the promoted role, and is left out";

    private record Rank(String constraint, String lower, String higher) {}

    private final Cluster cluster;
    private final Resources resources;
    private final MutableGraph<String> needs = GraphBuilder.directed().build();
    /** From each primitive to those that cannot stop before it has. */
    private final MutableGraph<String> stopsBefore = GraphBuilder.directed().build();
    /** By dependent, the primaries of colocations that were turned round. */
    private final Multimap<String, Resource> turned = ArrayListMultimap.create();

    private final List<Rank> ranks = new ArrayList<>();
    private final Map<String, Set<Dependency>> after = new HashMap<>();
    private final Map<String, Set<Affinity>> with = new HashMap<>();
    private final Map<String, List<Affinity>> soft = new HashMap<>();
    private final Map<String, List<Affinity>> apart = new HashMap<>();

    /** Begins with the links inside groups, so that a cycle is never cut there. */
    ResourceLinks(Cluster cluster, Resources resources) {
        this.cluster = cluster;
        this.resources = resources;
        resources.primitives().forEach(primitive -> needs.addNode(primitive.id()));
        resources.tops().forEach(this::chain);
    }

    static boolean isPromoted(String role) {
        return role.equals("master") || role.equals("promoted");
    }

    void after(String constraint, Resource then, List<Resource> firsts, int count, boolean startOnly) {
        if (firsts.stream().anyMatch(first -> reaches(needs, first.id(), then.id()))) {
            cluster.warn(constraint, "it closes a cycle of orders, and is cut there");
        } else if (!firsts.isEmpty()) {
            firsts.forEach(first -> needs.putEdge(then.id(), first.id()));
            if (!startOnly) {
                firsts.forEach(first -> stopsBefore.putEdge(then.id(), first.id()));
            }
            after.computeIfAbsent(then.id(), id -> new LinkedHashSet<>())
                    .add(new Dependency(
                            firsts.stream().map(Resource::id).distinct().toList(), count, startOnly));
        }
    }

    void colocate(String constraint, Resource dependent, Resource primary, int score, @Nullable String by) {
        for (Resource follower : dependent.placers()) {
            for (Resource target : score == CibValues.INFINITY ? primary.anchors() : primary.placers()) {
                if (follower.id().equals(target.id())) {
                    cluster.warn(constraint, "it ties a resource to itself, and that part is left out");
                } else if (score == CibValues.INFINITY) {
                    if (tie(follower, target, by)) {
                        continue;
                    }
                    if (primary.isClone() && !dependent.isClone()) {
                        // Turned round, it would confine the clone to one node.
                        cluster.warn(constraint, "it ties a resource to a clone that waits for it, and is left out");
                    } else {
                        cluster.warn(
                                constraint, "it runs against an order or another colocation, so it is turned round");
                        turned.put(follower.id(), target);
                        var unused = tie(
                                        primary.placers().get(0),
                                        dependent.anchors().get(0),
                                        by)
                                || tie(target, follower, by);
                    }
                } else {
                    Double weight = score == -CibValues.INFINITY ? null : Double.valueOf(Math.abs(score));
                    (score > 0 ? soft : apart)
                            .computeIfAbsent(follower.id(), id -> new ArrayList<>())
                            .add(new Affinity(target.id(), Map.of(), by, weight));
                    if (weight == null) {
                        ranks.add(new Rank(constraint, follower.id(), target.id()));
                    } else if (score < 0) {
                        cluster.warn(
                                constraint,
                                "a finite negative colocation is only a dislike, where Pacemaker often bans");
                    }
                }
            }
        }
    }

    /** The primitive's id, and those of all that must stop before it can. */
    Set<String> stopFirst(Resource primitive) {
        stopsBefore.addNode(primitive.id());
        return Graphs.reachableNodes(Graphs.transpose(stopsBefore), primitive.id());
    }

    /** Those that it must be with in Pacemaker, and that follow it in Berth. */
    Collection<Resource> formerPrimaries(Resource primitive) {
        return turned.get(primitive.id());
    }

    boolean hasSoftWith(Resource primitive) {
        return soft.containsKey(primitive.id());
    }

    void apply(Resource primitive, WorkloadSpec.Builder workload) {
        String id = primitive.id();
        workload.after(List.copyOf(after.getOrDefault(id, Set.of())))
                .with(Stream.concat(with.getOrDefault(id, Set.of()).stream(), soft.getOrDefault(id, List.of()).stream())
                        .toList())
                .apart(apart.getOrDefault(id, List.of()));
    }

    /**
     * Each primitive's priority. In an anti-colocation Pacemaker has the dependent give way, and Berth the lower
     * priority, so the primary is ranked above its dependent and all that lends the dependent priority.
     */
    Map<String, Integer> priorities() {
        Map<String, Integer> priorities = new HashMap<>();
        resources
                .primitives()
                .forEach(each ->
                        priorities.put(each.id(), resources.top(each).meta().score("priority", 0)));
        MutableGraph<String> order = Graphs.copyOf(needs);
        List<Rank> kept = new ArrayList<>();
        for (Rank rank : ranks) {
            if (reaches(order, rank.higher(), rank.lower())) {
                cluster.warn(rank.constraint(), "neither side can be ranked above the other, so the younger gives way");
            } else {
                order.putEdge(rank.lower(), rank.higher());
                kept.add(rank);
            }
        }
        for (boolean raised = true; raised; ) {
            raised = false;
            for (Rank rank : kept) {
                int lower = Graphs.reachableNodes(Graphs.transpose(needs), rank.lower()).stream()
                        .mapToInt(id -> priorities.getOrDefault(id, 0))
                        .max()
                        .orElseThrow();
                if (priorities.getOrDefault(rank.higher(), 0) <= lower) {
                    priorities.put(rank.higher(), lower + 1);
                    cluster.warn(
                            rank.constraint(), "the primary's priority is raised, so that the dependent gives way");
                    raised = true;
                }
            }
        }
        return priorities;
    }

    private void chain(Resource resource) {
        List<Resource> children = resource.children();
        children.forEach(this::chain);
        for (int i = 1; resource.kind() == Resource.Kind.GROUP && i < children.size(); i++) {
            if (resource.meta().flag("ordered", true)) {
                after(resource.id(), children.get(i), List.of(children.get(i - 1)), 1, false);
            }
            if (resource.meta().flag("collocated", true)) {
                colocate(resource.id(), children.get(i), children.get(i - 1), CibValues.INFINITY, null);
            }
        }
    }

    /** False, with nothing changed, if it would close a cycle. */
    private boolean tie(Resource follower, Resource target, @Nullable String by) {
        if (reaches(needs, target.id(), follower.id())) {
            return false;
        }
        needs.putEdge(follower.id(), target.id());
        with.computeIfAbsent(follower.id(), id -> new LinkedHashSet<>())
                .add(new Affinity(target.id(), Map.of(), by, null));
        return true;
    }

    private static boolean reaches(MutableGraph<String> graph, String from, String to) {
        return Graphs.reachableNodes(graph, from).contains(to);
    }
}
