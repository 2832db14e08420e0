package dev.berth.core.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.fact.Launch;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import java.io.ByteArrayInputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class WhatHostsAreToldTest {
    private final Engine engine = Engine.empty();

    @Test
    void aCardIsNamedByItsUuidItsNumberOrItsPlace() {
        Map<String, Launch> told = send("""
                nodes:
                  - {name: found, devices: [{id: gpu4, capacity: {gpu: 1}, labels: {uuid: GPU-ab12}}, {id: cell, capacity: {cpu: 9}}]}
                  - {name: numbered, devices: [{id: gpu2, capacity: {gpu: 1}}, {id: gpu3, capacity: {gpu: 1}}]}
                  - {name: named, devices: [{id: left, capacity: {gpu: 1}, broken: true}, {id: right, capacity: {gpu: 1}}]}
                  - {name: pooled, capacity: {gpu: 2}, devices: [{id: cell, capacity: {cpu: 9}}]}
                workloads:
                  - {name: a, only: [found], demand: {gpu: 1, cpu: 1}}
                  - {name: b, only: [numbered], demand: {gpu: 2}}
                  - {name: c, only: [named], demand: {gpu: 0.5}}
                  - {name: d, only: [found], demand: {cpu: 1}}
                  - {name: e, only: [pooled], demand: {gpu: 1, cpu: 1}}
                """);

        assertThat(told.values())
                .extracting(Launch::cards)
                .containsExactly(List.of("GPU-ab12"), List.of("2", "3"), List.of("1"), List.of(), null);
        assertThat(told.values()).extracting(Launch::gang).containsOnlyNulls();
    }

    @Test
    void aGangsRetryOnOtherNodesHasTheNewPeers() {
        Map<String, Launch> first = send("""
                nodes: [{name: a, capacity: {gpu: 1}, confirms: true}, {name: b, capacity: {gpu: 1}, confirms: true}]
                workloads: [{name: train, kind: job, gang: true, instances: 2, demand: {gpu: 1}}]
                """);
        assertThat(first.values())
                .extracting(Launch::gang)
                .containsExactly(
                        new Launch.Gang(2, 0, "a", List.of("a", "b")), new Launch.Gang(2, 1, "a", List.of("a", "b")));

        assertThat(send("""
                nodes: [{name: a, mode: drain}]
                ---
                acks: [{workload: train, instance: 0, outcome: stopped}, {workload: train, instance: 1, outcome: stopped}]
                """)).isEmpty();
        Map<String, Launch> again = send("nodes: [{name: c, capacity: {gpu: 1}, labels: {peerAddress: 10.0.0.3}}]");

        List<String> peers = again.values().stream()
                .map(it -> it.start().node().replace("c", "10.0.0.3"))
                .toList();
        assertThat(peers).containsExactlyInAnyOrder("b", "10.0.0.3");
        assertThat(again.values())
                .extracting(Launch::gang)
                .containsExactly(
                        new Launch.Gang(2, 0, peers.get(0), peers), new Launch.Gang(2, 1, peers.get(0), peers));
    }

    @Test
    void inALargeGangOnlyRankZeroIsToldOfAllAndOnlyIfThatFitsAVariable() {
        String gang = "nodes: [{name: %s}]\nworkloads: [{name: %s, gang: true, instances: 600, only: [%1$s]}]";

        assertThat(send(gang.formatted("a", "short")).values()).hasSize(600).allSatisfy(it -> {
            int rank = it.start().instance().number();
            assertThat(it.gang())
                    .isEqualTo(new Launch.Gang(600, rank, "a", Collections.nCopies(rank == 0 ? 600 : 0, "a")));
        });
        assertThat(send(gang.formatted("b".repeat(200), "long")).values())
                .hasSize(600)
                .allMatch(it -> requireNonNull(it.gang()).peers().isEmpty());
    }

    @Test
    void ranksHaveNoGapWhereNumbersDo() {
        send("""
                nodes: [{name: a}, {name: b}, {name: c}]
                workloads: [{name: ring, gang: true, instances: all, run: {command: [old]}}]
                ---
                remove: {nodes: [a]}
                """);

        assertThat(send("patch: [{name: ring, run: {command: [new]}}]").values())
                .extracting(Launch::gang)
                .containsExactly(
                        new Launch.Gang(2, 0, "b", List.of("b", "c")), new Launch.Gang(2, 1, "b", List.of("b", "c")));
    }

    @Test
    void anAgentThatKnowsNoDevicesKeepsItsWorkAndGetsNoMoreForThem() {
        Amounts pooled = new Amounts(Map.of("gpu", 2000L, "cpu", 9000L));
        engine.decide(new CapacityReport("a", pooled, Map.of(), Map.of(), true, null, 7), 0);
        assertThat(send("workloads: [{name: early, demand: {gpu: 1}, run: {command: [x]}}]"))
                .hasSize(1);

        assertThat(send("""
            nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
            workloads: [{name: late, demand: {gpu: 1}, run: {command: [x]}}, {name: plain, demand: {cpu: 1}, run: {command: [x]}}]
            """).values()).extracting(it -> it.start().workload()).containsExactly("plain");

        Abilities upgraded = new Abilities(Set.of(Abilities.DEVICES));
        Slice slice = engine.begin(
                new CapacityReport("a", pooled, Map.of(), Map.of(), true, null, 8, upgraded, null, List.of()),
                0,
                Integer.MAX_VALUE);
        assertThat(slice.launches().values()).singleElement().satisfies(it -> {
            assertThat(it.start().workload()).isEqualTo("late");
            assertThat(it.cards()).containsExactly("1");
        });
    }

    /** By instance. */
    @CanIgnoreReturnValue
    private Map<String, Launch> send(String steps) {
        Map<String, Launch> told = new TreeMap<>();
        for (Step step : StepFiles.read("test", new ByteArrayInputStream(steps.getBytes(UTF_8)), number -> "")) {
            Slice slice = engine.begin(((Step.Valid) step.body()).request(), 0, Integer.MAX_VALUE);
            assertThat(slice.done()).isTrue();
            slice.launches()
                    .values()
                    .forEach(launch -> told.put(launch.start().instance().toString(), launch));
        }
        return told;
    }
}
