package dev.berth.replay.minimize;

import dev.berth.client.json.DecisionView;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.definitions.NodeDefinitions;
import dev.berth.replay.minimize.Goal.Circumstance;
import dev.berth.replay.why.ScoreLead;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows one workload through a history, the real one or a trial, and describes its decisions as goals. */
final class GoalTracker {
    private final String workload;
    private final NodeDefinitions definitions;
    private final Map<InstanceId, Entry> placements = new HashMap<>();
    private final Set<InstanceId> running = new HashSet<>();
    private Amounts demand = Amounts.NONE;
    private boolean waiting;

    /** It is to see each entry after this state. */
    GoalTracker(String workload, List<Entity> state) {
        this.workload = workload;
        definitions = new NodeDefinitions(state);
        for (Entity entity : state) {
            if (entity instanceof WorkloadState it && it.spec().name().equals(workload)) {
                demand = it.spec().demand();
                waiting = it.waitPublished();
            } else if (entity instanceof InstanceState it && it.id().workload().equals(workload) && it.copy() != null) {
                running.add(it.id());
            }
        }
    }

    void see(Entry entry) {
        Event event = entry.event();
        if (event instanceof NodeFact fact) {
            definitions.apply(fact);
        } else if (event instanceof InstanceFact.Placed it
                && it.instance().workload().equals(workload)) {
            placements.put(it.instance(), entry);
        } else if (event instanceof Decision.Start start && start.workload().equals(workload)) {
            running.add(start.instance());
            if (start.reason() != Reason.ADOPTED) {
                placements.remove(start.instance());
            }
        } else if (event instanceof Decision.Stop stop) {
            running.remove(stop.instance());
        } else if (event instanceof Decision.Wait wait && wait.workload().equals(workload)) {
            waiting = true;
        } else if (event instanceof WorkloadFact fact && fact.workload().equals(workload)) {
            if (fact instanceof WorkloadFact.WorkloadSet set) {
                demand = set.spec().demand();
            }
            waiting &= !(fact instanceof WorkloadFact.WaitEnded || fact instanceof WorkloadFact.WorkloadRemoved);
        }
    }

    /**
     * For the decision that is to be seen next.
     *
     * @param evidence explains an entry that placed an instance
     */
    Goal describe(Decision decision, Function<Entry, PlacementEvidence> evidence) {
        DecisionView fields = Goal.fieldsOf(DecisionView.of(0, decision));
        Set<Circumstance> circumstances = EnumSet.noneOf(Circumstance.class);
        if (decision instanceof Decision.Wait wait) {
            if (running.isEmpty()) {
                circumstances.add(Circumstance.NONE_OF_IT_RUNS);
            }
            if (definitions.present().findAny().isPresent()) {
                circumstances.add(Circumstance.POOL_HAS_NODES);
            }
            if (wait.reason() == WaitReason.NO_ROOM && definitions.present().anyMatch(this::isLargeEnough)) {
                circumstances.add(Circumstance.A_NODE_IS_LARGE_ENOUGH);
            }
        }
        if (decision instanceof Decision.RoleChange && running.size() > 1) {
            circumstances.add(Circumstance.ANOTHER_RUNS);
        }
        Entry placed = decision instanceof Decision.Start start && start.reason() != Reason.ADOPTED
                ? placements.get(start.instance())
                : null;
        if (placed == null) {
            return new Goal(fields, null, null, null, circumstances);
        }
        if (waiting) {
            circumstances.add(Circumstance.STARTS_AFTER_WAITING);
        }
        Choice choice = ((InstanceFact.Placed) placed.event()).choice();
        String decidedBy = null;
        if (choice.runnerUp() != null && choice.total() - choice.runnerUpTotal() > ScoreLead.TIE) {
            circumstances.add(Circumstance.WINS_BY_SCORE);
            decidedBy = decidingWeigher(evidence.apply(placed).candidates());
        }
        return new Goal(fields, choice.basis(), choice.runnerUp(), decidedBy, circumstances);
    }

    private boolean isLargeEnough(NodeSpec node) {
        return demand.dimensions().stream()
                .allMatch(it -> demand.of(it) <= node.capacity().of(it));
    }

    private static @Nullable String decidingWeigher(List<Candidate> candidates) {
        if (candidates.size() < 2) {
            return null;
        }
        Candidate winner = candidates.get(0);
        Candidate runnerUp = candidates.get(1);
        double most = Math.max(0, winner.preference() - runnerUp.preference());
        String deciding = null;
        for (int i = 0; i < winner.weighers().size(); i++) {
            double lead = winner.weighers().get(i).score()
                    - runnerUp.weighers().get(i).score();
            if (lead > most + ScoreLead.TIE) {
                most = lead;
                deciding = winner.weighers().get(i).name();
            }
        }
        return deciding;
    }
}
