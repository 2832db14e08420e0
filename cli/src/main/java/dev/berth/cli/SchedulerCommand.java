package dev.berth.cli;

import dev.berth.cli.terminal.Line;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.Brokers;
import dev.berth.client.topics.Connection;
import dev.berth.streams.SchedulerSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scheduler",
        header = "Run the scheduler against any Kafka.",
        description = "It makes the topics that are missing, and serves every pool until SIGTERM or Ctrl-C. Run several"
                + " for failover, each with its own state directory. The log goes to standard error.")
final class SchedulerCommand extends Subcommand {
    record Ready(String status, String http, String stateDir) {}

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Its local state, which it can rebuild from Kafka. Default: .berth/scheduler.")
    Path state = Path.of(".berth", "scheduler");

    @Option(
            names = "--http-port",
            paramLabel = "N",
            converter = Port.class,
            description = "The port for /health and /ready, or 0 for a free one. Default: " + Port.HTTP + ".")
    int httpPort = Port.HTTP;

    @Option(names = "--http-host", paramLabel = "HOST", description = "The address to listen on. Default: 127.0.0.1.")
    String httpHost = "127.0.0.1";

    // Taken so that one set of connection flags suits every command.
    @Option(names = "--pool", hidden = true)
    private @Nullable String pool;

    @Mixin
    private ConnectionOptions options = new ConnectionOptions();

    @Mixin
    private LogOption log = new LogOption();

    @Override
    ExitCode run(Terminal terminal) {
        log.turnOn();
        Connection connection = options.connection();
        if (pool != null) {
            terminal.note("berth: --pool has no effect here, since a scheduler serves every pool.");
        }
        Brokers.check(connection);
        terminal.note("berth: starting the scheduler on Kafka at " + connection.bootstrapServers());
        Lifetime.of(lifetime -> {
            String http =
                    LocalStack.startScheduler(lifetime, new SchedulerSettings(connection, state, httpHost, httpPort));
            if (json) {
                terminal.json(new Ready("ready", http, state.toAbsolutePath().toString()));
            } else {
                terminal.print(Line.of(Style.GOOD, "The scheduler is ready.").add(" Its health: " + http + "/health"));
            }
            terminal.flush();
            lifetime.awaitEnd(() -> terminal.note("berth: stopping"));
        });
        return ExitCode.DONE;
    }
}
