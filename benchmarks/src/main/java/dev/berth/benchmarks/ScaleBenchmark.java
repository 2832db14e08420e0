package dev.berth.benchmarks;

import dev.berth.client.wire.EntityWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.Request;
import dev.berth.schemas.avro.StoredEntity;
import dev.berth.schemas.serde.BerthSerdes;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.specific.SpecificDatumReader;
import org.apache.avro.specific.SpecificDatumWriter;

/** What a usual pool costs, and one ten times its size. Each instance is a workload of its own, which takes the most memory. */
public final class ScaleBenchmark {
    private static final int TRIES = 201;

    private ScaleBenchmark() {}

    public static void main(String[] args) throws IOException {
        BerthSerdes.trustGeneratedClasses();
        System.out.printf(
                Locale.ROOT, "A heap of %,d MiB%n", Runtime.getRuntime().maxMemory() >> 20);
        for (int nodes : List.of(Fleet.NODES, 10 * Fleet.NODES)) {
            Path stored = Files.createTempFile("berth-entities", ".avro");
            try {
                store(filled(nodes), stored);
                measure(nodes, stored);
            } finally {
                Files.delete(stored);
            }
        }
    }

    private static Engine filled(int nodes) {
        Engine engine = Engine.empty();
        Fleet.nodesInSteps(nodes).forEach(request -> engine.decide(request, 0));
        Fleet.filling(nodes)
                .forEach(request ->
                        expectStarts(engine, request, request.workloads().size()));
        return engine;
    }

    private static void store(Engine engine, Path file) throws IOException {
        try (var out = new DataFileWriter<>(new SpecificDatumWriter<>(StoredEntity.class))) {
            out.create(StoredEntity.getClassSchema(), file.toFile());
            for (Entity entity : engine.entities()) {
                out.append(EntityWire.toAvro(entity));
            }
        }
    }

    private static Engine restored(Path file) throws IOException {
        List<Entity> entities = new ArrayList<>();
        try (var in = new DataFileReader<>(file.toFile(), new SpecificDatumReader<>(StoredEntity.class))) {
            in.forEach(stored -> entities.add(EntityWire.entity(stored)));
        }
        return Engine.restore(entities);
    }

    private static void measure(int nodes, Path stored) throws IOException {
        long start = System.nanoTime();
        Engine engine = restored(stored);
        expectStarts(engine, Fleet.fence(0), 1);
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        System.out.printf(
                Locale.ROOT,
                "%,d nodes, %,d instances: %,d MiB, restored and deciding in %.1f s, a node lost in %.2f ms (median)%n",
                nodes,
                nodes * Fleet.SMALL_A_NODE,
                heap >> 20,
                seconds,
                medianMillis(engine, number -> Fleet.fence(1 + number)));
    }

    private static double medianMillis(Engine engine, IntFunction<Request> request) {
        long[] nanos = new long[TRIES];
        for (int i = 0; i < TRIES; i++) {
            long start = System.nanoTime();
            expectStarts(engine, request.apply(i), 1);
            nanos[i] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return (double) nanos[TRIES / 2] / 1e6;
    }

    private static void expectStarts(Engine engine, Request request, int least) {
        long starts = engine.decide(request, 0).stream()
                .filter(entry -> entry.event() instanceof Decision.Start)
                .count();
        if (starts < least) {
            throw new IllegalStateException(starts + " starts for " + request.id() + ", and " + least + " were due");
        }
    }
}
