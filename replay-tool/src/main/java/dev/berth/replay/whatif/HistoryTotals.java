package dev.berth.replay.whatif;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.cause.TracedDecision;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Adds up what one history does from some point on. */
final class HistoryTotals {
    private final Map<String, Amounts> demands = new HashMap<>();
    private final Map<String, Map<Integer, String>> running = new TreeMap<>();
    private final Set<InstanceId> waiting = new HashSet<>();
    private final Set<InstanceId> done = new HashSet<>();
    private final Map<String, Double> use = new TreeMap<>();
    private final Map<String, Double> useTimesMs = new TreeMap<>();
    private final long fromMs;
    private long nowMs;
    private long waitedMs;
    private long starts;
    private long stops;
    private long moves;
    private long evictions;
    private long refused;

    HistoryTotals(List<Entity> state, long fromMs) {
        this.fromMs = fromMs;
        this.nowMs = fromMs;
        Iterables.filter(state, WorkloadState.class).forEach(workload -> define(workload.spec()));
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            if (instance.copy() != null) {
                if (instance.copy().condition() == InstanceState.Condition.FINISHED) {
                    done.add(instance.id());
                }
                start(instance.id(), instance.copy().node());
            }
            if (instance.seat().stage() == InstanceState.Stage.WAITING) {
                waiting.add(instance.id());
            }
        }
    }

    void see(List<Entry> entries) {
        for (Entry entry : entries) {
            advanceTo(entry.timeMs());
            Event event = entry.event();
            if (event instanceof Decision.Start start) {
                starts += start(start.instance(), start.node()) ? 1 : 0;
            } else if (event instanceof Decision.Stop stop) {
                stop(stop);
            } else if (event instanceof InstanceFact fact) {
                queue(fact);
            } else if (event instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED) {
                done.add(ended.instance());
            } else if (event instanceof HostFact.GivenUp
                    || (event instanceof HostFact.StopConfirmed it && it.finished())) {
                waiting.remove(((HostFact) event).instance());
            } else if (event instanceof WorkloadFact.WorkloadSet set) {
                define(set.spec());
            } else if (event instanceof WorkloadFact.WorkloadRemoved || event instanceof WorkloadFact.JobFinished) {
                String name = ((WorkloadFact) event).workload();
                charge(name, -instances(name).size());
                running.remove(name);
                demands.remove(name);
            } else if (event instanceof Event.Closed closed && closed.verdict() == Event.Verdict.REFUSED) {
                refused++;
            }
        }
    }

    Comparison.Totals until(long endMs) {
        advanceTo(endMs);
        Map<String, Double> mean = new TreeMap<>();
        Map<String, Double> last = new TreeMap<>();
        use.forEach((dimension, thousandths) -> {
            last.put(dimension, thousandths / 1000);
            double span = (double) (nowMs - fromMs);
            mean.put(dimension, (span == 0 ? thousandths : useTimesMs.getOrDefault(dimension, 0.0) / span) / 1000);
        });
        return new Comparison.Totals(
                starts, stops, moves, evictions, refused, waiting.size(), Duration.ofMillis(waitedMs), mean, last);
    }

    /** The nodes of each workload's running instances, in name order. */
    Map<String, List<String>> running() {
        Map<String, List<String>> nodes = new TreeMap<>();
        running.forEach((name, instances) ->
                nodes.put(name, instances.values().stream().sorted().toList()));
        return nodes;
    }

    private void advanceTo(long timeMs) {
        if (timeMs > nowMs) {
            long passed = timeMs - nowMs;
            waitedMs += passed * waiting.size();
            use.forEach((dimension, amount) -> useTimesMs.merge(dimension, amount * (double) passed, Double::sum));
            nowMs = timeMs;
        }
    }

    private void queue(InstanceFact fact) {
        if (fact instanceof InstanceFact.Asked
                || (fact instanceof InstanceFact.Unplaced left && !TracedDecision.Departure.isForGood(left.reason()))) {
            waiting.add(fact.instance());
        } else if (fact instanceof InstanceFact.Placed
                || fact instanceof InstanceFact.Adopted
                || fact instanceof InstanceFact.Withdrawn
                || fact instanceof InstanceFact.Forgotten) {
            waiting.remove(fact.instance());
        }
    }

    private void define(WorkloadSpec spec) {
        int count = instances(spec.name()).size();
        charge(spec.name(), -count);
        demands.put(spec.name(), spec.demand());
        charge(spec.name(), count);
    }

    /** False for a start that only announces again what runs. */
    @CanIgnoreReturnValue
    private boolean start(InstanceId id, String node) {
        boolean fresh = instances(id.workload()).put(id.number(), node) == null;
        charge(id.workload(), fresh ? 1 : 0);
        return fresh;
    }

    private void stop(Decision.Stop stop) {
        stops++;
        if (done.remove(stop.instance())) {
            waiting.remove(stop.instance());
        }
        moves += stop.to() == null ? 0 : 1;
        evictions += stop.reason() == Reason.PREEMPTED || stop.reason() == Reason.RECLAIMED ? 1 : 0;
        if (instances(stop.workload()).remove(stop.instance().number()) != null) {
            charge(stop.workload(), -1);
        }
    }

    private Map<Integer, String> instances(String workload) {
        return running.computeIfAbsent(workload, name -> new HashMap<>());
    }

    private void charge(String workload, int instances) {
        demands.getOrDefault(workload, Amounts.NONE)
                .thousandths()
                .forEach((dimension, amount) -> use.merge(dimension, (double) amount * instances, Double::sum));
    }
}
