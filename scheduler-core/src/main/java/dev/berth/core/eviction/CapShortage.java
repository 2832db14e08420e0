package dev.berth.core.eviction;

import com.google.common.collect.Iterables;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.state.Instance;
import java.util.ArrayList;
import java.util.List;

/** By how much a newcomer would pass the caps of its group and those above it, as victims are counted in and out. */
final class CapShortage {
    private static final class Cap {
        final Group group;
        final int dimension;
        final double most;
        double use;

        Cap(Group group, int dimension, double most, double use) {
            this.group = group;
            this.dimension = dimension;
            this.most = most;
            this.use = use;
        }

        boolean isPassed() {
            return !Group.within(use, most);
        }

        double heldBy(Instance victim) {
            Charge charge = victim.workload().charge();
            return group.contains(charge.group()) ? charge.portion().in(dimension) : 0;
        }
    }

    private final List<Cap> passed = new ArrayList<>();

    CapShortage(Charge newcomer, Caps caps) {
        Portion wanted = newcomer.portion();
        for (Group at = newcomer.group(); at != null; at = at.parent()) {
            for (int d = 0; d < wanted.size(); d++) {
                if (at.isCapPassedBy(wanted, d, caps)) {
                    passed.add(new Cap(at, d, at.cap(d, caps), at.subtree().use(d) + wanted.in(d)));
                }
            }
        }
    }

    boolean isMet() {
        return !Iterables.any(passed, Cap::isPassed);
    }

    boolean isEasedBy(Instance victim) {
        return Iterables.any(passed, cap -> cap.isPassed() && cap.heldBy(victim) > 0);
    }

    /** Counts the victim as gone, or with a {@code sign} of -1 as back. */
    void free(Instance victim, int sign) {
        passed.forEach(cap -> cap.use -= sign * cap.heldBy(victim));
    }
}
