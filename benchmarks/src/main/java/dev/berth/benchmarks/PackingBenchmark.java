package dev.berth.benchmarks;

import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Request;
import dev.berth.core.model.Strategy;
import dev.berth.core.report.NodeUse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * How much of one dimension each strategy allocates, and how fast. Its arguments are a step file, whose first step has the
 * nodes, and the dimension. The other steps come as they are, reversed, and in a few seeded shuffles.
 */
public final class PackingBenchmark {
    private static final int SHUFFLES = 5;

    private PackingBenchmark() {}

    public static void main(String[] args) throws IOException {
        List<Request> requests = read(Path.of(args[0]));
        List<Request> given = requests.subList(1, requests.size());
        List<List<Request>> orders = new ArrayList<>(List.of(given, new ArrayList<>(given)));
        Collections.reverse(orders.get(1));
        for (int seed = 1; seed <= SHUFFLES; seed++) {
            List<Request> shuffled = new ArrayList<>(given);
            Collections.shuffle(shuffled, new Random(seed));
            orders.add(shuffled);
        }
        System.out.println("Percent of " + args[1] + " allocated: as given, reversed, shuffled");
        for (Strategy strategy : Strategy.values()) {
            System.out.printf(Locale.ROOT, "%-7s", strategy);
            long nanos = 0;
            for (List<Request> order : orders) {
                Engine engine = Engine.empty();
                engine.decide(requests.get(0), 0);
                engine.decide(Fleet.strategy(strategy), 0);
                long start = System.nanoTime();
                order.forEach(request -> engine.decide(request, 0));
                nanos += System.nanoTime() - start;
                System.out.printf(Locale.ROOT, " %5.1f", percentAllocated(engine, args[1]));
            }
            System.out.printf(
                    Locale.ROOT, "  %,.0f requests a second%n", 1e9 * orders.size() * given.size() / (double) nanos);
        }
    }

    private static List<Request> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return StepFiles.read(file.toString(), in, Integer::toString).stream()
                    .map(step -> ((Step.Valid) step.body()).request())
                    .toList();
        }
    }

    private static double percentAllocated(Engine engine, String dimension) {
        List<NodeUse> nodes = engine.status().nodes();
        return 100
                * nodes.stream()
                        .mapToDouble(node -> (double) node.used().of(dimension))
                        .sum()
                / nodes.stream()
                        .mapToDouble(node -> (double) node.limit().of(dimension))
                        .sum();
    }
}
