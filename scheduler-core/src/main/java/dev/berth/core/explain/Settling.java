package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import dev.berth.core.duty.Timers;
import dev.berth.core.entity.FailureRecord;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.RoleState;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.host.NodeLosses;
import dev.berth.core.host.Pacing;
import dev.berth.core.host.Surges;
import dev.berth.core.lifecycle.Sizing;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Words;
import dev.berth.core.publish.RoleChanges;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Unsettled;
import dev.berth.core.report.Unsettled.Outlook;
import dev.berth.core.role.Contender;
import dev.berth.core.role.Election;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is yet to be carried out, for those who wait for a step, a drain or a rollout to be done. */
public final class Settling {
    private final Pool pool;

    public Settling(Pool pool) {
        this.pool = pool;
    }

    /**
     * A job's instance that runs or is in the queue counts as settled. With a {@code nowMs}, a service's copy must have been up for
     * {@code minReady} by then, even if it is not on trial.
     */
    public List<Unsettled> of(Workload workload, OptionalLong nowMs) {
        List<Unsettled> found = new ArrayList<>();
        Supplier<@Nullable Unsettled> wait = Suppliers.<@Nullable Unsettled>memoize(() -> waitOf(workload));
        for (Instance instance : workload.instances().toList()) {
            Unsettled own = instance.isWaiting() && !instance.lingers() ? waiting(instance, wait) : of(instance);
            if (own == null && nowMs.isPresent() && isYoung(instance, nowMs.getAsLong())) {
                found.add(mustStayUp(instance));
            } else if (own != null) {
                found.add(
                        own.outlook() == Outlook.BLOCKED && isFailingSuccessor(instance)
                                ? new Unsettled(own.instance(), Outlook.FAILING_SUCCESSOR, own.text(), own.output())
                                : own);
            }
        }
        if (workload.isFrozen() && !workload.isTied() && Sizing.excess(workload) < 0) {
            found.add(new Unsettled(
                    new InstanceId(workload.name(), workload.lowestFreeNumber()), Outlook.BLOCKED, "is frozen", null));
        }
        return found;
    }

    /**
     * The promotions and demotions that are yet to be confirmed, and a primary that cannot be chosen. Hosts have
     * {@code ackTimeout} from the workload's latest change to report a score.
     */
    public List<Unsettled> ofRoles(Workload workload, long nowMs) {
        List<Unsettled> found = new ArrayList<>();
        for (Instance instance : workload.instances().toList()) {
            Unsettled next = nextRole(instance);
            if (next != null) {
                found.add(requireNonNullElse(obstacle(instance), next));
            }
        }
        if (workload.hasRoles() && workload.wantsInstances()) {
            vacancy(workload, nowMs).ifPresent(found::add);
        }
        return found;
    }

    private @Nullable Unsettled nextRole(Instance instance) {
        RoleState role = instance.role();
        if (role.step().awaitsAck() && instance.copy() != null) {
            return role.overdue()
                    ? unanswered(instance)
                    : underWay(
                            instance,
                            "is being " + (role.step().isToldPromoted() ? "promoted" : "demoted") + " on "
                                    + instance.host());
        }
        if (RoleChanges.isDemotionDue(instance)) {
            return behind(instance, "waits to be demoted on " + instance.host());
        }
        return instance.isChosen() && (!role.step().isToldPromoted() || RoleChanges.isPromotionDue(instance))
                ? behind(instance, "waits to be promoted on " + instance.node())
                : null;
    }

    private Optional<Unsettled> vacancy(Workload workload, long nowMs) {
        Election election = new Election(pool, workload);
        List<Contender> replicas = election.replicas();
        int chosen = election.contenders().size() - replicas.size();
        if (chosen >= election.count() || replicas.isEmpty()) {
            return Optional.empty();
        }
        long changedMs =
                workload.instances().mapToLong(Settling::changedMs).max().orElseThrow();
        boolean mayBeScored = requireNonNull(workload.spec().promote()).score() == null
                && nowMs - changedMs < pool.policy().ackTimeout().toMillis();
        for (Contender replica : Iterables.filter(replicas, it -> !it.sharesNodeWithPrimary())) {
            Instance instance = replica.instance();
            if (replica.bar() == null || (replica.bar() == Contender.Bar.NOT_RUNNING && !instance.isStuck())) {
                return Optional.of(behind(instance, "may be promoted once it runs on " + instance.node()));
            }
            if (mayBeScored
                    && instance.node().confirms()
                    && (replica.bar() == Contender.Bar.NO_SCORE || replica.bar() == Contender.Bar.NEGATIVE_SCORE)) {
                return Optional.of(underWay(
                        instance, "waits for " + instance.node() + " to report a score that allows a promotion"));
            }
        }
        Contender best = replicas.get(0);
        return Optional.of(new Unsettled(
                best.instance().id(),
                Outlook.UNPLACED,
                (best.bar() == null
                                ? RoleFindings.BESIDE_PRIMARY
                                : RoleFindings.words(best.bar(), new RoleExplainer(pool).lacks(best)))
                        + ", and no " + (chosen == 0 ? "" : "further ") + "primary of " + workload + " can be chosen",
                null));
    }

    private static long changedMs(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        return Longs.max(
                instance.state().seat().sinceMs(), instance.role().toldMs(), copy == null ? 0 : copy.sinceMs());
    }

    private Unsettled unanswered(Instance instance) {
        return blocked(
                instance,
                "has had no answer from " + instance.host() + " for "
                        + Figures.duration(pool.policy().ackTimeout()));
    }

    /** Those that are still on the node, or have left it and have yet to start elsewhere. */
    public List<InstanceId> leaving(Node node) {
        return pool.workloads().stream()
                .flatMap(Workload::instances)
                .filter(instance -> (instance.isPlaced() && instance.node() == node)
                        || node.name().equals(instance.state().hostNode())
                        || (instance.copy() == null
                                && instance.isWanted()
                                && !instance.workload().isJob()
                                && node.name().equals(instance.lastNode())
                                && (instance.isPlaced() || instance.capsWaived())))
                .map(Instance::id)
                .toList();
    }

    /** Why a workload that waits for others will not start unless somebody acts. */
    public Optional<String> inVain(Workload workload) {
        FailureExplainer failures = new FailureExplainer(pool);
        Stream<String> missing = Stream.concat(Stream.of(workload), failures.awaitedBy(workload))
                .flatMap(dependent -> failures.unmet(dependent)
                        .filter(entry -> entry.workloads().stream().allMatch(name -> pool.workload(name) == null))
                        .map(entry -> dependent + " runs after " + Figures.some(entry.workloads())
                                + ", which the pool does not have"));
        return Stream.concat(failures.failedJobsAwaitedBy(workload).stream().map(Finding::detail), missing)
                .findFirst();
    }

    private @Nullable Unsettled of(Instance instance) {
        Stage stage = instance.state().seat().stage();
        if (instance.isStuck()) {
            return failure(instance, "is stuck on " + instance.host());
        }
        if (instance.workload().isJob()
                && instance.workload().wantsInstances()
                && stage.isFailure()
                && stage != Stage.CANCELLED) {
            return stage == Stage.TIMED_OUT ? blocked(instance, "timed out") : failure(instance, "was given up");
        }
        if (instance.isPlaced() && keepsFailing(instance)) {
            return failure(instance, failures(instance));
        }
        Unsettled next = nextStep(instance);
        return next == null ? null : requireNonNullElse(obstacle(instance), next);
    }

    /** Failures on one node may be that node's fault, if the instance is on its way to another. */
    private static boolean keepsFailing(Instance instance) {
        FailureRecord failures = instance.failures();
        return !instance.workload().isJob()
                && failures.isCrashLoop()
                && (instance.backsOff() || failures.nodes().size() > 1);
    }

    private @Nullable Unsettled nextStep(Instance instance) {
        Workload workload = instance.workload();
        InstanceState.Copy copy = instance.copy();
        if (instance.stoppingCopy() != null) {
            return underWay(instance, "is stopping on " + instance.host());
        }
        if (copy == null) {
            return !instance.isPlaced()
                    ? null
                    : instance.backsOff()
                            ? underWay(instance, "backs off after a failure")
                            : behind(instance, "waits to start on " + instance.node());
        }
        if (instance.causeOfStop() != null
                || instance.awaitsItsTurn()
                || instance.isOnDrainingNode()
                || !workload.wantsInstances()
                || (instance.isFrozen() && !workload.isTied() && Sizing.excess(workload) > 0)) {
            return behind(instance, "waits for its turn to stop on " + instance.host());
        }
        if (copy.condition().awaitsAck()
                || (instance.host().confirms() && instance.state().past().unconfirmed())) {
            return underWay(instance, "is starting on " + instance.host());
        }
        return !workload.isJob() && (instance.isOnTrial() || instance.failures().inARow() > 0)
                ? mustStayUp(instance)
                : null;
    }

    private static Unsettled mustStayUp(Instance instance) {
        return underWay(
                instance,
                "must stay up for "
                        + Figures.duration(instance.workload().spec().recovery().minReady()) + " on "
                        + instance.host());
    }

    private static boolean isYoung(Instance instance, long nowMs) {
        InstanceState.Copy copy = instance.copy();
        return copy != null
                && !instance.workload().isJob()
                && instance.workload().spec().run() != null
                && instance.host().confirms()
                && nowMs - copy.sinceMs()
                        < instance.workload().spec().recovery().minReady().toMillis();
    }

    private static boolean isFailingSuccessor(Instance instance) {
        return instance.isSuccessor()
                && Surges.isStalled(instance)
                && !instance.isStuck()
                && instance.workload().spec().recovery().maxUnavailable() > 0;
    }

    private @Nullable Unsettled obstacle(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        InstanceState.StoppingCopy stopping = instance.stoppingCopy();
        if (instance.isFrozen() || instance.hasFrozenCopy()) {
            return stopping != null ? null : blocked(instance, "is frozen, or its node is");
        }
        if (instance.occupiesHost() && instance.host().health().isLost()) {
            return NodeLosses.dueMs(pool, instance) != Timers.NEVER
                    ? null
                    : blocked(
                            instance,
                            "may still run on " + instance.host()
                                    + ", which is lost; once that host is surely off, run berth fenced "
                                    + instance.host());
        }
        if (stopping != null
                ? stopping.overdue()
                : copy != null && copy.overdue() && copy.condition().awaitsAck()) {
            return unanswered(instance);
        }
        if (instance.staysPut()
                && instance.awaitsItsTurn()
                && !instance.awaitsSuccessor()
                && instance.workload().state().isBannedFrom(instance.node().name())) {
            return blocked(instance, "keeps its earlier run, as the new one is banned from " + instance.node());
        }
        return Pacing.awaitedJobs(pool, instance.workload())
                .map(FailureExplainer::failedJob)
                .filter(job -> job != null && instance.awaitsItsTurn())
                .findFirst()
                .map(job -> new Unsettled(
                        instance.id(), Outlook.BLOCKED, "keeps its earlier run: " + job.detail(), job.output()))
                .orElse(null);
    }

    private @Nullable Unsettled waiting(Instance instance, Supplier<@Nullable Unsettled> ofWorkload) {
        Node home = instance.tiedTo() == null ? null : pool.nodes().named(instance.home());
        Unsettled wait = ofWorkload.get();
        if (wait == null || (home != null && (home.mode() != NodeMode.ACTIVE || home.drains(instance.workload())))) {
            return null;
        }
        return instance.failures().inARow() > 0 && wait.outlook() == Outlook.UNPLACED
                ? failure(instance, failures(instance) + ", and " + wait.text())
                : new Unsettled(instance.id(), wait.outlook(), wait.text(), wait.output());
    }

    /** Its waiting instances share their reason. */
    private @Nullable Unsettled waitOf(Workload workload) {
        Instance first = Candidacy.firstWaiting(pool, workload);
        WaitReason reason = Status.waitReason(pool, workload);
        if (first == null || reason == null) {
            return first == null || workload.isJob() ? null : blocked(first, "is frozen");
        }
        FailureExplainer failures = new FailureExplainer(pool);
        List<Finding> failedJobs = reason == WaitReason.DEPENDENCY ? failures.failedJobsAwaitedBy(workload) : List.of();
        if (!failedJobs.isEmpty()) {
            return blocked(first, "cannot start: " + failedJobs.get(0).detail());
        }
        if (workload.isJob()) {
            return null;
        }
        if (reason == WaitReason.NOT_BEFORE) {
            return underWay(first, "waits for its notBefore, " + Figures.time(first.waitsSinceMs()));
        }
        if (reason == WaitReason.RESERVED) {
            return underWay(first, "waits for a reservation to end");
        }
        if (reason == WaitReason.DEPENDENCY
                && failures.awaitedBy(workload)
                        .map(other -> Status.waitReason(pool, other))
                        .anyMatch(other -> other == WaitReason.NOT_BEFORE || other == WaitReason.RESERVED)) {
            return underWay(first, "runs after work that waits for its time");
        }
        return reason == WaitReason.DEPENDENCY
                        && failures.awaitedBy(workload).anyMatch(other -> other.isJob() && other.wanted() > 0)
                ? behind(first, "waits for a job that it runs after")
                : new Unsettled(first.id(), Outlook.UNPLACED, "has no place (" + Words.of(reason) + ")", null);
    }

    private static String failures(Instance instance) {
        FailureRecord failures = instance.failures();
        return "has failed " + (failures.inARow() == 1 ? "once" : failures.inARow() + " times") + " on "
                + Figures.some(failures.nodes());
    }

    private static Unsettled failure(Instance instance, String text) {
        Diagnosis said = FailureExplainer.lastDiagnosis(instance);
        return new Unsettled(
                instance.id(),
                Outlook.BLOCKED,
                text + (said.cause() == null ? "" : ": " + said.cause()),
                said.output());
    }

    private static Unsettled blocked(Instance instance, String text) {
        return new Unsettled(instance.id(), Outlook.BLOCKED, text, null);
    }

    private static Unsettled underWay(Instance instance, String text) {
        return new Unsettled(instance.id(), Outlook.UNDER_WAY, text, null);
    }

    private static Unsettled behind(Instance instance, String text) {
        return new Unsettled(instance.id(), Outlook.BEHIND_OTHERS, text, null);
    }
}
