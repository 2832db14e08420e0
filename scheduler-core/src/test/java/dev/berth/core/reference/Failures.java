package dev.berth.core.reference;

import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What has failed where, and what follows from that. */
final class Failures {
    private record Site(String workload, String node) {}

    private final Model pool;
    private final Map<Site, Integer> counts = new HashMap<>();
    /** By node, in order, since its last success. */
    private final Map<String, List<InstanceId>> failedOn = new HashMap<>();

    private final Map<String, Long> lastFailureSeq = new HashMap<>();

    Failures(Model pool) {
        this.pool = pool;
    }

    boolean bans(Seat seat, String node) {
        return !pool.keepsEarlierRun(seat) && bans(seat.workload(), node);
    }

    boolean bans(String workload, String node) {
        return counts.getOrDefault(new Site(workload, node), 0)
                >= pool.spec(workload).recovery().maxFailures();
    }

    boolean isSuspect(String node) {
        return failedOn.getOrDefault(node, List.of()).size() >= 3;
    }

    /** Before the model folds the same entry. */
    void fold(Entry entry) {
        Event event = entry.event();
        if (event instanceof HostFact fact) {
            fold(fact, pool.seat(fact.instance()), entry);
        } else if (event instanceof InstanceFact.Asked asked) {
            pool.seat(asked.instance()).cancelled = false;
            pool.seat(asked.instance()).forgetFailures();
        } else if (event instanceof WorkloadFact.FailuresCleared cleared && cleared.node() != null) {
            counts.remove(new Site(cleared.workload(), cleared.node()));
        } else if (event instanceof WorkloadFact.FailuresCleared || event instanceof WorkloadFact.JobReopened) {
            pool.seatsOf(((WorkloadFact) event).workload())
                    .forEach(seat -> seat.cancelled &= event instanceof WorkloadFact.FailuresCleared);
            clear(((WorkloadFact) event).workload());
        } else if (event instanceof WorkloadFact.WorkloadRemoved removed) {
            counts.keySet().removeIf(site -> site.workload().equals(removed.workload()));
        } else if (event instanceof NodeFact.FailuresLapsed || event instanceof NodeFact.NodeRemoved) {
            failedOn.remove(((NodeFact) event).node());
        }
    }

    private void fold(HostFact fact, Seat seat, Entry entry) {
        WorkloadSpec spec = pool.spec(seat);
        boolean service = spec.kind() == WorkloadKind.SERVICE;
        if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FAILED) {
            if (Objects.equals(seat.ran, spec.run()) && (service || ended.fatal())) {
                Site site = new Site(seat.workload(), ended.node());
                counts.put(
                        site,
                        Math.max(
                                counts.getOrDefault(site, 0) + 1,
                                ended.fatal() ? spec.recovery().maxFailures() : 0));
            }
            seat.failedOn.add(ended.node());
            seat.failuresInARow++;
            seat.notBeforeMs = seat.failuresInARow < 3
                    ? 0
                    : entry.timeMs() + (long) Math.min(300_000, 1000 * Math.pow(2, seat.failuresInARow - 3));
            seat.restrained = seat.onTrial
                    || seat.failedOn.size() > 1
                    || seat.failuresInARow > spec.recovery().maxFailures();
            seat.restrainedUntilMs = entry.timeMs()
                    + (long) Math.min(86_400_000, 600_000 * Math.pow(2, Math.floorDiv(seat.failuresInARow, 3)));
            List<InstanceId> there = failedOn.computeIfAbsent(ended.node(), node -> new ArrayList<>());
            there.remove(seat.id);
            there.add(seat.id);
            there.subList(0, Math.max(0, there.size() - 3)).clear();
            lastFailureSeq.put(ended.node(), entry.seq());
        } else if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED) {
            failedOn.remove(ended.node());
        } else if (fact instanceof HostFact.StopConfirmed stopped && stopped.finished()) {
            failedOn.remove(stopped.node());
        } else if (fact instanceof HostFact.RestraintEnded) {
            seat.restrained = false;
        } else if (fact instanceof HostFact.StayedUp) {
            seat.restrained = false;
            seat.failuresInARow = 0;
            if (service) {
                seat.failedOn.clear();
                if (seat.generation > lastFailureSeq.getOrDefault(seat.runsOn, 0L)) {
                    failedOn.remove(seat.runsOn);
                }
            }
        }
    }

    private void clear(String workload) {
        counts.keySet().removeIf(site -> site.workload().equals(workload));
        for (Seat seat : pool.seatsOf(workload)) {
            seat.failedOn.forEach(node -> failedOn.getOrDefault(node, new ArrayList<>())
                    .removeIf(id -> id.workload().equals(workload)));
            seat.forgetFailures();
        }
    }
}
