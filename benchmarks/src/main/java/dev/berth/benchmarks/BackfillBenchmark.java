package dev.berth.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.client.wire.Names;
import dev.berth.core.engine.Engine;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.swf.SwfImporter;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Replays a batch system's log without its users, as {@code berth import swf | berth simulate} does, and prints how its jobs waited.
 * Its arguments are the log, and then each number of nodes to try. With more than one node, the jobs are gangs.
 */
public final class BackfillBenchmark {
    private static final long SHORT_RUN_MS = 10_000;
    private static final double HOUR_MS = 3_600_000;

    private final Map<String, Long> askedMs = new HashMap<>();
    private final Map<String, Long> startedMs = new HashMap<>();
    private final LongSummaryStatistics waits = new LongSummaryStatistics();
    private final DoubleSummaryStatistics slowdowns = new DoubleSummaryStatistics();

    private BackfillBenchmark() {}

    public static void main(String[] args) throws IOException {
        System.out.println("Nodes    Jobs  Mean wait  Longest wait  Mean bounded slowdown  Took");
        for (String nodes : List.of(args).subList(1, args.length)) {
            new BackfillBenchmark().run(Path.of(args[0]), Integer.parseInt(nodes));
        }
    }

    private void run(Path log, int nodes) throws IOException {
        long start = System.nanoTime();
        String text = new SwfImporter(null, nodes, false, false)
                .steps(Source.of(log), new Warnings()).stream()
                        .map(step -> String.join("\n", StepText.lines(step)))
                        .collect(Collectors.joining("\n---\n"));
        Simulator simulator = new Simulator(Engine::empty, Names.DEFAULT_POOL, (pool, pass) -> pass.forEach(this::see));
        StepFiles.read(
                        log.toString(),
                        new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
                        Simulator::madeUpId)
                .forEach(simulator::run);
        if (!askedMs.isEmpty()) {
            throw new IllegalStateException(askedMs.size() + " jobs did not finish");
        }
        System.out.printf(
                Locale.ROOT,
                "%5d  %,6d  %7.2f h  %10.1f h  %21.1f  %.1f s%n",
                nodes,
                waits.getCount(),
                waits.getAverage() / HOUR_MS,
                (double) waits.getMax() / HOUR_MS,
                slowdowns.getAverage(),
                (double) (System.nanoTime() - start) / 1e9);
    }

    private void see(Entry entry) {
        if (entry.event() instanceof WorkloadFact.WorkloadSet job) {
            askedMs.put(job.workload(), entry.timeMs());
        } else if (entry.event() instanceof Decision.Start start) {
            startedMs.put(start.workload(), entry.timeMs());
        } else if (entry.event() instanceof WorkloadFact.JobFinished job) {
            long startMs = requireNonNull(startedMs.remove(job.workload()));
            long waitMs = startMs - requireNonNull(askedMs.remove(job.workload()));
            long runMs = entry.timeMs() - startMs;
            waits.accept(waitMs);
            slowdowns.accept(Math.max(1, (double) (waitMs + runMs) / (double) Math.max(runMs, SHORT_RUN_MS)));
        }
    }
}
