package dev.berth.benchmarks;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Request;
import dev.berth.core.report.NodeUse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * How many of a {@link GpuTrace}'s cards each policy allocates, and how fast. Its arguments are the CSV files of the nodes and
 * of the pods, and then the seeds, or none for 1 to 10. The pods come one at a time, none ends, and those that do not fit wait.
 */
public final class PackingBenchmark {
    private record Contender(String name, String policy) {}

    private static final List<Contender> CONTENDERS = List.of(
            new Contender("fit", "{strategy: fit}"),
            new Contender("best fit", "{weighers: {free/cpu: -1, free/gpu: -1}}"),
            new Contender("pack", "{strategy: pack}"),
            new Contender("spread", "{strategy: spread}"));

    private final DoubleSummaryStatistics percents = new DoubleSummaryStatistics();
    private long placements;
    private long nanos;

    private PackingBenchmark() {}

    public static void main(String[] args) throws IOException {
        if (args.length < 2) {
            throw new IllegalArgumentException("the arguments are NODES.csv PODS.csv [SEED...]");
        }
        GpuTrace trace = GpuTrace.read(Path.of(args[0]), Path.of(args[1]));
        List<Long> seeds = args.length == 2
                ? LongStream.rangeClosed(1, 10).boxed().toList()
                : List.of(args).subList(2, args.length).stream()
                        .map(Long::valueOf)
                        .toList();
        List<List<Request>> orders = new ArrayList<>();
        for (long seed : seeds) {
            orders.add(requests(trace.podSteps(seed)));
        }
        System.out.printf(
                Locale.ROOT, "%,d nodes, %,d cards, seeds %s%n", trace.nodes().size(), trace.cards(), seeds);
        System.out.println("Policy    Allocated  Lowest  Highest  Placements a second");
        for (Contender contender : CONTENDERS) {
            Request setup = requests(List.of("policy: " + contender.policy() + "\n" + trace.nodeStep()))
                    .get(0);
            PackingBenchmark benchmark = new PackingBenchmark();
            orders.forEach(pods -> benchmark.run(setup, pods));
            benchmark.print(contender.name());
        }
    }

    private static List<Request> requests(List<String> steps) throws IOException {
        byte[] text = String.join("\n---\n", steps).getBytes(StandardCharsets.UTF_8);
        return StepFiles.read("the trace", new ByteArrayInputStream(text), Integer::toString).stream()
                .map(step -> {
                    if (step.body() instanceof Step.Valid valid) {
                        return valid.request();
                    }
                    throw new IllegalArgumentException(step.body().toString());
                })
                .toList();
    }

    /** The time is that of all pods, and only those that were placed count. */
    private void run(Request setup, List<Request> pods) {
        Engine engine = Engine.empty();
        engine.decide(setup, 0);
        long start = System.nanoTime();
        pods.forEach(pod -> engine.decide(pod, 0));
        nanos += System.nanoTime() - start;

        List<NodeUse> nodes = engine.status().nodes();
        placements += nodes.stream().mapToInt(NodeUse::instances).sum();
        long used = nodes.stream().mapToLong(node -> node.used().of("gpu")).sum();
        long limit = nodes.stream().mapToLong(node -> node.limit().of("gpu")).sum();
        percents.accept(100.0 * (double) used / (double) limit);
    }

    private void print(String name) {
        System.out.printf(
                Locale.ROOT,
                "%-8s  %8.2f%%  %5.2f%%  %6.2f%%  %,19.0f%n",
                name,
                percents.getAverage(),
                percents.getMin(),
                percents.getMax(),
                1e9 * (double) placements / (double) nanos);
    }
}
