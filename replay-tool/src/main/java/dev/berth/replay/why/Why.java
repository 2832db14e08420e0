package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.Spelling;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Figures;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.FoldedPool;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalException;
import dev.berth.replay.simulation.DecisionView;
import dev.berth.replay.why.Explanation.Evidence;
import dev.berth.replay.why.Explanation.RejectedNode;
import dev.berth.replay.why.Explanation.RuleCount;
import dev.berth.replay.why.Explanation.Scored;
import dev.berth.replay.why.Trail.Published;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Explains a workload from a journal, which it reads twice: to find the decision, and to stop just before it. */
public final class Why {
    private final Journal journal;
    private final FoldedPool pool;
    private final String workload;
    private final @Nullable Integer instance;
    private final WorkloadTrail trail;
    private final @Nullable WorkloadUse now;
    private final boolean paused;

    private Why(Journal journal, @Nullable String poolName, String workload, @Nullable Integer instance) {
        this.journal = journal;
        this.workload = workload;
        this.instance = instance;
        this.trail = new WorkloadTrail(workload);
        this.pool = FoldedPool.of(journal, poolName, trail::see);
        this.now = pool.engine().workload(workload).orElse(null);
        this.paused = pool.engine().status().policy().paused();
    }

    /**
     * Explains why the workload waits now, else its latest start or stop.
     *
     * @param pool as for {@link FoldedPool}
     * @param instance null for whichever waits, or was decided on last
     * @throws JournalException if the pool never had the workload or the instance
     */
    public static Explanation explain(
            Journal journal, @Nullable String pool, String workload, @Nullable Integer instance) {
        return new Why(journal, pool, workload, instance).explain();
    }

    private Explanation explain() {
        checkKnown();
        List<Trail> waiting = waitingInstances();
        WaitEvidence wait =
                waiting.isEmpty() ? null : pool.engine().explainWait(workload).orElse(null);
        Published published = wait == null
                ? latest(asked(trail.instances().keySet()), Trail::latest)
                : latest(waiting, Trail::standingStop);
        Reenactment then = published == null ? null : Reenactment.of(journal, pool.name(), published);
        PlacementEvidence placement = then == null ? null : then.placement();
        List<Scored> candidates = placement == null
                ? List.of()
                : placement.candidates().stream().map(Scored::of).toList();
        Lead lead = Lead.of(candidates);
        List<Rejected> rejected = wait != null ? wait.rejected() : placement != null ? placement.rejected() : List.of();

        Published decided = published == null && wait != null ? trail.publishedWait() : published;
        Cause asked = published == null && wait != null ? waiting.get(0).asked() : askedForStart(published);
        Cause cause = decided != null ? decided.cause() : asked != null ? asked : trail.changed();
        List<String> notes = new ArrayList<>(pool.notes());
        if (paused && published != null) {
            notes.add("the pool is paused, so what was asked since has not been decided");
        }
        if (placement != null && !placement.agrees()) {
            notes.add(
                    "this release's rules would choose another node. The decision is as recorded, and the scores are today's");
        }
        return new Explanation(
                workload,
                pool.name(),
                verdict(published, wait, lead, candidates.size()),
                decided == null ? null : DecisionView.of(decided.entry().seq(), decided.decision()),
                cause,
                asked != null && cause != null && asked.seq() < cause.seq() ? asked : null,
                then == null ? null : then.newcomer(),
                then == null
                        ? List.of()
                        : then.findings().stream().map(Evidence::of).toList(),
                candidates,
                lead,
                rejected.stream().map(RejectedNode::of).toList(),
                byRule(rejected),
                wait == null ? null : waiting(wait),
                now,
                notes);
    }

    private void checkKnown() {
        if (trail.changed() == null) {
            List<String> names = pool.engine().status().workloads().stream()
                    .map(WorkloadUse::workload)
                    .toList();
            String unclosed =
                    pool.notes().stream().map(note -> " (" + note + ")").collect(Collectors.joining());
            throw new JournalException(
                    "pool " + pool.name() + " has never had a workload \"" + workload + "\"" + unclosed + ". "
                            + Spelling.suggest(workload, names).orElse("berth status --all lists those that it has."));
        }
        if (instance != null && !trail.instances().containsKey(instance)) {
            throw new JournalException(workload + " has never had an instance " + instance + ". "
                    + (trail.instances().isEmpty()
                            ? "It has had none."
                            : "It has had "
                                    + Figures.some(List.copyOf(trail.instances().keySet())) + "."));
        }
    }

    private List<Trail> waitingInstances() {
        Set<Integer> numbers = new TreeSet<>();
        if (now != null && now.waiting() > 0) {
            for (Entity entity : pool.engine().entities()) {
                if (entity instanceof InstanceState state
                        && state.id().workload().equals(workload)
                        && state.seat().stage() == InstanceState.Stage.WAITING) {
                    numbers.add(state.id().number());
                }
            }
        }
        return asked(numbers);
    }

    /** Those of these instances that the question is about. */
    private List<Trail> asked(Set<Integer> numbers) {
        return numbers.stream()
                .filter(number -> instance == null || instance.equals(number))
                .map(number -> requireNonNull(trail.instances().get(number)))
                .toList();
    }

    private static @Nullable Published latest(List<Trail> trails, Function<Trail, @Nullable Published> decision) {
        Published latest = null;
        for (Trail each : trails) {
            Published published = decision.apply(each);
            if (published != null
                    && (latest == null
                            || published.entry().seq() > latest.entry().seq())) {
                latest = published;
            }
        }
        return latest;
    }

    private static @Nullable Cause askedForStart(@Nullable Published published) {
        return published != null && published.decision() instanceof Decision.Start && published.left() == null
                ? published.asked()
                : null;
    }

    private String verdict(
            @Nullable Published published, @Nullable WaitEvidence wait, @Nullable Lead lead, int candidates) {
        if (published != null) {
            DecisionView decision = DecisionView.of(published.entry().seq(), published.decision());
            String what = Verdicts.decided(subject(decision.instance()), published);
            return what + (published.left() == null ? Verdicts.margin(lead, candidates) : ".");
        }
        if (wait != null && now != null) {
            String waitsFor = Verdicts.waitsFor(wait.reason(), now.frozen()) + ".";
            return instance != null || trail.instances().size() == 1
                    ? subject(instance) + " waits " + waitsFor
                    : workload + " has " + Figures.count(wait.waiting(), "instance") + " waiting " + waitsFor;
        }
        return subject(instance) + " has never started: " + whyIdle() + ".";
    }

    private String whyIdle() {
        if (now == null || now.status() == WorkloadStatus.LEAVING) {
            return "it was removed";
        }
        if (now.status() == WorkloadStatus.STOPPED) {
            return "it is stopped";
        }
        if (now.frozen()) {
            return "it is frozen";
        }
        if (paused) {
            return "the pool is paused";
        }
        return instance == null ? "it wants no instance, or its rules allow no node" : "it is no longer wanted";
    }

    private String subject(@Nullable Integer number) {
        return number == null || trail.instances().size() <= 1 ? workload : workload + "/" + number;
    }

    private Explanation.Waiting waiting(WaitEvidence wait) {
        return new Explanation.Waiting(
                wait.reason(),
                wait.waiting(),
                Instant.ofEpochMilli(wait.sinceMs()),
                Duration.ofMillis(pool.engine().head().timeMs() - wait.sinceMs()),
                wait.nodes(),
                wait.nearestMisses().stream().map(RejectedNode::of).toList(),
                wait.findings().stream().map(Evidence::of).toList());
    }

    private static List<RuleCount> byRule(List<Rejected> rejected) {
        Map<String, Integer> counts = new TreeMap<>();
        rejected.forEach(it -> counts.merge(it.rejection().rule(), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> new RuleCount(count.getKey(), count.getValue()))
                .sorted(Comparator.comparingInt(RuleCount::nodes).reversed())
                .toList();
    }
}
