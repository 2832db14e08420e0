package dev.berth.ingest.pacemaker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.ingest.pacemaker.NeedGraph.Vertex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code after}, {@code with} and {@code apart} between primitives. */
final class ResourceLinks {
    static final String TURNED = "it runs against an order or another colocation, so it is turned round";

    private record Rank(String constraint, String lower, String higher) {}

    private record Follower(CibResource primitive, @Nullable Role role) {}

    private final Cluster cluster;
    private final Resources resources;
    private final NeedGraph needs;
    private final Freezes freezes;
    /** From each primitive to those that cannot stop before it has. */
    private final MutableGraph<String> stopsBefore = GraphBuilder.directed().build();
    /** By dependent, the primaries of colocations that were turned round. */
    private final Multimap<String, CibResource> turned = ArrayListMultimap.create();

    /** By target, the followers that have influence on it. */
    private final Multimap<String, Follower> pulling = ArrayListMultimap.create();

    private final List<Rank> ranks = new ArrayList<>();
    private final Map<String, Set<Dependency>> after = new HashMap<>();
    private final Map<String, Set<Affinity>> with = new HashMap<>();
    private final Map<String, List<Affinity>> soft = new HashMap<>();
    private final Map<String, List<Affinity>> apart = new HashMap<>();

    /** Begins with the links inside groups, so that a cycle is never cut there. */
    ResourceLinks(Cluster cluster, Resources resources, NeedGraph needs, Freezes freezes) {
        this.cluster = cluster;
        this.resources = resources;
        this.needs = needs;
        this.freezes = freezes;
        resources.tops().forEach(this::chain);
    }

    void after(String constraint, CibResource then, Dependency entry) {
        List<String> firsts = entry.workloads();
        if (!needs.add(
                Vertex.of(then.id()),
                firsts.stream().map(id -> Vertex.of(id, entry.role())).toList())) {
            cluster.warn(constraint, "it closes a cycle of orders, and is cut there");
        } else if (!firsts.isEmpty()) {
            if (!entry.startOnly()) {
                firsts.forEach(first -> stopsBefore.putEdge(then.id(), first));
            }
            after.computeIfAbsent(then.id(), id -> new LinkedHashSet<>()).add(entry);
        }
    }

    void colocate(Colocation rule) {
        CibResource primary = rule.primary();
        for (CibResource follower : rule.dependent().placers()) {
            for (CibResource target : rule.isMandatory() ? primary.anchors() : primary.placers()) {
                if (follower.id().equals(target.id())) {
                    cluster.warn(rule.id(), "it ties a resource to itself, and that part is left out");
                } else if (!rule.isMandatory()) {
                    weighOrPart(rule, follower, target);
                } else if (rule.role() != null) {
                    // A group's first member chooses the role, so that is the one to pull at.
                    CibResource leader = primary.leader().orElseThrow();
                    if (!tie(follower, rule.to(leader, rule.role()))
                            || (!leader.equals(target) && !tie(follower, rule.to(target, null)))) {
                        freezes.add(rule.dependent(), "it must be beside a role that waits for it");
                    }
                } else if (!tie(follower, rule.to(target, null))) {
                    turn(rule, follower, target);
                }
            }
        }
    }

    private void turn(Colocation rule, CibResource follower, CibResource target) {
        if (rule.primary().isClone() && !rule.dependent().isClone()) {
            // Turned round, it would confine the clone to one node.
            cluster.warn(rule.id(), "it ties a resource to a clone that waits for it, and is left out");
            return;
        }
        cluster.warn(rule.id(), TURNED);
        turned.put(follower.id(), target);
        Colocation back = rule.turned(null);
        var unused = tie(
                        rule.primary().placers().get(0),
                        back.to(rule.dependent().anchors().get(0), null))
                || tie(target, back.to(follower, null));
    }

    private void weighOrPart(Colocation rule, CibResource follower, CibResource target) {
        if (rule.score() == -CibValues.INFINITY && rule.role() != null && !need(follower, target.id(), rule.role())) {
            String cause = "it must be apart from a role that waits for it, or is that role";
            freezes.add(rule.dependent(), cause);
            freezes.add(rule.primary(), cause);
            return;
        }
        (rule.score() > 0 ? soft : apart)
                .computeIfAbsent(follower.id(), id -> new ArrayList<>())
                .add(rule.to(target, rule.role()));
        if (rule.score() == -CibValues.INFINITY) {
            // Apart from a role, the dependent gives way whatever its priority.
            if (rule.role() == null) {
                ranks.add(new Rank(rule.id(), follower.id(), target.id()));
            }
        } else if (rule.score() < 0) {
            cluster.warn(rule.id(), "a finite negative colocation is only a dislike, where Pacemaker often bans");
        }
    }

    /** Whether a hard {@code with} would close no cycle. */
    boolean canFollow(CibResource dependent, CibResource primary, Role role) {
        List<Vertex> targets = primary.primitives().stream()
                .map(each -> Vertex.of(each.id(), role))
                .toList();
        return dependent.placers().stream().allMatch(follower -> needs.allows(Vertex.of(follower.id()), targets));
    }

    boolean followsAPrimary(CibResource primitive) {
        return with.getOrDefault(primitive.id(), Set.of()).stream()
                .anyMatch(rule -> rule.role() == Role.PROMOTED
                        || resources
                                .primitive(requireNonNull(rule.workload()))
                                .filter(this::followsAPrimary)
                                .isPresent());
    }

    /** Those that must be with it in this role, however indirectly, and have a say in where that is. */
    List<CibResource> followers(CibResource primitive, @Nullable Role role) {
        Traverser<CibResource> following = Traverser.forGraph(target -> pulling.get(target.id()).stream()
                .filter(follower -> follower.role() == (target.equals(primitive) ? role : null))
                .map(Follower::primitive)
                .toList());
        return Streams.stream(following.breadthFirst(primitive)).skip(1).toList();
    }

    /** The targets of its hard {@code with}. */
    List<CibResource> targets(CibResource primitive) {
        return with.getOrDefault(primitive.id(), Set.of()).stream()
                .flatMap(rule -> resources.primitive(requireNonNull(rule.workload())).stream())
                .toList();
    }

    Set<Dependency> after(CibResource primitive) {
        return after.getOrDefault(primitive.id(), Set.of());
    }

    /** The primitive's id, and those of all that must stop before it can. */
    Set<String> stopFirst(CibResource primitive) {
        stopsBefore.addNode(primitive.id());
        return Graphs.reachableNodes(Graphs.transpose(stopsBefore), primitive.id());
    }

    /** Those that it must be with in Pacemaker, and that follow it in Berth. */
    Collection<CibResource> formerPrimaries(CibResource primitive) {
        return turned.get(primitive.id());
    }

    boolean hasSoftWith(CibResource primitive) {
        return soft.containsKey(primitive.id());
    }

    void apply(CibResource primitive, WorkloadSpec.Builder workload) {
        String id = primitive.id();
        workload.after(List.copyOf(after(primitive)))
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
        NeedGraph order = new NeedGraph(needs);
        List<Rank> kept = new ArrayList<>();
        for (Rank rank : ranks) {
            if (!order.add(Vertex.of(rank.lower()), List.of(Vertex.of(rank.higher())))) {
                cluster.warn(rank.constraint(), "neither side can be ranked above the other, so the younger gives way");
            } else {
                kept.add(rank);
            }
        }
        for (boolean raised = true; raised; ) {
            raised = false;
            for (Rank rank : kept) {
                int lower = needs.needers(rank.lower())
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

    private void chain(CibResource resource) {
        List<CibResource> children = resource.children();
        children.forEach(this::chain);
        for (int i = 1; resource.kind() == CibResource.Kind.GROUP && i < children.size(); i++) {
            if (resource.meta().flag("ordered", true)) {
                after(
                        resource.id(),
                        children.get(i),
                        Dependency.on(children.get(i - 1).id()));
            }
            if (resource.meta().flag("collocated", true)) {
                colocate(Colocation.mandatory(resource.id(), children.get(i), children.get(i - 1), null));
            }
        }
    }

    /** False, with nothing changed, if it would close a cycle. */
    private boolean tie(CibResource follower, Affinity rule) {
        if (!need(follower, requireNonNull(rule.workload()), rule.role())) {
            return false;
        }
        with.computeIfAbsent(follower.id(), id -> new LinkedHashSet<>()).add(rule);
        if (rule.pulls()) {
            pulling.put(requireNonNull(rule.workload()), new Follower(follower, rule.role()));
        }
        return true;
    }

    private boolean need(CibResource needer, String id, @Nullable Role role) {
        return needs.add(Vertex.of(needer.id()), List.of(Vertex.of(id, role)));
    }
}
