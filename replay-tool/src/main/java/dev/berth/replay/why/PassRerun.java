package dev.berth.replay.why;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.berth.client.json.DecisionView;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Role;
import dev.berth.core.model.Tick;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.whatif.Assignment;
import dev.berth.replay.whatif.Variant;
import dev.berth.replay.why.Proposals.Proposal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides one pass again, or goes on from the pool as it stands, with one thing changed. */
final class PassRerun {
    private static final int MOST_LISTED = 20;
    private static final int MOST_TOLD = 2;

    /** Each takes a copy of the pool. */
    private static final int TRIALS_AT_ONCE = 2;

    /** What a change has to bring about. */
    interface Goal {
        /** The instance's node if the entries meet the goal, else null. */
        @Nullable
        String metBy(List<Entry> entries);
    }

    private record Trial(List<Entry> entries, boolean scaledDown) {}

    private final List<Entity> state;
    private final @Nullable Pass pass;
    private final long beforeMs;

    /** Without a pass, a change is made to the state and nothing else happens. */
    PassRerun(List<Entity> state, @Nullable Pass pass, long notBeforeMs) {
        this.state = state;
        this.pass = pass;
        this.beforeMs = state.stream()
                .mapToLong(entity -> entity instanceof Head head ? head.timeMs() : 0)
                .reduce(notBeforeMs, Math::max);
    }

    /** Whether this release decides the pass as it was recorded. If not, a difference would prove nothing. */
    boolean repeatsTheRecord() {
        if (pass == null) {
            return true;
        }
        if (pass.closed().verdict() == Event.Verdict.FAILED) {
            return false;
        }
        List<Entry> again = Engine.restore(state).decide(pass.opened().input(), pass.timeMs());
        return pass.opened().rulesRevision() < Engine.RULES_REVISION
                ? pass.cameToTheSameAs(again)
                : again.subList(1, again.size())
                        .equals(pass.entries().subList(1, pass.entries().size()));
    }

    /** Of each list, the first that works. The outcome is the {@code lead} and then the node. */
    List<Remedy> remedies(List<List<Proposal>> proposals, Goal goal, String lead, Predicate<Decision> own) {
        List<Remedy> remedies = new ArrayList<>();
        for (List<List<Proposal>> some : Lists.partition(proposals, TRIALS_AT_ONCE)) {
            remedies.addAll(some.parallelStream()
                    .flatMap(ways -> firstToWork(ways, goal, lead, own).stream())
                    .toList());
        }
        return remedies;
    }

    private Optional<Remedy> firstToWork(List<Proposal> ways, Goal goal, String lead, Predicate<Decision> own) {
        for (Proposal way : ways) {
            Trial trial = with(way);
            String node = trial == null ? null : goal.metBy(trial.entries());
            if (trial != null && node != null) {
                return Optional.of(remedy(way, trial, node, lead, own));
            }
        }
        return Optional.empty();
    }

    /** Empty unless the goal is met when only the pass's time goes by. A timer, or a host's word or silence, is no one's to leave out. */
    List<Remedy> withoutTheInput(Goal goal, String lead, Predicate<Decision> own) {
        if (pass == null
                || pass.opened().input() instanceof Tick
                || pass.opened().input() instanceof LivenessChange
                || pass.isOnlyAcks()) {
            return List.of();
        }
        List<Entry> entries = unchanged(pass.timeMs());
        String node = goal.metBy(entries);
        return node == null ? List.of() : List.of(remedy(null, new Trial(entries, false), node, lead, own));
    }

    /** Whether any pass at all meets the goal, as it may where another release's rules left the state. */
    boolean isMetAnyway(Goal goal) {
        return goal.metBy(unchanged(beforeMs)) != null;
    }

    /** Not a tick, which would also give a resting rebalance its next turn. */
    private List<Entry> unchanged(long timeMs) {
        return Engine.restore(state).decide(Request.withId("").build(), timeMs);
    }

    /** The instance keeps its place, and does not restart. */
    Goal stays(InstanceId id, String node) {
        return entries -> {
            boolean stops = entries.stream()
                    .map(Entry::event)
                    .anyMatch(event -> (event instanceof Decision.Stop stop
                                    && stop.instance().equals(id))
                            || (event instanceof InstanceFact.RestartDue due
                                    && due.instance().equals(id)));
            return !stops && node.equals(seat(id, entries)) ? node : null;
        };
    }

    Goal goesTo(InstanceId id, Predicate<String> wanted) {
        return entries -> {
            String seat = seat(id, entries);
            return seat != null && wanted.test(seat) ? seat : null;
        };
    }

    /** One of the waiting instances gets a place. */
    Goal starts(List<InstanceId> waiting) {
        Set<InstanceId> ids = Set.copyOf(waiting);
        return entries -> {
            Map<InstanceId, String> seats = new LinkedHashMap<>();
            for (Entry entry : entries) {
                if (entry.event() instanceof InstanceFact.Placed placed && ids.contains(placed.instance())) {
                    seats.put(placed.instance(), placed.node());
                } else if (entry.event() instanceof InstanceFact.Unplaced unplaced) {
                    seats.remove(unplaced.instance());
                }
            }
            return seats.values().stream().findFirst().orElse(null);
        };
    }

    private @Nullable String seat(InstanceId id, List<Entry> entries) {
        String seat = null;
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            if (instance.id().equals(id) && instance.seat().stage() == InstanceState.Stage.PLACED) {
                seat = instance.seat().node();
            }
        }
        for (Entry entry : entries) {
            if (entry.event() instanceof InstanceFact fact && fact.instance().equals(id)) {
                if (fact instanceof InstanceFact.Placed placed) {
                    seat = placed.node();
                } else if (fact instanceof InstanceFact.Adopted adopted) {
                    seat = adopted.node();
                } else if (fact instanceof InstanceFact.Unplaced) {
                    seat = null;
                }
            }
        }
        return seat;
    }

    /** Null if the change cannot be written or is refused, or gets the input refused. */
    private @Nullable Trial with(Proposal proposal) {
        Assignment assignment;
        try {
            assignment = Assignment.parse(proposal.set());
        } catch (IllegalArgumentException unwritable) {
            return null;
        }
        Variant variant = pass == null ? null : Variant.underPolicy(state, assignment);
        List<Entry> entries = new ArrayList<>();
        if (variant == null) {
            variant = new Variant(state, List.of(assignment));
            entries.addAll(variant.begin(beforeMs));
        }
        if (pass != null && Variant.refusal(entries) == null) {
            entries.addAll(variant.decide(pass.opened().input(), pass.timeMs()));
        }
        return Variant.refusal(entries) == null && !entries.isEmpty()
                ? new Trial(entries, variant.isScaledDown())
                : null;
    }

    private Remedy remedy(@Nullable Proposal way, Trial trial, String node, String lead, Predicate<Decision> own) {
        Set<DecisionView> recorded = new HashSet<>();
        if (pass != null) {
            SequencedDecision.among(pass.entries()).forEach(it -> recorded.add(DecisionView.of(0, it.decision())));
        }
        List<SequencedDecision> fresh = SequencedDecision.among(trial.entries()).stream()
                .filter(it -> !recorded.contains(DecisionView.of(0, it.decision())))
                .toList();
        List<String> others = fresh.stream()
                .map(SequencedDecision::decision)
                .filter(it -> !own.test(it) && !(it instanceof Decision.Start start && start.from() != null))
                .map(PassRerun::tell)
                .distinct()
                .toList();
        String outcome = lead
                + node
                + others.stream().limit(MOST_TOLD).map(it -> ", " + it).collect(Collectors.joining())
                + (others.size() > MOST_TOLD ? " and " + (others.size() - MOST_TOLD) + " more" : "")
                + (trial.scaledDown() ? " (the quotas then exceed the pool, and are all scaled down)" : "");
        Long input = pass == null ? null : pass.seq();
        return new Remedy(
                way == null ? null : way.set(),
                way == null ? input : null,
                input,
                way == null ? null : way.breakEven(),
                node,
                outcome,
                fresh.stream()
                        .limit(MOST_LISTED)
                        .map(it -> DecisionView.of(it.seq(), it.decision()))
                        .toList());
    }

    private static String tell(Decision decision) {
        if (decision instanceof Decision.RoleChange change) {
            return change.workload()
                    + (change.role() == Role.PROMOTED ? " is promoted on " : " is demoted on ")
                    + change.node();
        }

        if (decision instanceof Decision.Stop stop) {
            return stop.workload() + (stop.to() == null ? " stops on " + stop.node() : " moves to " + stop.to());
        }
        return decision.workload()
                + (decision instanceof Decision.Start start ? " starts on " + start.node() : " waits");
    }
}
