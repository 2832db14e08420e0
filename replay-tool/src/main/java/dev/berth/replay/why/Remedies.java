package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.WaitEvidence;
import dev.berth.replay.cause.TracedDecision;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the single changes that turn a decision, or end a wait. */
final class Remedies {
    /** In entities. Each trial builds the pool anew, which beyond this takes long enough to be felt. */
    private static final int LARGE_POOL = 20_000;

    private static final int QUOTA_TRIALS_IN_A_LARGE_POOL = 6;

    private final List<Remedy> found = new ArrayList<>();
    private final String workload;
    private final Set<Long> repeated = new HashSet<>();
    private boolean differs;
    private boolean startsAnyway;

    Remedies(String workload) {
        this.workload = workload;
    }

    List<Remedy> found() {
        return found;
    }

    /** Whether a pass was not tried, because this release decides it otherwise even with nothing changed. */
    boolean differs() {
        return differs;
    }

    /** Whether the wait ends in the next pass with nothing changed, so that no change can be credited with it. */
    boolean startsAnyway() {
        return startsAnyway;
    }

    void toStay(TracedDecision.Departure left, EvidenceReplay then) {
        // Its own time was up or its copy had ended, which no change to that pass could undo.
        boolean over = EnumSet.of(Reason.FINISHED, Reason.TIMED_OUT, Reason.FAILED, Reason.LOST)
                .contains(left.reason());
        PassRerun rerun = over ? null : rerun(then.leaving());
        if (rerun == null) {
            return;
        }
        PassRerun.Goal goal = rerun.stays(left.instance(), left.node());
        Predicate<Decision> own = it -> isAbout(it, left.instance());
        List<Remedy> settings =
                rerun.remedies(Proposals.toStay(left.link(), then.findings()), goal, "it stays on ", own);
        found.addAll(settings.isEmpty() ? rerun.withoutTheInput(goal, "it stays on ", own) : settings);
        if (left.reason() == Reason.RECLAIMED) {
            List<Entity> state = requireNonNull(then.leaving()).before();
            int trials = state.size() > LARGE_POOL ? QUOTA_TRIALS_IN_A_LARGE_POOL : Integer.MAX_VALUE;
            for (GroupUse group : Proposals.borrowers(workload, state, then.groups())) {
                Optional<Remedy> quota = new SmallestQuota(
                                Proposals.policyOf(state),
                                group,
                                trials,
                                way -> rerun.remedies(List.of(List.of(way)), goal, "it stays on ", own).stream()
                                        .findFirst())
                        .find();
                if (quota.isPresent()) {
                    found.add(quota.get());
                    break;
                }
            }
        }
    }

    /** With {@code only}, no node but the lead's runner-up will do. */
    void toGoElsewhere(
            InstanceFact.Placed placed, EvidenceReplay then, ScoreLead lead, Explanation.Scored winner, boolean only) {
        Scenes.Scene scene = then.placing();
        PassRerun rerun = rerun(scene);
        if (scene == null || rerun == null) {
            return;
        }
        Policy policy = Proposals.policyOf(scene.before());
        if (scene.pass().opened().input() instanceof Request request && request.policy() != null) {
            policy = request.policy().applyTo(policy);
        }
        found.addAll(rerun.remedies(
                Proposals.toOvertake(lead, winner, policy, scene.before().size() > LARGE_POOL),
                rerun.goesTo(
                        placed.instance(), node -> only ? node.equals(lead.runnerUp()) : !node.equals(placed.node())),
                "it goes to ",
                it -> isAbout(it, placed.instance())));
    }

    /** The changes are made at {@code timeMs}, if that is after the latest entry. */
    void toStart(Engine engine, WaitEvidence wait, List<InstanceId> waiting, long timeMs) {
        List<Entity> state = engine.entities();
        PassRerun rerun = new PassRerun(state, null, timeMs);
        List<Remedy> remedies = rerun.remedies(
                Proposals.toStart(
                        workload,
                        wait,
                        state,
                        engine.groups(),
                        Math.max(timeMs, engine.head().timeMs())),
                rerun.starts(waiting),
                "it starts on ",
                it -> it.workload().equals(workload));
        startsAnyway = !remedies.isEmpty() && rerun.isMetAnyway(rerun.starts(waiting));
        if (!startsAnyway) {
            found.addAll(remedies);
        }
    }

    private @Nullable PassRerun rerun(Scenes.@Nullable Scene scene) {
        if (scene == null) {
            return null;
        }
        PassRerun rerun = new PassRerun(scene.before(), scene.pass(), 0);
        // The same rules decide the same. In a large pool, that is left for verify to check.
        boolean trusted = scene.before().size() > LARGE_POOL
                && scene.pass().opened().rulesRevision() == Engine.RULES_REVISION
                && scene.pass().closed().verdict() != Event.Verdict.FAILED;
        if (!trusted && repeated.add(scene.pass().seq())) {
            differs |= !rerun.repeatsTheRecord();
        }
        return differs ? null : rerun;
    }

    private static boolean isAbout(Decision decision, InstanceId id) {
        return (decision instanceof Decision.Start start && start.instance().equals(id))
                || (decision instanceof Decision.Stop stop && stop.instance().equals(id));
    }
}
