package dev.berth.replay.usage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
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
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Adds up what a history does from some point on, by a key of each workload's. */
public final class Meter<K> {
    private final Function<WorkloadSpec, K> keyOf;
    private final Map<K, Tally> tallies = new HashMap<>();
    private final Map<String, Metered> workloads = new HashMap<>();

    /** Their last stops are published later in the pass. */
    private final Set<String> leaving = new HashSet<>();

    private final JobFigures.Sums allJobs = new JobFigures.Sums();
    private final long fromMs;
    private long nowMs;
    private long refused;

    private final class Metered {
        final Map<Integer, String> running = new HashMap<>();
        final Map<Integer, Long> waitingSince = new HashMap<>();
        final Map<Integer, String> promoted = new HashMap<>();
        final Set<Integer> done = new HashSet<>();
        final JobClocks jobs;
        Amounts demand = Amounts.NONE;
        Tally tally;

        Metered(WorkloadSpec spec, Tally tally) {
            this.tally = tally;
            this.jobs = new JobClocks(spec, (waitMs, runMs, waits) -> {
                this.tally.jobs.add(waitMs, runMs, waits);
                allJobs.add(waitMs, runMs, waits);
            });
        }

        void waited(long sinceMs) {
            tally.waited(Math.max(0, nowMs - jobs.eligibleMs(sinceMs)));
        }
    }

    public Meter(List<Entity> state, long fromMs, Function<WorkloadSpec, K> keyOf) {
        this.keyOf = keyOf;
        this.fromMs = fromMs;
        this.nowMs = fromMs;
        Iterables.filter(state, WorkloadState.class).forEach(workload -> define(workload.spec()));
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            if (instance.copy() != null) {
                if (instance.copy().condition() == InstanceState.Condition.FINISHED) {
                    of(instance.id()).done.add(instance.id().number());
                }
                start(instance.id(), instance.copy().node());
                setRole(
                        instance.id(),
                        instance.copy().node(),
                        instance.role().step().isToldPromoted());
            }
            if (instance.seat().stage() == InstanceState.Stage.WAITING) {
                beginWait(instance.id());
                // Its slowdown needs the whole of its wait. How long those that run had waited is not known.
                of(instance.id())
                        .jobs
                        .ask(
                                instance.id().number(),
                                Math.min(fromMs, instance.seat().sinceMs()));
            }
        }
    }

    public void see(List<Entry> entries) {
        for (Entry entry : entries) {
            nowMs = Math.max(nowMs, entry.timeMs());
            Event event = entry.event();
            if (event instanceof Decision.Start start) {
                of(start.instance()).tally.starts += start(start.instance(), start.node()) ? 1 : 0;
            } else if (event instanceof Decision.Stop stop) {
                stop(stop);
            } else if (event instanceof Decision.RoleChange change) {
                changeRole(change);
            } else if (event instanceof HostFact.RoleConfirmed confirmed) {
                setRole(confirmed.instance(), confirmed.node(), confirmed.role() == Role.PROMOTED);
            } else if (event instanceof InstanceFact fact) {
                queue(fact);
            } else if (event instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED) {
                of(ended.instance()).done.add(ended.instance().number());
                endJob(ended.instance());
            } else if (event instanceof HostFact.GivenUp
                    || (event instanceof HostFact.StopConfirmed it && it.finished())) {
                endWait(((HostFact) event).instance());
                endJob(((HostFact) event).instance());
            } else if (event instanceof WorkloadFact.WorkloadSet set) {
                define(set.spec());
            } else if (event instanceof WorkloadFact.WorkloadRemoved || event instanceof WorkloadFact.JobFinished) {
                leaving.add(((WorkloadFact) event).workload());
            } else if (event instanceof Event.Closed closed) {
                refused += closed.verdict() == Event.Verdict.REFUSED ? 1 : 0;
                dropLeavers();
            }
        }
    }

    /** Ends the metering. A wait that goes on counts up to then. */
    public Map<K, Tally> until(long endMs) {
        nowMs = Math.max(nowMs, endMs);
        for (Metered workload : workloads.values()) {
            workload.tally.waiting += workload.waitingSince.size();
            workload.waitingSince.values().forEach(workload::waited);
            workload.jobs.close(nowMs);
        }
        tallies.values().forEach(tally -> tally.advanceTo(nowMs));
        return tallies;
    }

    /** Under all keys. */
    public JobFigures jobs() {
        return allJobs.figures();
    }

    public Duration span() {
        return Duration.ofMillis(nowMs - fromMs);
    }

    /** Requests. */
    public long refused() {
        return refused;
    }

    /** The nodes of each workload's running instances, in name order. */
    public Map<String, List<String>> running() {
        Map<String, List<String>> nodes = new TreeMap<>();
        workloads.forEach((name, it) ->
                nodes.put(name, it.running.values().stream().sorted().toList()));
        return nodes;
    }

    /** The same for the primaries, of the workloads that have any. */
    public Map<String, List<String>> promoted() {
        Map<String, List<String>> nodes = new TreeMap<>();
        Maps.filterValues(workloads, it -> !it.promoted.isEmpty())
                .forEach((name, it) ->
                        nodes.put(name, it.promoted.values().stream().sorted().toList()));
        return nodes;
    }

    /** A promotion that is only issued again does not count. */
    private void changeRole(Decision.RoleChange change) {
        Metered workload = of(change.instance());
        boolean promotes = change.role() == Role.PROMOTED;
        workload.tally.promotions +=
                promotes && !workload.promoted.containsKey(change.instance().number()) ? 1 : 0;
        workload.tally.demotions += promotes ? 0 : 1;
        setRole(change.instance(), change.node(), promotes);
    }

    private void setRole(InstanceId id, String node, boolean primary) {
        of(id).promoted.compute(id.number(), (number, before) -> primary ? node : null);
    }

    private void dropLeavers() {
        for (String name : leaving) {
            Metered gone = requireNonNull(workloads.remove(name));
            charge(gone, -gone.running.size());
        }
        leaving.clear();
    }

    private void queue(InstanceFact fact) {
        if (fact instanceof InstanceFact.Asked
                || (fact instanceof InstanceFact.Unplaced left && !left.reason().isForGood())) {
            beginWait(fact.instance());
        } else if (fact instanceof InstanceFact.Placed
                || fact instanceof InstanceFact.Adopted
                || fact instanceof InstanceFact.Withdrawn
                || fact instanceof InstanceFact.Cancelled
                || fact instanceof InstanceFact.Forgotten) {
            endWait(fact.instance());
        }
        if (fact instanceof InstanceFact.Asked) {
            of(fact.instance()).jobs.ask(fact.instance().number(), nowMs);
        } else if (fact instanceof InstanceFact.Withdrawn
                || fact instanceof InstanceFact.Cancelled
                || fact instanceof InstanceFact.Forgotten
                || (fact instanceof InstanceFact.Unplaced left && left.reason().isForGood())) {
            endJob(fact.instance());
        }
    }

    private void endJob(InstanceId id) {
        of(id).jobs.end(id.number(), nowMs);
    }

    private void beginWait(InstanceId id) {
        of(id).waitingSince.putIfAbsent(id.number(), nowMs);
    }

    private void endWait(InstanceId id) {
        Long sinceMs = of(id).waitingSince.remove(id.number());
        if (sinceMs != null) {
            of(id).waited(sinceMs);
        }
    }

    private void define(WorkloadSpec spec) {
        leaving.remove(spec.name());
        Tally tally = tallies.computeIfAbsent(keyOf.apply(spec), key -> new Tally());
        Metered workload = workloads.computeIfAbsent(spec.name(), name -> new Metered(spec, tally));
        if (!Objects.equals(workload.jobs.notBefore(), spec.notBefore())) {
            workload.waitingSince.replaceAll((number, sinceMs) -> Math.min(nowMs, workload.jobs.eligibleMs(sinceMs)));
        }
        workload.jobs.redefine(spec, nowMs);
        charge(workload, -workload.running.size());
        workload.demand = spec.demand();
        workload.tally = tally;
        charge(workload, workload.running.size());
    }

    /** False for a start that only announces again what runs. */
    @CanIgnoreReturnValue
    private boolean start(InstanceId id, String node) {
        boolean fresh = of(id).running.put(id.number(), node) == null;
        charge(of(id), fresh ? 1 : 0);
        of(id).jobs.start(id.number(), nowMs);
        return fresh;
    }

    private void stop(Decision.Stop stop) {
        Metered workload = of(stop.instance());
        workload.tally.stops++;
        workload.jobs.stop(stop.instance().number(), nowMs);
        workload.promoted.remove(stop.instance().number());
        if (workload.done.remove(stop.instance().number())) {
            endWait(stop.instance());
        }
        workload.tally.moves += stop.to() == null ? 0 : 1;
        workload.tally.evictions += stop.reason().isEviction() ? 1 : 0;
        charge(workload, workload.running.remove(stop.instance().number()) == null ? 0 : -1);
    }

    private Metered of(InstanceId id) {
        return requireNonNull(workloads.get(id.workload()));
    }

    private void charge(Metered workload, int instances) {
        workload.tally.advanceTo(nowMs);
        workload.demand
                .thousandths()
                .forEach((dimension, amount) ->
                        workload.tally.use.merge(dimension, (double) amount * instances, Double::sum));
    }
}
