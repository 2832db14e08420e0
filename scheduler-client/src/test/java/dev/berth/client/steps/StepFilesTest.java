package dev.berth.client.steps;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.model.Ack;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Move;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Request;
import dev.berth.core.model.Run;
import dev.berth.core.model.Setting;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StepFilesTest {
    private static List<Step> read(byte[] bytes) {
        return StepFiles.read("f.yaml", new ByteArrayInputStream(bytes), number -> "made-up-" + number);
    }

    private static List<Step> read(String yaml) {
        return read(yaml.getBytes(StandardCharsets.UTF_8));
    }

    private static Request request(String yaml) {
        Step.Body body = read(yaml).get(0).body();
        assertThat(body).isInstanceOf(Step.Valid.class);
        return ((Step.Valid) body).request();
    }

    private static String refusal(String yaml) {
        Step.Body body = read(yaml).get(0).body();
        assertThat(body).isInstanceOf(Step.Malformed.class);
        return ((Step.Malformed) body).refusal();
    }

    @Test
    void scalarsKeepTheirText() {
        List<NodeChange> nodes = request("nodes: [{name: no, labels: {v: 1.10, on: 'null'}}, {name: 010}]")
                .nodes();
        assertThat(nodes).extracting(NodeChange::name).containsExactly("no", "010");
        assertThat(nodes.get(0).labels().set()).isEqualTo(Map.of("v", "1.10", "on", "null"));
    }

    @Test
    void readsEveryWorkloadKey() {
        Request request = request("""
                workloads:
                  - {name: w, kind: job, demand: {cpu: 500m}, labels: {a: b}, duration: 1h30m, perNode: {n: 2},
                     maxPerNode: 3, spread: rack, gang: true, only: [n], never: [m], require: "true",
                     prefer: [{node: n, score: -5}, {where: "true", score: 2}], with: [{workload: x, by: rack}],
                     apart: [{labels: {a: b}, score: 4}], after: [x, {workloads: [y, z], count: 2, startOnly: true}],
                     maxUnavailable: 2, migrate: yes, priority: -1, stickiness: INFINITY, preemptible: false,
                     group: g, user: u, counters: {licence: 1}, stopped: true, frozen: true, runningOn: [n],
                     maxFailures: 5, failureTimeout: 90s, retries: 7, ifNodeLost: fence,
                     run: {ocf: "heartbeat:Dummy", params: {port: 080}}}
                """);
        WorkloadSpec spec = WorkloadSpec.named("w")
                .kind(WorkloadKind.JOB)
                .demand(new Amounts(Map.of("cpu", 500L)))
                .labels(Map.of("a", "b"))
                .duration(Duration.ofMinutes(90))
                .instances(new InstanceCount.PerNode(Map.of("n", 2)))
                .maxPerNode(3)
                .spread("rack")
                .gang(true)
                .only(List.of("n"))
                .never(List.of("m"))
                .require("true")
                .prefer(List.of(new Preference("n", null, -5), new Preference(null, "true", 2)))
                .with(List.of(new Affinity("x", Map.of(), "rack", null)))
                .apart(List.of(new Affinity(null, Map.of("a", "b"), null, 4.0)))
                .after(List.of(Dependency.on("x"), new Dependency(List.of("y", "z"), 2, true)))
                .migrate(true)
                .priority(-1)
                .stickiness(Double.POSITIVE_INFINITY)
                .preemptible(false)
                .group("g")
                .user("u")
                .counters(new Amounts(Map.of("licence", 1000L)))
                .frozen(true)
                .recovery(new Recovery(
                        2, 5, Duration.ofSeconds(90), 7, Recovery.IfNodeLost.FENCE, Duration.ofSeconds(15), false, 0))
                .run(new Run.Ocf("heartbeat:Dummy", Map.of("port", "080")))
                .build();
        assertThat(request.workloads()).containsExactly(new WorkloadChange(spec, true, List.of("n")));
        assertThat(request("workloads: [{name: w}]").workloads())
                .containsExactly(WorkloadChange.of(WorkloadSpec.named("w").build()));
    }

    @Test
    void readsEveryOrder() {
        assertThat(request("""
                {id: i, by: b, note: n, remove: {workloads: [a], nodes: [b]}, stop: [c], start: [d], clear: [e],
                 move: [{workload: w, instance: 1, to: t}], fenced: [f], rebalance: {},
                 acks: [{workload: w, instance: 0, outcome: stuck, generation: 9, node: t}]}
                """))
                .isEqualTo(Request.withId("i")
                        .by("b")
                        .note("n")
                        .removeWorkloads(List.of("a"))
                        .removeNodes(List.of("b"))
                        .stop(List.of("c"))
                        .start(List.of("d"))
                        .clear(List.of("e"))
                        .fenced(List.of("f"))
                        .moves(List.of(new Move("w", 1, "t")))
                        .rebalanceMaxMoves(10)
                        .acks(List.of(new Ack(new InstanceId("w", 0), Ack.Outcome.STUCK, 9L, "t")))
                        .build());
    }

    @Test
    void nullDeletesANodesKeyAndResetsAPolicyKey() {
        Request request = request("""
                policy: {holdAfter: null, strategy: pack}
                nodes: [{name: a, labels: {old: null, new: x}, accepts: ~}]
                """);
        NodeChange node = request.nodes().get(0);
        assertThat(node.labels()).isEqualTo(new Patch<>(Map.of("new", "x"), Set.of("old")));
        assertThat(node.accepts()).isEqualTo(new Setting<String>(null));
        assertThat(node.lease()).isNull();
        Policy old = Policy.builder().holdAfter(Duration.ZERO).repack(true).build();
        assertThat(requireNonNull(request.policy()).applyTo(old))
                .isEqualTo(Policy.builder().strategy(Strategy.PACK).repack(true).build());
    }

    @ParameterizedTest
    @CsvSource({
        "500m, 500",
        "0.001, 1",
        ".5, 500",
        "2k, 2000000",
        "1.5Ki, 1536000",
        "4Gi, 4294967296000",
        "2G, 2000000000000",
        "1e3, 1000000",
        "1E-3, 1",
        "1000u, 1",
        "1P, 1000000000000000000",
        "999999999999999.999, 999999999999999999",
        "010, 10000",
        "-1, -1000"
    })
    void amountsAreExact(String text, long thousandths) {
        assertThat(request("workloads: [{name: w, demand: {x: " + text + "}}]")
                        .workloads()
                        .get(0)
                        .spec()
                        .demand()
                        .of("x"))
                .isEqualTo(thousandths);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            workloads: [{name: w, demmand: {}}]            | line 1: workloads[w]: unknown key "demmand". Did you mean "demand"?
            Nodes: []                                      | Did you mean "nodes"?
            nodes: [{name: a, name: b}]                    | duplicate key "name"
            nodes: [{capacity: {}}]                        | nodes[0]: "name" is missing
            nodes: [{name: a, capacity: {cpu:4}}]          | "cpu:4" has no value
            nodes: [{name: a, capacity: {cpu: 1,5}}]       | "5" has no value
            nodes: [{name: a, capacity: {m: 4GB}}]         | nodes[a].capacity.m: "4GB" is not an amount
            nodes: [{name: a, capacity: {m: 0.0005}}]      | finer than a thousandth
            nodes: [{name: a, capacity: {m: 1e16}}]        | limit of 10^15
            nodes: [{name: a, capacity: {m: 1e999999999}}] | out of range
            nodes: [{name: a, labels: null}]               | {key: null}
            nodes: [{name: a, mode: drian}]                | Did you mean "drain"?
            workloads: [{name: w, require: ! node.ok}]     | as a tag
            workloads: [{name: w, instances: 1.5}]         | not a whole number
            workloads: [{name: w, run: {command: ls -l}}]  | expected a list
            workloads: [{name: w, with: [{by: rack}]}]     | needs "workload" or "labels"
            advance: 90                                    | not a duration
            silence: {a: 1}                                | silence: expected a list
            expect: {start: 1}                             | Did you mean "starts"?
            [a, b]                                         | expected a map
            """)
    void aMalformedStepSaysWhereAndWhy(String yaml, String message) {
        assertThat(refusal(yaml)).contains(message);
    }

    @Test
    void aMalformedStepKeepsItsPoolTimeAndExpectationAndTheNextGoesOn() {
        List<Step> steps = read("""
                # nothing here
                ---
                ---
                stop: [a]
                stop: [b]
                pool: p
                advance: 5m
                expect: {refused: duplicate}
                ---
                {}
                """);
        assertThat(steps).extracting(Step::number).containsExactly(1, 2);
        Step first = steps.get(0);
        assertThat(first.body()).isEqualTo(new Step.Malformed("line 5: duplicate key \"stop\", first on line 4"));
        assertThat(first.pool()).isEqualTo("p");
        assertThat(first.advance()).isEqualTo(Duration.ofMinutes(5));
        assertThat(requireNonNull(first.expect()).refused()).isEqualTo("duplicate");
        assertThat(steps.get(1).body())
                .isEqualTo(new Step.Valid(Request.withId("made-up-2").build(), false));
    }

    @Test
    void howAFileWasSavedMakesNoDifference() {
        String yaml = "note: caf\u00e9/1\nstop:\n  - a # why\n";
        Request clean = request(yaml);
        assertThat(request("\ufeff" + yaml.replace("\n", "\r\n"))).isEqualTo(clean);
        assertThat(request("{\n\t\"note\":\"caf\\u00e9\\/1\",\n\t\"stop\":\t[\n\t\t\"a\"\n\t]\n}\n"))
                .isEqualTo(clean);
        assertThat(read(yaml.getBytes(StandardCharsets.UTF_16))).isEqualTo(read(yaml));
        assertThatThrownBy(() -> read(yaml.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void aliasesAndMergeKeysWork() {
        assertThat(request("workloads: [&w {name: a, priority: 2, never: &n [x]}, {<<: *w, name: b, only: *n}]"))
                .isEqualTo(
                        request(
                                "workloads: [{name: a, priority: 2, never: [x]}, {name: b, priority: 2, never: [x], only: [x]}]"));
    }

    @Test
    void anAliasBombIsRefusedWithoutBeingWrittenOut() {
        StringBuilder yaml = new StringBuilder("stop:\n- &a0 [x, x]\n");
        for (int i = 1; i < 200; i++) {
            yaml.append("- &a" + i + " [*a" + (i - 1) + ", *a" + (i - 1) + "]\n");
        }
        assertThat(refusal(yaml.toString())).contains("aliases", "4 MiB");
    }

    @Test
    void aStepPastTheRequestLimitSaysHowToSplitIt() {
        String fits = "x".repeat(Limits.REQUEST_BYTES - 100);
        assertThat(request("note: " + fits).note()).hasSameSizeAs(fits);
        assertThat(refusal("note: " + fits + "x".repeat(100))).contains("4 MiB", "Split");
        assertThatThrownBy(() -> read("note: " + fits.repeat(5))).hasMessageContainingAll("f.yaml:1:", "Split");
        assertThat(refusal("workloads: [&w {name: a}" + ", *w".repeat(200_000) + "]"))
                .contains("4 MiB");
    }

    @Test
    void whatIsNotYamlFailsTheFileWithItsLine() {
        assertThatThrownBy(() -> read("{}\n---\nstop: [a\nstart: [b]\n"))
                .isInstanceOf(StepFileException.class)
                .hasMessageStartingWith("f.yaml:4: not valid YAML");
        assertThatThrownBy(() -> read("stop: " + "[".repeat(100_000))).hasMessageContaining("nest more than 32");
        assertThatThrownBy(() -> read("stop: &a [*a]")).hasMessageContaining("f.yaml:1: *a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nodes:\n~~- name: a",
                "nodes:\n-~name: a",
                "nodes:\n  - name:~a",
                "nodes:\n  - name: a~",
                "nodes:\n  - name: a~# the first",
                "nodes:~[{name: a}]",
                "nodes: [{name: a,~mode: drain}]",
                "nodes: [{name: a, capacity: {cpu: 4,~memory: 8Gi}}]",
                "nodes: [{name: a, capacity: {cpu:~4}}]",
                "nodes: [{name: a, capacity: {memory: 4~Gi}}]",
                "nodes:\n  - name: a\n    labels:\n      ~zone: east"
            })
    void aNoBreakSpaceIsNamedInTheRefusal(String yaml) {
        assertThat(refusal(yaml.replace('~', '\u00a0'))).contains("no-break space, U+00A0");
    }

    @Test
    void anOddSpaceThatBreaksTheSyntaxIsNamedWithItsLine() {
        assertThatThrownBy(() -> read("note: fine\n---\nnodes:\n  - name: a\n\u202f\u202f  mode: drain\n  - name: b\n"))
                .hasMessageContainingAll("not valid YAML", "Line 5", "narrow no-break space, U+202F");
    }

    @Test
    void aNoBreakSpaceBetweenWordsOrInQuotesIsText() {
        assertThat(request("note: 10\u00a0km").note()).isEqualTo("10\u00a0km");
        assertThat(request("note: '\u00a0'").note()).isEqualTo("\u00a0");
    }

    @Test
    void noErrorEchoesALongValue() {
        String word = "x".repeat(5_000);
        assertThatThrownBy(() -> read("stop: *" + word))
                .hasMessageEndingWith("in the same step")
                .message()
                .hasSizeLessThan(500);
        assertThat(refusal("note: !" + word + " a")).contains("as a tag").hasSizeLessThan(400);
    }
}
