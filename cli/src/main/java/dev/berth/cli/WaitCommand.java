package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.replay.follow.LivePool;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        header = "Wait for jobs to end, and print how they did.",
        description = "It also answers for a job that has ended. Exits with 0 only if all have finished.")
final class WaitCommand extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "JOB")
    List<String> jobs = new ArrayList<>();

    @Mixin
    private TimeoutOption timeout = new TimeoutOption();

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    ExitCode run(Terminal terminal) {
        try (LivePool live = new LivePool(connection.connection(), pool.orDefault())) {
            return new JobWaiter(terminal, json, connection.connection(), live, timeout).await(jobs, 0);
        }
    }
}
