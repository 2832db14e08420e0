package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.core.quota.Branch;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.GroupTree;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Pool;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Those that an instance of some group might reclaim from. It spares searches, so it errs towards too many.
 *
 * @param anyFirm whether work that is not preemptible might be among the victims
 */
public record Borrowers(Set<Group> groups, boolean anyFirm) {
    private static final Borrowers NONE = new Borrowers(Set.of(), false);

    /** For an instance that counts so much against its quota, or more. */
    public static Borrowers from(Pool pool, Group group, Portion least) {
        GroupTree tree = pool.ledger().tree();
        if (!pool.policy().reclaim() || !tree.hasGroups()) {
            return NONE;
        }
        Set<Group> groups = new HashSet<>();
        boolean anyFirm = false;
        for (Group fork = group; fork != null; fork = fork.parent()) {
            Branch own = Branch.below(fork, group);
            if (!own.mayFit(least)) {
                continue;
            }
            for (Branch other :
                    Iterables.concat(List.of(fork.own()), Lists.transform(fork.children(), Group::subtree))) {
                BitSet over = new BitSet();
                for (int d = 0; d < tree.divided() && !other.equals(own); d++) {
                    over.set(d, other.borrowed(d) > 0);
                }
                if (!over.isEmpty()) {
                    addAll(other, groups);
                    anyFirm |= Shelter.isExceeded(other, over);
                }
            }
        }
        return new Borrowers(groups, anyFirm);
    }

    private static void addAll(Branch branch, Set<Group> groups) {
        groups.add(branch.group());
        if (!branch.own()) {
            branch.group().children().forEach(child -> addAll(child.subtree(), groups));
        }
    }
}
