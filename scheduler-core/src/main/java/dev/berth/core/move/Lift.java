package dev.berth.core.move;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Tally;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Instances taken off their nodes for a move, with the hard {@code with} followers that this left without a target. */
public final class Lift {
    private final Pool pool;
    private final List<Instance> lifted = new ArrayList<>();
    private final List<Instance> followers = new ArrayList<>();
    private boolean leavesOneBehind;

    /** The movers go with the reason, and their followers as {@code together}. */
    Lift(Pool pool, List<Instance> movers, Reason reason, @Nullable String cause) {
        this.pool = pool;
        add(movers, reason, cause);
    }

    /** Takes them and their followers off as a move would, for an explanation to look at what is left. */
    public static void takeOff(Pool pool, List<Instance> movers) {
        new Lift(pool, List.of(), Reason.MANUAL, null).add(movers, Reason.MANUAL, null);
    }

    void add(List<Instance> movers, Reason reason, @Nullable String cause) {
        int from = lifted.size();
        movers.forEach(mover -> lift(mover, reason, cause));
        for (int i = from; i < lifted.size(); i++) {
            Instance target = lifted.get(i);
            for (Link link : Links.pointingAt(
                    target.workload(),
                    other -> other.isHard(Link.Kind.WITH) && other.owner().placedCount() > 0)) {
                takeOffStranded(link, target);
            }
        }
    }

    private void takeOffStranded(Link link, Instance target) {
        Domains domains = pool.nodes().domains(link.rule().by());
        int domain = domains.of(pool.nodes().get(target.home()).slot());
        if (domain == Domains.NONE || Links.occupied(link.targets(), domains).get(domain)) {
            return;
        }
        for (Instance follower : ImmutableList.copyOf(Iterables.filter(
                link.owner().placed(), placed -> domains.of(placed.node().slot()) == domain))) {
            if (follower.isFixed()) {
                leavesOneBehind = true;
            } else {
                lift(follower, Reason.TOGETHER, target.workload().name());
                followers.add(follower);
            }
        }
    }

    private void lift(Instance instance, Reason reason, @Nullable String cause) {
        pool.record(instance.leave(reason, cause));
        lifted.add(instance);
    }

    /** The movers, then the followers. */
    List<Instance> all() {
        return lifted;
    }

    /** Whether a follower is frozen, and so could not come along. */
    boolean leavesOneBehind() {
        return leavesOneBehind;
    }

    /** Whether a running job would lose what it runs after. Ask before anything is placed again. */
    boolean interruptsAJob() {
        for (Instance instance : lifted) {
            for (Link link : Links.pointingAt(
                    instance.workload(),
                    other -> other.kind() == Link.Kind.AFTER && other.owner().isJob())) {
                Workload job = link.owner();
                boolean runs = job.placedCount() > 0 || lifted.stream().anyMatch(other -> other.workload() == job);
                if (runs
                        && job.spec().after().stream()
                                .anyMatch(entry -> !entry.startOnly()
                                        && entry.workloads()
                                                .contains(instance.workload().name())
                                        && new Tally(pool, job, entry, Tally.Counting.PLACED).total()
                                                < entry.count())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Places the followers where they can go, and says whether all of them could. */
    @CanIgnoreReturnValue
    boolean settleFollowers(Chooser chooser) {
        return settleFollowers(chooser, follower -> true);
    }

    /** For a move that has started others meanwhile, which may have taken a follower's counters or quota. */
    @CanIgnoreReturnValue
    boolean settleFollowers(Chooser chooser, Predicate<Instance> mayStart) {
        List<Instance> left = new ArrayList<>(followers);
        int before = Integer.MAX_VALUE;
        // One may need another that comes later in the list.
        while (!left.isEmpty() && left.size() < before) {
            before = left.size();
            for (Iterator<Instance> next = left.iterator(); next.hasNext(); ) {
                Instance follower = next.next();
                InstanceFact.Placed placed = mayStart.test(follower) ? chooser.choose(Search.move(follower)) : null;
                if (placed != null) {
                    pool.record(placed);
                    next.remove();
                }
            }
        }
        return left.isEmpty();
    }

    /** Whether everything that was lifted has what it runs after, {@code startOnly} entries too. */
    boolean allMayStart() {
        return lifted.stream().allMatch(instance -> Tally.mayStart(pool, instance.workload()));
    }
}
