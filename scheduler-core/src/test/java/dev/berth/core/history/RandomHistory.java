package dev.berth.core.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.berth.core.example.Specs;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Move;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Role;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Twins;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Draws a history from a seed. It never looks at an engine, so some of its steps are refused. */
final class RandomHistory {
    private final Dice dice;
    private final RandomWorkloads workloads;
    private final RandomPolicies policies;
    private final Map<Integer, WorkloadSpec> sent = new TreeMap<>();
    private boolean paused;
    private List<String> cutOff = List.of();

    private RandomHistory(Dice dice) {
        this.dice = dice;
        workloads = new RandomWorkloads(dice);
        policies = new RandomPolicies(dice);
    }

    static List<Step> of(Profile profile, long seed) {
        return new RandomHistory(new Dice(profile, seed)).steps();
    }

    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        List<NodeChange> nodes = dice.nodes().stream().map(this::newNode).toList();
        for (String node : dice.nodes()) {
            if (dice.percent(85, Feature.AGENTS)) {
                steps.add(new Step(
                        Duration.ZERO,
                        new CapacityReport(
                                node,
                                Specs.amounts("cpu", 4),
                                Map.of(),
                                Map.of(),
                                true,
                                Host.LEASE,
                                1,
                                dice.percent(92, Feature.ROLES)
                                        ? new Abilities(Set.of(Abilities.ROLES, Abilities.DEVICES))
                                        : new Abilities(Set.of(Abilities.DEVICES)),
                                null,
                                List.of()),
                        List.of(),
                        0));
            }
        }
        steps.add(new Step(
                Duration.ZERO,
                Request.withId("")
                        .policy(policies.first())
                        .nodes(nodes)
                        .attributes(scores(90))
                        .build(),
                List.of(),
                0));
        for (int left = dice.between(10, 35); left > 0; left--) {
            if (dice.percent(20, Feature.OUTAGES)) {
                cutOff = dice.percent(40)
                        ? List.of()
                        : dice.percent(65)
                                ? List.of(dice.oneOf(dice.nodes()))
                                : dice.nodes().stream()
                                        .filter(node -> dice.percent(75))
                                        .toList();
            }
            Duration advance = advance();
            dice.advance(advance);
            steps.add(new Step(
                    advance,
                    dice.percent(10, Feature.REPORTS) ? report() : request(),
                    cutOff,
                    dice.percent(85, Feature.AGENTS)
                            ? dice.between(1, 1_000_000) * (dice.percent(50, Feature.FAILURES) ? -1 : 1)
                            : 0));
        }
        return steps;
    }

    private Duration advance() {
        if (dice.percent(30, Feature.FAILURES)) {
            return Duration.ofSeconds(dice.between(1, 20));
        }
        return dice.percent(60) ? Duration.ZERO : Duration.ofMinutes(dice.percent(3) ? 1500 : dice.between(1, 12));
    }

    private int requests;

    private Request request() {
        Request.Builder request = Request.withId("r" + requests++);
        if (paused ? dice.percent(35) : dice.percent(6, Feature.PAUSE)) {
            paused = !paused;
            request.policy(RandomPolicies.paused(paused));
        }
        for (int parts = dice.oneOf(List.of(0, 1, 1, 1, 1, 1, 1, 2, 2, 3)); parts > 0; parts--) {
            addPart(request);
        }
        Request drawn = request.build();
        // The plain model resizes a copy with the definition, and the engine only after the step's cancellations.
        return request.cancel(drawn.cancel().stream()
                        .filter(id -> !drawn.defined().contains(id.workload()))
                        .toList())
                .build();
    }

    private List<Attribute> scores(int chance) {
        return dice.nodes().stream()
                .flatMap(node -> RandomWorkloads.PROMOTABLE.stream()
                        .filter(name -> dice.percent(chance, Feature.ROLES))
                        .map(name -> new Attribute(
                                node,
                                null,
                                Promotion.scoreName(name),
                                dice.maybe(95, List.of("-1", "0", "1", "2", "5", "INFINITY")),
                                dice.percent(50))))
                .toList();
    }

    private void addRolePart(Request.Builder request) {
        switch (dice.between(0, 9)) {
            case 0 ->
                request.acks(List.of(
                        new Ack(new InstanceId(known(), 0), Ack.Outcome.STRAY, null, dice.oneOf(dice.nodes()))));
            case 1, 2 ->
                request.moves(List.of(new Move(
                        dice.oneOf(RandomWorkloads.PROMOTABLE), null, dice.maybe(40, dice.nodes()), Role.PROMOTED)));
            case 3, 4 ->
                request.nodes(List.of(Specs.node(dice.oneOf(dice.nodes()))
                        .metric("load", dice.between(-1, 6))
                        .build()));
            default -> request.attributes(scores(30));
        }
    }

    private void addPart(Request.Builder request) {
        if (dice.percent(10, Feature.CALENDAR)) {
            String name = "r" + dice.between(1, 3);
            if (dice.percent(80)) {
                request.reservations(List.of(reservation(name)));
            } else {
                request.removeReservations(List.of(name));
            }
        } else if (sent.size() >= 3 && dice.percent(40, Feature.ROLES)) {
            addRolePart(request);
        } else if (sent.size() >= 3 && dice.percent(25, Feature.PATCHES)) {
            request.patches(List.of(patch(dice.oneOf(List.copyOf(sent.keySet())))));
        } else if (sent.size() >= 3 && dice.percent(12, Feature.PATCHES)) {
            List<String> jobs = sent.values().stream()
                    .filter(spec -> spec.kind() == WorkloadKind.JOB)
                    .map(WorkloadSpec::name)
                    .toList();
            request.cancel(jobs.isEmpty() ? List.of() : List.of(new InstanceId(dice.oneOf(jobs), dice.between(0, 1))));
        } else if (sent.size() >= 3 && dice.percent(25, Feature.SURGES)) {
            request.nodes(List.of(Specs.node(dice.oneOf(dice.nodes()))
                    .mode(dice.percent(45) ? NodeMode.DRAIN : NodeMode.ACTIVE)
                    .build()));
        } else if (sent.size() < 3 || dice.percent(35) || dice.percent(50, Feature.CROWDED)) {
            request.workloads(IntStream.generate(this::workloadNumber)
                    .limit(dice.between(1, 3))
                    .distinct()
                    .mapToObj(this::workload)
                    .toList());
        } else if (dice.percent(20, Feature.MOVES)) {
            request.moves(List.of(new Move(known(), dice.maybe(20, List.of(0, 1)), dice.maybe(50, dice.nodes()))));
        } else if (!cutOff.isEmpty() && dice.percent(30, Feature.FENCING)) {
            request.fenced(List.of(dice.oneOf(cutOff)));
        } else if (dice.percent(8, Feature.AGENTS)) {
            request.clear(List.of(known()));
        } else if (dice.percent(12, Feature.REBALANCE)) {
            request.rebalanceMaxMoves(dice.between(0, 4));
        } else {
            switch (dice.between(0, 11)) {
                case 0 -> request.policy(policies.change());
                case 1, 2 -> request.stop(List.of(known()));
                case 3, 4 ->
                    request.start(sent.values().stream()
                            .filter(spec -> spec.kind() == WorkloadKind.SERVICE)
                            .map(WorkloadSpec::name)
                            .toList());
                case 5 -> request.removeWorkloads(List.of(forget()));
                case 6 -> request.removeNodes(dice.percent(50) ? List.of(dice.oneOf(dice.nodes())) : List.of());
                case 7 -> request.nodes(List.of(newNode(dice.oneOf(dice.nodes()))));
                default -> request.nodes(List.of(changedNode(dice.oneOf(dice.nodes()))));
            }
        }
    }

    private Reservation reservation(String name) {
        String where = dice.maybe(30, Twins.NODE_CONDITIONS);
        Instant from = dice.soon();
        int minutes = dice.between(1, 15);
        return new Reservation(
                name,
                where != null ? List.of() : dice.someOf(dice.nodes()),
                where,
                from,
                from.plus(Duration.ofMinutes(minutes)),
                dice.percent(25) ? Duration.ofMinutes(minutes + dice.between(5, 90)) : null,
                dice.has(Feature.GROUPS) ? dice.maybe(50, List.of("x", "y")) : null);
    }

    /** Mostly the lowest name that is free, so that what a workload needs tends to exist. */
    private int workloadNumber() {
        int any = dice.between(0, RandomWorkloads.NAMES - 1);
        return dice.percent(50)
                ? IntStream.range(0, any)
                        .filter(number -> !sent.containsKey(number))
                        .findFirst()
                        .orElse(any)
                : any;
    }

    private WorkloadChange workload(int number) {
        WorkloadSpec old = sent.get(number);
        WorkloadSpec spec = old == null || dice.percent(15)
                ? workloads.draw(number)
                : dice.percent(10) ? old : workloads.edit(number, old);
        if (spec.kind() == WorkloadKind.SERVICE) {
            spec = spec.toBuilder().duration(null).timeLimit(null).build();
        }
        spec = RandomWorkloads.consistent(workloads.withSurge(spec));
        sent.put(number, spec);
        List<String> runningOn = dice.few(25, Feature.ADOPTION, () -> dice.oneOf(dice.nodes()));
        return dice.percent(3, Feature.SLIPS)
                ? WorkloadChange.of((WorkloadSpec) Records.with(spec, "require", "node.("))
                : new WorkloadChange(
                        spec,
                        dice.maybe(8, List.of(true, false)),
                        runningOn,
                        spec.promote() == null ? List.of() : dice.someOf(runningOn));
    }

    private WorkloadPatch patch(int number) {
        WorkloadSpec old = requireNonNull(sent.get(number));
        WorkloadSpec next = workload(number).spec();
        return WorkloadPatch.setting(
                next,
                Sets.filter(
                        EnumSet.allOf(WorkloadKey.class),
                        key -> !key.copy(old, next).equals(old)));
    }

    private String known() {
        return dice.percent(5, Feature.SLIPS) ? "w9" : "w" + dice.oneOf(List.copyOf(sent.keySet()));
    }

    private String forget() {
        String name = known();
        sent.values().removeIf(spec -> spec.name().equals(name));
        return name;
    }

    private NodeChange newNode(String name) {
        Specs.NodeEntry node = Specs.node(name)
                .capacity("cpu", dice.between(2, 6))
                .capacity("memory", dice.between(2, 8))
                .mode(NodeMode.ACTIVE);
        if (dice.has(Feature.DEVICES)) {
            node.devices(new RandomDevices(dice).ofNode()).capacity("gpu", dice.percent(25) ? 2 : 0);
        }
        if (dice.percent(80)) {
            node.label("rack", "r" + dice.between(1, 2));
        }
        if (dice.percent(dice.has(Feature.ROLES) ? 90 : 60)) {
            node.metric("load", dice.between(-1, 3));
        }
        return node.build();
    }

    private NodeChange changedNode(String name) {
        Specs.NodeEntry node = Specs.node(name);
        if (dice.percent(35, Feature.DEVICES)) {
            node.brokenDevices(new RandomDevices(dice).broken());
        } else if (dice.percent(55, Feature.MODES)) {
            node.mode(dice.oneOf(
                    List.of(NodeMode.ACTIVE, NodeMode.ACTIVE, NodeMode.CORDON, NodeMode.EVACUATE, NodeMode.DRAIN)));
        } else if (dice.percent(25, Feature.FREEZING)) {
            node.mode(dice.oneOf(List.of(NodeMode.ACTIVE, NodeMode.FROZEN)));
        } else if (dice.percent(20, Feature.NODE_RULES)) {
            node.accepts(dice.maybe(70, Twins.CONDITIONS));
        } else if (dice.percent(35, Feature.OVERCOMMIT)) {
            node.reserved("cpu", dice.between(0, 3)).overcommit("cpu", dice.oneOf(List.of(0.5, 1.0, 1.5, 2.0)));
        } else if (dice.percent(20, Feature.REPORTS)) {
            node.withoutCapacity("cpu").label("rack", null);
        } else if (dice.percent(40)) {
            node.label("rack", dice.maybe(80, List.of("r1", "r2"))).metric("load", dice.between(0, 3));
        } else {
            node.capacity("cpu", dice.between(1, 8));
        }
        return node.build();
    }

    private CapacityReport report() {
        return new CapacityReport(
                dice.oneOf(Dice.NODES),
                Specs.amounts("cpu", dice.percent(5, Feature.SLIPS) ? -1 : dice.between(2, 6)),
                dice.percent(50) ? Map.of("rack", "r" + dice.between(1, 2)) : Map.of(),
                Map.of("load", (double) dice.between(0, 3)));
    }
}
