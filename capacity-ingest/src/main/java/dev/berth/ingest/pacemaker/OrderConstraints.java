package dev.berth.ingest.pacemaker;

import java.util.ArrayList;
import java.util.List;

/** Turns order constraints into {@code after}. */
final class OrderConstraints {
    /** Resources that do one action: one side of a plain order, or a resource set. */
    private record Side(List<Resource> resources, String action, boolean sequential, boolean requireAll) {
        List<Resource> end(boolean last) {
            return sequential && !resources.isEmpty()
                    ? List.of(resources.get(last ? resources.size() - 1 : 0))
                    : resources;
        }
    }

    private final Cluster cluster;
    private final Resources resources;
    private final ResourceLinks links;

    /** Pairs of interleaved clones are tied once every order is in, so that a tie never cuts an order. */
    private final List<Runnable> pairings = new ArrayList<>();

    private OrderConstraints(Cluster cluster, Resources resources, ResourceLinks links) {
        this.cluster = cluster;
        this.resources = resources;
        this.links = links;
    }

    static void read(Cluster cluster, Resources resources, ResourceLinks links) {
        OrderConstraints orders = new OrderConstraints(cluster, resources, links);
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
    private void between(Xml order, Xml inner, Side first, Side then) {
        boolean advisory = order.has("score") && CibValues.score(order.get("score", "")) == 0;
        String kind = inner.word("kind", order.word("kind", advisory ? "optional" : "mandatory"));
        boolean symmetrical = inner.flag("symmetrical", order.flag("symmetrical", true));
        if (kind.equals("optional") || kind.equals("serialize")) {
            cluster.warn(order.id(), "Optional and Serialize orders are left out");
        } else if (then.action().equals("start")
                && (first.action().equals("start") || first.action().equals("promote"))) {
            if (first.action().equals("promote")) {
                cluster.warn(order.id(), "it waits for a start in place of a promotion");
            }
            if (first.requireAll()) {
                first.end(true)
                        .forEach(
                                needed -> then.end(false).forEach(needer -> pair(order, needed, needer, !symmetrical)));
            } else {
                List<Resource> any = first.resources().stream()
                        .flatMap(each -> each.lastToStart().stream())
                        .toList();
                then.resources()
                        .forEach(needer -> needer.firstToStart()
                                .forEach(each -> links.after(order.id(), each, any, 1, !symmetrical)));
            }
        } else if (symmetrical && first.action().equals("stop") && then.action().equals("stop")) {
            then.end(false).forEach(needed -> first.end(true).forEach(needer -> pair(order, needed, needer, false)));
        } else {
            cluster.warn(order.id(), "an order of " + first.action() + " then " + then.action() + " is left out");
        }
    }

    private void pair(Xml order, Resource first, Resource then, boolean startOnly) {
        int least = first.isClone() ? first.meta().score("clone-min", 0) : 0;
        for (Resource needer : then.firstToStart()) {
            first.lastToStart()
                    .forEach(needed -> links.after(order.id(), needer, List.of(needed), Math.max(1, least), startOnly));
        }
        boolean interleaved = first.isClone() && then.isClone() && then.meta().flag("interleave", false);
        if (interleaved && least <= 0 && order.flag("require-all", true) && !startOnly) {
            pairings.add(() -> links.colocate(order.id(), then, first, CibValues.INFINITY, null));
        }
    }
}
