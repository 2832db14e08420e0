package dev.berth.core.eviction;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Which work with {@code preemptible: false} a quota covers. A group's own quota covers its own such work first, the longest in
 * place first, and each instance or gang that still fits. What each quota above has left then covers the rest in the same way.
 * A lost or drained node shrinks the quotas, but takes no shelter away.
 */
final class Shelter {
    private final BitSet dimensions;
    private final ListMultimap<Group, List<Instance>> byGroup = ArrayListMultimap.create();

    private Shelter(BitSet dimensions) {
        this.dimensions = dimensions;
    }

    /** Whether the branch has more such work than quota, in one of the dimensions. */
    static boolean isExceeded(Branch branch, BitSet dimensions) {
        for (int d = dimensions.nextSetBit(0); d >= 0; d = dimensions.nextSetBit(d + 1)) {
            if (!Group.within(branch.firmUse(d), branch.fullQuota(d))) {
                return true;
            }
        }
        return false;
    }

    /** The branch's instances that no quota up to its own covers in those dimensions. */
    static Set<Instance> beyondQuota(Pool pool, Branch branch, BitSet dimensions) {
        if (!isExceeded(branch, dimensions)) {
            return Set.of();
        }
        Shelter shelter = new Shelter(dimensions);
        for (Workload workload : pool.workloads()) {
            Group group = workload.charge().group();
            if (!workload.charge().preemptible()
                    && workload.placedCount() > 0
                    && branch.group().contains(group)) {
                Iterables.addAll(
                        shelter.byGroup.get(group),
                        Iterables.partition(workload.placed(), workload.spec().gang() ? workload.placedCount() : 1));
            }
        }
        return Sets.newHashSet(Iterables.concat(shelter.uncovered(branch, new double[dimensions.length()])));
    }

    /** Adds what the branch covers to {@code coveredAbove}. */
    private List<List<Instance>> uncovered(Branch branch, double[] coveredAbove) {
        double[] covered = new double[coveredAbove.length];
        List<List<Instance>> candidates = new ArrayList<>(
                branch.own()
                        ? byGroup.get(branch.group())
                        : uncovered(branch.group().own(), covered));
        for (Group child : branch.own() ? List.<Group>of() : branch.group().children()) {
            candidates.addAll(uncovered(child.subtree(), covered));
        }
        candidates.sort(Comparator.comparingLong(Shelter::placedSeq));
        List<List<Instance>> left = new ArrayList<>();
        for (List<Instance> together : candidates) {
            Portion amount = together.get(0).workload().charge().portion().times(together.size());
            if (dimensions.stream()
                    .allMatch(d -> !branch.counts(amount, d)
                            || Group.within(covered[d] + amount.in(d), branch.fullQuota(d)))) {
                Arrays.setAll(covered, d -> covered[d] + amount.in(d));
            } else {
                left.add(together);
            }
        }
        Arrays.setAll(coveredAbove, d -> coveredAbove[d] + covered[d]);
        return left;
    }

    /** Not when its copy started, or a restart in place would cost it its shelter. */
    private static long placedSeq(List<Instance> together) {
        long first = Long.MAX_VALUE;
        for (Instance instance : together) {
            first = Math.min(first, instance.state().seat().sinceSeq());
        }
        return first;
    }
}
