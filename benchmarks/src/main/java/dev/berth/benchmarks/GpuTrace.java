package dev.berth.benchmarks;

import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.DecimalMark;
import dev.berth.ingest.table.Row;
import dev.berth.ingest.table.SourceTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Alibaba's cluster-trace-gpu-v2023 as steps, by the protocol of Weng et al., "Beware of Fragmentation". */
record GpuTrace(List<Row> nodes, List<Row> pods) {
    private static final double LOAD = 1.3;

    /** Leaves out the nodes without GPUs. */
    static GpuTrace read(Path nodes, Path pods) {
        return new GpuTrace(
                rows(nodes, "gpu").stream()
                        .filter(node -> node.whole("gpu") > 0)
                        .toList(),
                rows(pods, "gpu_milli"));
    }

    private static List<Row> rows(Path file, String column) {
        Source source = Source.of(file);
        return SourceTable.ofCsv(
                        source, titles -> titles.contains(Row.key(column)), DecimalMark.UNKNOWN, new Warnings())
                .orElseThrow(() -> source.error("it has no column " + column + ". Give the nodes, then the pods."))
                .rows();
    }

    int cards() {
        return nodes.stream().mapToInt(node -> node.whole("gpu")).sum();
    }

    String nodeStep() {
        return nodes.stream()
                .map(node -> "- {name: %s, capacity: {%s}, devices: [{id: gpu, count: %s, capacity: {gpu: 1}}]}"
                        .formatted(node.text("sn"), cpuAndMemory(node), node.text("gpu")))
                .collect(Collectors.joining("\n", "nodes:\n", ""));
    }

    /** One for each pod, shuffled, and then for random copies until they ask for 130% of the cards. */
    List<String> podSteps(long seed) {
        Random random = new Random(seed);
        List<Row> order = new ArrayList<>(pods);
        Collections.shuffle(order, random);
        double toAsk = LOAD * cards() * 1000
                - order.stream().mapToInt(GpuTrace::milliGpus).sum();
        while (toAsk > 0) {
            Row copy = pods.get(random.nextInt(pods.size()));
            order.add(copy);
            toAsk -= milliGpus(copy);
        }
        return IntStream.range(0, order.size())
                .mapToObj(i -> "workloads: [{name: pod-%s, demand: {%s, gpu: %sm}}]"
                        .formatted(i, cpuAndMemory(order.get(i)), milliGpus(order.get(i))))
                .toList();
    }

    private static String cpuAndMemory(Row row) {
        return "cpu: %sm, memory: %sMi".formatted(row.text("cpu_milli"), row.text("memory_mib"));
    }

    private static int milliGpus(Row pod) {
        return pod.whole("num_gpu") * pod.whole("gpu_milli");
    }
}
