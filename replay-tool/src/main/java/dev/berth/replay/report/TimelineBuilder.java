package dev.berth.replay.report;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.report.Timeline.Mark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;

/**
 * Turns a pool's passes into a timeline of the latest. It holds only those that will be shown: earlier ones are folded
 * as they fall out, to set the scene.
 */
final class TimelineBuilder {
    /**
     * What keeps a page small and its making quick.
     *
     * @param work how many nodes may be looked at in all, as each explanation looks at every one
     */
    record Limits(int decisions, int entries, long work) {
        static final Limits USUAL = new Limits(20_000, 500_000, 15_000_000);
    }

    private final Limits limits;
    private final DecisionExplainer explainer = new DecisionExplainer();
    private final NodeLanes lanes = new NodeLanes();
    private final StayTracker stays = new StayTracker();
    private final Deque<Pass> window = new ArrayDeque<>();
    private long decisions;
    private long entries;
    private long decisionsLeftOut;
    private long lastMs;

    TimelineBuilder(Limits limits) {
        this.limits = limits;
    }

    /** Takes a pass from before the time that was asked for. */
    void skip(Pass pass) {
        explainer.fold(pass, Set.of());
        draw(pass, false);
        lastMs = pass.timeMs();
    }

    void add(Pass pass) {
        window.add(pass);
        decisions += decisionsIn(pass);
        entries += pass.entries().size();
        while (window.size() > 1 && (decisions > limits.decisions() || entries > limits.entries())) {
            Pass oldest = window.remove();
            decisions -= decisionsIn(oldest);
            decisionsLeftOut += decisionsIn(oldest);
            entries -= oldest.entries().size();
            skip(oldest);
        }
    }

    /** The progress is told in percent. */
    Timeline finish(String pool, List<String> journalNotes, IntConsumer progress) {
        List<Cause> inputs = new ArrayList<>();
        for (Pass pass : window) {
            if (draw(pass, true) || pass.entries().stream().anyMatch(it -> it.event() instanceof InstanceFact)) {
                inputs.add(Cause.of(pass));
            }
        }
        List<Timeline.Lane> allLanes = lanes.all();
        List<Timeline.Stay> allStays = stays.all();
        Set<Long> explained = worthExplaining(limits.work() / (1 + allLanes.size()));
        List<Mark> marks = new ArrayList<>();
        for (Pass pass : window) {
            marks.addAll(explainer.fold(pass, explained));
            progress.accept((int) (100L * marks.size() / Math.max(1, decisions)));
        }
        long fromMs = window.isEmpty() ? lastMs : window.getFirst().timeMs();
        long toMs = window.isEmpty() ? lastMs : window.getLast().timeMs();
        return new Timeline(pool, fromMs, toMs, notes(journalNotes, marks), inputs, allLanes, allStays, marks);
    }

    private List<String> notes(List<String> journalNotes, List<Mark> marks) {
        List<String> notes = new ArrayList<>(journalNotes);
        if (decisionsLeftOut > 0) {
            notes.add("the page begins at #" + window.getFirst().seq() + ", and leaves out "
                    + Figures.count(decisionsLeftOut, "earlier decision") + ". See those with --until");
        }
        long brief = marks.stream().filter(mark -> mark.grounds().brief()).count();
        if (brief > 0) {
            notes.add("for " + brief + " of " + Figures.count(marks.size(), "decision")
                    + ", the page has only the journal's own summary. Narrow it with --since and --until to explain"
                    + " them all");
        }
        return notes;
    }

    private boolean draw(Pass pass, boolean shown) {
        boolean changed = false;
        for (Entry entry : pass.entries()) {
            changed |= lanes.see(entry, shown);
            changed |= stays.see(entry, shown);
        }
        return changed;
    }

    /** Passes that disturbed running work come first, and then the latest. */
    private Set<Long> worthExplaining(long most) {
        Set<Long> chosen = new HashSet<>();
        for (boolean disturbing : List.of(true, false)) {
            for (Iterator<Pass> passes = window.descendingIterator(); passes.hasNext(); ) {
                List<Entry> pass = passes.next().entries();
                if (pass.stream().anyMatch(entry -> disturbs(entry.event())) == disturbing) {
                    pass.stream()
                            .filter(entry -> hasExplanation(entry.event()))
                            .limit(most - chosen.size())
                            .forEach(entry -> chosen.add(entry.seq()));
                }
            }
        }
        return chosen;
    }

    private static boolean disturbs(Event event) {
        return (event instanceof InstanceFact.Unplaced left
                        && left.reason() != Reason.REQUESTED
                        && left.reason() != Reason.FINISHED)
                || (event instanceof InstanceFact.RestartDue due && due.reason() != Reason.REQUESTED);
    }

    private static boolean hasExplanation(Event event) {
        return event instanceof InstanceFact.Placed
                || event instanceof InstanceFact.Unplaced
                || event instanceof InstanceFact.RestartDue
                || event instanceof Decision.Wait;
    }

    private static long decisionsIn(Pass pass) {
        return pass.entries().stream()
                .filter(entry -> entry.event() instanceof Decision)
                .count();
    }
}
