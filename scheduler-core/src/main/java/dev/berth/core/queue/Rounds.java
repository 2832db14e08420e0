package dev.berth.core.queue;

import dev.berth.core.fact.Round;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The order between groups: own quotas first, then surplus, then autoregroup. */
final class Rounds {
    /** Ratios of unrounded quotas that are meant to be equal may differ in the last digits. */
    private static final double TIE = 1e-12;

    /** How full a branch is: its largest use ÷ quota or, if it has no quota for what it asks, its use. */
    private record Load(Branch branch, boolean noQuota, double value) {
        static final Comparator<Load> ORDER =
                Comparator.comparing(Load::noQuota).thenComparingDouble(Load::value);

        static Load of(GroupTree tree, Branch branch, @Nullable Portion more) {
            boolean anyQuota = false;
            boolean lacksQuota = false;
            double ratio = 0;
            double use = 0;
            for (int d = 0; d < tree.divided(); d++) {
                double added = more == null ? 0 : more.in(d);
                if (branch.quota(d) > 0) {
                    anyQuota = true;
                    ratio = Math.max(ratio, (branch.use(d) + added) / branch.quota(d));
                } else {
                    lacksQuota |= added > 0 && !branch.group().isOpen(d);
                }
                use = Math.max(use, tree.weigh(d, branch.use(d)));
            }
            return anyQuota && !lacksQuota ? new Load(branch, false, ratio) : new Load(branch, true, use);
        }

        boolean isAbove(Load other) {
            return noQuota != other.noQuota ? noQuota : value > other.value * (1 + TIE);
        }

        boolean goesBefore(Load other) {
            return other.isAbove(this) || (!isAbove(other) && declared() < other.declared());
        }

        private int declared() {
            return branch.own() ? Integer.MAX_VALUE : branch.group().declared();
        }
    }

    private final Pool pool;
    private final WaitingQueue queue;
    private final Offers offers;
    private final RoomMaker roomMaker;

    Rounds(Pool pool, WaitingQueue queue, Offers offers, RoomMaker roomMaker) {
        this.pool = pool;
        this.queue = queue;
        this.offers = offers;
        this.roomMaker = roomMaker;
    }

    @Nullable
    Offer next() {
        GroupTree tree = pool.ledger().tree();
        if (!tree.hasGroups()) {
            return offers.best(tree.all(), null);
        }
        Offer offer = ownQuota(tree);
        offer = offer != null ? offer : surplus(tree, tree.root());
        if (offer == null && tree.anyAutoregroup()) {
            return offers.best(
                    tree.all().stream()
                            .filter(group -> group.spec().autoregroup())
                            .toList(),
                    Round.AUTOREGROUP);
        }
        return offer;
    }

    private @Nullable Offer ownQuota(GroupTree tree) {
        PriorityQueue<Group> entitled = new PriorityQueue<>(pool.ledger().keys().servingOrder());
        for (Group group : tree.all()) {
            Portion smallest = smallest(tree, group);
            if (smallest != null && group.own().mayFit(smallest) && offers.mayOffer(group, Round.OWN_QUOTA)) {
                entitled.add(group);
            }
        }
        while (!entitled.isEmpty()) {
            Offer offer = offers.best(List.of(entitled.poll()), Round.OWN_QUOTA);
            if (offer != null) {
                return offer;
            }
        }
        return null;
    }

    private @Nullable Portion smallest(GroupTree tree, Group group) {
        return group == tree.root() && tree.anyAutoregroup()
                ? null
                : queue.lanes().smallest(group);
    }

    private @Nullable Offer surplus(GroupTree tree, Group group) {
        List<Load> branches = new ArrayList<>();
        for (Group child : group.children()) {
            if (child.subtreeHasWaiting()) {
                branches.add(Load.of(tree, child.subtree(), null));
            }
        }
        Portion smallest = smallest(tree, group);
        if (smallest != null
                && (roomMaker.mayHelp(queue.highestPriority()) || group.capPassedBy(smallest, Caps.ALL) == null)) {
            branches.add(Load.of(tree, group.own(), null));
        }
        branches.sort(Load.ORDER);
        Offer best = null;
        Load lowest = null;
        for (Load present : branches) {
            if (lowest != null && present.isAbove(lowest)) {
                break;
            }
            Branch branch = present.branch;
            Offer offer = branch.own() ? offers.best(List.of(group), Round.SURPLUS) : surplus(tree, branch.group());
            if (offer != null) {
                Load load = Load.of(tree, branch, offer.charge().portion());
                if (lowest == null || load.goesBefore(lowest)) {
                    best = offer;
                    lowest = load;
                }
            }
        }
        return best;
    }
}
