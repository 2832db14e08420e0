package dev.berth.ingest.pacemaker;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code with} and {@code after} inside {@code promote}. A promotable group is promoted member by member. */
final class PromotionLinks {
    private record Order(String id, CibResource then, Dependency entry) {}

    private final Cluster cluster;
    private final ResourceLinks links;
    private final NeedGraph needs;
    private final Freezes freezes;
    private final List<Colocation> colocations = new ArrayList<>();
    private final List<Order> orders = new ArrayList<>();
    private final Multimap<String, Affinity> with = LinkedHashMultimap.create();
    private final Multimap<String, Dependency> after = LinkedHashMultimap.create();

    PromotionLinks(Cluster cluster, Resources resources, ResourceLinks links, NeedGraph needs, Freezes freezes) {
        this.cluster = cluster;
        this.links = links;
        this.needs = needs;
        this.freezes = freezes;
        for (CibResource top : resources.tops()) {
            List<CibResource> group = top.isPromotable() ? top.primitives() : List.of();
            for (int i = 1; i < group.size(); i++) {
                var unused = tie(group.get(i), List.of(group.get(i - 1)), null, Role.PROMOTED);
            }
        }
    }

    void addAfter(String order, CibResource clone, Dependency entry) {
        orders.add(new Order(order, clone, entry));
    }

    /** The dependent is promoted only beside the primary. */
    void addWith(Colocation rule) {
        colocations.add(rule);
    }

    /** Takes them in once the other links are, so that a cycle is cut here, and at an order before a colocation. */
    void settle() {
        for (Colocation rule : colocations) {
            rule.dependent()
                    .leader()
                    .filter(leader -> !tie(leader, rule.primary().anchors(), rule.by(), rule.role()))
                    .ifPresent(leader -> turn(rule));
        }
        for (Order order : orders) {
            order.then().leader().ifPresent(leader -> {
                if (need(leader, order.entry().workloads(), order.entry().role())) {
                    after.put(leader.id(), order.entry());
                } else {
                    cluster.warn(
                            order.id(),
                            "the promotion would wait for what follows the primary, so the order is left out");
                }
            });
        }
    }

    List<Affinity> with(CibResource primitive) {
        return List.copyOf(with.get(primitive.id()));
    }

    List<Dependency> after(CibResource primitive) {
        return List.copyOf(after.get(primitive.id()));
    }

    private void turn(Colocation rule) {
        CibResource other = rule.primary();
        if (rule.role() == Role.PROMOTED) {
            if (other.leader()
                    .filter(leader -> tie(leader, rule.dependent().anchors(), rule.by(), Role.PROMOTED))
                    .isPresent()) {
                cluster.warn(rule.id(), ResourceLinks.TURNED);
                return;
            }
        } else if (!other.isClone() && links.canFollow(other, rule.dependent(), Role.PROMOTED)) {
            cluster.warn(rule.id(), ResourceLinks.TURNED);
            links.colocate(rule.turned(Role.PROMOTED));
            return;
        }
        freezes.add(rule.dependent(), "its promotion and what that needs would wait for each other");
    }

    private boolean tie(CibResource owner, List<CibResource> targets, @Nullable String by, @Nullable Role role) {
        boolean allowed = need(owner, targets.stream().map(CibResource::id).toList(), role);
        if (allowed) {
            targets.forEach(target -> with.put(owner.id(), new Affinity(target.id(), Map.of(), by, null, true, role)));
        }
        return allowed;
    }

    private boolean need(CibResource owner, List<String> targets, @Nullable Role role) {
        return !targets.contains(owner.id())
                && needs.add(
                        NeedGraph.Vertex.of(owner.id(), Role.PROMOTED),
                        targets.stream()
                                .map(id -> NeedGraph.Vertex.of(id, role))
                                .toList());
    }
}
