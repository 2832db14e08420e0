package dev.berth.core.eviction;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.example.Specs;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.seating.Reseating;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The random histories' pools have too few nodes for many to be ruled out. */
class VictimCostBoundTest {
    private static final int NODES = 60;
    private static final List<String> BORROWERS = List.of("a", "b");

    private final Pool pool = new Pool();
    private final Chooser chooser = new Chooser(pool);

    static LongStream seeds() {
        return LongStream.range(0, 8);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void rulingNodesOutLeavesTheVictimsThatSearchingEveryNodeGives(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        boolean reclaims = seed % 2 == 0;
        pool.record(new PoolFact.PolicySet(Policy.builder()
                .strategy(Strategy.PACK)
                .reclaim(reclaims)
                .preemption(!reclaims)
                .groups(List.of(Specs.group("a", 20, true), Specs.group("b", 30, true), Specs.group("c", 600, true)))
                .build()));
        for (int i = 0; i < NODES; i++) {
            pool.record(new NodeFact.NodeSet(
                    Specs.node("n" + i, 12).capacity("memory", 12).build().applyTo(NodeSpec.blank("n" + i))));
        }
        int evictions = 0;
        for (int i = 0; i < 700; i++) {
            // The borrowers come in runs, so that most nodes have only one of them.
            String group = !reclaims || i >= 400 ? "c" : BORROWERS.get(i / 20 % 2);
            for (Instance instance : arrive("w" + i, group, random)) {
                Placement placement = chooser.choose(Search.start(instance, null));
                Eviction eviction = Eviction.of(pool, instance, reclaims ? Reason.RECLAIMED : Reason.PREEMPTED, null);
                if (placement != null) {
                    Reseating.start(pool, instance, placement);
                } else if (eviction != null) {
                    assertThat(eviction.best(null))
                            .as("seed %d, %s", seed, instance)
                            .isEqualTo(eviction.options(null)
                                    .min(Victims.BEST_FIRST)
                                    .orElse(null));
                    evictions += Reseating.evict(pool, chooser, eviction, null, null) ? 1 : 0;
                }
            }
            pool.commit();
        }
        assertThat(evictions).isGreaterThan(50);
    }

    private List<Instance> arrive(String name, String group, SplittableRandom random) {
        int count = random.nextInt(20) == 0 ? 2 : 1;
        WorkloadSpec spec = WorkloadSpec.named(name)
                .demand(new Amounts(Map.of("cpu", 1000L * random.nextInt(1, 6), "memory", 1000L * random.nextInt(6))))
                .group(group)
                .priority(random.nextInt(4))
                .preemptible(random.nextInt(10) > 0)
                .instances(Specs.times(count))
                .gang(count > 1)
                .build();
        pool.record(new WorkloadFact.WorkloadSet(spec, WorkloadStatus.ACTIVE));
        List<Instance> instances = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            pool.record(new InstanceFact.Asked(new InstanceId(name, number), null));
            instances.add(requireNonNull(pool.instance(new InstanceId(name, number))));
        }
        return instances;
    }
}
