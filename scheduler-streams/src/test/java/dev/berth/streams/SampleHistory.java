package dev.berth.streams;

import dev.berth.core.model.Ack;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.InstanceId;
import dev.berth.streams.pool.Slicer;
import java.time.Duration;
import java.util.Map;

/** A history that leaves something in every store. */
public final class SampleHistory {
    static final String FIRST_ID = "first";
    static final String FIRST = """
            by: operator
            note: the pool opens
            policy:
              preemption: true
              holdAfter: 1s
              counters: {licence: 2}
              groups: [{name: physics, quota: 6, acceptSurplus: true}, {name: chemistry, quota: 4, acceptSurplus: true}]
            nodes:
              - {name: a, capacity: {cpu: 4}, labels: {zone: east}}
              - {name: b, capacity: {cpu: 4}, labels: {zone: west}, confirms: true}
            workloads:
              - {name: db, demand: {cpu: 1}, only: [b], run: {command: [serve, --port, "1"]}}
              - {name: web, instances: 2, demand: {cpu: 1}, require: "node.labels.zone == 'east'", group: physics, user: u}
              - {name: job, kind: job, duration: 5s, demand: {cpu: 1}, only: [a], group: chemistry, counters: {licence: 1}}
            """;

    private SampleHistory() {}

    /** It ends between two passes. */
    public static void play(Driver driver) {
        driver.send(FIRST_ID, FIRST);
        driver.send(new Ack(new InstanceId("db", 0), Ack.Outcome.STARTED, null, "b"));
        driver.send(new CapacityReport(
                "c",
                new Amounts(Map.of("cpu", 2000L)),
                Map.of("zone", "north"),
                Map.of("load", 0.5),
                false,
                Duration.ofSeconds(4),
                7));
        driver.send("leased", "workloads: [{name: cache, demand: {cpu: 1}, prefer: [{node: c, score: 100}]}]");
        for (int second = 0; second < 8; second++) {
            driver.advance(Duration.ofMillis(999));
            driver.runRounds(1);
        }
        driver.send("large", "workloads: [{name: large, demand: {cpu: 4}, group: physics}]");
        driver.advance(Duration.ofSeconds(2));
        driver.send("halt", "stop: [db]");
        driver.send("refused", "stop: [nothing]");
        driver.send(FIRST_ID, FIRST);
    }

    /** Opens a pass that takes several slices, first to admit its request and then to publish its starts. */
    public static void openLongPass(Driver driver) {
        driver.slicer = Slicer.ofWork(3);
        driver.send(
                "long",
                "{nodes: [{name: d}, {name: e}], workloads: [{name: x, instances: 4, only: [d]}, {name: y, only: [e]}, {name: z, only: [e]}]}");
    }
}
