package dev.berth.replay.minimize;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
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
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.replay.definitions.NodeDefinitions;
import dev.berth.replay.minimize.Goal.Circumstance;
import dev.berth.replay.why.ScoreLead;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows one workload through a history, the real one or a trial, and describes its decisions as goals. */
final class GoalTracker {
    private final String workload;
    private final NodeDefinitions definitions;
    private final Map<InstanceId, Entry> placements = new HashMap<>();
    private final Set<InstanceId> running = new HashSet<>();
    private final Map<String, Amounts> demands = new HashMap<>();
    private final Map<InstanceId, String> seats = new HashMap<>();
    private Amounts demand = Amounts.NONE;
    private boolean waiting;

    /** The instances that a {@code within} binds, or 0 without one. */
    private int keptTogether;

    /** It is to see each entry after this state. */
    GoalTracker(String workload, List<Entity> state) {
        this.workload = workload;
        definitions = new NodeDefinitions(state);
        Iterables.filter(state, WorkloadState.class)
                .forEach(it -> demands.put(it.spec().name(), it.spec().demand()));
        Iterables.filter(state, InstanceState.class).forEach(it -> seats.compute(it.id(), (id, none) -> it.seatNode()));
        for (Entity entity : state) {
            if (entity instanceof WorkloadState it && it.spec().name().equals(workload)) {
                define(it.spec());
                waiting = it.waitPublished();
            } else if (entity instanceof InstanceState it && it.id().workload().equals(workload) && it.copy() != null) {
                running.add(it.id());
            }
        }
    }

    private void define(WorkloadSpec spec) {
        demand = spec.demand();
        keptTogether =
                spec.within() != null && spec.instances() instanceof InstanceCount.Fixed fixed ? fixed.count() : 0;
    }

    void see(Entry entry) {
        Event event = entry.event();
        followSeats(event);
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
                define(set.spec());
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
            if (wait.reason() == WaitReason.NO_ROOM && roomOn(this::hasDevicesForIt) > 0) {
                circumstances.add(Circumstance.A_SUM_IS_ENOUGH);
            }
            if (wait.reason() == WaitReason.GANG && keptTogether > 0 && roomOn(node -> true) >= keptTogether) {
                circumstances.add(Circumstance.FITS_BUT_FOR_WITHIN);
            }
        }
        if (decision instanceof Decision.Start start && !start.devices().isEmpty()) {
            circumstances.add(Circumstance.GETS_DEVICES);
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

    /** How many instances some nodes' sums have room for. It leaves out overcommit and the rules, as it only has to tell one story from another. */
    private double roomOn(Predicate<NodeSpec> counts) {
        ListMultimap<String, Amounts> taken = ArrayListMultimap.create();
        seats.forEach((id, node) -> taken.put(node, demands.getOrDefault(id.workload(), Amounts.NONE)));
        return definitions
                .present()
                .filter(counts)
                .mapToDouble(node -> roomOn(node, taken.get(node.name())))
                .sum();
    }

    private double roomOn(NodeSpec node, List<Amounts> taken) {
        return demand.dimensions().stream()
                .filter(it -> demand.of(it) > 0)
                .mapToDouble(it -> Math.max(
                        0,
                        Math.floor(((double) node.capacity().of(it)
                                        - taken.stream()
                                                .mapToDouble(other -> (double) other.of(it))
                                                .sum())
                                / (double) demand.of(it))))
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private boolean hasDevicesForIt(NodeSpec node) {
        return node.devices().stream()
                .anyMatch(device -> !Collections.disjoint(device.capacity().dimensions(), demand.dimensions()));
    }

    private void followSeats(Event event) {
        if (event instanceof WorkloadFact.WorkloadSet set) {
            demands.put(set.workload(), set.spec().demand());
        } else if (event instanceof WorkloadFact.WorkloadRemoved || event instanceof WorkloadFact.JobFinished) {
            demands.remove(((WorkloadFact) event).workload());
        } else if (event instanceof InstanceFact.Placed it) {
            seats.put(it.instance(), it.node());
        } else if (event instanceof InstanceFact.Adopted it) {
            seats.put(it.instance(), it.node());
        } else if (event instanceof InstanceFact.Unplaced it) {
            seats.remove(it.instance());
        }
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
