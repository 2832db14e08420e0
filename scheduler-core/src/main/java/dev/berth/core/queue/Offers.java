package dev.berth.core.queue;

import dev.berth.core.fact.Event;
import dev.berth.core.fact.Round;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.quota.Account;
import dev.berth.core.quota.Caps;
import dev.berth.core.quota.Group;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds what the users of some groups can start next: by priority, then fair share, then arrival. */
final class Offers {
    private final Pool pool;
    private final WaitingQueue queue;
    private final OpenRoom room;
    private final RoomMaker roomMaker;
    private final Gangs gangs;
    private final List<Line> hopeless = new ArrayList<>();
    private @Nullable Offer best;

    /** The first of the user whose lanes are being walked. */
    private @Nullable Offer own;

    Offers(Pool pool, WaitingQueue queue, RoomFinder rooms, RoomMaker roomMaker, Gangs gangs) {
        this.room = new OpenRoom(pool, rooms);
        this.pool = pool;
        this.queue = queue;
        this.roomMaker = roomMaker;
        this.gangs = gangs;
    }

    /** Among users, the last round goes by fair share alone. */
    @Nullable
    Offer best(List<Group> groups, @Nullable Round round) {
        boolean byPriority = round != Round.AUTOREGROUP;
        Set<Workload> failed = new HashSet<>();
        Stretch.Era era = Stretch.Era.of(round, roomMaker.era());
        Predicate<Line> endsLane = line -> {
            if (own != null
                    ? own.turn().key.priority() > line.key.priority()
                    : best != null && isOutranked(line, best, byPriority)) {
                return true;
            }
            Offer offer = atTurnOf(line, round, failed);
            if (offer != null
                    && (own == null || line.head().isSeniorTo(own.turn().head()))) {
                own = offer;
            }
            return offer != null;
        };
        Predicate<Stretch> promising = stretch -> mayOffer(stretch, round);
        best = null;
        for (Group group : groups) {
            if (round != null && !mayOffer(group, round)) {
                continue;
            }
            for (UserLanes lanes : queue.lanes().of(group)) {
                own = null;
                lanes.byArrival().walk(promising, era, endsLane);
                lanes.bySize().walk(promising, era, endsLane);
                best = own != null && (best == null || compare(own, best, byPriority) < 0) ? own : best;
            }
        }
        for (Line line : hopeless) {
            // One that walks pass over for its size need not be woken, and so costs less in its lane.
            if (mayOffer(Stretch.of(line), round)) {
                queue.park(line);
            }
        }
        hopeless.clear();
        return best;
    }

    /** Of a job that goes by size: the first of its user and priority, itself included, that has a limit below this and passes the test. */
    @Nullable
    Offer equalShorterThan(Offer offer, long limitMs, Predicate<Workload> test) {
        own = null;
        queue.lanes()
                .of(offer.turn())
                .walk(stretch -> stretch.limitMs < limitMs && mayOffer(stretch, offer.round()), null, line -> {
                    if (line.key.priority() == offer.turn().key.priority()
                            && line.key.limitMs() < limitMs
                            && test.test(line.first().workload())) {
                        own = from(line, line, offer.round());
                    }
                    return own != null || line.key.priority() < offer.turn().key.priority();
                });
        return own;
    }

    /** False if surely none of the group's users can start anything in this round. */
    boolean mayOffer(Group group, Round round) {
        Stretch whole = queue.lanes().whole(group);
        return whole == null
                || whole.passes(stretch -> mayOffer(stretch, round), Stretch.Era.of(round, roomMaker.era()));
    }

    /** False if no line of the stretch can start in this round, going by its size. */
    private boolean mayOffer(Stretch stretch, @Nullable Round round) {
        Group group = stretch.first.key.charge().group();

        return stretch.anyExempt
                || stretch.anySize(size ->
                        (round != Round.OWN_QUOTA || group.own().mayFit(size.portion()))
                                && (((round == null || group.capPassedBy(size.portion(), Caps.in(round)) == null)
                                                && room.mayExist(stretch, size, roomMaker.era()))
                                        || roomMaker.mayHelp(group, stretch.first.key.priority(), size)));
    }

    /** Whether neither this line nor a later one of its user could beat the offer. */
    private boolean isOutranked(Line line, Offer best, boolean byPriority) {
        int lead = byPriority
                ? Integer.compare(line.key.priority(), best.turn().key.priority())
                : 0;
        Account account = line.key.charge().account();
        return lead < 0 || (lead == 0 && standing(pool, account, account.dominantUse()) > standing(best));
    }

    private int compare(Offer a, Offer b, boolean byPriority) {
        int order = byPriority
                ? Integer.compare(b.turn().key.priority(), a.turn().key.priority())
                : 0;
        order = order != 0 ? order : Double.compare(standing(a), standing(b));
        return order != 0
                ? order
                : Line.Ticket.ORDER.compare(a.turn().head(), b.turn().head());
    }

    private double standing(Offer offer) {
        Account account = offer.turn().key.charge().account();
        return standing(pool, account, account.dominantUse(offer.charge().demand()));
    }

    static double standing(Pool pool, Account account, double use) {
        return use * pool.averageUse(account) * account.factor();
    }

    /** What a workload needs is served just ahead of it, at its turn. */
    private @Nullable Offer atTurnOf(Line turn, @Nullable Round round, Set<Workload> failed) {
        Workload workload = turn.first().workload();
        Collection<Workload> planned = workload.links().isEmpty() || turn.key.displaced()
                ? null
                : queue.needsFirst().servedAt(workload);
        if (workload.links().isEmpty()
                || (planned == null
                        && NeedsFirst.waitingNeeds(workload, Set.of()).isEmpty())) {
            Offer offer = from(turn, turn, round);
            if (offer == null && isHopeless(turn)) {
                hopeless.add(turn);
            }
            return offer;
        }
        for (Workload needed : planned != null ? planned : NeedsFirst.inServingOrder(workload, failed)) {
            for (Line line : needed == workload ? List.of(turn) : queue.linesOf(needed)) {
                Offer offer = from(turn, line, round);
                if (offer != null) {
                    return offer;
                }
            }
            if (needed != workload && planned == null) {
                failed.add(needed);
            }
        }
        return null;
    }

    private @Nullable Offer from(Line turn, Line line, @Nullable Round round) {
        Instance instance = line.first();
        boolean fits = fits(line);
        if (!(fits || roomMaker.mayHelp(line.key.priority()))
                || !Candidacy.isServedIn(round, pool, instance)
                || !DependencyCount.mayStart(pool, instance.workload())) {
            return null;
        }
        List<Event> plan;
        if (instance.workload().spec().gang()) {
            plan = gangs.plan(instance.workload(), round);
        } else if (fits && !Candidacy.isCappedIn(round, pool, instance)) {
            return new Offer(turn, line, round, null);
        } else {
            plan = roomMaker.plan(line, round);
        }
        return plan == null ? null : new Offer(turn, line, round, plan);
    }

    /** Whether a node has room for its first, and no rule or hold is against that. */
    boolean fits(Line line) {
        BitSet held = pool.holds().slots();
        return line.shape().fits(held)
                || (line.shape().hasRoomOnAny(held)
                        && held.stream().anyMatch(Candidacy.of(pool, line.first())::fitsOn));
    }

    /** Whether only a change that wakes its shape could let it start. */
    private boolean isHopeless(Line line) {
        BitSet held = pool.holds().slots();
        boolean nowhere = !line.shape().fits(held) && !line.shape().hasRoomOnAny(held);
        return (nowhere && !roomMaker.mayHelp(line.key.priority()))
                || !DependencyCount.mayStart(pool, line.first().workload());
    }
}
