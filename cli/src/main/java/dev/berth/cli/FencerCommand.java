package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import dev.berth.cli.fencer.Fencer;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.FenceDevice;
import dev.berth.client.topics.Connection;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Request;
import dev.berth.ingest.host.ThisHost;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fencer",
        header = "Switch off nodes whose loss, or stuck copy, holds work up.",
        description = "It runs a node's fence agents in order, and sends fenced once one has succeeded. Several fencers"
                + " may serve one pool. The log goes to standard error.")
final class FencerCommand extends Subcommand {
    record Ready(String status, String pool, String fencer, int devices) {}

    @Option(names = "--devices", required = true, paramLabel = "FILE", description = "The fence devices, in YAML.")
    Path file = Path.of("");

    @Option(
            names = "--node",
            paramLabel = "NAME",
            description = "The node that it runs on, which it leaves to other fencers. Default: this host's name.")
    private @Nullable String node;

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions options = new ConnectionOptions();

    @Mixin
    private LogOption log = new LogOption();

    @Override
    ExitCode run(Terminal terminal) {
        log.turnOn();
        List<FenceDevice> devices = DeviceOption.read(file, terminal);
        Connection connection = options.connection();
        String host = hostName();
        String name = newName(host);
        Lifetime.of(lifetime -> {
            Fencer fencer = lifetime.start(
                    () -> Fencer.start(
                            connection,
                            pool.orDefault(),
                            name,
                            requireNonNullElse(node, host),
                            devices,
                            () -> Request.withId(SendOptions.newId()).by("fencer")),
                    Fencer::close);
            lifetime.endOn(fencer.failure());
            if (json) {
                terminal.json(new Ready("ready", pool.orDefault(), name, devices.size()));
            } else {
                terminal.print(StyledLine.of(Style.GOOD, "The fencer is ready.")
                        .add(" It is " + name + ", with " + Figures.count(devices.size(), "device") + " for pool "
                                + pool.orDefault() + "."));
            }
            terminal.flush();
            lifetime.awaitEnd(() -> terminal.note("berth: stopping, once any device that is running has finished"));
        });
        return ExitCode.DONE;
    }

    static String hostName() {
        return new ThisHost(ThisHost.DEFAULT_METRIC_STEP).name();
    }

    /** A fencer that has restarted is another one, since the agent that it had begun may still be running. */
    static String newName(String host) {
        return host + "-" + SendOptions.newId().substring(0, 6);
    }
}
