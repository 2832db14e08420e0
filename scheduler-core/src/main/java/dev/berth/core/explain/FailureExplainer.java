package dev.berth.core.explain;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Recovery;
import dev.berth.core.report.Finding;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.SuspectRule;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What failures have to do with an instance's leaving, and with how its workload stands. */
record FailureExplainer(Pool pool) {
    /** For an instance whose copy on the node has failed, or is stuck. */
    Finding failed(Instance instance, String node) {
        Diagnosis said = lastDiagnosis(instance);
        if (instance.isStuck()) {
            return new FailureFindings.Stuck(node, said.cause(), said.output());
        }
        Workload workload = instance.workload();
        Recovery recovery = workload.spec().recovery();
        WorkloadState.Failures there = workload.state().failures().get(node);
        return new FailureFindings.Failed(
                node,
                there == null || instance.keepsEarlierRun() ? 0 : there.count(),
                recovery.maxFailures(),
                instance.failures().count(),
                workload.isJob() ? recovery.retries() : null,
                said.cause(),
                said.output());
    }

    /** Its failures since it last stayed up, and whether the node of the last is suspect. */
    List<Finding> failing(Instance instance) {
        FailureRecord failures = instance.failures();
        FailureRecord.Incident last = failures.last();
        Stage stage = instance.state().seat().stage();
        // What went wrong with a stuck copy is told with its stop.
        if (last == null
                || failures.inARow() == 0
                || instance.isStuck()
                || stage == Stage.IDLE
                || stage == Stage.FINISHED) {
            return List.of();
        }
        boolean backsOff = instance.backsOff() && instance.isWanted();
        List<Finding> findings = new ArrayList<>();
        findings.add(new FailureFindings.Failing(
                instance.toString(),
                failures.inARow(),
                last.node(),
                last.timeMs(),
                last.diagnosis().cause(),
                last.diagnosis().output(),
                backsOff ? failures.backoffUntilMs() : null));
        findings.addAll(suspicion(last.node()));
        return findings;
    }

    List<Finding> suspicion(String name) {
        Node node = pool.nodes().named(name);
        return node == null || !node.state().suspicion().isSuspect()
                ? List.of()
                : List.of(new FailureFindings.SuspectNode(name, new SuspectRule(pool.nodes()).reject(node.slot())));
    }

    /** The job's instances that ended without doing their work. */
    static List<Finding> badEnds(Workload job) {
        Instance first = firstToEndBadly(job);
        if (first == null) {
            return List.of();
        }
        List<String> failed = new ArrayList<>();
        List<String> withGang = new ArrayList<>();
        List<String> timedOut = new ArrayList<>();
        List<String> cancelled = new ArrayList<>();
        for (Instance instance : job.instances().toList()) {
            Stage stage = instance.state().seat().stage();
            if (stage == Stage.TIMED_OUT) {
                timedOut.add(instance.id().toString());
            } else if (stage == Stage.CANCELLED) {
                cancelled.add(instance.id().toString());
            } else if (stage == Stage.GIVEN_UP) {
                boolean own = instance == first
                        || instance.failures().count()
                                > (job.spec().gang() ? job.spec().recovery().retries() : 0);
                (own ? failed : withGang).add(instance.id().toString());
            }
        }
        List<Finding> findings = new ArrayList<>();
        if (!failed.isEmpty()) {
            findings.add(
                    new FailureFindings.GivenUp(failed, job.spec().recovery().retries()));
        }
        if (!timedOut.isEmpty()) {
            findings.add(new FailureFindings.TimedOut(timedOut));
        }
        if (!cancelled.isEmpty()) {
            findings.add(new FailureFindings.Cancelled(cancelled));
        }
        if (!withGang.isEmpty()) {
            findings.add(
                    new FailureFindings.GivenUpWithGang(withGang, first.id().toString()));
        }
        return findings;
    }

    /** In a gang, that is the one which the others ended for. */
    static @Nullable Instance firstToEndBadly(Workload job) {
        return job.givenUpCount() == 0
                ? null
                : job.instances()
                        .filter(instance -> instance.state().seat().stage().isFailure())
                        .min(Comparator.comparingLong(
                                instance -> instance.state().seat().sinceSeq()))
                        .orElse(null);
    }

    /** Null unless it is a job that is still wanted, and has an instance that failed for good or timed out. */
    static FailureFindings.@Nullable FailedJob failedJob(Workload job) {
        Instance first = job.wantsInstances() ? firstToEndBadly(job) : null;
        if (first == null) {
            return null;
        }
        boolean timedOut = first.state().seat().stage() == Stage.TIMED_OUT;
        boolean cancelled = first.state().seat().stage() == Stage.CANCELLED;
        Diagnosis said = timedOut || cancelled ? Diagnosis.NONE : lastDiagnosis(first);
        return new FailureFindings.FailedJob(job.name(), timedOut, cancelled, said.cause(), said.output());
    }

    /** Follows each {@code after} that is not met, so that a pipeline's last stage names the first that broke. */
    List<Finding> failedJobsAwaitedBy(Workload workload) {
        return awaitedBy(workload)
                .<Finding>map(FailureExplainer::failedJob)
                .filter(Objects::nonNull)
                .toList();
    }

    /** What it waits for, however indirectly, nearest first. */
    Stream<Workload> awaitedBy(Workload workload) {
        Traverser<Workload> awaited = Traverser.forGraph(dependent -> unmet(dependent)
                .flatMap(entry -> entry.workloads().stream())
                .filter(name -> !dependent.state().sawFinish().containsKey(name))
                .map(pool::workload)
                .filter(Objects::nonNull)
                .toList());
        return Streams.stream(awaited.breadthFirst(workload)).skip(1);
    }

    Stream<Dependency> unmet(Workload dependent) {
        return dependent.after().stream()
                .filter(entry -> dependent.waitingCount() > 0
                        && new DependencyCount(pool, dependent, entry, DependencyCount.Counting.PLACED).total()
                                < entry.count());
    }

    static Diagnosis lastDiagnosis(Instance instance) {
        FailureRecord.Incident last = instance.failures().last();
        return last == null ? Diagnosis.NONE : last.diagnosis();
    }
}
