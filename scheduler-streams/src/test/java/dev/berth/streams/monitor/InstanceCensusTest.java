package dev.berth.streams.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Multisets;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.model.Input;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PhaseCounts;
import dev.berth.core.report.WorkloadUse;
import dev.berth.streams.Histories;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InstanceCensusTest {
    private static final int SEEDS = 30;
    private static final int STEPS = 200;

    @Test
    void followingSlicesGivesTheCountsOfTheStatus() {
        Set<Phase> seen = EnumSet.of(Phase.WAITING);
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 0x9E3779B97F4A7C15L);
            Engine engine = Engine.empty();
            InstanceCensus census = new InstanceCensus();
            for (int step = 0; step < STEPS; step++) {
                Input input = draw(random);
                Slice slice = engine.begin(input, step * 200L, 1 + random.nextInt(8));
                census.follow(slice.written(), slice.deleted());
                while (!slice.done()) {
                    slice = engine.resume(input, 1 + random.nextInt(8));
                    census.follow(slice.written(), slice.deleted());
                }
                if (random.nextInt(40) == 0) {
                    census = new InstanceCensus();
                    census.follow(engine.entities(), List.of());
                }
                if (random.nextBoolean()) {
                    PhaseCounts all =
                            PhaseCounts.sum(Lists.transform(engine.status().workloads(), WorkloadUse::states));
                    assertThat(census.counts())
                            .as("seed %d, step %d", seed, step)
                            .isEqualTo(new PhaseCounts(Multisets.filter(all.phases(), it -> it != Phase.WAITING)));
                    seen.addAll(all.phases());
                }
            }
        }
        assertThat(seen).containsExactly(Phase.values());
    }

    private static Input draw(Random random) {
        String node = pick(random, "a", "b", "c");
        String workload = pick(random, "db", "job");
        return switch (random.nextInt(20)) {
            case 0 -> new LivenessChange(Map.of(node, Liveness.LOST));
            case 1, 2 -> new LivenessChange(Map.of(node, Liveness.LIVE));
            case 3, 4 ->
                step("nodes: [{name: %s, lease: 1h, confirms: %s, mode: %s}]"
                        .formatted(node, random.nextInt(4) > 0, pick(random, "active", "active", "drain")));
            case 5 -> step("workloads: [{name: db, instances: 2, maxFailures: 9, run: {command: [db]}}]");
            case 6 ->
                step("workloads: [{name: job, kind: job, instances: 2, retries: 1, after: %s}]"
                        .formatted(pick(random, "[]", "[db]")));
            case 7 ->
                step(pick(
                        random,
                        "fenced: [" + node + "]",
                        "cancel: [{workload: job, instance: 1}]",
                        "remove: {nodes: [" + node + "]}",
                        "remove: {workloads: [" + workload + "]}"));
            default ->
                step("acks: [{workload: %s, instance: %d, outcome: %s}]"
                        .formatted(
                                workload,
                                random.nextInt(2),
                                pick(
                                        random,
                                        "started",
                                        "started",
                                        "stopped",
                                        "stopped",
                                        "failed",
                                        "finished",
                                        "stuck")));
        };
    }

    private static Input step(String yaml) {
        return Histories.request("id", yaml);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
