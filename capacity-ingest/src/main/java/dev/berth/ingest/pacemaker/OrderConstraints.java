package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Dependency;
import dev.berth.core.model.Role;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns order constraints into {@code after}. */
final class OrderConstraints {
    /** Resources that do one action: one side of a plain order, or a resource set. */
    private record Side(List<CibResource> resources, String action, boolean sequential, boolean requireAll) {
        boolean rises() {
            return action.equals("start") || action.equals("promote");
        }

        boolean falls() {
            return action.equals("stop") || action.equals("demote");
        }

        @Nullable
        Role role() {
            return action.equals("promote") || action.equals("demote") ? Role.PROMOTED : null;
        }

        List<CibResource> end(boolean last) {
            return sequential && !resources.isEmpty()
                    ? List.of(resources.get(last ? resources.size() - 1 : 0))
                    : resources;
        }
    }

    private final Cluster cluster;
    private final Resources resources;
    private final ResourceLinks links;
    private final PromotionLinks promotions;

    /** Pairs of interleaved clones are tied once every order is in, so that a tie never cuts an order. */
    private final List<Runnable> pairings = new ArrayList<>();

    private OrderConstraints(Cluster cluster, Resources resources, ResourceLinks links, PromotionLinks promotions) {
        this.promotions = promotions;
        this.cluster = cluster;
        this.resources = resources;
        this.links = links;
    }

    static void read(Cluster cluster, Resources resources, ResourceLinks links, PromotionLinks promotions) {
        OrderConstraints orders = new OrderConstraints(cluster, resources, links, promotions);
        cluster.configured("constraints", "rsc_order").forEach(orders::read);
        orders.pairings.forEach(Runnable::run);
    }

    private void read(Xml order) {
        if (order.all("resource_set").isEmpty()) {
            String action = order.word("first-action", "start");
            between(
                    order,
                    order,
                    new Side(resources.named(order, order.get("first", "")), action, false, true),
                    new Side(
                            resources.named(order, order.get("then", "")),
                            order.word("then-action", action),
                            false,
                            true));
        }
        Side previous = null;
        for (Xml set : order.all("resource_set")) {
            Side side = new Side(
                    resources.inSet(order, set),
                    set.word("action", "start"),
                    set.flag("sequential", true),
                    order.flag("require-all", set.flag("require-all", true)));
            for (int i = 1; side.sequential() && i < side.resources().size(); i++) {
                between(
                        order,
                        set,
                        new Side(List.of(side.resources().get(i - 1)), side.action(), false, true),
                        new Side(List.of(side.resources().get(i)), side.action(), false, true));
            }
            if (previous != null) {
                between(order, order, previous, side);
            }
            previous = side;
        }
    }

    /** {@code inner} is the set whose own kind and symmetry override the order's, or else the order. */
    static boolean isMandatory(Xml order, Xml inner) {
        boolean advisory = order.has("score") && CibValues.score(order.get("score", "")) == 0;
        String kind = inner.word("kind", order.word("kind", advisory ? "optional" : "mandatory"));
        return !kind.equals("optional") && !kind.equals("serialize");
    }

    private void between(Xml order, Xml inner, Side first, Side then) {
        boolean symmetrical = inner.flag("symmetrical", order.flag("symmetrical", true));
        if (!isMandatory(order, inner)) {
            cluster.warn(order.id(), "Optional and Serialize orders are left out");
        } else if (first.rises() && then.rises()) {
            if (first.requireAll()) {
                first.end(true)
                        .forEach(needed -> then.end(false)
                                .forEach(needer ->
                                        pair(order, needed, first.role(), needer, then.role(), !symmetrical)));
            } else {
                List<String> any = first.resources().stream()
                        .filter(each -> first.role() == null || each.isPromotable())
                        .flatMap(each -> each.lastToStart().stream())
                        .map(CibResource::id)
                        .distinct()
                        .toList();
                then.resources()
                        .forEach(needer ->
                                need(order, needer, then.role(), new Dependency(any, 1, !symmetrical, first.role())));
            }
        } else if (symmetrical && first.falls() && then.falls()) {
            for (CibResource needed : then.end(false)) {
                if (needed.meta().get("target-role", "").equalsIgnoreCase("stopped")) {
                    // Such an order only sequences the starts, where an after would keep the other stopped too.
                    cluster.warn(order.id(), "it orders stops, and " + needed.id() + " is stopped, so it is left out");
                } else {
                    first.end(true).forEach(needer -> pair(order, needed, then.role(), needer, first.role(), false));
                }
            }
        } else {
            cluster.warn(order.id(), "an order of " + first.action() + " then " + then.action() + " is left out");
        }
    }

    private void pair(
            Xml order,
            CibResource first,
            @Nullable Role firstRole,
            CibResource then,
            @Nullable Role thenRole,
            boolean startOnly) {
        if ((firstRole != null && !first.isPromotable()) || (thenRole != null && !then.isPromotable())) {
            cluster.warn(order.id(), "it orders the promotion of what is not promotable, which has no effect");
            return;
        }
        int least = first.isClone() ? first.meta().score("clone-min", 0) : 0;
        first.lastToStart()
                .forEach(needed -> need(
                        order,
                        then,
                        thenRole,
                        new Dependency(List.of(needed.id()), Math.max(1, least), startOnly, firstRole)));
        boolean interleaved = first.isClone() && then.isClone() && then.meta().flag("interleave", false);
        if (interleaved && least <= 0 && order.flag("require-all", true) && !startOnly) {
            Colocation pairing = Colocation.mandatory(order.id(), then, first, firstRole);
            pairings.add(thenRole == null ? () -> links.colocate(pairing) : () -> promotions.addWith(pairing));
        }
    }

    private void need(Xml order, CibResource then, @Nullable Role role, Dependency entry) {
        if (role == null) {
            then.firstToStart().forEach(needer -> links.after(order.id(), needer, entry));
        } else if (then.isPromotable() && !entry.workloads().isEmpty()) {
            promotions.addAfter(order.id(), then, entry);
        }
    }
}
