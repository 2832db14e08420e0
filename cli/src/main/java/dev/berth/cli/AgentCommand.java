package dev.berth.cli;

import dev.berth.agent.Agent;
import dev.berth.agent.AgentSettings;
import dev.berth.agent.HostInventory;
import dev.berth.agent.Watchdog;
import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Lease;
import dev.berth.client.live.Brokers;
import dev.berth.client.steps.Quantities;
import dev.berth.client.topics.Connection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        header = "Run this host's share of the work.",
        description =
                "It reports the host, runs OCF resource agents, systemd units and commands as the scheduler decides, and"
                        + " acknowledges. At SIGTERM or Ctrl-C it leaves the work running for the next agent to adopt. If"
                        + " none comes within the lease, a guard process stops the fence work. The log goes to standard error.")
final class AgentCommand extends Subcommand {
    private static final String DEFAULT_OCF = "heartbeat:Dummy";
    private static final Duration SHORTEST_WAIT = Duration.ofMillis(100);

    record Ready(String status, String pool, String node, String stateDir) {}

    @Option(names = "--node", required = true, paramLabel = "NAME", description = "This host's name in the pool.")
    String node = "";

    @Option(
            names = "--state-dir",
            required = true,
            paramLabel = "DIR",
            description = "Where it keeps what runs here, and the work's output. Give the same one at every start.")
    Path state = Path.of("");

    @Option(
            names = "--capacity",
            paramLabel = "NAME=AMOUNT",
            description = "Add a dimension, or override the measured cpu or memory. Repeatable.")
    List<String> capacity = new ArrayList<>();

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Add or override a label. Repeatable.")
    List<String> labels = new ArrayList<>();

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            description = "The node is lost after this long without a report. Default: 30s.")
    String lease = "30s";

    @Option(
            names = "--allow-command",
            paramLabel = "PROGRAM",
            description = "A program that requests may run, with any arguments. Repeatable. Default: none.")
    List<String> programs = new ArrayList<>();

    @Option(
            names = "--allow-env",
            paramLabel = "NAME",
            description =
                    "A variable that requests may set, or PREFIX*, or none. Repeatable. Default: all but those of loaders and shells.")
    List<String> variables = new ArrayList<>();

    @Option(
            names = "--allow-cwd",
            paramLabel = "DIR",
            description = "A directory in or below which requests may run commands. Repeatable. Default: any.")
    List<Path> directories = new ArrayList<>();

    @Option(
            names = "--allow-ocf",
            paramLabel = "PROVIDER:TYPE",
            description = "A resource agent that requests may run, or PROVIDER:* or *. Repeatable. Default: "
                    + DEFAULT_OCF + ".")
    List<String> agents = new ArrayList<>();

    @Option(
            names = "--allow-systemd",
            paramLabel = "UNIT",
            description = "A systemd unit that requests may run, or PREFIX*. Repeatable. Default: none.")
    List<String> units = new ArrayList<>();

    @Option(
            names = "--ocf-root",
            paramLabel = "DIR",
            defaultValue = "${env:OCF_ROOT:-/usr/lib/ocf}",
            description = "Where resource.d is (OCF_ROOT). Default: /usr/lib/ocf.")
    Path ocfRoot = Path.of("");

    @Option(
            names = "--action-timeout",
            paramLabel = "DURATION",
            description =
                    "The limit for an OCF action that has no other, and from a command's SIGTERM to its SIGKILL. Default: 20s.")
    String actionTimeout = "20s";

    @Option(
            names = "--monitor-interval",
            paramLabel = "DURATION",
            description =
                    "The time between a resource's monitors, unless its run gives one, and between looks at the cards. Default: 10s.")
    String monitorInterval = "10s";

    @Option(
            names = "--withhold-output",
            description = "Keep the end of a copy's output out of its ack, and so out of the journal.")
    boolean withholdOutput;

    @Mixin
    private HostDeviceOptions devices = new HostDeviceOptions();

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions options = new ConnectionOptions();

    @Mixin
    private LogOption log = new LogOption();

    @Override
    ExitCode run(Terminal terminal) {
        log.turnOn();
        Connection connection = options.connection();
        AgentSettings settings = new AgentSettings(
                new HostSettings(pool.orDefault(), node, connection.topics().prefix(), connection.clientSettings()),
                state,
                duration("--lease", lease, Lease.SHORTEST),
                new AllowList(
                        programs,
                        ocfRoot,
                        agents.isEmpty() ? List.of(DEFAULT_OCF) : agents,
                        units,
                        new AllowedEnvironment(variables, directories)),
                duration("--action-timeout", actionTimeout, SHORTEST_WAIT),
                duration("--monitor-interval", monitorInterval, SHORTEST_WAIT),
                withholdOutput);
        Map<String, Long> amounts = Pairs.of("--capacity", capacity, Quantities::thousandths);
        HostInventory inventory = new HostInventory(
                settings, amounts, Pairs.of("--label", labels, text -> text), devices.devices(state, amounts.keySet()));
        Watchdog watchdog = Watchdog.from(System.getenv());
        Lifetime.of(lifetime -> {
            lifetime.start(() -> inventory, HostInventory::close);
            Agent agent = lifetime.start(
                    () -> Agent.start(
                            settings,
                            inventory,
                            watchdog,
                            () -> Brokers.check(connection, connection.topics().decisions())),
                    Agent::close);
            lifetime.endOn(agent.failure());
            lifetime.await(agent.ready());
            if (json) {
                terminal.json(new Ready(
                        "ready", pool.orDefault(), node, state.toAbsolutePath().toString()));
            } else {
                terminal.print(StyledLine.of(Style.GOOD, "The agent is ready.")
                        .add(" It is node " + node + " of pool " + pool.orDefault() + "."));
            }
            terminal.flush();
            lifetime.awaitEnd(() ->
                    terminal.note("berth: stopping. The work keeps running, fence work only until the lease ends"));
        });
        return ExitCode.DONE;
    }

    private static Duration duration(String option, String text, Duration shortest) {
        return Durations.of(option, text, shortest, Lease.LONGEST);
    }
}
