package dev.berth.benchmarks;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** What rules cost: placements a second on 5,000 nodes that are 70% full. With each arrival the oldest workload leaves. */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 2)
public class RulesBenchmark extends EngineBenchmark {

    public enum Mix {
        PLAIN,
        /** A third of the workloads have {@code require}, {@code spread} or {@code apart}, in equal parts. */
        RULES
    }

    /** Both mixes ask for the same instances: one workload in nine has three, as a spread needs several. */
    @State(Scope.Thread)
    public static class Busy {
        private static final int CYCLE = 9;
        private static final int INSTANCES_A_CYCLE = 11;
        private static final int REPLICAS_KEPT_APART = 10;

        @Param
        public Mix mix = Mix.PLAIN;

        private final Random random = new Random(1);
        private final Engine engine = Engine.empty();
        private long arrivals;
        private long starts;

        @Setup
        public void fill() {
            engine.decide(Fleet.nodes(), 0);
            while (arrivals < living()) {
                cycle();
            }
        }

        private static long living() {
            return (long) Fleet.RUNNING / INSTANCES_A_CYCLE * CYCLE;
        }

        @CanIgnoreReturnValue
        long cycle() {
            for (int i = 0; i < CYCLE; i++, arrivals++) {
                Request.Builder request = Request.withId("r").workloads(List.of(WorkloadChange.of(workload(i))));
                if (arrivals >= living()) {
                    request.removeWorkloads(List.of("w" + (arrivals - living())));
                }
                for (Entry entry : engine.decide(request.build(), arrivals)) {
                    starts += entry.event() instanceof Decision.Start ? 1 : 0;
                }
            }
            return starts;
        }

        private WorkloadSpec workload(int place) {
            WorkloadSpec.Builder spec = WorkloadSpec.named("w" + arrivals)
                    .demand(Fleet.amounts(Fleet.demand(random)))
                    .instances(new InstanceCount.Fixed(place == 0 ? 3 : 1));
            if (mix == Mix.RULES && place == 0) {
                spec.spread("rack");
            } else if (mix == Mix.RULES && place == 3) {
                spec.require("node.labels.disk == 'ssd' && node.capacity.cpu > 32");
            } else if (mix == Mix.RULES && place == 6) {
                Map<String, String> labels = Map.of("app", "a" + arrivals / CYCLE / REPLICAS_KEPT_APART);
                spec.labels(labels).apart(List.of(new Affinity(null, labels, "rack", null)));
            }
            return spec.build();
        }

        @TearDown
        public void checkThatAllWerePlaced() {
            if (starts != arrivals / CYCLE * INSTANCES_A_CYCLE) {
                throw new IllegalStateException(starts + " starts for " + arrivals + " workloads");
            }
        }
    }

    @Benchmark
    @OperationsPerInvocation(Busy.INSTANCES_A_CYCLE)
    public long engine(Busy busy) {
        return busy.cycle();
    }
}
