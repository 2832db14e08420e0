package dev.berth.benchmarks;

import dev.berth.core.engine.Engine;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.journal.JournalFileWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * Times {@code berth why} on a long journal, as a user runs it: in a JVM of its own, start-up included. The journal is a
 * pool of 5,000 nodes in which workloads come and go, and in the end a node is drained. It is kept for the next run.
 *
 * <p>Arguments: the number of records (5,000,000), and the launcher ({@code ../berth}).
 */
public final class WhyBenchmark {
    private static final String SUBJECT = "subject";
    private static final String ELDER = "elder";
    private static final long START_MS = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    private final Engine engine = Engine.empty();
    private final Random random = new Random(1);
    private final JournalFileWriter journal;
    private long passes;
    private long submitted;

    private WhyBenchmark(JournalFileWriter journal) {
        this.journal = journal;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        long records = args.length > 0 ? Long.parseLong(args[0]) : 5_000_000;
        String launcher = args.length > 1 ? args[1] : "../berth";
        Path file = Files.createDirectories(Path.of("target")).resolve("why-" + records + ".avro");
        if (!Files.exists(file)) {
            System.out.println("Writing " + file);
            try (JournalFileWriter journal = JournalFileWriter.create(file)) {
                new WhyBenchmark(journal).write(records);
                journal.commit();
            }
        }
        // The launcher builds first if it must, which is not to be timed.
        run("1g", launcher, "--help");
        time(launcher, file, "1g", SUBJECT, " moved from");
        // Its answer needs the pool as it was half way, and as it is now.
        time(launcher, file, "1g", ELDER, " went to");
        // This holds the pool, and could not hold its history.
        time(launcher, file, "384m", SUBJECT, " moved from");
    }

    private static void time(String launcher, Path file, String heap, String workload, String verdict)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        String answer = run(heap, launcher, "why", workload, "--journal", file.toString());
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        if (!answer.startsWith(workload + verdict)) {
            throw new IllegalStateException("a wrong answer: " + answer);
        }
        System.out.printf(
                Locale.ROOT,
                "why %s, %s, %,d nodes, heap of %s: %.1f s%n",
                workload,
                file.getFileName(),
                Fleet.NODES,
                heap,
                seconds);
    }

    private static String run(String heap, String... command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().merge("BERTH_JAVA_OPTS", "-Xmx" + heap, (given, own) -> given + " " + own);
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(String.join(" ", command) + " failed");
        }
        return out;
    }

    private void write(long records) {
        decide(Fleet.nodes());
        decide(request().workloads(List.of(workload(SUBJECT))).build());
        List<String> running = new ArrayList<>();
        churn(running, records / 2);
        String node = engine.workload(SUBJECT).orElseThrow().running().get(0);
        WorkloadSpec elder = WorkloadSpec.named(ELDER)
                .demand(Fleet.amounts(Fleet.demand(random)))
                .never(List.of(node))
                .build();
        decide(request().workloads(List.of(WorkloadChange.of(elder))).build());
        churn(running, records);
        decide(request().removeNodes(List.of(node)).build());
    }

    private void churn(List<String> running, long untilRecords) {
        while (journal.records() < untilRecords) {
            String name = "w" + submitted++;
            Request.Builder request = request().workloads(List.of(workload(name)));
            if (running.size() < Fleet.RUNNING) {
                running.add(name);
            } else {
                request.removeWorkloads(List.of(running.set(random.nextInt(running.size()), name)));
            }
            decide(request.build());
        }
    }

    private Request.Builder request() {
        return Request.withId("request-" + passes).by("benchmark");
    }

    private WorkloadChange workload(String name) {
        return WorkloadChange.of(WorkloadSpec.named(name)
                .demand(Fleet.amounts(Fleet.demand(random)))
                .build());
    }

    private void decide(Request request) {
        journal.append("default", engine.decide(request, START_MS + 1000 * passes++));
    }
}
