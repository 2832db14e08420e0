package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Hold;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Charge;
import dev.berth.core.quota.Group;
import dev.berth.core.quota.Portion;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives each group's hold to the first in its line that has waited long enough, and lacks at most room. */
final class Holds {
    /** So that, of two users who run nothing, the one who has used less goes first. */
    private static final long ONE_UNIT = 1_000;

    /** A place in one group's line. */
    private record Turn(int priority, double standing, Line.Ticket ticket) {
        static final Comparator<Turn> ORDER = Comparator.comparingInt(Turn::priority)
                .reversed()
                .thenComparingDouble(Turn::standing)
                .thenComparing(Turn::ticket, Line.Ticket.ORDER);

        boolean isAheadOf(@Nullable Turn other) {
            return other == null || ORDER.compare(this, other) < 0;
        }
    }

    private final Pool pool;
    private final WaitingQueue queue;
    private final RoomFinder rooms;
    private final Offers offers;
    private final Set<Workload> gangsThatNeverFit = new HashSet<>();

    /** While there are holds, for each group an entry of the latest pass that gave one of its instances another seat or definition. */
    private final Map<Group, Long> changedSeqs = new HashMap<>();

    /** While a group's line is searched: the turn to beat. */
    private @Nullable Turn bound;

    private Line.@Nullable Ticket found;

    Holds(Pool pool, WaitingQueue queue, RoomFinder rooms, Offers offers) {
        this.rooms = rooms;
        this.pool = pool;
        this.queue = queue;
        this.offers = offers;
    }

    void notice(Changes changes) {
        if (!gangsThatNeverFit.isEmpty() && changes.loosens()) {
            gangsThatNeverFit.clear();
        }
        for (Instance instance : pool.holds().isEmpty() ? Set.<Instance>of() : changes.instances()) {
            long seq = Math.max(
                    instance.state().seat().sinceSeq(),
                    instance.workload().state().changedSeq());
            if (seq > pool.inputSeq() && !instance.isGone()) {
                changedSeqs.put(instance.workload().charge().group(), seq);
            }
        }
    }

    /** Else nothing that lacks room could fit once jobs end, and nothing is passed by smaller jobs. */
    private boolean mayBeOfUse() {
        return pool.counts().anyJobIsPlaced()
                || pool.counts().anyHasTimeLimit()
                || !pool.holds().isEmpty();
    }

    private long overdueSinceMs() {
        return pool.timeMs() - pool.policy().holdAfter().toMillis();
    }

    long nextTimerMs() {
        Long since = mayBeOfUse() ? queue.times().firstAfter(overdueSinceMs()) : null;
        return since == null ? Timers.NEVER : since + pool.policy().holdAfter().toMillis();
    }

    /** The first that is ahead of the next start, and is to have its group's hold. */
    Line.@Nullable Ticket nextHolder(@Nullable Offer offer) {
        if (!mayBeOfUse() || !queue.times().anySince(overdueSinceMs())) {
            return null;
        }
        Line.Ticket start = offer == null ? null : offer.turn().head();
        Line.Ticket first = null;
        for (Group group : Sets.union(queue.lanes().groups(), queue.parked().groups())) {
            Hold hold = pool.holds().of(group.key());
            boolean starts = start != null && groupOf(start) == group;
            if ((hold == null || mayMove(group, hold, offer))
                    && !isAtCap(group)
                    && (starts || isAhead(group, false, start))) {
                Line.Ticket own = firstOf(group, hold, starts ? start : null, offer != null);
                first = own != null
                                && (starts || isAhead(group, borrows(own), start))
                                && isAhead(group, borrows(own), first)
                        ? own
                        : first;
            }
        }
        return first;
    }

    /** Between groups, own quota goes first, and then the groups' order. */
    private boolean isAhead(Group group, boolean borrows, Line.@Nullable Ticket other) {
        if (other == null) {
            return true;
        }
        return borrows != borrows(other)
                ? !borrows
                : pool.ledger().keys().servingOrder().compare(group, groupOf(other)) < 0;
    }

    private boolean borrows(Line.Ticket ticket) {
        return HoldRule.borrows(pool, ticket.instance());
    }

    private static Group groupOf(Line.Ticket ticket) {
        return ticket.line().key.charge().group();
    }

    /**
     * Fair share drifts with time, which alone moves nothing: it takes a timer, a change in the group, or a start that is the group's.
     * Whom another group's hold is for does not bear on the next start.
     */
    private boolean mayMove(Group group, Hold hold, @Nullable Offer offer) {
        return offer != null
                ? offer.turn().key.charge().group() == group
                : pool.ticks() || Math.max(hold.sinceSeq(), changedSeqs.getOrDefault(group, 0L)) > pool.inputSeq();
    }

    /** Whether a cap keeps back even the smallest that waits. */
    private boolean isAtCap(Group group) {
        Portion active = queue.lanes().smallest(group);
        Portion parked = queue.parked().smallest(group);
        Portion least = active == null ? parked : parked == null ? active : active.atMost(parked);
        return least == null
                || pool.ledger().capPassedBy(group, least, pool.ledger().capsOf(group)) != null;
    }

    /**
     * Before a free hold is given, the next holder's equals start if they are shorter than it, and than the wait that it has had.
     * It loses less than either, once, and they would else wait out its whole run.
     */
    @Nullable
    Offer shorterThan(Line.Ticket next, @Nullable Offer offer) {
        Line.Key key = next.line().key;
        return offer == null
                        || !key.bySize()
                        || pool.holds().of(key.charge().group().key()) != null
                        || !offer.turn().key.bySize()
                        || offer.turn().key.charge().account() != key.charge().account()
                        || offer.turn().key.priority() != key.priority()
                ? null
                : offers.equalShorterThan(
                        offer,
                        Math.min(key.limitMs(), pool.timeMs() - next.sinceMs()),
                        other -> HoldRule.leavesShare(pool, other, next.instance()));
    }

    void grant(Instance holder) {
        HoldPlan plan = requireNonNull(HoldPlanner.ofNewcomer(pool, holder).best());
        pool.record(new PoolFact.HoldSet(
                HoldPlanner.groupOf(holder), holder.id(), plan.nodes(), plan.fromMs(pool.timeMs()), pool.seq() + 1));
    }

    /** The group's first that may have its hold, if that is ahead of both the holder and the group's next start. */
    private Line.@Nullable Ticket firstOf(
            Group group, @Nullable Hold hold, Line.@Nullable Ticket start, boolean anyStarts) {
        bound = start == null ? null : turnOf(start);
        if (hold != null) {
            Turn holder = turnOf(
                    requireNonNull(queue.ticket(requireNonNull(pool.holds().holderOf(hold)))));
            bound = holder.isAheadOf(bound) ? holder : bound;
        }
        found = null;
        long overdue = overdueSinceMs();
        for (UserLanes lanes :
                Iterables.concat(queue.lanes().of(group), queue.parked().of(group))) {
            for (Lane lane : lanes.both()) {
                lane.walk(stretch -> mayHaveHolder(stretch, overdue), null, line -> {
                    consider(line, overdue, anyStarts);
                    return false;
                });
            }
        }
        return found;
    }

    private boolean mayHaveHolder(Stretch stretch, long overdue) {
        Charge charge = stretch.first.key.charge();
        Caps caps = pool.ledger().capsOf(charge.group());
        return stretch.earliestMs <= overdue
                && turnOf(stretch.senior).isAheadOf(bound)
                && stretch.anySize(size -> (stretch.anyExempt
                                || charge.group().capPassedBy(size.portion(), caps) == null)
                        && rooms.anyOnceJobsEnd(
                                size.demand(),
                                slot -> pool.holds().takes(slot, charge.group().key())));
    }

    private void consider(Line line, long overdue, boolean anyStarts) {
        Line.Ticket ticket = line.key.holder() ? null : line.firstWaitingSince(overdue);
        Turn turn = ticket == null ? null : turnOf(ticket);
        // One that could start now needs the hold only if smaller jobs would go first.
        if (turn != null
                && turn.isAheadOf(bound)
                && mayHold(line, turn.ticket.instance(), anyStarts && line.key.bySize())) {
            bound = turn;
            found = ticket;
        }
    }

    private boolean mayHold(Line line, Instance instance, boolean evenIfItFits) {
        Workload workload = instance.workload();
        if (!DependencyCount.mayStart(pool, workload)
                || Candidacy.quotaObstacle(pool, instance, instance.workload().together()) != null) {
            return false;
        }
        if (!workload.spec().gang()) {
            return line.shape().fitsOnceJobsEnd()
                    && (evenIfItFits || !offers.fits(line))
                    && (!pool.holds().mayBeFull()
                            || HoldPlanner.ofNewcomer(pool, instance).exists());
        }
        HoldPlanner planner = HoldPlanner.ofNewcomer(pool, instance);
        if (gangsThatNeverFit.contains(workload) || planner.best() == null) {
            gangsThatNeverFit.add(workload);
            return false;
        }
        return evenIfItFits || !planner.fitsNow();
    }

    private Turn turnOf(Line.Ticket ticket) {
        Line.Key key = ticket.line().key;
        Account account = key.charge().account();
        return new Turn(key.priority(), Offers.standing(pool, account, account.dominantUse() + ONE_UNIT), ticket);
    }
}
