package dev.berth.replay.why;

import dev.berth.core.model.Policy;
import dev.berth.core.report.GroupUse;
import dev.berth.replay.why.Proposals.Proposal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds the least that a group's quota must be for an outcome, by deciding again. It searches the first dimension that the group borrows, and gives it what it uses of the others. */
final class SmallestQuota {
    /** Quotas that add up to more than the pool are scaled down, so one may have to be far above the group's use. */
    private static final int MOST_DOUBLINGS = 8;

    private final GroupSettings settings;
    private final List<GroupUse.InDimension> borrowed;
    private final Function<Proposal, Optional<Remedy>> trial;
    private int trialsLeft;

    SmallestQuota(Policy policy, GroupUse group, int mostTrials, Function<Proposal, Optional<Remedy>> trial) {
        this.settings = new GroupSettings(policy, group);
        this.borrowed =
                group.dimensions().stream().filter(in -> in.borrowed() > 0).toList();
        this.trialsLeft = mostTrials;
        this.trial = trial;
    }

    /** If the trials run out, it gives the least that was found to work, and does not call it the smallest. */
    Optional<Remedy> find() {
        long fails = (long) Math.floor(borrowed.get(0).subtreeQuota() * 1000);
        long works = Math.max(fails + 1, Math.round(borrowed.get(0).subtreeUse() * 1000));
        Optional<Remedy> best = at(works);
        for (int doublings = 0; best.isEmpty(); doublings++) {
            if (doublings == MOST_DOUBLINGS || trialsLeft == 0) {
                return best;
            }
            fails = works;
            works *= 2;
            best = at(works);
        }
        // Most often it is just what the group uses.
        for (long next = works - 1; works - fails > 1 && trialsLeft > 0; next = fails + (works - fails) / 2) {
            Optional<Remedy> tried = at(next);
            if (tried.isPresent()) {
                works = next;
                best = tried;
            } else {
                fails = next;
            }
        }
        Remedy it = best.orElseThrow();
        return works - fails > 1
                ? best
                : Optional.of(new Remedy(
                        it.set(),
                        null,
                        it.from(),
                        works / 1000.0,
                        it.node(),
                        it.outcome() + "; no smaller quota would do",
                        it.decisions()));
    }

    private Optional<Remedy> at(long thousandths) {
        trialsLeft--;
        Map<String, Long> quota = new TreeMap<>();
        borrowed.forEach(in -> quota.put(in.dimension(), Math.round(in.subtreeUse() * 1000)));
        quota.put(borrowed.get(0).dimension(), thousandths);
        return trial.apply(settings.quota(quota));
    }
}
