package dev.berth.replay.minimize;

import static dev.berth.replay.SimulatedJournal.SCENARIOS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.json.DecisionView;
import dev.berth.client.json.StepReport;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.SimulatedJournal;
import dev.berth.replay.journal.Journal;
import dev.berth.replay.journal.JournalFileWriter;
import dev.berth.replay.why.Explanation;
import dev.berth.replay.why.Why;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MinimizerTest {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private Path folder = Path.of("");

    @BeforeEach
    void takeAFolder(@TempDir Path temporary) {
        folder = temporary;
    }

    @Test
    void anEvictionAmongTenThousandRequestsComesDownToItsOwnStory() {
        Random random = new Random(6);
        StringBuilder steps = new StringBuilder("""
                policy: {preemption: true, stickiness: INFINITY}
                nodes: [{name: big, capacity: {gpu: 2}}, {name: x, capacity: {cpu: 99}}, {name: y, capacity: {cpu: 99}}]
                """);
        for (int i = 0; i < 10_000; i++) {
            steps.append("---\nadvance: 1s\n")
                    .append(
                            switch (i) {
                                case 1_000 -> "workloads: [{name: elder, demand: {gpu: 1}}]\n";
                                case 4_000 -> "workloads: [{name: victim, demand: {gpu: 1}}]\n";
                                case 9_000 -> "by: ada\nworkloads: [{name: urgent, demand: {gpu: 1}, priority: 1}]\n";
                                default ->
                                    "workloads: [{name: w" + random.nextInt(300) + ", demand: {cpu: 100m}, instances: "
                                            + random.nextInt(3) + "}]\n";
                            });
        }
        simulate(steps.toString());

        assertThat(minimize("victim").lines().skip(1))
                .containsExactlyElementsOf("""
                policy: {preemption: true}
                nodes:
                  - {name: big, capacity: {gpu: 2}}
                workloads:
                  - {name: elder, demand: {gpu: 1}}
                  - {name: victim, demand: {gpu: 1}}
                ---
                by: ada
                workloads:
                  - {name: urgent, demand: {gpu: 1}, priority: 1}
                expect: {includes: [{action: stop, workload: victim, node: big, reason: preempted, for: urgent}]}
                """.lines().toList());
    }

    static Stream<Path> scenarios() throws IOException {
        try (Stream<Path> files = Files.walk(SCENARIOS)) {
            return files
                    .filter(file ->
                            file.toString().matches(".*(incidents|hosts|placement|reclaim|roles/(?!bad)).*\\.yaml"))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void aScenariosLastDecisionHoldsUnderOtherNames(Path scenario) throws IOException {
        DecisionView last = simulate(Files.readString(scenario)).stream()
                .flatMap(step -> step.decisions().stream())
                .reduce((earlier, later) -> later)
                .orElseThrow();

        assertThat(minimize(last.workload(), true, PATIENCE))
                .containsPattern("includes: \\[\\{action: \\w+, workload: (workload|node)\\d");
    }

    @Test
    void aStartKeepsItsRunnerUpAndTheWeigherThatDecided() throws IOException {
        simulate(Files.readString(SCENARIOS.resolve("incidents/asked-to-stack-got-spread.yaml")));

        assertThat(minimize("vm2"))
                .contains("name: cpu2", "weighers: {metric/io_ops: -1}")
                .doesNotContain("free/");
    }

    @Test
    void aWaitForRoomKeepsWhatFillsTheNode() {
        simulate("""
                nodes: [{name: a, capacity: {cpu: 4}}, {name: small, capacity: {cpu: 1}}]
                workloads: [{name: filler, demand: {cpu: 1}, instances: 5}]
                ---
                workloads: [{name: late, demand: {cpu: 2}, instances: 40}]
                """);

        assertThat(minimize("late"))
                .contains("{name: a, capacity: {cpu: 4}}", "{name: late, demand: {cpu: 2}}", "name: filler")
                .doesNotContain("small");
    }

    @Test
    void reportsAndAcksFromHostsBecomeSteps() {
        Engine engine = Engine.empty();
        Amounts cpu = new Amounts(Map.of("cpu", 1000L));
        InstanceId web = new InstanceId("web", 0);
        try (JournalFileWriter writer = JournalFileWriter.create(journal().file())) {
            for (String node : List.of("a", "b")) {
                CapacityReport report = new CapacityReport(node, cpu, Map.of(), Map.of(), true, Duration.ofHours(1), 1);
                writer.append("default", engine.decide(report, 0));
            }
            WorkloadChange change =
                    WorkloadChange.of(WorkloadSpec.named("web").demand(cpu).build());
            List<Entry> pass =
                    engine.decide(Request.withId("1").workloads(List.of(change)).build(), 0);
            for (int failure = 1; failure <= 3; failure++) {
                writer.append("default", pass);
                long generation = pass.stream()
                        .filter(entry -> entry.event() instanceof Decision.Start)
                        .findFirst()
                        .orElseThrow()
                        .seq();
                writer.append("default", engine.decide(new Ack(web, Ack.Outcome.FAILED, 1L, "a"), failure));
                pass = engine.decide(new Ack(web, Ack.Outcome.FAILED, generation, "a"), failure);
            }
            writer.append("default", pass);
            writer.commit();
        }

        String file = minimize("web");

        assertThat(file).contains("node: b, reason: failed, from: a");
        assertThat(minimize("web", false, Duration.ZERO))
                .contains("{name: a, capacity: {cpu: 1}, confirms: true, lease: 1h}");
        assertThat(file.lines().filter(line -> line.contains("outcome: failed")))
                .hasSize(3);
    }

    @Test
    void anonymizingReachesIntoExpressionsAndLeavesNoName() {
        simulate("""
                by: secret-author
                policy:
                  groups: [{name: Secret, quota: 9}, {name: secret.secretChild, quota: 9}]
                  weighers: {secretWeigher: {expr: "node.metrics.secretMetric"}}
                nodes:
                  - {name: secret-a, capacity: {secretDim: 2}, metrics: {secretMetric: 1}}
                  - name: secret-b
                    capacity: {secretDim: 2}
                    metrics: {secretMetric: 2}
                    labels: {secretKey: secret value, secret/gen: "12"}
                  - {name: other-secret, capacity: {secretDim: 9}, metrics: {secretMetric: 9}}
                workloads: [{name: secret-vm, demand: {secretDim: 1}, runningOn: [secret-a], run: {ocf: "secret:Agent"}}]
                ---
                note: secret note
                workloads:
                  - name: secret-vm
                    demand: {secretDim: 1}
                    group: SECRET.secretchild
                    user: secret-user
                    run: {ocf: "secret:Agent"}
                    prefer:
                      - score: 5
                        where: |
                          node.name.startsWith("secret-") && node.name.matches(r'^\\w+-b$') // secret comment
                          && has(node.labels.secretKey) && node.labels.secretKey == 'secret value'
                          && int(string(node.labels['secret/gen'])) > 9 && node.capacity['secretDim'] > 1.0
                          && workload.user == "secret-user" && workload.group.size() > 0
                """);

        assertThat(minimize("secret-vm", true, PATIENCE))
                .contains("where:", "reason: preferred")
                .doesNotContainIgnoringCase("secret");
        assertThat(minimize("secret-vm", true, Duration.ZERO))
                .contains("groups:", "weighers:", "metrics:", "run:")
                .doesNotContainIgnoringCase("secret");
    }

    @Test
    void anonymizingKeepsTheOrderOfNodesThatTie() {
        simulate("""
                nodes: [{name: "\\U0001F600", capacity: {cpu: 1}}, {name: "\\uFF21", capacity: {cpu: 1}}]
                workloads: [{name: "null", demand: {cpu: 1}}]
                """);

        assertThat(minimize("null")).contains("node: \"\uFF21\"", "workload: \"null\"");
        assertThat(minimize("null", true, PATIENCE)).containsSubsequence("name: node2", "name: node1", "node: node1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "strategy: spread",
                "strategy: pack",
                "strategy: fit",
                "weighers: {fit/loss: -1, fit/order: -0.001}",
                "weighers: {instances: -1, usage/secretDim: 2, metric/secretLoad: -1}"
            })
    void everyWayOfWeighingHoldsUnderOtherNames(String policy) {
        simulate("policy: {" + policy + "}\n" + """
                nodes:
                  - {name: secret-a, capacity: {cpu: 8, secretDim: 4}, metrics: {secretLoad: 2}}
                  - {name: secret-b, capacity: {cpu: 4, secretDim: 4}, metrics: {secretLoad: 1}}
                workloads: [{name: secret-big, demand: {cpu: 3, secretDim: 3}}]
                ---
                workloads: [{name: secret-small, demand: {cpu: 1, secretDim: 1}}]
                """);

        for (String workload : List.of("secret-big", "secret-small")) {
            for (Duration limit : List.of(PATIENCE, Duration.ZERO)) {
                assertThat(minimize(workload, true, limit)).doesNotContainIgnoringCase("secret");
            }
        }
    }

    private SimulatedJournal journal() {
        return new SimulatedJournal(folder.resolve("journal.avro"));
    }

    @CanIgnoreReturnValue
    private List<StepReport> simulate(String steps) {
        return journal().write(steps);
    }

    private String minimize(String workload) {
        return minimize(workload, false, PATIENCE);
    }

    /** The file, which has been seen to hold. */
    private String minimize(String workload, boolean anonymize, Duration timeLimit) {
        Journal journal = journal().journal();
        Explanation why = Why.explain(journal, null, workload, null);
        Minimizer.Options options = new Minimizer.Options(anonymize, timeLimit, steps -> {});
        String file = Minimizer.minimize(journal, why.pool(), requireNonNull(why.decision()), options)
                .stepFile();
        assertThat(SimulatedJournal.steps(file))
                .filteredOn(step -> step.expect() != null)
                .hasSize(1);
        SimulatedJournal.simulate(file, (pool, pass) -> {});
        return file;
    }

    @Test
    void aFailoverKeepsItsScoresUnderOtherNames() {
        simulate(SimulatedJournal.history("failover"));
        assertThat(minimize("pg", true, PATIENCE))
                .contains("name: master-workload1", "action: promote")
                .doesNotContain("pg");
        assertThat(minimize("pg", true, Duration.ZERO))
                .contains("promotedOn: [node1]", "role: promoted")
                .doesNotContain("pg", "address");
    }
}
