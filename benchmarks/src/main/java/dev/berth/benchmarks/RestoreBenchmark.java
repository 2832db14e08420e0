package dev.berth.benchmarks;

import dev.berth.client.live.Submitter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Fills a real scheduler with the pools of {@link ScaleBenchmark}, kills it, and times its next start up to the first
 * decision. The scheduler gets the heap that this JVM has.
 */
public final class RestoreBenchmark {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private RestoreBenchmark() {}

    public static void main(String[] args) throws IOException {
        for (int nodes : List.of(Fleet.NODES, 10 * Fleet.NODES)) {
            try (LocalKafka kafka = new LocalKafka()) {
                measure(kafka, nodes);
            }
        }
    }

    private static void measure(LocalKafka kafka, int nodes) throws IOException {
        long heapMib = Runtime.getRuntime().maxMemory() >> 20;
        String heap = "-Xmx" + heapMib + "m";
        long startNanos = System.nanoTime();
        try (LocalService first = kafka.startScheduler(heap);
                Submitter submitter = new Submitter(kafka.connection(), Set.of(Sender.POOL), PATIENCE)) {
            Sender sender = new Sender(submitter);
            Fleet.nodesInSteps(nodes).forEach(request -> sender.decide(List.of(request)));
            long placed = Fleet.filling(nodes)
                    .mapToLong(request -> sender.decide(List.of(request)))
                    .sum();
            double filled = secondsSince(startNanos);
            first.kill();
            startNanos = System.nanoTime();
            LocalService second = kafka.startScheduler(heap);
            try {
                long replaced = sender.decide(List.of(Fleet.fence(0)));
                System.out.printf(
                        Locale.ROOT,
                        "%,d nodes, heap of %,d MiB: %,d instances placed in %.0f s; after kill -9, %d replaced in %.1f s%n",
                        nodes,
                        heapMib,
                        placed,
                        filled,
                        replaced,
                        secondsSince(startNanos));
            } finally {
                second.kill();
            }
        }
    }

    private static double secondsSince(long startNanos) {
        return (double) (System.nanoTime() - startNanos) / 1e9;
    }
}
