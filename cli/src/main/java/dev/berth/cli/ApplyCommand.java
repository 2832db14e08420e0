package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.Step;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        header = "Send step files to the scheduler, and print what it decides.",
        description = "Steps are sent in order, without waiting on each. A step's expect is not checked. Exits with 1"
                + " if a step is refused without expecting to be.")
final class ApplyCommand extends Subcommand {
    private static final int MOST_STEPS_LISTED = 200;

    @Mixin
    private StepArguments files = new StepArguments();

    @Mixin
    private SendOptions sending = new SendOptions();

    @Option(
            names = {"-q", "--quiet"},
            description = "Print only the steps that were refused, and the summary. This is the default for text when"
                    + " there are more than " + MOST_STEPS_LISTED + " steps.")
    boolean quiet;

    @Option(names = "--all", description = "Print every step, however many there are.")
    boolean all;

    @Option(
            names = "--wait",
            description = "Return once hosts have confirmed all that followed, or fail with the cause.")
    boolean wait;

    @Option(
            names = "--prune",
            description =
                    "Then remove the workloads that --selector picks and that the files no longer have. They are listed first.")
    boolean prune;

    @Mixin
    private LabelSelector selector = new LabelSelector();

    @Override
    ExitCode run(Terminal terminal) {
        if (selector.isGiven() && !prune) {
            throw new CommandFailure(
                    ExitCode.USAGE, "--selector only says what --prune may remove, so it needs --prune.");
        }
        String run = SendOptions.newId();
        AtomicInteger ids = new AtomicInteger();
        StepArguments named = files.withFolders();
        List<List<Step>> read = named.read(terminal, number -> run + "-" + ids.incrementAndGet());
        // As after a template that failed.
        named.firstEmpty(read).filter(file -> prune).ifPresent(file -> {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    "nothing was sent, since --prune would remove what " + file
                            + " had. If that is meant, delete the file.");
        });
        List<Step> steps = read.stream().flatMap(List::stream).toList();
        Pruning pruning = prune ? new Pruning(terminal, sending, steps, selector) : null;
        StepPrinter printer =
                new StepPrinter(terminal, json, quiet || (!json && !all && steps.size() > MOST_STEPS_LISTED));
        try (StepSink sink = sending.open(terminal, json, steps, wait)) {
            if (pruning != null) {
                pruning.list(terminal, json);
            }
            sink.take(steps, printer::printApplied);
            if (pruning != null && printer.verdict() == ExitCode.DONE) {
                sink.take(pruning.steps(), printer::printApplied);
            } else if (pruning != null) {
                terminal.note("berth: nothing is pruned, since a step was not accepted.");
            }
            return sink.finish(printer.finish());
        }
    }
}
