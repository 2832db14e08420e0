package dev.berth.replay.cause;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Reason;
import dev.berth.replay.cause.TracedDecision.Departure;
import dev.berth.replay.journal.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What explains one instance's latest decision, and what is known so far of its next. */
public final class InstanceTrace {
    /** Why it last joined the queue. */
    @Nullable
    CauseLink queued;
    /** The pass in which it did. */
    long queuedIn;
    /** Why its copy ended by itself. */
    @Nullable
    CauseLink ended;
    /** The request to move it. */
    @Nullable
    CauseLink ordered;
    /** Its host's latest confirmation. */
    @Nullable
    CauseLink confirmed;

    /** The timer that last ended its backoff. */
    @Nullable
    CauseLink backoffEnded;

    /** The timer that last let room be made for it again. */
    @Nullable
    CauseLink restraintEnded;

    /** The fact that gave its place other devices than its copy has. */
    @Nullable
    CauseLink assigned;

    /** Those of its copy. */
    List<String> devices = List.of();

    /** Whether its copy's failure banned the workload at once. */
    boolean fatal;

    /** Its copy's latest start. */
    @Nullable
    CauseLink started;

    boolean finished;

    @Nullable
    TracedDecision latest;

    @Nullable
    Cause asked;

    long askedIn;

    @Nullable
    CauseLink placed;

    @Nullable
    String seat;

    @Nullable
    String copy;

    @Nullable
    Departure departure;

    @Nullable
    Departure restart;

    @Nullable
    Departure handover;

    RoleTrace role = new RoleTrace();

    public RoleTrace role() {
        return role;
    }

    /** Its latest start or stop. */
    public @Nullable TracedDecision latest() {
        return latest;
    }

    /** The stop that left it waiting, unless it has been asked for anew since. */
    public @Nullable TracedDecision standingStop() {
        return latest != null
                        && latest.decision() instanceof Decision.Stop
                        && askedIn <= latest.link().passSeq()
                ? latest
                : null;
    }

    /** The placement whose start has yet to be published. */
    public @Nullable TracedDecision withheldStart() {
        return placed == null || copy != null ? null : new TracedDecision(placed, asked, placed, null);
    }

    /** Whether it is a job's instance whose work is done, whatever its stop said. */
    public boolean hasFinished() {
        return finished;
    }

    void finish() {
        finished = true;
    }

    /** The input that last asked for it. */
    public @Nullable Cause asked() {
        return asked;
    }

    @Nullable
    String copy() {
        return copy;
    }

    /** Why it is on its way out, if it is. */
    @Nullable
    Departure leaving() {
        return departure != null ? departure : restart != null ? restart : handover;
    }

    void ask(CauseLink why, long pass) {
        queued = why;
        queuedIn = pass;
        asked = why.root();
        askedIn = pass;
        handover = null;
        finished = false;
    }

    void adopt(String node, CauseLink why, long pass) {
        ask(why, pass);
        run(node);
        role = new RoleTrace();
        seat = node;
        started = null;
    }

    /** An instance that gets the node where it already runs never left, whatever was tried in between, unless it {@code shifts} to other devices. */
    void place(CauseLink link, String node, boolean shifts) {
        boolean returns = node.equals(copy) && !shifts;
        assigned = null;
        seat = node;
        placed = returns ? null : link;
        departure = returns ? null : departure;
        handover = queuedIn < link.passSeq() ? null : handover;
    }

    void leave(Departure left) {
        boolean forGood = left.reason().isForGood();
        finished |= left.reason() == Reason.FINISHED;
        if (left.node().equals(copy) || (copy != null && forGood)) {
            departure = left;
        }
        handover = forGood ? null : handover;
        seat = null;
        placed = null;
        queued = left.link();
        queuedIn = left.link().passSeq();
    }

    void restart(Departure due) {
        restart = due;
    }

    /** The fact that gave a stop its reason. */
    @Nullable
    Departure behind(Decision.Stop stop) {
        boolean restarts = restart != null
                && (departure == null || (restart.reason() == stop.reason() && departure.reason() != stop.reason()));
        return restarts ? restart : departure;
    }

    /** The fact that a start follows from, unless it only announces what runs. */
    @Nullable
    CauseLink behindStart() {
        if (copy != null) {
            return null;
        }
        return placed != null ? placed : handover == null ? null : handover.link();
    }

    TracedDecision stop(CauseLink link, Decision.Stop stop) {
        Departure left = behind(stop);
        TracedDecision published = new TracedDecision(link, asked, stop.to() == null ? null : placed, left);
        role.end();
        latest = published;
        handover = seat == null ? null : left;
        copy = null;
        departure = null;
        restart = null;
        return published;
    }

    TracedDecision start(CauseLink link, Decision.Start start, boolean earlierRun) {
        // An adopted copy may have been moved on in the same pass, and those facts are for the decisions that follow.
        boolean announces = copy != null;
        TracedDecision published = announces
                ? new TracedDecision(
                        link,
                        asked,
                        null,
                        null,
                        Announcement.of(started == null ? null : (Decision.Start) started.event(), start),
                        earlierRun)
                : new TracedDecision(link, asked, placed, handover, null, earlierRun);
        started = link;
        latest = published;
        devices = start.devices();
        if (!announces) {
            run(start.node());
        }
        return published;
    }

    private void run(String node) {
        copy = node;
        placed = null;
        departure = null;
        restart = null;
        handover = null;
        ended = null;
        fatal = false;
        assigned = null;
    }
}
