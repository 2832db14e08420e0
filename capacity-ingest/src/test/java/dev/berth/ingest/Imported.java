package dev.berth.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.berth.client.json.DecisionView;
import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedSteps;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An import, and what its steps do in a simulation. */
public record Imported(String steps, String warnings, List<DecisionView> decisions, ImportedInventory inventory) {
    public static Source sample(String name) {
        return Source.of(Path.of("src/test/resources/imports", name));
    }

    public static Source piped(String text) {
        return Source.of("standard input", new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    public static Imported of(Importer importer, Source... sources) {
        Warnings warnings = new Warnings();
        ImportedInventory inventory = importer.read(List.of(sources), warnings);
        String steps = ImportedSteps.of(inventory, "imported").stream()
                .map(step -> "---\n" + String.join("\n", StepText.lines(step)) + "\n")
                .collect(Collectors.joining());
        return simulated(steps, String.join("\n", warnings.lines(Integer.MAX_VALUE)), inventory);
    }

    /** With one more step after the import's. */
    public Imported then(String step) {
        return simulated(steps + "---\n" + step + "\n", warnings, inventory);
    }

    private static Imported simulated(String steps, String warnings, ImportedInventory inventory) {
        Simulator simulator = new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> {});
        List<DecisionView> decisions = new ArrayList<>();
        for (Step step : StepFiles.read("imported", piped(steps).open(), Simulator::madeUpId)) {
            StepReport report = simulator.run(step);
            assertThat(report.ok()).as("%s, after:%n%s", report, steps).isTrue();
            assertThat(report.toString()).doesNotContain("quarantine");
            decisions.addAll(report.decisions());
        }
        return new Imported(steps, warnings, decisions, inventory);
    }

    /** The one line with which the importer refuses them. */
    public static String failure(Importer importer, Source... sources) {
        String message = String.valueOf(
                assertThrows(ImportException.class, () -> of(importer, sources)).getMessage());
        assertThat(message).hasLineCount(1);
        return message;
    }

    /** Where a workload's instances run at the end, in name order. */
    public List<String> nodesOf(String workload) {
        Map<Integer, String> nodes = new HashMap<>();
        for (DecisionView decision : decisions) {
            if (decision.workload().equals(workload)) {
                switch (decision.action()) {
                    case START -> nodes.put(decision.instance(), decision.node());
                    case STOP -> nodes.remove(decision.instance());
                    case WAIT, PROMOTE, DEMOTE -> {}
                }
            }
        }
        return nodes.values().stream().sorted().toList();
    }

    /** Where its primaries are at the end, in name order. */
    public List<String> primariesOf(String workload) {
        Map<Integer, String> nodes = new HashMap<>();
        inventory.workloads().stream()
                .filter(each -> each.spec().name().equals(workload))
                .forEach(adopted -> {
                    List<String> left = new ArrayList<>(adopted.promotedOn());
                    for (int number = 0; number < adopted.runningOn().size(); number++) {
                        if (left.remove(adopted.runningOn().get(number))) {
                            nodes.put(number, adopted.runningOn().get(number));
                        }
                    }
                });
        for (DecisionView decision : decisions) {
            if (decision.workload().equals(workload)) {
                switch (decision.action()) {
                    case PROMOTE -> nodes.put(decision.instance(), decision.node());
                    case DEMOTE, STOP -> nodes.remove(decision.instance());
                    case START, WAIT -> {}
                }
            }
        }
        return nodes.values().stream().sorted().toList();
    }

    /** Of its first start. */
    public List<String> devicesOf(String workload) {
        return decisions.stream()
                .filter(it -> it.workload().equals(workload) && it.action() == DecisionView.Action.START)
                .findFirst()
                .map(DecisionView::devices)
                .orElse(List.of());
    }

    public boolean stopsNothing() {
        return decisions.stream().noneMatch(decision -> decision.action() == DecisionView.Action.STOP);
    }
}
