package dev.berth.replay.whatif;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.berth.client.json.DecisionView;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Tick;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides a history again with something changed, in one reading, and compares the two. */
public final class WhatIf {
    private final WhatIfChanges suppose;
    private final Engine shared = Engine.empty();
    private final Set<Long> notLeftOut;
    private @Nullable Sides sides;
    private Comparison.@Nullable Difference first;
    private long failedPasses;
    private boolean olderRules;

    private record Sides(long after, long fromMs, HistoryTotals recorded, Rerun rerun) {}

    private WhatIf(WhatIfChanges suppose) {
        this.suppose = suppose;
        this.notLeftOut = new TreeSet<>(suppose.without());
    }

    /** The {@code pool} is as for {@link JournalScan}. */
    public static Comparison of(Journal journal, @Nullable String pool, WhatIfChanges suppose) {
        suppose.with().forEach(WhatIf::check);
        WhatIf whatIf = new WhatIf(suppose);
        return whatIf.finish(JournalScan.of(journal, pool, Moment.END, whatIf::see));
    }

    private static void check(Step step) {
        String place = step.file() + ":" + step.line() + ": step " + step.number();
        if (step.body() instanceof Step.Malformed malformed) {
            throw new JournalException(place + " is refused: " + malformed.refusal());
        }
        if (!step.silence().isEmpty() || !step.resume().isEmpty()) {
            throw new JournalException(place + " has silence or resume, but the record says which nodes reported."
                    + " To take a node away, use fenced.");
        }
    }

    private void see(Pass pass) {
        if (pass.seq() == 1) {
            suppose.with().forEach(step -> checkPool(step, pass.pool()));
        }
        boolean leftOut = leavesOut(pass);
        if (sides == null && !leftOut && !partsAt(pass)) {
            pass.foldInto(shared);
            return;
        }
        if (sides == null) {
            sides = part(pass.timeMs());
        }
        boolean failed = pass.closed().verdict() == Event.Verdict.FAILED;
        failedPasses += failed ? 1 : 0;
        olderRules |= pass.opened().rulesRevision() != Engine.RULES_REVISION;
        sides.recorded().see(pass.entries());
        List<SequencedDecision> again = sides.rerun().follow(pass, !leftOut && !failed);
        compare(() -> Cause.of(pass), SequencedDecision.among(pass.entries()), again);
    }

    private void checkPool(Step step, String pool) {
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
        Rerun rerun = new Rerun(state, suppose.set(), fromMs);
        if (suppose.from() != null) {
            rerun.add(suppose.with());
        }
        return new Sides(shared.head().seq(), fromMs, new HistoryTotals(state, fromMs), rerun);
    }

    private void compare(Supplier<Cause> input, List<SequencedDecision> recorded, List<SequencedDecision> again) {
        if (first == null && !(recorded.isEmpty() && again.isEmpty())) {
            List<DecisionView> lost = only(recorded, again);
            List<DecisionView> gained = only(again, recorded);
            if (!lost.isEmpty() || !gained.isEmpty()) {
                first = new Comparison.Difference(input.get(), lost, gained);
                requireNonNull(sides).rerun().useOwnTimers();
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
        Map<String, List<String>> running = rerun.totals().running();
        List<Comparison.Placement> differences = new TreeSet<>(Sets.union(recorded.keySet(), running.keySet()))
                .stream()
                        .map(name -> new Comparison.Placement(
                                name, recorded.getOrDefault(name, List.of()), running.getOrDefault(name, List.of())))
                        .filter(it -> !it.recorded().equals(it.whatIf()))
                        .toList();
        return new Comparison(
                scan.pool(),
                both.after(),
                Duration.ofMillis(rerun.nowMs() - both.fromMs()),
                first,
                both.recorded().until(rerun.nowMs()),
                rerun.totals().until(rerun.nowMs()),
                differences,
                running,
                rerun.hosts().dropped(),
                rerun.hosts().simulated(),
                notes(scan, rerun));
    }

    private List<String> notes(JournalScan scan, Rerun rerun) {
        SimulatedHosts hosts = rerun.hosts();
        List<String> notes = new ArrayList<>(scan.notes());
        if (hosts.dropped() > 0 || hosts.simulated() > 0) {
            notes.add(Figures.count(hosts.dropped(), "recorded ack") + " no longer fitted, and simulated hosts sent "
                    + hosts.simulated() + ". They confirm at once, and end a job after as long as it really ran");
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
