package dev.berth.core.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.admission.Admission;
import dev.berth.core.admission.GroupChecks;
import dev.berth.core.admission.PoolRemoval;
import dev.berth.core.duty.Duty;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Head.OpenPass;
import dev.berth.core.entity.Head.Phase;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Input;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.placement.Chooser;
import dev.berth.core.queue.Priorities;
import dev.berth.core.quota.Ledger;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Commit;
import dev.berth.core.state.Invariant;
import dev.berth.core.state.Pool;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a pool's passes: admits the input, decides until nothing changes, and publishes the net result. */
final class Passes {
    private final Pool pool;
    private final Chooser chooser;
    private final Admission admission;
    private final LoopGuard guard;
    private final BiFunction<Pool, Chooser, List<Duty>> deciding;
    private @Nullable Duties duties;
    private @Nullable OpenPass open;

    /** Whether folding keeps inherited priorities up to date. It does once somebody has needed them. */
    private boolean foldsPriorities;

    Passes(Pool pool, Head head, BiFunction<Pool, Chooser, List<Duty>> deciding) {
        this.deciding = deciding;
        this.guard = new LoopGuard(pool);
        this.pool = pool;
        this.open = head.open();

        this.chooser = new Chooser(pool);
        this.admission = new Admission(pool, chooser);
    }

    Head head() {
        return new Head(pool.seq(), pool.timeMs(), pool.rulesRevision(), pool.givenUpSeq(), pool.isRemoved(), open);
    }

    /** Made when first needed, which also brings inherited priorities up to date. */
    @CanIgnoreReturnValue
    Duties duties() {
        if (duties == null) {
            duties = new Duties(pool, deciding.apply(pool, chooser));
            foldsPriorities = false;
        }
        return duties;
    }

    void settlePriorities() {
        if (duties == null && !foldsPriorities) {
            Priorities.update(Changes.everything(pool));
            foldsPriorities = true;
        }
    }

    void begin(Input input, long timeMs, long work, BooleanSupplier timeIsUp, Consumer<Commit> out) {
        Invariant.check(open == null, "a pass is still open", head());
        duties();
        long inputSeq = openFor(input, timeMs);
        Ledger ledger = pool.ledger();
        try {
            boolean admitted = admission.admit(input, inputSeq, work);
            open = new OpenPass(inputSeq, admitted ? Phase.DECIDING : Phase.ADMITTING, 0, pool.seq());
        } catch (RefusedException refusal) {
            close(Event.Verdict.REFUSED, refusal.getMessage());
        }
        pool.expressions().forgetChecks();
        if (pool.ledger() != ledger) {
            // Even a policy that was only tried and taken back leaves new groups and accounts.
            duties = null;
        }
        resume(input, work - commit(out), timeIsUp, out);
    }

    void resume(Input input, long work, BooleanSupplier timeIsUp, Consumer<Commit> out) {
        pool.goOnWith(input);
        for (long left = work; open != null && left > 0; ) {
            step(open, input, left);
            left -= Math.max(1, commit(out));
            left = timeIsUp.getAsBoolean() ? 0 : left;
        }
    }

    private void step(OpenPass pass, Input input, long work) {
        if (pass.phase() == Phase.ADMITTING) {
            OptionalInt done = admission.resume((Request) input, pass.inputSeq(), pass.editsDone(), work);
            open = new OpenPass(
                    pass.inputSeq(), done.isPresent() ? Phase.ADMITTING : Phase.DECIDING, done.orElse(0), pool.seq());
        } else if (pass.phase() != Phase.DECIDING) {
            finish(pass, input);
        } else if (guard.isLooping(pass)) {
            open = guard.giveUp(pass) ? pass : pass.in(Phase.GIVING_UP);
        } else if (!duties().decide()) {
            open = pass.in(Phase.PUBLISHING);
        }
    }

    private void finish(OpenPass pass, Input input) {
        Decision next = duties().nextToPublish();
        long seq = pool.seq();
        if (pass.phase() == Phase.PUBLISHING
                && (next == null || duties().isInQuestion(next))
                && duties().reconsider()) {
            open = pool.seq() == seq ? pass : pass.in(Phase.DECIDING);
            return;
        }
        if (pass.phase() == Phase.GIVING_UP && !guard.isLooping(pass) && duties().pace()) {
            return;
        }
        if (next != null) {
            pool.record(next);
        } else if (!duties().close()) {
            if (input instanceof Request request && request.removePool()) {
                PoolRemoval.record(pool);
                duties = null;
            } else if (input instanceof Request request) {
                GroupChecks.warnOfUnknownDimensions(pool, request.policy());
                GroupChecks.warnOfFailingKeys(pool);
            }
            close(Event.Verdict.ACCEPTED, null);
        }
    }

    void fail(Input input, long timeMs, String cause, Consumer<Commit> out) {
        if (open == null) {
            openFor(input, timeMs);
        }
        close(Event.Verdict.FAILED, cause);
        commit(out);
    }

    void fold(Entry entry) {
        Invariant.check(entry.seq() == pool.seq() + 1, "an entry is out of sequence", entry.seq());
        duties = null;
        pool.advanceTo(entry.timeMs());
        pool.record(entry.event());
        if (foldsPriorities) {
            Priorities.update(Changes.of(pool.commit(), pool));
        } else {
            pool.commitUnseen();
        }
        if (entry.event() instanceof Event.Opened) {
            open = new OpenPass(entry.seq(), Phase.DECIDING, 0, entry.seq());
        } else if (entry.event() instanceof Event.Closed) {
            open = null;
        } else if (open != null) {
            open = new OpenPass(open.inputSeq(), Phase.DECIDING, 0, entry.seq());
        }
    }

    @CanIgnoreReturnValue
    private long openFor(Input input, long timeMs) {
        pool.advanceTo(timeMs);
        pool.record(new Event.Opened(input, Engine.RULES_REVISION));
        return pool.seq();
    }

    private void close(Event.Verdict verdict, @Nullable String cause) {
        pool.record(new Event.Closed(verdict, cause));
        open = null;
    }

    /** Gives the number of entries. */
    @CanIgnoreReturnValue
    private int commit(Consumer<Commit> out) {
        if (!pool.hasUncommitted()) {
            return 0;
        }
        Commit commit = pool.commit();
        if (duties != null && !commit.changesNothing() && !duties.follow(commit)) {
            duties = null;
        }
        out.accept(commit);
        return commit.entries().size();
    }
}
