package dev.berth.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.history.Histories;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.whatif.Variant;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code berth get all} prints of a pool, applied to an empty one, gives the same definitions. */
class DefinitionsTest {
    private record Defined(Object policy, List<NodeSpec> nodes, List<WorkloadSpec> workloads, List<String> stopped) {
        static Defined in(Engine engine) {
            Definitions pool = new Definitions(engine);
            List<WorkloadState> workloads = pool.workloads().values().stream()
                    .filter(Definitions::stays)
                    .toList();
            return new Defined(
                    engine.policy(),
                    pool.nodes().values().stream()
                            .filter(Definitions::stays)
                            .map(NodeState::spec)
                            .toList(),
                    workloads.stream().map(WorkloadState::spec).toList(),
                    workloads.stream()
                            .filter(it -> it.status() == WorkloadStatus.STOPPED)
                            .map(it -> it.spec().name())
                            .toList());
        }
    }

    static List<String> profiles() {
        return Histories.profiles();
    }

    @ParameterizedTest
    @MethodSource("profiles")
    void onRandomPools(String profile) {
        RandomJournal.forEachSeed(profile, 4, history -> {
            Engine pool = Engine.empty();
            int passes = 0;
            for (Entry entry : history.entries()) {
                pool.fold(entry);
                if (entry.event() instanceof Event.Closed && ++passes % 10 == 0) {
                    assertThat(Defined.in(copyOf(pool, 1)))
                            .as("at #%d", entry.seq())
                            .isEqualTo(Defined.in(pool));
                }
            }
        });
    }

    @Test
    void inSeveralStepsWhereOneWouldBeTooLarge() {
        Engine pool = Engine.empty();
        pool.decide(
                Request.withId("large")
                        .workloads(IntStream.range(0, 1_000)
                                .mapToObj(i -> WorkloadChange.of(WorkloadSpec.named("w" + i)
                                        .labels(Map.of("note", "x".repeat(3_000)))
                                        .build()))
                                .toList())
                        .build(),
                0);

        assertThat(Defined.in(copyOf(pool, 3))).isEqualTo(Defined.in(pool));
    }

    private static Engine copyOf(Engine pool, int stepCount) {
        String text = new Definitions(pool)
                .everything().stream()
                        .map(step -> String.join("\n", StepText.lines(step)))
                        .collect(Collectors.joining("\n---\n"));
        List<Step> steps =
                StepFiles.read("all", new ByteArrayInputStream(text.getBytes(UTF_8)), number -> "s" + number);
        assertThat(steps).hasSize(stepCount);
        Engine copy = Engine.empty();
        for (Step step : steps) {
            assertThat(step.body()).isInstanceOf(Step.Valid.class);
            assertThat(Variant.refusal(copy.decide(((Step.Valid) step.body()).request(), 0)))
                    .isNull();
        }
        return copy;
    }
}
