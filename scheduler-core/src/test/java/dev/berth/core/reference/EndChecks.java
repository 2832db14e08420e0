package dev.berth.core.reference;

import static dev.berth.core.reference.Violation.check;

import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Each run of a workload has one end, which comes when nothing of it is left and tells the truth. */
final class EndChecks {
    private final Model pool;
    private final Map<String, EndOutcome> ended = new HashMap<>();

    EndChecks(Model pool) {
        this.pool = pool;
    }

    void judge(Entry entry) {
        Event event = entry.event();
        if (event instanceof WorkloadFact.WorkloadEnded end) {
            List<Seat> seats = pool.seatsOf(end.workload());
            check(ended.put(end.workload(), end.outcome()) == null, "a run ends once", entry);
            check(
                    seats.stream().noneMatch(seat -> seat.waiting || seat.node != null || seat.stoppingOn != null),
                    "nothing is left of what has ended",
                    entry);
            check(
                    seats.isEmpty()
                            || (end.outcome() == EndOutcome.FINISHED)
                                    == seats.stream().noneMatch(seat -> seat.abandoned),
                    "a job has finished only if all of it has",
                    entry);
        } else if (event instanceof WorkloadFact.JobFinished job) {
            check(ended.get(job.workload()) == EndOutcome.FINISHED, "a job's end is told", entry);
        } else if (event instanceof WorkloadFact.WorkloadRemoved removed) {
            check(ended.remove(removed.workload()) != null, "what leaves the pool has ended", entry);
        } else if (event instanceof InstanceFact.Asked asked) {
            ended.remove(asked.instance().workload());
        } else if (event instanceof WorkloadFact.JobReopened
                || (event instanceof WorkloadFact.FailuresCleared cleared
                        && cleared.node() == null
                        && pool.seatsOf(cleared.workload()).stream()
                                .anyMatch(seat -> seat.abandoned && !seat.cancelled))
                || (event instanceof WorkloadFact.WorkloadSet set
                        && pool.workloads.containsKey(set.workload())
                        && (pool.statuses.get(set.workload()) == WorkloadStatus.LEAVING
                                || pool.spec(set.workload()).kind()
                                        != set.spec().kind()))) {
            ended.remove(((WorkloadFact) event).workload());
        }
    }
}
