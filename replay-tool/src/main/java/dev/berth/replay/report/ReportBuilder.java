package dev.berth.replay.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import dev.berth.core.engine.Forecaster;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.core.report.Forecast;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.checkpoint.Chronicle;
import dev.berth.replay.checkpoint.FoldedPool;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Span;
import dev.berth.replay.line.HistoryEvent;
import dev.berth.replay.line.HistoryLine;
import dev.berth.replay.line.Story;
import dev.berth.replay.status.GroupsReport;
import dev.berth.replay.status.StatusReport;
import dev.berth.replay.why.Question;
import dev.berth.replay.why.Why;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/** Makes the report of as much of the history between two moments as a page can hold, the latest first. */
public final class ReportBuilder {
    /**
     * What keeps the making quick.
     *
     * @param nodes how many may be looked at in all, as the evidence for a decision looks at every one
     * @param entries how many may be read again in all, for whole explanations
     */
    public record Work(long nodes, long entries) {
        public static final Work USUAL = new Work(15_000_000, 500_000);
    }

    private static final int MOST_EXPLANATIONS = 100;

    private final PoolHistory history;
    private final Work work;
    private final Chronicle chronicle;
    private final Window window;
    private final List<HistoryLine> lines = new ArrayList<>();

    public ReportBuilder(PoolHistory history, Moment since, Moment until, Window.Size size, Work work) {
        this.history = history;
        this.work = work;
        Origin origin = Window.origin(history, since, until, size, Origin.Need.ALL);
        chronicle = origin.chronicle();
        window = new Window(
                history, origin, since, until, size, chronicle.engine(), pass -> chronicle.see(pass, line -> {}));
    }

    /** The progress is told what percentage of the decisions has been explained. */
    public Report build(IntConsumer progress) {
        Timeline timeline = window.timeline();
        chronicle.waits().waits().forEach(lines::add);
        DecisionExplainer explainer = new DecisionExplainer(
                chronicle, worthExplaining(work.nodes() / (1 + timeline.lanes().size())));
        Map<Long, Report.Grounds> grounds = new TreeMap<>();
        for (Pass pass : window.passes()) {
            explainer.see(pass, lines::add, grounds);
            progress.accept((int)
                    (100L * grounds.size() / Math.max(1, timeline.decisions().size())));
        }
        FoldedPool pool = new FoldedPool(history.pool(), chronicle.engine(), List.of());
        StatusReport status = StatusReport.of(pool);
        List<HistoryEvent> events = Stream.concat(
                        Streams.stream(Iterables.filter(lines, HistoryLine.Listed.class))
                                .filter(HistoryLine.Listed::general)
                                .map(HistoryLine.Listed::event),
                        chronicle.events().underWay().stream())
                .toList();
        List<InstanceId> waiting = chronicle.engine().waiting();
        Forecaster forecaster = chronicle.engine().forecast(waiting, 0, Forecaster.Effort.THOROUGH);
        Map<String, Forecast> forecasts = new TreeMap<>();
        waiting.forEach(id -> forecasts.computeIfAbsent(id.workload(), forecaster::of));
        Report report = new Report(
                status,
                GroupsReport.of(pool),
                timeline,
                events,
                waits(),
                grounds,
                new TreeMap<>(),
                new TreeMap<>(),
                forecasts,
                notes(timeline, grounds.values()));
        explainSomeWhole(report, forecaster);
        return report;
    }

    private Map<Long, String> waits() {
        JournalScan scan = window.scan();
        ListMultimap<String, HistoryLine> byWorkload = ArrayListMultimap.create();
        for (HistoryLine line : lines) {
            if (line instanceof HistoryLine.Waits change) {
                byWorkload.put(change.workload(), line);
            } else if (line instanceof HistoryLine.Listed it && it.event().action() == HistoryEvent.Action.WAIT) {
                byWorkload.put(requireNonNull(it.event().workload()), line);
            }
        }
        Map<Long, String> waits = new TreeMap<>();
        Multimaps.asMap(byWorkload).forEach((workload, own) -> {
            chronicle
                    .waits()
                    .change(workload, Span.at(0, 0), chronicle.engine())
                    .ifPresent(own::add);
            Story.of(own, true, scan.lastMs())
                    .chapters()
                    .forEach(it -> waits.put(it.event().seq(), it.text()));
        });
        return waits;
    }

    /** Remedies are found by deciding again, so only some are: for what waits, and for the latest evictions, by turns. */
    private void explainSomeWhole(Report report, Forecaster forecaster) {
        Iterator<WorkloadUse> waiting = report.status().workloads().stream()
                .filter(it -> it.waiting() > 0)
                .iterator();
        Iterator<HistoryEvent> evictions = Lists.reverse(report.events()).stream()
                .filter(it -> it.madeWayFor() != null)
                .iterator();
        long left = work.entries();
        for (int turn = 0; turn < MOST_EXPLANATIONS && (waiting.hasNext() || evictions.hasNext()); turn++) {
            HistoryEvent eviction =
                    evictions.hasNext() && (turn % 2 == 1 || !waiting.hasNext()) ? evictions.next() : null;
            Moment.Seq at = new Moment.Seq(
                    eviction != null ? eviction.seq() : window.scan().lastSeq());
            left -= at.seq()
                    - history.at(at, Origin.Need.PLACE).seq()
                    + report.status().nodes().size()
                    + report.status().workloads().size();
            if (left < 0) {
                return;
            }
            String workload = eviction != null
                    ? requireNonNull(eviction.workload())
                    : waiting.next().workload();
            Question question = new Question(workload, null, at, null);
            if (eviction != null) {
                report.explanations().put(eviction.seq(), Why.explain(history, question, null));
            } else {
                report.waiting().put(workload, Why.explain(history, question, forecaster));
            }
        }
    }

    private List<String> notes(Timeline timeline, Collection<Report.Grounds> grounds) {
        List<String> notes = new ArrayList<>(timeline.notes());
        if (!timeline.whole()) {
            notes.add("the page begins at #" + window.passes().iterator().next().seq()
                    + ", and leaves out earlier decisions. See those with --until");
        }
        long brief = grounds.stream().filter(Report.Grounds::brief).count();
        if (brief > 0) {
            notes.add("for " + brief + " of " + Figures.count(grounds.size(), "decision")
                    + ", the page has only the journal's own summary. Narrow it with --since and --until to explain"
                    + " them all");
        }
        return notes;
    }

    /** Passes that disturbed running work come first, and then the latest. */
    private Set<Long> worthExplaining(long most) {
        Set<Long> chosen = new HashSet<>();
        for (boolean disturbing : List.of(true, false)) {
            for (Pass pass : Lists.reverse(List.copyOf(window.passes()))) {
                if (pass.entries().stream().anyMatch(entry -> disturbs(entry.event())) == disturbing) {
                    pass.entries().stream()
                            .filter(entry -> hasExplanation(entry.event()))
                            .limit(most - chosen.size())
                            .forEach(entry -> chosen.add(entry.seq()));
                }
            }
        }
        return chosen;
    }

    private static boolean disturbs(Event event) {
        return event instanceof InstanceFact.RoleChosen
                || isPromotion(event)
                || (event instanceof InstanceFact.Unplaced left
                        && left.reason() != Reason.REQUESTED
                        && left.reason() != Reason.FINISHED)
                || (event instanceof InstanceFact.RestartDue due && due.reason() != Reason.REQUESTED);
    }

    private static boolean hasExplanation(Event event) {
        return event instanceof InstanceFact.Placed
                || event instanceof InstanceFact.Unplaced
                || event instanceof InstanceFact.RestartDue
                || event instanceof Decision.Wait
                || event instanceof InstanceFact.RoleChosen
                || isPromotion(event);
    }

    private static boolean isPromotion(Event event) {
        return event instanceof Decision.RoleChange change && change.role() == Role.PROMOTED;
    }
}
