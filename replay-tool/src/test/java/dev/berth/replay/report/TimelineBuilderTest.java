package dev.berth.replay.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.berth.client.steps.StepFiles;
import dev.berth.core.engine.Engine;
import dev.berth.replay.journal.Pass;
import dev.berth.replay.report.Timeline.Stay;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineBuilderTest {
    private static final String STEPS = """
            nodes: [{name: a, capacity: {cpu: 4}}, {name: b, capacity: {cpu: 4}}, {name: old}]
            workloads: [{name: web, demand: {cpu: 1}}, {name: gone, demand: {cpu: 1}}]
            ---
            remove: {workloads: [gone], nodes: [old]}
            ---
            nodes: [{name: a, mode: drain}]
            ---
            nodes: [{name: a, mode: active}]
            workloads: [{name: late, demand: {cpu: 1}}]
            """;

    @Test
    void pastItsLimitAPageBeginsLaterWithThePoolAsItThenStood() {
        Timeline timeline = timeline(new TimelineBuilder.Limits(3, 1000, 1000));

        assertThat(timeline.lanes()).map(Timeline.Lane::node).containsExactly("a", "b");
        assertThat(timeline.stays())
                .map(Stay::workload, Stay::node, stay -> stay.from() > 0, stay -> stay.to() > 0)
                .containsExactly(
                        tuple("web", "a", false, true),
                        tuple("web", "b", true, false),
                        tuple("late", "a", true, false));
        assertThat(timeline.notes()).singleElement().asString().contains("leaves out 3 earlier decisions");
    }

    @Test
    void whenNotAllCanBeExplainedWhatDisturbedRunningWorkIs() {
        Timeline timeline = timeline(new TimelineBuilder.Limits(100, 1000, 8));

        assertThat(timeline.decisions())
                .filteredOn(mark -> !mark.grounds().brief())
                .map(mark -> mark.decision().reason())
                .containsExactly("drained", "drained");
        assertThat(timeline.decisions().get(0).grounds().best())
                .map(Timeline.Score::node)
                .containsExactly("a", "b");
        assertThat(timeline.notes()).singleElement().asString().contains("for 4 of 6 decisions");
    }

    private static Timeline timeline(TimelineBuilder.Limits limits) {
        TimelineBuilder builder = new TimelineBuilder(limits);
        Simulator simulator =
                new Simulator(Engine::empty, "pool", (pool, entries) -> builder.add(new Pass(pool, entries)));
        StepFiles.read("steps", new ByteArrayInputStream(STEPS.getBytes(UTF_8)), Simulator::madeUpId)
                .forEach(step -> assertThat(simulator.run(step).ok()).isTrue());
        return builder.finish("pool", List.of(), percent -> {});
    }
}
