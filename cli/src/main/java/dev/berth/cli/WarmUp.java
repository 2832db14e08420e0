package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;

/** Runs the short commands once, so that the launcher learns which classes to keep ready. It takes a scratch folder. */
final class WarmUp {
    private static final String STEPS = """
            policy: {preemption: true, groups: [{name: shop, quota: 8}]}
            nodes:
              - {name: a, capacity: {cpu: 4, memory: 16Gi}, labels: {rack: r1}, lease: 1m}
              - {name: b, capacity: {cpu: 4, memory: 16Gi}, labels: {rack: r2}, confirms: true}
            workloads:
              - {name: web, instances: 2, demand: {cpu: 2}, spread: rack, require: "node.labels.rack != 'r3'"}
              - {name: crunch, kind: job, group: shop, duration: 1h, instances: 2, demand: {cpu: 2}}
            ---
            workloads: [{name: billing, demand: {cpu: 2}, priority: 1}]
            expect: {running: {crunch: 2}}
            ---
            {advance: 2h, nodes: [{name: a, mode: drain}]}
            """;

    private WarmUp() {}

    public static void main(String[] args) {
        System.exit(run(Terminal.system(), Path.of(args[0])));
    }

    /** Returns the highest exit code. */
    static int run(Terminal terminal, Path scratch) {
        String journal = "--journal=" + scratch.resolve("journal.avro");
        int worst = 0;
        for (List<String> command : List.of(
                List.of("--help"),
                List.of("apply", "--help"),
                List.of("simulate", "-", "--json"),
                List.of("simulate", "-", "--pool=p", journal),
                List.of("why", "web", "--pool=p", journal),
                List.of("status", "--pool=p", journal),
                List.of("history", "--pool=p", journal))) {
            Terminal fed = terminal.reading(new ByteArrayInputStream(STEPS.getBytes(UTF_8)));
            worst = Math.max(worst, Berth.run(fed, command.toArray(String[]::new)));
        }
        return worst;
    }
}
