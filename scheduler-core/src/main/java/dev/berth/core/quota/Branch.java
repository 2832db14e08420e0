package dev.berth.core.quota;

import static java.util.Objects.requireNonNull;

/** What stands beside its siblings at one level of the tree: a group with its subgroups or, for {@code own}, the workloads filed directly under it. */
public record Branch(Group group, boolean own) {
    /** The fork's branch that the group's own workloads are in. */
    public static Branch below(Group fork, Group group) {
        Group at = group;
        while (at != fork && at.parent() != fork) {
            at = requireNonNull(at.parent());
        }
        return at == fork ? fork.own() : at.subtree();
    }

    public boolean contains(Group other) {
        return own ? other == group : group.contains(other);
    }

    public double quota(int dimension) {
        return tally(dimension).quota;
    }

    /** What its quota would be if no node were lost or in drain. */
    public double fullQuota(int dimension) {
        return tally(dimension).fullQuota;
    }

    public double use(int dimension) {
        return tally(dimension).placed.value();
    }

    /** The part of its use that is not preemptible. */
    public double firmUse(int dimension) {
        return tally(dimension).firm.value();
    }

    private Group.Tally tally(int dimension) {
        return own ? group.in(dimension).own : group.in(dimension).subtree;
    }

    /** How far its use is past its quota. */
    public double borrowed(int dimension) {
        return fits(dimension, 0) ? 0 : use(dimension) - quota(dimension);
    }

    /** Whether it borrows in a dimension that its quota does not leave out. */
    public boolean isOverWhatItNames() {
        for (int d = 0; d < group.dimensions(); d++) {
            if (!group.isOpen(d) && !fits(d, 0)) {
                return true;
            }
        }
        return false;
    }

    /** Always so in a dimension that only limits count. */
    public boolean fits(int dimension, double more) {
        return !group.in(dimension).divided || Group.within(use(dimension) + more, quota(dimension));
    }

    /**
     * Whether the demand counts against its quota in the dimension. Work needs cores to use anything else, so where a quota leaves
     * {@code cpu} out, the cores of work that demands something which it names do not.
     */
    public boolean counts(Portion demand, int dimension) {
        if (!demand.has(dimension) || !leavesOutCores(dimension)) {
            return demand.has(dimension);
        }
        for (int d = 0; d < demand.size(); d++) {
            if (demand.has(d) && !group.isOpen(d)) {
                return false;
            }
        }
        return true;
    }

    private boolean leavesOutCores(int dimension) {
        return group.isOpen(dimension) && group.in(dimension).cores;
    }

    /** Whether it stays within its quota in each dimension that {@link #counts}. */
    public boolean fits(Portion demand) {
        for (int d = 0; d < demand.size(); d++) {
            if (counts(demand, d) && !fits(d, demand.in(d))) {
                return false;
            }
        }
        return true;
    }

    /** False if neither this demand nor any larger one {@link #fits(Portion) fits}. */
    public boolean mayFit(Portion least) {
        for (int d = 0; d < least.size(); d++) {
            if (least.has(d) && !leavesOutCores(d) && !fits(d, least.in(d))) {
                return false;
            }
        }
        return true;
    }

    /** Whether some of its quota there was given to it or to a subgroup, and is not merely left over. */
    public boolean isPromised(int dimension) {
        return !group.isOpen(dimension) || (!own && group.in(dimension).fixed > 0);
    }
}
