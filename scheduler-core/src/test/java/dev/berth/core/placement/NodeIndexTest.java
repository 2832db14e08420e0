package dev.berth.core.placement;

import static dev.berth.core.example.Specs.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.example.Specs;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.rule.Preferences;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The random histories' pools fit in one cell of the index. These need many, and are judged by scoring every node. */
class NodeIndexTest {
    private static final int NODES = 400;
    private static final int CHOICES = 2_500;
    private static final List<String> DIMENSIONS = List.of("cpu", "disk", "gpu", "memory");

    private final Pool pool = new Pool();
    private final Chooser chooser = new Chooser(pool);
    private final RoomFinder rooms = new RoomFinder(pool.nodes());
    private final List<Instance> placed = new ArrayList<>();
    private SplittableRandom random = new SplittableRandom(0);
    private boolean alike;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("berth.index.seeds", 12));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theIndexChoosesWhatScoringEveryNodeDoes(long seed) {
        random = new SplittableRandom(seed);
        alike = seed % 2 == 0;
        pool.record(new PoolFact.PolicySet(policy(seed / 2)));
        for (int i = 0; i < NODES; i++) {
            changeNode();
        }
        for (int i = 0; i < CHOICES; i++) {
            if (random.nextInt(10) == 0) {
                changeNode();
            }
            Instance instance = placed.isEmpty() || random.nextInt(5) > 0 ? arrive("w" + i) : takeOff();
            if (!placed.isEmpty() && random.nextInt(CHOICES) < i) {
                takeOff();
            }
            if (i % 10 == 0) {
                checkRoomsAreFound(instance.workload(), "seed " + seed + ", choice " + i);
            }
            Search search = Search.start(instance, null);
            Placement choice = chooser.choose(search);
            assertThat(choice)
                    .as("seed %d, choice %d", seed, i)
                    .isEqualTo(chooser.rank(search, null).placeBest(Choice.Basis.SCORE));
            if (choice != null) {
                Reseating.start(pool, instance, choice);
                placed.add(instance);
            }
            pool.commit();
        }
        assertThat(placed).hasSizeGreaterThan(NODES);
    }

    private Policy policy(long kind) {
        if (kind % 6 < 2) {
            return Policy.builder()
                    .strategy(kind % 6 == 0 ? Strategy.SPREAD : Strategy.PACK)
                    .build();
        }
        List<WeigherSpec> weighers = new ArrayList<>();
        for (String name : List.of("free/cpu", "free/memory", "usage/disk", "metric/load", "instances", "free/none")) {
            if (random.nextBoolean()) {
                weighers.add(new WeigherSpec(name, oneOf(List.of(-3.0, -1.0, 0.0, 1e-9, 1.0, 1e6)), null));
            }
        }
        return Policy.builder().weighers(weighers).build();
    }

    private void changeNode() {
        String name = "n" + random.nextInt(NODES * 2);
        Node old = pool.nodes().named(name);
        if (old != null && old.residents().isEmpty()) {
            pool.record(new NodeFact.NodeRemoved(name));
            return;
        }
        Specs.NodeEntry entry = node(name)
                .label("zone", "z" + random.nextInt(20))
                .metric("load", alike ? random.nextInt(3) : random.nextDouble(-1, 5))
                .overcommit("cpu", oneOf(List.of(1.0, 1.0, 2.0)))
                .mode(random.nextInt(20) == 0 ? NodeMode.CORDON : NodeMode.ACTIVE);
        DIMENSIONS.forEach(dimension -> entry.capacity(dimension, amount(8) / 1000.0));
        pool.record(new NodeFact.NodeSet(entry.build().applyTo(NodeSpec.blank(name))));
    }

    private Instance arrive(String name) {
        Map<String, Long> demand = new HashMap<>();
        DIMENSIONS.stream().filter(any -> random.nextInt(6) > 0).forEach(each -> demand.put(each, amount(1)));
        WorkloadSpec.Builder spec =
                WorkloadSpec.named(name).demand(new Amounts(demand)).kind(oneOf(List.of(WorkloadKind.values())));
        if (random.nextInt(5) == 0) {
            spec.require(oneOf(List.of("node.labels.zone == 'z1'", "node.labels.zone < 'z3'")));
        }
        if (random.nextInt(4) == 0) {
            spec.prefer(Stream.generate(this::preference)
                    .limit(random.nextInt(1, 3))
                    .toList());
        }
        pool.record(new WorkloadFact.WorkloadSet(spec.build(), WorkloadStatus.ACTIVE));
        pool.record(new InstanceFact.Asked(new InstanceId(name, 0), null));
        return Objects.requireNonNull(pool.instance(new InstanceId(name, 0)));
    }

    private Preference preference() {
        double score = oneOf(List.of(-2.0, 0.01, 0.5, 10.0));
        return random.nextInt(4) == 0
                ? new Preference("n" + random.nextInt(NODES * 2), null, score)
                : new Preference(null, oneOf(List.of("node.labels.zone == 'z2'", "node.labels.zone < 'z15'")), score);
    }

    /** With a test that few nodes pass, as most searches would else end at their first. */
    private void checkRoomsAreFound(Workload workload, String where) {
        Demand demand = workload.demand();
        int rest = random.nextInt(NODES / 2);
        IntPredicate rare = slot -> slot % (NODES / 2) == rest;
        assertThat(rooms.any(demand, rare)).as(where).isEqualTo(anyActive(rare.and(demand::hasRoomOn)));
        assertThat(rooms.anyOnceJobsEnd(demand, rare))
                .as(where)
                .isEqualTo(anyActive(rare.and(slot -> demand.timesOn(slot, true) > 0)));
        Preferences liked = Preferences.statedBy(pool, workload);
        IntPredicate tempting = rare.and(slot -> liked.at(slot) > -1);
        if (anyActive(tempting.and(demand::hasRoomOn))) {
            assertThat(chooser.mayHavePreferredRoom(workload, -1, tempting))
                    .as(where)
                    .isTrue();
        }
    }

    private boolean anyActive(IntPredicate test) {
        return IntStream.range(0, pool.nodes().slots())
                .filter(pool.nodes()::isActive)
                .anyMatch(test);
    }

    /** Its start and stop give it a node where it last ran. */
    @CanIgnoreReturnValue
    private Instance takeOff() {
        Instance instance = placed.remove(random.nextInt(placed.size()));
        String node = instance.node().name();
        pool.record(new Decision.Start(
                instance.id(), node, Reason.REQUESTED, null, false, Amounts.NONE, 0, 0, false, null, List.of()));
        long generation = pool.seq();
        Reseating.force(pool, instance, Reason.DRAINED, null);
        pool.record(
                new Decision.Stop(instance.id(), node, Reason.PREEMPTED, null, false, generation, null, false, null));
        return instance;
    }

    private long amount(long scale) {
        return scale * (alike ? 1000L * random.nextInt(1, 3) : random.nextLong(500, 2500));
    }

    private <T> T oneOf(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
