package dev.berth.benchmarks;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A made-up cluster and the work that it is asked for, the same for every benchmark. Amounts are thousandths. */
final class Fleet {
    static final int NODES = 5_000;

    /** So many average demands fill about 70% of the cores. */
    static final int RUNNING_A_NODE = 9;

    static final int RUNNING = NODES * RUNNING_A_NODE;

    static final int SMALL_A_NODE = 20;

    private static final int A_STEP = 1_000;
    private static final int RACK_SIZE = 25;
    private static final String NODE = "node-";

    private Fleet() {}

    /** 32, 48 or 64 cores. */
    static long[] capacity(int node) {
        long cores = 32 + 16L * (node % 3);
        return new long[] {cores * 1000, cores * 60_000, cores * 5_000};
    }

    /** 1, 2, 4 or 8 cores, each with one of a few amounts of disk and memory. */
    static long[] demand(Random random) {
        long cores = 1L << random.nextInt(4);
        return new long[] {
            cores * 1000, cores * 20_000 * (1 + random.nextInt(3)), cores * 2_000 * (1 + random.nextInt(2))
        };
    }

    static Amounts amounts(long[] values) {
        return new Amounts(ImmutableSortedMap.of("cpu", values[0], "disk", values[1], "memory", values[2]));
    }

    static String nameOf(int node) {
        return NODE + node;
    }

    static int numberOf(String node) {
        return Integer.parseInt(node.substring(NODE.length()));
    }

    static Request strategy(Strategy strategy) {
        return Request.withId("strategy")
                .policy(new PolicyChange(
                        Set.of(PolicyChange.Key.STRATEGY),
                        Policy.builder().strategy(strategy).build()))
                .build();
    }

    static Request nodes() {
        return nodes(NODES, Variety.FLAVORS);
    }

    static Request nodes(int count, Variety variety) {
        return Request.withId("nodes")
                .nodes(IntStream.range(0, count)
                        .mapToObj(number -> node(number, variety))
                        .toList())
                .build();
    }

    /** In requests that Kafka takes. */
    static Stream<Request> nodesInSteps(int count) {
        return Lists.partition(nodes(count, Variety.FLAVORS).nodes(), A_STEP).stream()
                .map(some -> Request.withId(some.get(0).name()).nodes(some).build());
    }

    /** Small workloads of one instance each, which take the most memory, until the nodes are 70% full. */
    static Stream<Request> filling(int nodes) {
        Random random = new Random(1);
        return IntStream.range(0, nodes * SMALL_A_NODE / A_STEP)
                .mapToObj(step -> Request.withId("fill-" + step)
                        .workloads(IntStream.range(step * A_STEP, (step + 1) * A_STEP)
                                .mapToObj(number -> small(number, random))
                                .toList())
                        .build());
    }

    static Request fence(int node) {
        return Request.withId("fence").fenced(List.of(nameOf(node))).build();
    }

    private static WorkloadChange small(int number, Random random) {
        long[] demand = Arrays.stream(demand(random))
                .map(amount -> amount * RUNNING_A_NODE / SMALL_A_NODE)
                .toArray();
        return WorkloadChange.of(
                WorkloadSpec.named("workload-" + number).demand(amounts(demand)).build());
    }

    private static NodeChange node(int number, Variety variety) {
        Map<String, String> labels = Map.of("rack", "r" + number / RACK_SIZE, "disk", number % 4 == 0 ? "hdd" : "ssd");
        return new NodeChange(
                nameOf(number),
                Patch.setting(amounts(variety.capacity(number)).thousandths()),
                Patch.none(),
                Patch.none(),
                Patch.setting(labels),
                Patch.none(),
                null,
                null,
                null,
                null,
                null,
                null);
    }
}
