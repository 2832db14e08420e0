package dev.berth.replay.history;

import dev.berth.client.steps.Spelling;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.replay.cause.CauseTracker;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.journal.JournalScan;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lists what happened in a pool, as it reads. The stop and the start of a move or a restart make one line. */
public final class History {
    /** A null {@code workload} or {@code node} lets any through. */
    public record Filter(
            @Nullable String workload, @Nullable String node, Moment since, Moment until) {}

    private final Filter filter;
    private final Consumer<HistoryEvent> out;
    private final CauseTracker causes = new CauseTracker(null);
    /** Stops whose starts are to come. */
    private final Map<InstanceId, HistoryEvent> underWay = new LinkedHashMap<>();

    private final Set<String> nodes = new HashSet<>();
    private boolean workloadSeen;
    private boolean nodeSeen;

    private History(Filter filter, Consumer<HistoryEvent> out) {
        this.filter = filter;
        this.out = out;
    }

    /**
     * Gives {@code out} each line in order. A move comes where it ends or, if it has not ended, last and as a stop.
     *
     * @param pool as for {@link JournalScan}
     */
    public static JournalScan list(Journal journal, @Nullable String pool, Filter filter, Consumer<HistoryEvent> out) {
        History history = new History(filter, out);
        JournalScan scan = JournalScan.of(journal, pool, filter.until(), history::see);
        filter.since().checkWithin(scan.pool(), filter.until().equals(Moment.END) ? scan.lastSeq() : Long.MAX_VALUE);
        history.checkNames(scan);
        history.underWay.values().stream().filter(history::isWanted).forEach(out);
        return scan;
    }

    private void see(Pass pass) {
        Map<Long, TracedDecision> decisions = new HashMap<>();
        causes.see(pass, published -> decisions.put(published.link().seq(), published));
        Set<InstanceId> completed = new HashSet<>();
        for (TracedDecision published : decisions.values()) {
            if (published.decision() instanceof Decision.Start start && published.left() != null) {
                completed.add(start.instance());
            }
        }
        CopyEnds ends = new CopyEnds(pass);
        List<HistoryEvent> lines = new ArrayList<>();
        boolean concerns = filter.workload() == null
                && filter.node() == null
                && pass.opened().input() instanceof Request request
                && request.acks().isEmpty();
        for (Entry entry : pass.entries()) {
            concerns |= notice(entry.event());
            TracedDecision published = decisions.get(entry.seq());
            CopyEnds.End end = ends.at(entry);
            if (published != null) {
                decided(published, HistoryEvent.of(published, entry.timeMs(), ends.saidOf(entry)), completed, lines);
            } else if (end != null) {
                // A stop whose copy went wrong is told before that, and not with the start that follows.
                if (underWay.containsKey(end.instance())
                        && end.node().equals(underWay.get(end.instance()).node())) {
                    lines.add(underWay.remove(end.instance()));
                }
                lines.add(HistoryEvent.of(end, entry, Cause.of(pass)));
            } else if (entry.event() instanceof InstanceFact.Unplaced left && underWay.containsKey(left.instance())) {
                lines.add(underWay.remove(left.instance()));
            } else if (entry.event() instanceof InstanceFact.Forgotten gone && underWay.containsKey(gone.instance())) {
                lines.add(underWay.remove(gone.instance()));
            } else if (entry.event() instanceof PoolFact.Warned warned) {
                lines.add(HistoryEvent.of(
                        HistoryEvent.Action.WARNING, entry, warned.text(), ends.saidOf(entry), Cause.of(pass)));
            } else if (entry.event() instanceof Event.Closed closed && closed.cause() != null) {
                HistoryEvent.Action action = closed.verdict() == Event.Verdict.FAILED
                        ? HistoryEvent.Action.FAULT
                        : HistoryEvent.Action.REFUSED;
                lines.add(HistoryEvent.of(action, entry, closed.cause(), Diagnosis.NONE, Cause.of(pass)));
            }
        }
        if (filter.since().isReachedBy(pass)) {
            lines.removeIf(line -> !isWanted(line));
            if (concerns && lines.isEmpty()) {
                out.accept(HistoryEvent.of(
                        HistoryEvent.Action.INPUT, pass.entries().get(0), null, Diagnosis.NONE, Cause.of(pass)));
            }
            lines.forEach(out);
        }
    }

    private void decided(
            TracedDecision published, HistoryEvent line, Set<InstanceId> completed, List<HistoryEvent> lines) {
        if (published.decision() instanceof Decision.Stop stop
                && ((stop.to() != null && stop.reason() != Reason.FAILED) || completed.contains(stop.instance()))) {
            underWay.put(stop.instance(), line);
            return;
        }
        HistoryEvent stop =
                published.decision() instanceof Decision.Start start ? underWay.remove(start.instance()) : null;
        lines.add(stop == null ? line : line.completing(stop));
    }

    /** Whether the fact changes something that the filter asks about. Reports would drown the rest. */
    private boolean notice(Event event) {
        if (event instanceof WorkloadFact.WorkloadSet || event instanceof WorkloadFact.StatusSet) {
            boolean named = ((WorkloadFact) event).workload().equals(filter.workload());
            workloadSeen |= named;
            return named && filter.node() == null;
        }
        if (event instanceof NodeFact fact) {
            boolean fresh = fact instanceof NodeFact.NodeRemoved ? !nodes.remove(fact.node()) : nodes.add(fact.node());
            boolean named = fact.node().equals(filter.node());
            nodeSeen |= named;
            return filter.workload() == null
                    && (named || filter.node() == null)
                    && (fresh
                            || !(fact instanceof NodeFact.NodeReported
                                    || fact instanceof NodeFact.OverloadNoted
                                    || fact instanceof NodeFact.FailuresLapsed
                                    || fact instanceof NodeFact.NodeRemoved));
        }
        return false;
    }

    private boolean isWanted(HistoryEvent line) {
        String workload = filter.workload();
        String node = filter.node();
        if (line.text() != null) {
            return (workload == null || names(line.text(), workload)) && (node == null || names(line.text(), node));
        }
        return (workload == null || workload.equals(line.workload()))
                && (node == null || node.equals(line.node()) || node.equals(line.from()) || node.equals(line.to()));
    }

    private static boolean names(String text, String name) {
        return text.contains(name)
                && Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-]|\\.\\w)")
                        .matcher(text)
                        .find();
    }

    private void checkNames(JournalScan scan) {
        if (filter.workload() != null && !workloadSeen) {
            throw unknown(scan, "workload", filter.workload(), causes.workloadNames());
        }
        if (filter.node() != null && !nodeSeen) {
            throw unknown(scan, "node", filter.node(), nodes);
        }
    }

    private static JournalException unknown(JournalScan scan, String kind, String name, Set<String> known) {
        return new JournalException("pool " + scan.pool() + " had no " + kind + " \"" + name + "\" up to #"
                + scan.lastSeq() + ". "
                + Spelling.suggest(name, new TreeSet<>(known)).orElse("berth status --all lists those that it has."));
    }
}
