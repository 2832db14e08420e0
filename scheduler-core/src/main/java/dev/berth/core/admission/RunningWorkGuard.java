package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.berth.core.fact.Reason;
import dev.berth.core.host.Pacing;
import dev.berth.core.lifecycle.NodeRuleEnforcer;
import dev.berth.core.lifecycle.Resizing;
import dev.berth.core.lifecycle.Sizing;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Move;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.Run;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.move.ManualMoves;
import dev.berth.core.move.Relocation;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Search;
import dev.berth.core.role.Switchovers;
import dev.berth.core.rule.AbilityRule;
import dev.berth.core.seating.Change;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses the changes that would stop running work by mistake, and the moves that cannot be made. */
final class RunningWorkGuard {
    private final Pool pool;
    private final Chooser chooser;
    private final Request request;
    private final Map<Workload, WorkloadSpec> running = new LinkedHashMap<>();

    /** Made before the request takes effect, to note what runs and how it was defined. */
    RunningWorkGuard(Pool pool, Chooser chooser, Request request) {
        this.pool = pool;
        this.chooser = chooser;
        this.request = request;
        for (WorkloadChange change : request.workloads()) {
            Workload workload = pool.workload(change.spec().name());
            if (workload != null
                    && workload.placedCount() > 0
                    && !workload.spec().equals(change.spec())) {
                running.put(workload, workload.spec());
            }
        }
    }

    /** Judges the request as it has taken effect, after its own stops and removals. */
    void check() {
        if (running.isEmpty() && request.moves().isEmpty()) {
            return;
        }
        try (Trial trial = pool.trial()) {
            List<Move> moves = request.moves().stream()
                    .filter(move -> !Switchovers.isAskedBy(move, requireNonNull(pool.workload(move.workload()))))
                    .toList();
            List<Instance> toMove = moves.stream()
                    .map(move -> WorkloadEdits.instanceToMove(requireNonNull(pool.workload(move.workload())), move))
                    .toList();
            Sizing sizing = new Sizing(pool);
            Stream.of(
                            request.stop().stream(),
                            request.removeWorkloads().stream(),
                            request.workloads().stream()
                                    .map(change -> change.spec().name()))
                    .flatMap(Function.identity())
                    .map(pool::workload)
                    .filter(Objects::nonNull)
                    .forEach(sizing::shrinkFully);
            for (Workload workload : running.keySet()) {
                Resizing.resize(pool, workload, Integer.MAX_VALUE);
                Pacing.freeRoom(pool, workload);
            }
            checkMoves(moves, toMove);
            running.forEach((workload, before) -> {
                if (workload.placedCount() > 0) {
                    checkIdentity(workload, before);
                    checkNames(workload, before);
                    checkAbility(workload, before);
                    checkGrowth(workload, before);
                    checkDevices(workload, before);
                }
            });
            trial.undo();
        }
    }

    private void checkMoves(List<Move> asked, List<Instance> instances) {
        ManualMoves moves = new ManualMoves(pool, chooser);
        Set<Instance> seen = new HashSet<>();
        for (int i = 0; i < instances.size(); i++) {
            Instance instance = instances.get(i);
            String obstacle =
                    seen.add(instance) ? moves.make(instance, asked.get(i).to()) : "the step moves it twice";
            if (obstacle != null) {
                throw new RefusedException("move: " + instance + " cannot be moved: " + obstacle);
            }
        }
    }

    /** Two users may pick one name, and an entry that was meant to change one key replaces the whole workload. */
    private static void checkIdentity(Workload workload, WorkloadSpec before) {
        String user = workload.spec().user();
        if (before.user() != null && !before.user().equals(user)) {
            throw slip(
                    workload,
                    "it is " + before.user() + "'s, and this entry has "
                            + (user == null ? "no user" : "the user " + user));
        }
        if (before.run() instanceof Run.Ocf && (before.promote() != null) != workload.hasRoles()) {
            throw slip(
                    workload,
                    "its resource agent was started " + (workload.hasRoles() ? "without" : "with") + " promote");
        }
        if (before.run() != null && workload.spec().run() == null) {
            throw slip(workload, "this entry has no run, and an entry replaces the whole workload");
        }
    }

    private void checkAbility(Workload workload, WorkloadSpec before) {
        AbilityRule rule = AbilityRule.of(pool, workload.spec());
        for (Instance instance : AbilityRule.of(pool, before).needed().containsAll(rule.needed())
                ? List.<Instance>of()
                : workload.placed()) {
            AbilityRule.Unable lack = rule.lackAt(instance.node().slot());
            if (lack != null) {
                throw slip(
                        workload,
                        "the agent of " + instance.node() + " must be upgraded, as it lacks the ability "
                                + lack.ability() + ", which " + lack.use() + " needs");
            }
        }
    }

    private void checkNames(Workload workload, WorkloadSpec before) {
        for (Link link : workload.links()) {
            String name = link.rule().workload();
            if (name != null && link.isNeed() && RequestWarnings.isDangling(link)) {
                boolean had = link.kind() == Link.Kind.WITH
                        ? before.with().stream().anyMatch(rule -> rule.isHard() && name.equals(rule.workload()))
                        : link.kind() == Link.Kind.PROMOTE
                                ? before.promote() != null
                                        && before.promote().targets().anyMatch(name::equals)
                                : before.startsAfter().stream()
                                        .anyMatch(entry -> entry.workloads().contains(name));
                if (!had) {
                    throw slip(workload, Words.of(link.kind()) + " names " + name + ", and there is no such workload");
                }
            }
        }
        List<String> only = workload.spec().only();
        if (only != null
                && !only.equals(before.only())
                && only.stream().allMatch(name -> pool.nodes().named(name) == null)) {
            throw slip(workload, "only names no known node" + (only.isEmpty() ? "" : ": " + Figures.some(only)));
        }
    }

    private void checkGrowth(Workload workload, WorkloadSpec before) {
        Demand demand = workload.demand();
        int[] grown = IntStream.range(0, demand.size())
                .filter(i ->
                        demand.amount(i) > before.demand().of(demand.column(i).dimension()))
                .toArray();
        boolean loose = isLoose(workload);
        for (Instance instance : grown.length == 0
                ? List.<Instance>of()
                : ImmutableList.copyOf(workload.placed()).reverse()) {
            Node node = instance.node();
            OptionalInt lacking = Arrays.stream(grown)
                    .filter(i -> demand.column(i).free(node.slot()) < 0
                            || demand.amount(i) > demand.column(i).capacity(node.slot()))
                    .findFirst();
            if (lacking.isPresent() && !(loose && movesAway(instance))) {
                int i = lacking.getAsInt();
                throw slip(
                        workload,
                        node + " has no room for its grown demand of " + Figures.amount(demand.amount(i)) + " "
                                + demand.column(i).dimension()
                                + (loose ? ", and no other node can take it" : ", and it may not move"));
            }
        }
    }

    private boolean isLoose(Workload workload) {
        return Double.isFinite(workload.stickiness(pool.policy())) && !workload.isTied() && !workload.isFrozen();
    }

    private void checkDevices(Workload workload, WorkloadSpec before) {
        if (pool.nodes().devices().isEmpty()
                || before.demand().equals(workload.spec().demand())) {
            return;
        }
        for (Instance instance : ImmutableList.copyOf(workload.placed()).reverse()) {
            Node node = instance.node();
            if (workload.isJob()
                    && node.devices() != null
                    && node.devices().excess().hasIdle(instance)) {
                throw slip(
                        workload,
                        "it has devices on " + node
                                + " that its new demand would give to others, and a job is not restarted without them");
            }
            if (node.devices() != null
                    && node.devices().excess().overloads(instance)
                    && !(isLoose(workload) && movesAway(instance))) {
                throw slip(
                        workload,
                        workload.isJob()
                                ? "its devices on " + node
                                        + " cannot take its new demand, and a job is not restarted on others"
                                : "no device of " + node + " has room for its new demand"
                                        + (isLoose(workload)
                                                ? ", and no other node can take it"
                                                : ", and it may not move"));
            }
        }
    }

    private boolean movesAway(Instance instance) {
        if (!instance.isFixed() && NodeRuleEnforcer.objection(pool, instance) == null) {
            return new Relocation(pool, chooser).relieve(instance);
        }
        // It leaves anyway, or can move only later.
        Node node = instance.node();
        try (Reseating move = new Reseating(pool, chooser, Change.FORCED)) {
            move.lift(List.of(instance), Reason.INELIGIBLE, null);
            return move.place(instance, chooser.choose(Search.away(instance, node))) && move.commit();
        }
    }

    private static RefusedException slip(Workload workload, String cause) {
        return new RefusedException(
                "workload " + workload.name() + " is running, but " + cause + "; stop it first if that is meant");
    }
}
