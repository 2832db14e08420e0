package dev.berth.benchmarks;

import com.google.common.primitives.Longs;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Request;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Placements a second in a pool that is 70% full. With each arrival the oldest workload leaves, and that is timed too. */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 7, time = 2)
@Measurement(iterations = 6, time = 2)
@State(Scope.Thread)
public class PlacementBenchmark extends EngineBenchmark {
    @Param({"5000", "50000"})
    public int nodes;

    @Param({"SPREAD", "PACK"})
    public Strategy strategy = Strategy.SPREAD;

    @Param
    public Variety variety = Variety.FLAVORS;

    /** Both sides get the same demands in the same order. */
    private final Random random = new Random(1);

    @State(Scope.Thread)
    public static class Bare {
        private final Deque<Integer> running = new ArrayDeque<>();
        private final Deque<long[]> demands = new ArrayDeque<>();
        private BareLoop loop = new BareLoop(0, Variety.FLAVORS, Strategy.SPREAD);

        /** It begins with the engine's placements, as filling a large pool by itself would take minutes. */
        @Setup
        public void fill(PlacementBenchmark pool) {
            loop = new BareLoop(pool.nodes, pool.variety, pool.strategy);
            new Busy().fill(pool, start -> {
                running.add(Fleet.numberOf(start.node()));
                demands.add(Longs.toArray(start.demand().thousandths().values()));
                loop.add(running.getLast(), demands.getLast(), -1);
            });
        }

        private int arrive(PlacementBenchmark pool) {
            long[] demand = pool.variety.demand(pool.random);
            demands.add(demand);
            running.add(loop.place(demand));
            return running.getLast();
        }
    }

    @State(Scope.Thread)
    public static class Busy {
        private final Engine engine = Engine.empty();
        private final Deque<String> running = new ArrayDeque<>();
        private long arrivals;

        @Setup
        public void fill(PlacementBenchmark pool) {
            fill(pool, start -> {});
        }

        private void fill(PlacementBenchmark pool, Consumer<Decision.Start> placed) {
            engine.decide(Fleet.strategy(pool.strategy), 0);
            engine.decide(Fleet.nodes(pool.nodes, pool.variety), 0);
            while (running.size() < pool.nodes * Fleet.RUNNING_A_NODE) {
                placed.accept(arrive(pool, List.of()));
            }
        }

        private Decision.Start arrive(PlacementBenchmark pool, List<String> leaving) {
            WorkloadSpec spec = WorkloadSpec.named("w" + arrivals)
                    .demand(Fleet.amounts(pool.variety.demand(pool.random)))
                    .build();
            running.add(spec.name());
            Request request = Request.withId("r")
                    .workloads(List.of(WorkloadChange.of(spec)))
                    .removeWorkloads(leaving)
                    .build();
            for (Entry entry : engine.decide(request, arrivals++)) {
                if (entry.event() instanceof Decision.Start start) {
                    return start;
                }
            }
            throw new IllegalStateException(spec.name() + " was not placed");
        }
    }

    @Benchmark
    @Warmup(iterations = 2, time = 1)
    @Measurement(iterations = 4, time = 1)
    public int bareLoop(Bare bare) {
        bare.loop.add(bare.running.remove(), bare.demands.remove(), 1);
        return bare.arrive(this);
    }

    @Benchmark
    public Decision.Start engine(Busy busy) {
        return busy.arrive(this, List.of(busy.running.remove()));
    }
}
