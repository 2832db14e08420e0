package dev.berth.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.simulator.Simulator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each scenario as {@code berth simulate} does. */
class ScenarioFilesTest {
    static List<Path> scenarios() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/scenarios"))) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("scenarios")
    void everyExpectationHolds(Path scenario) throws IOException {
        List<Step> steps;
        try (InputStream in = Files.newInputStream(scenario)) {
            steps = StepFiles.read(scenario.toString(), in, Simulator::madeUpId);
        }
        assertThat(steps).anyMatch(step -> step.expect() != null);

        Simulator simulator = new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> {});
        for (Step step : steps) {
            StepReport report = simulator.run(step);
            assertThat(report.ok())
                    .withFailMessage(
                            "%s:%d: %s (refused: %s, fault: %s)",
                            scenario, step.line(), report.failures(), report.refused(), report.fault())
                    .isTrue();
        }
    }
}
