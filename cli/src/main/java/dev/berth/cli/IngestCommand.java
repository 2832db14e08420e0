package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.steps.Quantities;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import dev.berth.ingest.host.HostDevices;
import dev.berth.ingest.host.ThisHost;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.report.CapacityReports;
import dev.berth.ingest.report.CommandOutput;
import dev.berth.ingest.report.ReportSender;
import dev.berth.ingest.report.WatchedFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ingest",
        header = "Keep reporting the capacity of this host, or of a list of nodes.",
        description =
                "With no KIND, it reports this host. Otherwise it reads the files, or runs the command, again at each"
                        + " interval. It outlasts outages, and a read that fails reports nothing."
                        + " A capacity that a step has set overrides the reports: see berth import --without-capacity.")
final class IngestCommand extends Subcommand {
    record Sent(String pool, int nodes) {}

    private interface Reading {
        List<CapacityReport> take(Warnings warnings) throws InterruptedException;
    }

    @Parameters(index = "0", arity = "0..1", paramLabel = "KIND", description = ImportOptions.KINDS + ".")
    private @Nullable String kind;

    @Parameters(index = "1..*", paramLabel = "FILE", description = "That system's list of nodes.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--exec",
            paramLabel = "COMMAND",
            description = "A shell command that prints the list, in place of files.")
    private @Nullable String command;

    @Option(names = "--interval", paramLabel = "DURATION", description = "The pause between readings. Default: 30s.")
    private String interval = "30s";

    @Option(names = "--timeout", paramLabel = "DURATION", description = "How long the command may take. Default: 60s.")
    private String timeout = "60s";

    @Option(names = "--once", description = "Report once and end. A failure then sets the exit code.")
    boolean once;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            description = "This host's name in the pool. Default: its host name.")
    private @Nullable String node;

    @Option(
            names = "--metric-step",
            paramLabel = "STEP",
            description = "How far a metric of this host must move to be sent. Default: 0.1.")
    private @Nullable Double metricStep;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description = "Where --discover gpu keeps which card has which id.")
    private @Nullable Path state;

    @Mixin
    private HostDeviceOptions devices = new HostDeviceOptions();

    @Mixin
    private ImportOptions options = new ImportOptions();

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    /** What the last round printed. A round that would print the same stays quiet. */
    private List<String> told = List.of();

    private List<CapacityReport> sent = List.of();

    @Override
    ExitCode run(Terminal terminal) throws InterruptedException {
        Duration pause = duration("--interval", interval);
        Reading reading = kind == null ? thisHost() : listed(kind);
        try (ReportSender sender = new ReportSender(connection.connection(), pool.orDefault())) {
            round(terminal, reading, sender);
            while (!once) {
                Thread.sleep(pause.toMillis());
                round(terminal, reading, sender);
            }
        }
        return ExitCode.DONE;
    }

    private void round(Terminal terminal, Reading reading, ReportSender sender) throws InterruptedException {
        Warnings warnings = new Warnings();
        try {
            List<CapacityReport> reports = reading.take(warnings);
            sender.send(reports);
            tell(
                    terminal,
                    warnings.lines(ImportCommand.NAMED_IN_A_WARNING).stream()
                            .map(line -> "warning: " + line)
                            .toList());
            if (!reports.equals(sent)) {
                announce(terminal, new Sent(pool.orDefault(), reports.size()));
            }
            sent = reports;
        } catch (ImportException | UnavailableException e) {
            if (once) {
                throw e;
            }
            String cause = CharMatcher.is('.').trimTrailingFrom(String.valueOf(e.getMessage()));
            tell(terminal, List.of(cause + ". The last reports stand; trying again every " + interval + "."));
            sent = List.of();
        }
    }

    private void tell(Terminal terminal, List<String> lines) {
        lines.stream().filter(line -> !told.contains(line)).forEach(line -> terminal.note("berth: " + line));
        told = lines;
    }

    private void announce(Terminal terminal, Sent news) {
        if (json) {
            terminal.json(news);
        } else {
            terminal.print(
                    StyledLine.of("reported " + Figures.count(news.nodes(), "node") + " to pool " + news.pool()));
        }
        terminal.flush();
    }

    private Reading thisHost() {
        if (command != null || options.isGiven()) {
            throw misuse("say what kind of list it is: " + ImportOptions.KINDS + ".");
        }
        double step = requireNonNullElse(metricStep, ThisHost.DEFAULT_METRIC_STEP);
        if (!Double.isFinite(step) || step < 0) {
            throw misuse("--metric-step must be 0 or more.");
        }
        ThisHost host = new ThisHost(step);
        String name = node == null ? host.name() : node;
        if (name.isBlank() || name.length() > Limits.NAME_LENGTH || name.chars().anyMatch(Character::isISOControl)) {
            throw misuse(
                    "--node needs a name of 1 to " + Limits.NAME_LENGTH + " characters, and no control character.");
        }
        HostDevices own = devices.devices(state, Set.of());
        return warnings -> {
            if (own.cards() != null) {
                own.cards().look().forEach(trouble -> warnings.add(name, trouble));
            }
            try {
                return List.of(CapacityReports.of(name, host.read(), own.list()));
            } catch (IllegalStateException e) {
                throw new ImportException(String.valueOf(e.getMessage()));
            }
        };
    }

    private Reading listed(String word) {
        Importer importer = options.importer(word, new ImportOptions.ForSteps());
        if (node != null || metricStep != null || state != null || devices.isGiven()) {
            throw misuse(
                    "--node, --metric-step, --discover, --device and --state-dir are for this host, so they take no KIND.");
        }
        if (files.isEmpty() == (command == null) || files.contains(Path.of("-"))) {
            throw misuse("give either files that can be read again, or --exec with a command that prints the list.");
        }
        Duration patience = duration("--timeout", timeout);
        CapacityReports reports = new CapacityReports();
        List<WatchedFile> watched = files.stream().map(WatchedFile::new).toList();
        return warnings -> {
            List<Source> sources = command == null
                    ? watched.stream().map(WatchedFile::read).toList()
                    : List.of(CommandOutput.of(command, patience));
            return reports.of(importer.nodes(sources, warnings), warnings);
        };
    }

    private static Duration duration(String option, String text) {
        try {
            Duration duration = Quantities.duration(text);
            if (duration.isZero()) {
                throw new IllegalArgumentException("too short. Write one such as 30s");
            }
            return duration;
        } catch (IllegalArgumentException e) {
            throw misuse(option + " " + text + " is " + e.getMessage() + ".");
        }
    }

    private static CommandFailure misuse(String message) {
        return new CommandFailure(ExitCode.USAGE, message);
    }
}
