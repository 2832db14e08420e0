package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import dev.berth.core.duty.Duty;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.placement.Search;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;

/** Serves the queue, one start at a time. */
public final class QueueServer extends Duty {
    private final Pool pool;
    private final Chooser chooser;
    private final WaitingQueue queue;
    private final RoomMaker roomMaker;
    private final Rounds rounds;
    private final Holds holds;
    /** The pass in which there was last nothing to do. Merely publishing its decisions does not change that. */
    private long idleInPass = -1;

    /** Where nothing could start, although a hold was yet to be given. */
    private long stalledAtSeq = -1;

    public QueueServer(Pool pool, Chooser chooser) {
        this.pool = pool;
        this.chooser = chooser;
        RoomFinder rooms = new RoomFinder(pool.nodes());
        this.queue = new WaitingQueue(pool, rooms);
        this.roomMaker = new RoomMaker(pool, chooser, rooms);
        Offers offers = new Offers(pool, queue, rooms, roomMaker, new Gangs(pool, chooser, roomMaker));
        this.rounds = new Rounds(pool, queue, offers, roomMaker);
        this.holds = new Holds(pool, queue, rooms, offers);
    }

    @Override
    public long nextTimerMs() {
        return holds.nextTimerMs();
    }

    @Override
    public void notice(Changes changes) {
        if (changes.anyShift()
                || changes.loosens()
                || !changes.booked().isEmpty()
                || changes.instances().any(Instance::isWaiting)) {
            idleInPass = -1;
        }
        queue.notice(changes);
        holds.notice(changes);
        if (roomMaker.notice(changes)) {
            queue.unparkAll();
        }
    }

    @Override
    public boolean step() {
        queue.catchUp();
        Instance lone = queue.lone();
        if (lone != null) {
            Placement placement = chooser.choose(Search.start(lone, null));
            if (placement != null) {
                Reseating.start(pool, lone, placement);
                return true;
            }
            queue.fileLone();
        }
        if (idleInPass == pool.inputSeq() || queue.isEmpty()) {
            return false;
        }
        if (queue.ageSome() || queue.settleOne()) {
            return true;
        }
        Offer offer = stalledAtSeq == pool.seq() ? null : rounds.next();
        Line.Ticket holder = holds.nextHolder(offer);
        if (holder != null) {
            boolean onlyTakesRoom = offer == null && pool.holds().of(HoldPlanner.groupOf(holder.instance())) == null;
            offer = holds.shorterThan(holder, offer);
            if (offer == null) {
                holds.grant(holder.instance());
                stalledAtSeq = onlyTakesRoom ? pool.seq() : -1;
                return true;
            }
        }
        if (offer == null) {
            idleInPass = pool.inputSeq();
            return false;
        }
        if (offer.plan() != null) {
            offer.plan().forEach(pool::record);
        } else {
            Line line = offer.line();
            Placement placement = chooser.choose(Search.start(
                    line.first(), line.shape().open.remainingOrHeld(pool.holds().slots())));
            Reseating.start(
                    pool,
                    line.first(),
                    requireNonNull(placement, "an offer has a candidate").servedIn(offer.round()));
        }
        return true;
    }
}
