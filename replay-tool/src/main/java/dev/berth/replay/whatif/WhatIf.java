package dev.berth.replay.whatif;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Spelling;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.checkpoint.CheckpointingWriter;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Moments;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.UnknownNameException;
import dev.berth.replay.usage.Meter;
import dev.berth.replay.usage.Tally;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides a history again with something changed, and compares the two. */
public final class WhatIf {
    private final WhatIfChanges suppose;
    private final PoolHistory history;
    private final Engine shared;
    private final JobLengths lengths;
    private final Consumer<List<Entry>> saved;
    private final Set<Long> notLeftOut;
    private @Nullable Sides sides;
    private Comparison.@Nullable Difference first;
    private long failedPasses;
    private boolean olderRules;

    /** The meters' key is whether a workload is in focus. */
    private record Sides(long after, Meter<Boolean> recorded, Meter<Boolean> changed, Rerun rerun) {}

    private WhatIf(PoolHistory history, Origin origin, WhatIfChanges suppose, Consumer<List<Entry>> saved) {
        this.history = history;
        this.suppose = suppose;
        this.saved = saved;
        this.notLeftOut = new TreeSet<>(suppose.without());
        this.shared = origin.engine();
        this.lengths = new JobLengths(origin.entities());
    }

    /** With a writer, the changed history is also written there, from the last checkpoint that both have. */
    public static Comparison of(PoolHistory history, WhatIfChanges suppose, @Nullable CheckpointingWriter writer) {
        suppose.with().forEach(WhatIf::check);
        suppose.with().forEach(step -> checkPool(step, history.pool()));
        Origin origin = history.before(suppose.partings(), writer == null ? Origin.Need.POOL : Origin.Need.ALL);
        if (suppose.without().stream().anyMatch(seq -> seq <= origin.seq())) {
            throw new JournalException(history.reach() + ".");
        }
        if (writer != null) {
            writer.begin(history.pool(), origin);
        }
        WhatIf whatIf = new WhatIf(
                history, origin, suppose, writer == null ? pass -> {} : pass -> writer.append(history.pool(), pass));
        // A job that starts sooner ends before the record says how long it takes.
        JournalScan scan = history.read(origin, Moment.END, pass -> {
            whatIf.lengths.see(pass);
            history.holding(whatIf.lengths.bytes());
        });
        history.read(origin, new Moment.Seq(scan.lastSeq()), whatIf::see);
        return whatIf.finish(scan);
    }

    private static void check(Step step) {
        String place = step.file() + ":" + step.line() + ": step " + step.number();
        if (step.body() instanceof Step.Malformed malformed) {
            throw new JournalException(place + " is refused: " + malformed.refusal());
        }
        if (step.untilIdle()) {
            throw new JournalException(
                    place + " has untilIdle, but both histories cover the same time. Give only an advance.");
        }
        if (!step.silence().isEmpty() || !step.resume().isEmpty()) {
            throw new JournalException(place + " has silence or resume, but the record says which nodes reported."
                    + " To take a node away, use fenced.");
        }
    }

    private void see(Pass pass) {
        boolean leftOut = leavesOut(pass);
        if (sides == null && !leftOut && !partsAt(pass)) {
            history.fold(pass, shared);
            saved.accept(pass.entries());
            return;
        }
        if (sides == null) {
            sides = part(
                    suppose.from() == null
                            ? pass.timeMs()
                            : Moments.beginsMs(suppose.from(), shared.head(), pass.timeMs()));
        }
        boolean failed = pass.closed().verdict() == Event.Verdict.FAILED;
        failedPasses += failed ? 1 : 0;
        olderRules |= pass.opened().rulesRevision() != Engine.RULES_REVISION;
        sides.recorded().see(pass.entries());
        List<SequencedDecision> again = sides.rerun().follow(pass, !leftOut && !failed);

        compare(() -> Cause.of(pass), SequencedDecision.among(pass.entries()), again);
    }

    private static void checkPool(Step step, String pool) {
        if (step.pool() != null && !step.pool().equals(pool)) {
            throw new JournalException(step.file() + ":" + step.line() + ": step " + step.number() + " is for pool "
                    + step.pool() + ", and the history is that of " + pool + ". Choose one with --pool.");
        }
    }

    private boolean partsAt(Pass pass) {
        return suppose.from() != null
                ? suppose.from().isReachedBy(pass)
                : !suppose.set().isEmpty();
    }

    private boolean leavesOut(Pass pass) {
        for (long seq : notLeftOut) {
            if (seq > pass.seq() && seq <= pass.lastSeq()) {
                throw new JournalException("#" + seq + " is no input. It followed from #" + pass.seq() + " ("
                        + Cause.of(pass).summary() + "), which --without " + pass.seq() + " leaves out.");
            }
        }
        if (!notLeftOut.remove(pass.seq())) {
            return false;
        }
        if (pass.opened().input() instanceof Tick) {
            throw new JournalException(
                    "#" + pass.seq() + " is a timer, which would only fire again. Leave out what set it.");
        }
        if (sides == null && suppose.from() != null && !partsAt(pass)) {
            throw new JournalException("#" + pass.seq() + " comes before --from. Give an earlier --from, or none.");
        }
        return true;
    }

    private Sides part(long fromMs) {
        List<Entity> state = shared.entities();
        Function<WorkloadSpec, Boolean> inFocus = spec -> suppose.concerns(spec.name());
        Meter<Boolean> changed = new Meter<>(state, fromMs, inFocus);
        Rerun rerun = new Rerun(
                shared,
                state,
                suppose.set(),
                fromMs,
                lengths,
                saved.andThen(changed::see),
                bytes -> history.holding(bytes + lengths.bytes()));
        if (suppose.from() != null) {
            rerun.add(suppose.with());
        }
        return new Sides(shared.head().seq(), new Meter<>(state, fromMs, inFocus), changed, rerun);
    }

    private void compare(Supplier<Cause> input, List<SequencedDecision> recorded, List<SequencedDecision> again) {
        if (first == null && !(recorded.isEmpty() && again.isEmpty())) {
            List<DecisionView> lost = only(recorded, again);
            List<DecisionView> gained = only(again, recorded);
            if (!lost.isEmpty() || !gained.isEmpty()) {
                requireNonNull(sides).rerun().useOwnTimers();
            }
            lost.removeIf(it -> !suppose.concerns(it.workload()));
            gained.removeIf(it -> !suppose.concerns(it.workload()));
            if (!lost.isEmpty() || !gained.isEmpty()) {
                first = new Comparison.Difference(input.get(), lost, gained);
            }
        }
    }

    private static List<DecisionView> only(List<SequencedDecision> these, List<SequencedDecision> others) {
        Multiset<DecisionView> common = HashMultiset.create();
        others.forEach(it -> common.add(DecisionView.of(0, it.decision())));
        List<DecisionView> only = new ArrayList<>();
        for (SequencedDecision it : these) {
            if (!common.remove(DecisionView.of(0, it.decision()))) {
                only.add(DecisionView.of(it.seq(), it.decision()));
            }
        }
        return only;
    }

    private Comparison finish(JournalScan scan) {
        notLeftOut.forEach(seq -> new Moment.Seq(seq).checkWithin(scan.pool(), scan.lastSeq()));
        Objects.requireNonNullElse(suppose.from(), Moment.END).checkWithin(scan.pool(), scan.lastSeq());
        Sides both = sides != null ? sides : part(scan.lastMs());
        sides = both;
        Rerun rerun = both.rerun();
        if (suppose.from() == null) {
            rerun.add(suppose.with());
        }
        compare(
                () -> new Cause(
                        scan.lastSeq(),
                        Instant.ofEpochMilli(scan.lastMs()),
                        Cause.Kind.REQUEST,
                        null,
                        null,
                        null,
                        "the change, made after the last input"),
                List.of(),
                rerun.finish());
        if (!rerun.unused().isEmpty()) {
            throw new JournalException(
                    "--set " + rerun.unused().get(0) + " names no group, workload or weigher that pool " + scan.pool()
                            + " had in that time. Check its spelling.");
        }
        Map<String, List<String>> recorded = both.recorded().running();
        Map<String, List<String>> running = both.changed().running();
        Map<String, List<String>> wasPromoted = both.recorded().promoted();
        Map<String, List<String>> promoted = both.changed().promoted();
        Tally then = both.recorded().until(rerun.nowMs()).get(true);
        Tally now = both.changed().until(rerun.nowMs()).get(true);
        if (then == null && now == null && suppose.focus() != null) {
            throw new UnknownNameException("pool " + scan.pool() + " had no workload \"" + suppose.focus()
                    + "\" in that time. "
                    + Spelling.suggest(suppose.focus(), recorded.keySet()).orElse("Check its spelling."));
        }
        List<Comparison.Placement> differences = new TreeSet<>(Sets.union(recorded.keySet(), running.keySet()))
                .stream()
                        .map(name -> new Comparison.Placement(
                                name,
                                recorded.getOrDefault(name, List.of()),
                                running.getOrDefault(name, List.of()),
                                wasPromoted.getOrDefault(name, List.of()),
                                promoted.getOrDefault(name, List.of())))
                        .filter(it -> suppose.concerns(it.workload())
                                && !(it.recorded().equals(it.whatIf())
                                        && it.recordedPromoted().equals(it.whatIfPromoted())))
                        .toList();
        return new Comparison(
                scan.pool(),
                suppose.focus(),
                both.after(),
                both.changed().span(),
                first,
                totals(then, both.recorded()),
                totals(now, both.changed()),
                differences,
                running,
                rerun.hosts().dropped(),
                rerun.hosts().simulated(),
                notes(scan, rerun));
    }

    private static Comparison.Totals totals(@Nullable Tally counted, Meter<Boolean> meter) {
        Tally it = counted == null ? new Tally() : counted;
        return new Comparison.Totals(
                it.starts(),
                it.stops(),
                it.moves(),
                it.evictions(),
                it.promotions(),
                it.demotions(),
                meter.refused(),
                it.waiting(),
                it.waitingTime(),
                it.jobs(),
                meter.span().isZero() ? it.finalUse() : it.useOver(meter.span()),
                it.finalUse());
    }

    private List<String> notes(JournalScan scan, Rerun rerun) {
        SimulatedHosts hosts = rerun.hosts();
        List<String> notes = new ArrayList<>(scan.notes());
        if (hosts.dropped() > 0 || hosts.simulated() > 0) {
            notes.add(Figures.count(hosts.dropped(), "recorded ack") + " no longer fitted, and simulated hosts sent "
                    + hosts.simulated() + ". They confirm at once, and end a job after as long as it really ran");
        }
        suppose.set()
                .forEach(assignment -> assignment.scaledDown(rerun.engine()).ifPresent(notes::add));
        if (suppose.from() == null && !suppose.with().isEmpty()) {
            notes.add("the steps of --with came after the last input, so they changed nothing before it. To add them"
                    + " earlier, give --from");
        }
        if (rerun.ignoresStrategy()) {
            notes.add("the pool has weighers, which replace any strategy. Add --set weighers=null to try the strategy");
        }
        if (failedPasses > 0) {
            notes.add("the engine failed on " + Figures.count(failedPasses, "recorded input") + ", left out here");
        }
        if (olderRules) {
            notes.add("earlier rules decided the record, so some differences may come from the rules alone");
        }
        return notes;
    }
}
