package dev.berth.benchmarks;

import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.model.Ack;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time from a job's end to the refilling of its room, on a full pool of 5,000 nodes with 200 groups and 1,000 users. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 3, time = 2)
public class RefillBenchmark extends EngineBenchmark {
    private static final int PARENTS = 20;
    private static final int LEAVES_EACH = 9;
    private static final int USERS = 1_000;
    private static final int INSTANCES_A_JOB = 10;

    /** A pool holds a million instances, those that run included, so the larger backlog is as near ten times as fits. */
    @Param({"10000", "100000", "700000"})
    public int waiting;

    /** Whether each job has a {@code timeLimit}, of 2 to 24 hours. All end earlier. */
    @Param({"false", "true"})
    public boolean limits;

    private final Random lengths = new Random(2);
    private final Random random = new Random(1);
    private final Engine engine = Engine.empty();
    private final List<InstanceId> running = new ArrayList<>();
    private long timeMs;
    private int jobs;
    private int backlog;

    @Setup
    public void fill() {
        List<GroupSpec> groups = new ArrayList<>();
        for (int parent = 0; parent < PARENTS; parent++) {
            groups.add(new GroupSpec("g" + parent, null, 1.0 / PARENTS, true, false));
            for (int leaf = 0; leaf < LEAVES_EACH; leaf++) {
                groups.add(new GroupSpec("g" + parent + ".t" + leaf, null, 1.0 / LEAVES_EACH, leaf % 3 != 0, false));
            }
        }
        take(Request.withId("policy")
                .policy(new PolicyChange(
                        Set.of(PolicyChange.Key.GROUPS),
                        Policy.builder().groups(groups).build()))
                .build());
        // The backlog comes first, so that the pool fills by quota and not by who asked first.
        topUp();
        take(Fleet.nodes());
        topUp();
        // By now the oldest have waited long enough for holds.
        timeMs += Duration.ofHours(1).toMillis();
        take(new Tick());
    }

    @Setup(Level.Invocation)
    public void topUp() {
        while (backlog < waiting) {
            int user = random.nextInt(USERS);
            int leaf = user % (PARENTS * LEAVES_EACH);
            WorkloadSpec job = WorkloadSpec.named("job" + jobs++)
                    .kind(WorkloadKind.JOB)
                    .timeLimit(limits ? Duration.ofMinutes(120 + lengths.nextInt(22 * 60)) : null)
                    .instances(new InstanceCount.Fixed(INSTANCES_A_JOB))
                    .demand(Fleet.amounts(Fleet.demand(random)))
                    .group("g" + leaf / LEAVES_EACH + ".t" + leaf % LEAVES_EACH)
                    .user("u" + user)
                    .build();
            backlog += INSTANCES_A_JOB;
            take(Request.withId("job")
                    .workloads(List.of(WorkloadChange.of(job)))
                    .build());
        }
    }

    @Benchmark
    public int endOneAndRefill() {
        Collections.swap(running, random.nextInt(running.size()), running.size() - 1);
        take(new Ack(running.remove(running.size() - 1), Ack.Outcome.FINISHED, null, null));
        return backlog;
    }

    private void take(Input input) {
        for (Entry entry : engine.decide(input, timeMs += 10)) {
            if (entry.event() instanceof Decision.Start start) {
                running.add(start.instance());
                backlog--;
            } else if (entry.event() instanceof Event.Closed closed && closed.verdict() != Event.Verdict.ACCEPTED) {
                throw new IllegalStateException(closed.cause());
            }
        }
    }
}
