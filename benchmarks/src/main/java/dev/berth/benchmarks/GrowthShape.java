package dev.berth.benchmarks;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ordinary things that a large site does, as step files of any size. */
enum GrowthShape {
    /** The yardstick: as many placements, with no rule. */
    PLAIN(size -> List.of(nodes(0, size, 32), workloads(size, n -> work("p" + n, 1, "")))),
    APART_BY_LABEL(size -> apart(size, "")),
    SOFTLY_APART_BY_LABEL(size -> apart(size, ", score: 100")),
    /** Layers of 50 jobs, each after two of the layer before. */
    LAYERS(size -> {
        Random random = new Random(1);
        return graph(workloads(size, n -> {
            int layerBefore = (n / 50 - 1) * 50;
            IntStream needs = n < 50
                    ? IntStream.empty()
                    : random.ints(layerBefore, layerBefore + 50).distinct().limit(2);
            return job("j" + n, 30_000 + 1_000 * random.nextInt(60), jobs(needs));
        }));
    }),
    CHAIN(size -> graph(workloads(size, n -> job("j" + n, 5_000, n == 0 ? "" : "j" + (n - 1))))),
    FAN_IN(size -> graph(workloads(
            size + 2,
            n -> n == 0
                    ? job("split", 5_000, "")
                    : n <= size
                            ? job("j" + n, 1_000 + 10 * n, "split")
                            : job("reduce", 5_000, jobs(IntStream.rangeClosed(1, size)))))),
    PREEMPT(size -> evicting(size, "{preemption: true}", "", ", priority: 10")),
    RECLAIM(size -> evicting(
            size,
            "{reclaim: true, groups: [{name: a, share: 0.5, acceptSurplus: true}, {name: b, share: 0.5, acceptSurplus: true}]}",
            ", group: a",
            ", group: b")),
    /** Many unlike workloads wait and cannot evict, while small ones come and go. */
    NOTHING_TO_EVICT(size -> {
        List<String> steps = new ArrayList<>(List.of(
                "policy: {preemption: true}",
                nodes(0, size, 32),
                workloads(size, n -> work("s" + n, 3, ", instances: 10, priority: 5")),
                workloads(1, n -> work("low", 0.5, ", instances: " + size)),
                workloads(size, n -> unlike("w", n, ", priority: 1"))));
        for (int n = 0; n < 50; n++) {
            steps.add("workloads: [" + work("t" + n, 0.1, "") + "]");
            steps.add(removal("t" + n));
        }
        return steps;
    }),
    UNLIKE_BACKLOG(size -> {
        Random random = new Random(1);
        return List.of(
                nodes(0, 50, 32),
                workloads(
                        size,
                        n -> unlike("j", n, ", kind: job, duration: " + (60_000 + random.nextInt(600_000)) + "ms")),
                "advance: 20h");
    }),
    /** A deep queue of jobs that ask for far more time than they take, every tenth of them for a whole node. */
    BACKFILL(size -> List.of(nodes(0, 50, 32), limited(size), "advance: 900d")),
    /** The same, with a window each week for a third of the nodes. */
    RESERVED(size -> List.of(
            nodes(0, 50, 32),
            "reservations: [{name: weekly, nodes: \"node.labels.zone == 'z0'\", from: 2000-01-01T09:00:00Z, until: 2000-01-01T10:00:00Z, every: 7d}]",
            limited(size),
            "advance: 900d")),
    /** A gang waits for a quarter of the nodes, while the jobs on all of them end one by one. */
    HELD_GANG(size -> {
        Random random = new Random(1);
        return List.of(
                nodes(0, size, 1),
                workloads(size, n -> entry("j" + n, 1, 1, times(random))),
                workloads(1, n -> entry("gang", 1, 1, ", gang: true, instances: " + size / 4 + times(random))),
                "advance: 900d");
    }),
    PINNED(size -> List.of(
            nodes(0, size, 32),
            workloads(size, n -> work("p" + n, 1, ", require: \"node.name == '" + nodeName(n) + "'\"")))),
    PREFER_A_FULL_ZONE(size -> Stream.concat(
                    Stream.of(
                            nodes(0, size, 32),
                            services(size, ", prefer: [{where: \"node.labels.zone == 'z0'\", score: 10}]")),
                    IntStream.range(0, 100).mapToObj(n -> removal("s" + n)))
            .toList()),
    /** Databases with an address on each primary, and then a tenth of the nodes is drained. */
    PRIMARIES(size -> List.of(
            nodes(0, size, 32),
            workloads(
                    size,
                    n -> n % 2 == 0
                            ? work("db" + n, 1, ", instances: 3, maxPerNode: 1, promote: {score: \"1\"}")
                            : work("address" + n, 0, ", with: [{workload: db" + (n - 1) + ", role: promoted}]")),
            IntStream.range(0, size / 10)
                    .mapToObj(n -> "{name: " + nodeName(n) + ", mode: drain}")
                    .collect(Collectors.joining(", ", "nodes: [", "]")))),
    REBALANCE(size -> List.of(
            nodes(0, size * 3 / 4, 32),
            services(size, ""),
            nodes(size * 3 / 4, size, 32),
            "rebalance: {maxMoves: " + size + "}"));

    // The functions hold no state.
    @SuppressWarnings("ImmutableEnumChecker")
    private final IntFunction<List<String>> steps;

    GrowthShape(IntFunction<List<String>> steps) {
        this.steps = steps;
    }

    /** Those that the arguments name, or all. */
    static List<GrowthShape> chosen(String[] names) {
        return names.length == 0
                ? List.of(values())
                : Stream.of(names)
                        .map(name -> valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_')))
                        .toList();
    }

    String text(int size) {
        return String.join("\n---\n", steps.apply(size));
    }

    List<Step> steps(int size) {
        return StepFiles.read(
                name(), new ByteArrayInputStream(text(size).getBytes(StandardCharsets.UTF_8)), Simulator::madeUpId);
    }

    private static List<String> apart(int size, String score) {
        String rule = ", labels: {app: x}, apart: [{labels: {app: x}" + score + "}]";
        return List.of(nodes(0, size + 10, 32), workloads(size, n -> work("p" + n, 1, rule)));
    }

    private static List<String> graph(String jobs) {
        return List.of(nodes(0, 100, 32), jobs, "advance: 20h");
    }

    /** Full nodes, and then a claim on half of them. */
    private static List<String> evicting(int size, String policy, String victims, String claimant) {
        return List.of(
                "policy: " + policy,
                nodes(0, size, 8),
                workloads(size, n -> work("low" + n, 1, ", kind: job, instances: 8" + victims)),
                workloads(1, n -> work("claimant", 1, ", kind: job, instances: " + 4 * size + claimant)));
    }

    private static String limited(int count) {
        Random random = new Random(1);
        return workloads(count, n -> work("j" + n, n % 10 == 0 ? 32 : 1 + n % 7, times(random)));
    }

    private static String times(Random random) {
        int limit = 1_800 + random.nextInt(30_000);
        return ", kind: job, timeLimit: " + limit + "s, duration: " + (1 + random.nextInt(limit)) + "s";
    }

    private static String services(int count, String more) {
        return workloads(count, n -> work("s" + n, 1 + n % 3, ", instances: 10" + more));
    }

    private static String nodes(int from, int until, int cpu) {
        return IntStream.range(from, until)
                .mapToObj(n -> "{name: " + nodeName(n) + ", capacity: {cpu: " + cpu + ", memory: " + 4 * cpu
                        + "Gi}, labels: {zone: z" + n % 3 + "}}")
                .collect(Collectors.joining(",\n  ", "nodes: [", "]"));
    }

    private static String nodeName(int number) {
        return String.format(Locale.ROOT, "n%05d", number);
    }

    private static String workloads(int count, IntFunction<String> entry) {
        return IntStream.range(0, count).mapToObj(entry).collect(Collectors.joining(",\n  ", "workloads: [", "]"));
    }

    private static String work(String name, double cpu, String more) {
        return entry(name, cpu, (int) (2_048 * cpu), more);
    }

    private static String unlike(String prefix, int number, String more) {
        return entry(prefix + number, 4 + number % 5, 1_000 + number, more);
    }

    private static String job(String name, int millis, String after) {
        return work(name, 1, ", kind: job, duration: " + millis + "ms, after: [" + after + "]");
    }

    private static String jobs(IntStream numbers) {
        return numbers.mapToObj(n -> "j" + n).collect(Collectors.joining(", "));
    }

    private static String entry(String name, double cpu, int mebibytes, String more) {
        return "{name: " + name + ", demand: {cpu: " + cpu + ", memory: " + mebibytes + "Mi}" + more + "}";
    }

    private static String removal(String name) {
        return "remove: {workloads: [" + name + "]}";
    }
}
