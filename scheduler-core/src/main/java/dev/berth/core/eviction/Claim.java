package dev.berth.core.eviction;

import dev.berth.core.fact.Reason;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ground on which a newcomer may evict: whom it may take, and in what order. */
public interface Claim {
    Reason reason();

    /** Whose share of the pool the workload's instances count to as victims. Null if they may not be taken. */
    @Nullable
    VictimGroup victimGroupOf(Workload workload);

    /** The same for those of the group's workloads that may be taken. Null if none may. */
    @Nullable
    VictimGroup victimGroupOf(Group group);

    /** The order among one victim group's instances. */
    Comparator<Instance> order();

    /** Whether the newcomer may start at the cost of these victims. */
    default boolean permits(List<Instance> victims) {
        return true;
    }

    /** Whether it takes the instance in spite of {@code preemptible: false}. */
    default boolean overridesShelterOf(Instance instance) {
        return false;
    }

    /** Whether it may do so for any instance. */
    default boolean overridesAnyShelter() {
        return false;
    }

    /** Whether, if the first victims pay back all that is borrowed and still leave too little, later ones may go in their place. */
    default boolean triesLaterVictims() {
        return false;
    }

    /** The claim to try where this one finds no victims. Null if there is none. */
    default @Nullable Claim lastResort() {
        return null;
    }

    /** Whether it also takes work that holds none of what its victim group has borrowed. */
    default boolean isLastResort() {
        return false;
    }

    /** Whether it leaves the instance alone for having been placed within its quota. */
    default boolean spares(Instance instance) {
        return false;
    }

    /** Whether it may do so for any instance. */
    default boolean sparesAny() {
        return false;
    }

    /** What is left of a victim group once so much has been taken from it. */
    default VictimGroup without(VictimGroup victimGroup, Portion taken) {
        return victimGroup;
    }

    /**
     * Victims may be taken from it while they hold some of what it has borrowed. The one furthest over goes first.
     *
     * @param borrowed null for a claim that owes nothing to quotas
     * @param over the largest of that, by {@link GroupTree#weigh}
     */
    record VictimGroup(Branch branch, @Nullable Portion borrowed, double over) {
        public boolean covers(Workload workload) {
            for (int d = 0; borrowed != null && d < borrowed.size(); d++) {
                if (borrowed.has(d) && branch.counts(workload.charge().portion(), d)) {
                    return true;
                }
            }
            return borrowed == null;
        }

        /** Those in which it borrows. */
        BitSet dimensions() {
            BitSet dimensions = new BitSet();
            for (int d = 0; borrowed != null && d < borrowed.size(); d++) {
                dimensions.set(d, borrowed.has(d));
            }
            return dimensions;
        }
    }
}
