package dev.berth.core.explain;

import dev.berth.core.duty.Timers;
import dev.berth.core.entity.Brake;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Words;
import dev.berth.core.publish.PublishBlocker;
import dev.berth.core.publish.PublishBlockers;
import dev.berth.core.report.Finding;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an instance waits for from hosts, and what failures and losses had to do with its leaving. */
final class HostExplainer {
    public record Withheld(
            String instance, String action, String node, PublishBlocker.Kind cause, List<String> blockers)
            implements Finding {
        @Override
        public String topic() {
            return "Withheld";
        }

        @Override
        public String detail() {
            String others = Figures.some(blockers);
            return "the " + action + " of " + instance + " on " + node + " waits "
                    + switch (cause) {
                        case FROZEN -> "for a thaw";
                        case LOST -> "until that node returns, or the instance may be replaced";
                        case PACED ->
                            blockers.isEmpty()
                                    ? "until what it runs after is running"
                                    : "its turn, as maxUnavailable and with allow, behind " + others;
                        case TRIAL -> "its turn, until " + others + " has stayed up for minReady with the new run";
                        case BACKOFF -> "until its backoff ends";
                        case GANG_RETRY ->
                            "for the rest of its gang to stop or to end its backoff"
                                    + (blockers.isEmpty() ? "" : ": " + others);
                        case TARGET -> "for " + others + ", which it runs with, to begin its move";
                        case DEPENDENTS -> "for " + others + ", which runs after it, to be confirmed stopped";
                        case OLD_COPY -> "for its old copy to be confirmed stopped";
                        case ROOM -> "for the room that " + others + " still takes";
                        case AFTER ->
                            "for what it runs after to be confirmed running"
                                    + (blockers.isEmpty() ? "" : ": " + others);
                        case APART -> "for " + others + ", which it must be apart from, to be confirmed stopped";
                        case MAX_PER_NODE -> "for " + others + " to be confirmed stopped, as maxPerNode allows no more";
                        case GANG -> "for " + others + ", as a gang starts together";
                        case COUNTER -> "for a counter that " + others + " still holds";
                    };
        }
    }

    public record Unconfirmed(
            String instance,
            String node,
            boolean stuck,
            long sinceMs,
            @Nullable String cause) implements Finding {
        @Override
        public String topic() {
            return stuck ? "Stuck" : "Stopping";
        }

        @Override
        public String detail() {
            return instance + " was told to stop on " + node + " at " + Instant.ofEpochMilli(sinceMs)
                    + (stuck
                            ? " and could not be" + new Diagnosis(cause, null).aside()
                                    + "; it takes an ack of stopped, or fenced: [" + node + "]"
                            : ", which has not confirmed it");
        }
    }

    /** {@code dueMs} is null if it takes an operator or the end of the brake. */
    public record OutOfReach(
            String node,
            long lostAtMs,
            Recovery.IfNodeLost ifNodeLost,
            boolean braked,
            @Nullable Long dueMs) implements Finding {
        @Override
        public String topic() {
            return "Lost";
        }

        @Override
        public String detail() {
            String until = dueMs != null
                    ? "it is replaced at " + Instant.ofEpochMilli(dueMs)
                    : braked
                            ? "too many nodes are out of touch, so it is replaced only after fenced: [" + node + "]"
                            : "it is replaced only after fenced: [" + node + "]";
            return node + " has been lost since " + Instant.ofEpochMilli(lostAtMs) + "; with ifNodeLost "
                    + Words.of(ifNodeLost) + ", " + until;
        }
    }

    public record Lost(String node, boolean fenced, long leaseMs, long lostAtMs, Recovery.IfNodeLost ifNodeLost)
            implements Finding {
        @Override
        public String topic() {
            return "Lost";
        }

        @Override
        public String detail() {
            if (fenced) {
                return "an operator vouched that " + node + " is off";
            }
            return node + " sent no report for its lease of " + Figures.duration(Duration.ofMillis(leaseMs))
                    + ", and was lost at " + Instant.ofEpochMilli(lostAtMs) + "; ifNodeLost " + Words.of(ifNodeLost)
                    + (ifNodeLost == Recovery.IfNodeLost.FENCE
                            ? " gave its agent half a lease more to stop it"
                            : " replaces it without waiting for the old copy");
        }
    }

    /** A job's failures count against the instance alone, so it has {@code retries} and no count for the node. */
    public record Failed(
            String node,
            int failuresThere,
            int maxFailures,
            int failures,
            @Nullable Integer retries,
            @Nullable String cause,
            @Nullable String output)
            implements Finding {
        @Override
        public String topic() {
            return "Failed";
        }

        @Override
        public String detail() {
            String count = retries != null
                    ? Figures.count(failures, "time") + " in all, and retries is " + retries
                    : failuresThere == 0
                            ? "no failure counts against the present run there"
                            : Figures.count(failuresThere, "failure") + " counted there, and maxFailures is "
                                    + maxFailures;
            return "on " + node + new Diagnosis(cause, null).aside() + "; " + count
                    + (failuresThere >= maxFailures ? "; the workload is banned from there" : "");
        }
    }

    /** An instance that has not stayed up since it last failed. {@code retryAtMs} is null unless it is backing off. */
    public record Failing(
            String instance,
            int inARow,
            String node,
            long atMs,
            @Nullable String cause,
            @Nullable String output,
            @Nullable Long retryAtMs)
            implements Finding {
        @Override
        public String topic() {
            return "Failing";
        }

        @Override
        public String detail() {
            return instance + " has failed " + (inARow == 1 ? "once," : inARow + " times in a row, last") + " on "
                    + node + " at " + Instant.ofEpochMilli(atMs) + new Diagnosis(cause, null).aside()
                    + (retryAtMs == null ? "" : "; it backs off until " + Instant.ofEpochMilli(retryAtMs));
        }
    }

    public record TimedOut(List<String> instances) implements Finding {
        @Override
        public String topic() {
            return "Timed out";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " was stopped before it had finished; clear lets it try again";
        }
    }

    public record GivenUp(List<String> instances, int retries) implements Finding {
        @Override
        public String topic() {
            return "Given up";
        }

        @Override
        public String detail() {
            return Figures.some(instances) + " is given up, as retries is " + retries + "; clear lets it try again";
        }
    }

    private static final int SHOWN = 5;

    private final Pool pool;

    HostExplainer(Pool pool) {
        this.pool = pool;
    }

    /** What is outstanding for the workload's first few instances that have anything outstanding. */
    List<Finding> outstanding(Workload workload) {
        PublishBlockers publishBlockers = new PublishBlockers(pool);
        List<Finding> findings = new ArrayList<>(workload.instances()
                .map(instance -> outstanding(instance, publishBlockers))
                .filter(found -> !found.isEmpty())
                .limit(SHOWN)
                .flatMap(List::stream)
                .toList());
        List<String> givenUp = inStage(workload, InstanceState.Stage.GIVEN_UP);
        if (!givenUp.isEmpty()) {
            findings.add(new GivenUp(givenUp, workload.spec().recovery().retries()));
        }
        List<String> timedOut = inStage(workload, InstanceState.Stage.TIMED_OUT);
        if (!timedOut.isEmpty()) {
            findings.add(new TimedOut(timedOut));
        }
        return findings;
    }

    static List<String> inStage(Workload job, InstanceState.Stage stage) {
        return job.givenUpCount() == 0
                ? List.of()
                : job.instances()
                        .filter(instance -> instance.state().seat().stage() == stage)
                        .map(instance -> instance.id().toString())
                        .toList();
    }

    private List<Finding> outstanding(Instance instance, PublishBlockers publishBlockers) {
        List<Finding> findings = new ArrayList<>();
        PublishBlocker blocker = publishBlockers.of(instance);
        String action = blocker == null ? "restart" : instance.causeOfStop() != null ? "stop" : "start";
        blocker = blocker != null ? blocker : publishBlockers.toRestart(instance);
        if (blocker != null) {
            findings.add(new Withheld(
                    instance.toString(),
                    action,
                    (instance.copy() != null ? instance.host() : instance.node()).name(),
                    blocker.kind(),
                    names(blocker.blockers().get())));
        }
        FailureRecord failures = instance.failures();
        FailureRecord.Incident last = failures.last();
        InstanceState.Stage stage = instance.state().seat().stage();
        if (last != null
                && failures.inARow() > 0
                && !instance.isStuck()
                && stage != InstanceState.Stage.IDLE
                && stage != InstanceState.Stage.FINISHED) {
            findings.add(new Failing(
                    instance.toString(),
                    failures.inARow(),
                    last.node(),
                    last.timeMs(),
                    last.diagnosis().cause(),
                    last.diagnosis().output(),
                    instance.backsOff() ? failures.backoffUntilMs() : null));
        }
        InstanceState.StoppingCopy stoppingCopy = instance.stoppingCopy();
        if (stoppingCopy != null) {
            findings.add(new Unconfirmed(
                    instance.toString(),
                    stoppingCopy.node(),
                    stoppingCopy.stuck(),
                    stoppingCopy.sinceMs(),
                    stoppingCopy.stuck() ? lastDiagnosis(instance).cause() : null));
        }
        if (instance.occupiesHost() && instance.host().health().isLost()) {
            long dueMs = NodeLosses.dueMs(pool, instance);
            Brake brake = pool.brake();
            findings.add(new OutOfReach(
                    instance.host().name(),
                    instance.host().health().sinceMs(),
                    NodeLosses.promise(instance),
                    brake != null && brake.on(),
                    dueMs == Timers.NEVER ? null : dueMs));
        }
        return findings;
    }

    private static List<String> names(List<Instance> instances) {
        return instances.stream().map(Instance::toString).toList();
    }

    Finding lost(Instance instance) {
        Node node = instance.node();
        return new Lost(
                node.name(),
                node.health().fenced(),
                Objects.requireNonNullElse(node.spec().lease(), Duration.ZERO).toMillis(),
                node.health().sinceMs(),
                instance.workload().ifNodeLost());
    }

    Finding failed(Instance instance) {
        Workload workload = instance.workload();
        Recovery recovery = workload.spec().recovery();
        WorkloadState.Failures there = workload.state().failures().get(instance.lastNode());
        return new Failed(
                String.valueOf(instance.lastNode()),
                there == null ? 0 : there.count(),
                recovery.maxFailures(),
                instance.failures().count(),
                workload.isJob() ? recovery.retries() : null,
                lastDiagnosis(instance).cause(),
                lastDiagnosis(instance).output());
    }

    private static Diagnosis lastDiagnosis(Instance instance) {
        FailureRecord.Incident last = instance.failures().last();
        return last == null ? Diagnosis.NONE : last.diagnosis();
    }
}
