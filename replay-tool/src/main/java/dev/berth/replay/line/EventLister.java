package dev.berth.replay.line;

import static java.util.Objects.requireNonNull;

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
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.journal.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Turns a pool's passes into the events of its history. The stop and the start of a move or a restart make one. */
public final class EventLister {
    /** Stops whose starts are to come. */
    private final Map<InstanceId, HistoryEvent> underWay = new LinkedHashMap<>();

    private final Set<String> nodes = new HashSet<>();

    public EventLister(List<HistoryEvent> underWay, List<String> nodes) {
        underWay.forEach(stop -> this.underWay.put(
                new InstanceId(requireNonNull(stop.workload()), requireNonNull(stop.instance())), stop));
        this.nodes.addAll(nodes);
    }

    public List<HistoryEvent> underWay() {
        return List.copyOf(underWay.values());
    }

    public SortedSet<String> nodes() {
        return new TreeSet<>(nodes);
    }

    /** The decisions are the pass's, in order. For {@code booked}, see {@code CauseTracker}. */
    public void see(Pass pass, List<TracedDecision> decisions, Map<Long, String> booked, Consumer<HistoryLine> out) {
        List<HistoryEvent> events = events(pass, decisions, booked);
        Span span = Span.of(pass);
        for (int i = 0; i < events.size(); i++) {
            out.accept(new HistoryLine.Listed(span, i, events.get(i)));
        }
        Set<String> workloads = new LinkedHashSet<>();
        Set<String> changed = new LinkedHashSet<>();
        for (Entry entry : pass.entries()) {
            if (entry.event() instanceof WorkloadFact.WorkloadSet || entry.event() instanceof WorkloadFact.StatusSet) {
                workloads.add(((WorkloadFact) entry.event()).workload());
            } else if (entry.event() instanceof NodeFact fact && isWorthListing(fact)) {
                changed.add(fact.node());
            }
        }
        boolean general = events.isEmpty()
                && (!changed.isEmpty()
                        || (pass.opened().input() instanceof Request it
                                && it.acks().isEmpty()));
        for (HistoryEvent event : events) {
            workloads.remove(event.workload());
            event.nodes().forEach(changed::remove);
        }
        for (HistoryEvent event : events) {
            if (event.text() != null) {
                workloads.removeIf(name -> event.isAbout(name, null));
                changed.removeIf(name -> event.isAbout(null, name));
            }
        }
        if (general || !workloads.isEmpty() || !changed.isEmpty()) {
            HistoryEvent input = HistoryEvent.of(
                    HistoryEvent.Action.INPUT, pass.entries().get(0), null, Diagnosis.NONE, Cause.of(pass));
            out.accept(new HistoryLine.Listed(span, events.size(), input, workloads, changed, general));
        }
    }

    private List<HistoryEvent> events(Pass pass, List<TracedDecision> decisions, Map<Long, String> booked) {
        Set<InstanceId> completed = new HashSet<>();
        for (TracedDecision published : decisions) {
            if (published.decision() instanceof Decision.Start start && published.left() != null) {
                completed.add(start.instance());
            }
        }
        CopyEnds ends = new CopyEnds(pass);
        Iterator<TracedDecision> traced = decisions.iterator();
        List<HistoryEvent> events = new ArrayList<>();
        for (Entry entry : pass.entries()) {
            CopyEnds.End end = ends.at(entry);
            if (entry.event() instanceof Decision) {
                TracedDecision published = traced.next();
                decided(published, HistoryEvent.of(published, entry.timeMs(), ends.saidOf(entry)), completed, events);
            } else if (end != null) {
                // A stop whose copy went wrong is told before that, and not with the start that follows.
                if (underWay.containsKey(end.instance())
                        && end.node().equals(underWay.get(end.instance()).node())) {
                    events.add(underWay.remove(end.instance()));
                }
                events.add(HistoryEvent.of(end, entry, Cause.of(pass)));
            } else if (entry.event() instanceof InstanceFact.Unplaced left && underWay.containsKey(left.instance())) {
                events.add(underWay.remove(left.instance()));
            } else if (entry.event() instanceof InstanceFact.Forgotten gone && underWay.containsKey(gone.instance())) {
                events.add(underWay.remove(gone.instance()));
            } else if (entry.event() instanceof InstanceFact.Assigned assigned && booked.containsKey(entry.seq())) {
                events.add(HistoryEvent.of(assigned, requireNonNull(booked.get(entry.seq())), entry, Cause.of(pass)));
            } else if (entry.event() instanceof NodeFact.FenceTried tried) {
                events.add(HistoryEvent.of(tried, entry, Cause.of(pass)));
            } else if (entry.event() instanceof NodeFact.NodeAttributeSet set) {
                events.add(HistoryEvent.of(set.attribute(), entry, Cause.of(pass)));
            } else if (entry.event() instanceof WorkloadFact.WorkloadAttributeSet set) {
                events.add(HistoryEvent.of(set.attribute(), entry, Cause.of(pass)));
            } else if (entry.event() instanceof PoolFact.Warned warned) {
                events.add(HistoryEvent.of(
                        HistoryEvent.Action.WARNING, entry, warned.text(), ends.saidOf(entry), Cause.of(pass)));
            } else if (entry.event() instanceof Event.Closed closed && closed.cause() != null) {
                HistoryEvent.Action action = closed.verdict() == Event.Verdict.FAILED
                        ? HistoryEvent.Action.FAULT
                        : HistoryEvent.Action.REFUSED;
                events.add(HistoryEvent.of(action, entry, closed.cause(), Diagnosis.NONE, Cause.of(pass)));
            }
        }
        return events;
    }

    private void decided(
            TracedDecision published, HistoryEvent event, Set<InstanceId> completed, List<HistoryEvent> events) {
        if (published.decision() instanceof Decision.Stop stop
                && ((stop.to() != null && stop.reason() != Reason.FAILED) || completed.contains(stop.instance()))) {
            underWay.put(stop.instance(), event);
            return;
        }
        HistoryEvent stop =
                published.decision() instanceof Decision.Start start ? underWay.remove(start.instance()) : null;
        events.add(stop == null ? event : event.completing(stop));
    }

    /** Reports would drown the rest. */
    private boolean isWorthListing(NodeFact fact) {
        boolean fresh = fact instanceof NodeFact.NodeRemoved ? !nodes.remove(fact.node()) : nodes.add(fact.node());
        return fresh
                || !(fact instanceof NodeFact.NodeReported
                        || fact instanceof NodeFact.OverloadNoted
                        || fact instanceof NodeFact.FailuresLapsed
                        || fact instanceof NodeFact.NodeRemoved);
    }
}
