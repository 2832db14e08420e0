package dev.berth.core.queue;

import dev.berth.core.fact.Round;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The order between groups: own quotas first, then surplus, then autoregroup. */
final class Rounds {
    /** Ratios of unrounded quotas that are meant to be equal may differ in the last digits. */
    private static final double TIE = 1e-12;

    /** A child's subtree or, for {@code own}, the workloads filed directly under a group. */
    private record Branch(Group group, boolean own, double use, double quota) {
        double load(long demand) {
            return quota > 0 ? (use + (double) demand) / quota : use;
        }

        int declared() {
            return own ? Integer.MAX_VALUE : group.declared();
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
            OptionalLong smallest = smallestAmount(tree, group);
            if (smallest.isPresent()
                    && group.fitsOwnQuota(smallest.getAsLong())
                    && offers.mayOffer(group, Round.OWN_QUOTA)) {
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

    private OptionalLong smallestAmount(GroupTree tree, Group group) {
        return group == tree.root() && tree.anyAutoregroup()
                ? OptionalLong.empty()
                : queue.lanes().smallestAmount(group);
    }

    private @Nullable Offer surplus(GroupTree tree, Group group) {
        List<Branch> branches = new ArrayList<>();
        for (Group child : group.children()) {
            if (child.subtreeHasWaiting()) {
                branches.add(new Branch(child, false, child.subtreeUse(), child.quota()));
            }
        }
        OptionalLong smallest = smallestAmount(tree, group);
        if (smallest.isPresent()
                && (roomMaker.mayHelp(queue.highestPriority())
                        || group.capPassedBy((double) smallest.getAsLong()) == null)) {
            branches.add(new Branch(group, true, group.ownUse(), group.ownQuota()));
        }
        branches.sort(Comparator.comparing((Branch branch) -> branch.quota <= 0)
                .thenComparingDouble(branch -> branch.load(0)));
        Offer best = null;
        Branch leader = null;
        double lowest = Double.POSITIVE_INFINITY;
        for (Branch branch : branches) {
            if (leader != null && ((branch.quota <= 0 && leader.quota > 0) || branch.load(0) > lowest * (1 + TIE))) {
                break;
            }
            Offer offer = branch.own ? offers.best(List.of(group), Round.SURPLUS) : surplus(tree, branch.group);
            if (offer != null) {
                double load = branch.load(offer.amount());
                if (leader == null
                        || load < lowest * (1 - TIE)
                        || (load <= lowest * (1 + TIE) && branch.declared() < leader.declared())) {
                    best = offer;
                    leader = branch;
                    lowest = load;
                }
            }
        }
        return best;
    }
}
