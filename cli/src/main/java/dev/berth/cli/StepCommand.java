package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.Step;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Request;
import dev.berth.replay.definitions.Definitions;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that sends one step, which it makes of its arguments. */
abstract class StepCommand extends Subcommand {
    @Mixin
    SendOptions sending = new SendOptions();

    @Mixin
    private AuthorOptions author = new AuthorOptions();

    @Option(
            names = "--wait",
            description = "Return once hosts have confirmed all that followed, or fail with the cause.")
    private boolean wait;

    /** Adds what the command asks for. */
    abstract void fill(Request.Builder request, Terminal terminal);

    @Override
    ExitCode run(Terminal terminal) {
        Request.Builder request = author.request();
        fill(request, terminal);
        return send(terminal, json, sending, author.step(request.build()), wait);
    }

    static ExitCode send(Terminal terminal, boolean json, SendOptions sending, Step step, boolean wait) {
        StepPrinter printer = new StepPrinter(terminal, json, false);
        try (StepSink sink = sending.open(terminal, json, List.of(step), wait)) {
            sink.take(List.of(step), printer::printAlone);
            return sink.finish(printer.verdict());
        }
    }

    Definitions definitions(Terminal terminal) {
        return sending.definitions(terminal, sending.pool());
    }

    WorkloadState workload(Definitions pool, String name) {
        return KnownNames.require("workload", name, sending.pool(), pool.workloads(), ExitCode.FINDING);
    }
}
