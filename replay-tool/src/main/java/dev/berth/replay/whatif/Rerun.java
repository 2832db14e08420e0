package dev.berth.replay.whatif;

import dev.berth.client.steps.Step;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.Pass;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The history that never happened: a fork with its own clock, timers and hosts. */
final class Rerun {
    /** A decision, with the facts of its pass and what the hosts keep of it. */
    private static final int BYTES_A_DECISION = 600;

    private record Added(long atMs, Step step) {}

    /** The pool of the record, which is kept up only while its timers are used. */
    private final Engine recorded;

    private final Variant variant;
    private final SimulatedHosts hosts;
    private final Consumer<List<Entry>> out;
    private final LongConsumer holding;
    private final RecordedTurns turns;
    private final Deque<Added> added = new ArrayDeque<>();
    private final List<SequencedDecision> decided = new ArrayList<>();
    private long nowMs;
    /**
     * A live timer fires a little late, or inside another input's pass. Until something may have moved the timers, the
     * recorded ones are used, so that this lateness is not shown as a difference.
     */
    private boolean ownTimers;

    /**
     * @param recorded the pool of that {@code state}, which this goes on to fold
     * @param out is given each pass of the changed history
     * @param holding is told before each pass how many bytes it will then hold, and may throw
     */
    Rerun(
            Engine recorded,
            List<Entity> state,
            List<Assignment> assignments,
            long fromMs,
            JobLengths lengths,
            Consumer<List<Entry>> out,
            LongConsumer holding) {
        this.recorded = recorded;
        this.holding = holding;
        variant = new Variant(state, assignments);
        hosts = new SimulatedHosts(state, lengths);
        this.out = out;
        turns = new RecordedTurns(state);
        nowMs = fromMs;
        ownTimers = assignments.stream().anyMatch(Assignment::movesTimers);
        List<Entry> pass = variant.begin(
                variant.engine().head().seq() == 0
                        ? fromMs
                        : variant.engine().head().timeMs());
        if (Variant.refusal(pass) != null) {
            throw new JournalException("--set is refused: " + Variant.refusal(pass));
        }
        note(pass);
    }

    SimulatedHosts hosts() {
        return hosts;
    }

    Engine engine() {
        return variant.engine();
    }

    List<Assignment> unused() {
        return variant.unused();
    }

    boolean ignoresStrategy() {
        return variant.ignoresStrategy();
    }

    long nowMs() {
        return nowMs;
    }

    void useOwnTimers() {
        ownTimers = true;
    }

    /** Takes the steps from now on, each after its {@code advance}. */
    void add(List<Step> steps) {
        long atMs = nowMs;
        for (Step step : steps) {
            atMs += step.advance() == null ? 0 : step.advance().toMillis();
            added.add(new Added(atMs, step));
            ownTimers = true;
        }
    }

    /** Goes on to the pass's time and, if it is {@code taken}, decides its input. Gives what was published on the way. */
    List<SequencedDecision> follow(Pass pass, boolean taken) {
        ownTimers |= !taken;
        if (pass.opened().input() instanceof Tick tick) {
            advanceTo(pass.timeMs() - 1);
            // Hosts must know what the record's timers decided before they answer for the same decisions here.
            seeRecorded(pass);
            nowMs = Math.max(nowMs, pass.timeMs());
            note(decide(tick));
            turns.see(pass);
            advanceTo(nowMs);
        } else {
            advanceTo(pass.timeMs());
            Input input = taken ? refitted(pass) : null;
            seeRecorded(pass);
            note(input == null ? List.of() : decide(input));
            turns.see(pass);
        }
        confirm();
        return drain();
    }

    /** Takes the added steps that are left. */
    List<SequencedDecision> finish() {
        if (!added.isEmpty()) {
            turns.end();
        }
        advanceTo(added.isEmpty() ? nowMs : added.getLast().atMs());
        return drain();
    }

    private @Nullable Input refitted(Pass pass) {
        Input input = pass.opened().input();
        if (input instanceof Ack ack) {
            return hosts.fitting(List.of(ack), pass).stream().findFirst().orElse(null);
        }
        if (input instanceof Request it && !it.acks().isEmpty() && pass.closed().verdict() == Event.Verdict.ACCEPTED) {
            return it.toBuilder().acks(hosts.fitting(it.acks(), pass)).build();
        }
        return input;
    }

    private void advanceTo(long targetMs) {
        while (true) {
            confirm();
            long timer = nextTimerMs();
            long step = added.isEmpty() ? Long.MAX_VALUE : added.getFirst().atMs();
            long next = Math.min(Math.min(timer, step), hosts.nextEndingMs());
            nowMs = Math.max(nowMs, Math.min(next, targetMs));
            if (next > targetMs) {
                return;
            }
            if (next == timer) {
                fire(timer);
            } else if (next == step) {
                take(added.removeFirst().step());
            } else {
                Ack ending = hosts.takeEnding();
                note(ending == null ? List.of() : decide(ending));
            }
        }
    }

    /** While both histories' rebalances rest, the next turn comes at the record's tick, and not ahead of other inputs. */
    private long nextTimerMs() {
        if (turns.nextIsPutOff() && variant.engine().rebalanceRests()) {
            return Long.MAX_VALUE;
        }
        if (!ownTimers && variant.engine().holds().isEmpty()) {
            return Long.MAX_VALUE;
        }
        long dueMs = variant.engine().nextTimerMs().orElse(Long.MAX_VALUE);
        // Any setting may change a hold, and so its timer, without changing a decision. No recorded tick comes for
        // that.
        return ownTimers || dueMs < recorded.nextTimerMs().orElse(Long.MAX_VALUE) ? dueMs : Long.MAX_VALUE;
    }

    private void seeRecorded(Pass pass) {
        hosts.seeRecorded(pass);
        if (!ownTimers) {
            pass.foldInto(recorded);
        }
    }

    private void fire(long timerMs) {
        List<Entry> pass = decide(new Tick());
        if (pass.size() == 2 && variant.engine().nextTimerMs().equals(OptionalLong.of(timerMs))) {
            throw new IllegalStateException("the timer at " + timerMs + " fired and is still due");
        }
        note(pass);
    }

    private void take(Step step) {
        List<Entry> pass = decide(((Step.Valid) step.body()).request());
        if (Variant.refusal(pass) != null) {
            throw new JournalException(step.file() + ":" + step.line() + ": step " + step.number()
                    + " is refused at that point of the history: " + Variant.refusal(pass));
        }
        note(pass);
    }

    private void confirm() {
        for (Ack ack = hosts.nextConfirmation(); ack != null; ack = hosts.nextConfirmation()) {
            note(decide(ack));
        }
    }

    private List<Entry> decide(Input input) {
        long growth = input instanceof Request request ? engine().growthBytes(request) : 0;
        holding.accept(engine().footprintBytes()
                + (ownTimers ? 0 : recorded.footprintBytes())
                + growth
                + (long) decided.size() * BYTES_A_DECISION);
        return variant.decide(input, nowMs);
    }

    private void note(List<Entry> pass) {
        hosts.seeVariant(pass);
        if (!pass.isEmpty()) {
            out.accept(pass);
        }
        decided.addAll(SequencedDecision.among(pass));
    }

    private List<SequencedDecision> drain() {
        List<SequencedDecision> all = List.copyOf(decided);
        decided.clear();
        return all;
    }
}
