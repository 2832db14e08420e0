package dev.berth.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.berth.agent.error.AgentException;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.steps.Spelling;
import dev.berth.client.steps.StepFileException;
import dev.berth.client.wire.UnreadableRecordException;
import dev.berth.core.model.Excerpts;
import dev.berth.devstack.DevStackException;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.replay.journal.JournalException;
import dev.berth.streams.failure.SchedulerException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code berth} command. */
@Command(
        name = "berth",
        description = "A placement scheduler that explains every decision.",
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:A finding: a failed expectation, a refused step, a job or a wait that failed, or a replay that differs.",
            "2:Bad usage or an unreadable file.",
            "3:Kafka, the schema registry or the scheduler failed."
        })
public final class Berth {
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            DevCommand.class,
            SchedulerCommand.class,
            AgentCommand.class,
            FencerCommand.class,
            ApplyCommand.class,
            GetCommand.class,
            SubmitCommand.class,
            WaitCommand.class,
            WorkloadCommands.Cancel.class,
            WorkloadCommands.Scale.class,
            WorkloadCommands.Stop.class,
            WorkloadCommands.Start.class,
            WorkloadCommands.Clear.class,
            WorkloadCommands.Remove.class,
            WorkloadCommands.MoveInstance.class,
            RolloutCommand.class,
            NodeCommands.Cordon.class,
            NodeCommands.Drain.class,
            NodeCommands.Activate.class,
            NodeCommands.Broken.class,
            NodeCommands.Mended.class,
            FenceCommand.class,
            NodeCommands.Fenced.class,
            SimulateCommand.class,
            ImportCommand.class,
            IngestCommand.class,
            WatchCommand.class,
            StatusCommand.class,
            GroupsCommand.class,
            WhyCommand.class,
            HistoryCommand.class,
            DiffCommand.class,
            UsageCommand.class,
            WhatIfCommand.class,
            MinimizeCommand.class,
            ReportCommand.class,
            VerifyCommand.class,
            ExportCommand.class,
            ArchiveCommand.class,
            CheckpointCommand.class,
            DeadLettersCommand.class,
            TopicsCommand.class,
            RebuildCommand.class,
            RegisterSchemasCommand.class,
            CompletionCommand.class);

    private final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Berth(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        // Picocli would open every jar in search of Groovy, and load JDBC for converters that no option uses.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.exit(run(Terminal.system(), args));
    }

    /** Runs one command line, and returns its exit code. */
    static int run(Terminal terminal, String... args) {
        PrintWriter usage = terminal.usageWriter();
        String[] words = withHelpAsOption(args);
        CommandLine line = commandLine(terminal, List.of(words)::contains)
                .setOut(usage)
                .setErr(usage)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(new Complaints(terminal))
                .setExecutionExceptionHandler(new Complaints(terminal));
        int code;
        try {
            code = line.execute(words);
            usage.flush();
            terminal.flush();
        } catch (OutOfMemoryError e) {
            code = fail(terminal, ExitCode.USAGE, "out of memory. Give Java more, as in BERTH_JAVA_OPTS=-Xmx8g.");
        } catch (Terminal.OutputFailedException e) {
            code = fail(terminal, e);
        }
        return code;
    }

    Terminal terminal() {
        return terminal;
    }

    /** Reflecting on a command is much of the start-up time, so all but the chosen one get only a name and a header. */
    static CommandLine commandLine(Terminal terminal, Predicate<String> chosen) {
        CommandLine line = new CommandLine(new Berth(terminal));
        line.getCommandSpec()
                .version("berth "
                        + Objects.requireNonNullElse(
                                Berth.class.getPackage().getImplementationVersion(), "(not packaged)"));
        for (Class<? extends Subcommand> type : COMMANDS) {
            Command command = requireNonNull(type.getAnnotation(Command.class));
            if (chosen.test(command.name())) {
                // What follows the program that is submitted is that program's, with or without a --.
                line.addSubcommand(new CommandLine(type).setStopAtPositional(type == SubmitCommand.class));
            } else {
                CommandLine.Model.CommandSpec listed = CommandLine.Model.CommandSpec.create();
                listed.usageMessage().header(command.header()).description(command.description());
                line.addSubcommand(command.name(), listed);
            }
        }
        return line;
    }

    /** No words at all, {@code help} and {@code help COMMAND} all ask for help. */
    private static String[] withHelpAsOption(String[] args) {
        return args.length == 0 || args[0].equals("help")
                ? Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new)
                : args;
    }

    /** Lambdas would keep picocli's interfaces out of the class data, and Java would open every jar to find them. */
    private record Complaints(Terminal terminal)
            implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
        @Override
        public int handleParseException(ParameterException e, String[] args) {
            return fail(terminal, ExitCode.USAGE, misuse(e));
        }

        @Override
        public int handleExecutionException(Exception e, CommandLine command, CommandLine.ParseResult parsed) {
            return fail(terminal, e);
        }
    }

    private static String misuse(ParameterException e) {
        String message = String.valueOf(e.getMessage());
        if (e instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String word = unmatched.getUnmatched().get(0);
            CommandLine command = e.getCommandLine();
            boolean option = unmatched.isUnknownOption();
            Set<String> known = option
                    ? command.getCommandSpec().optionsMap().keySet()
                    : command.getSubcommands().keySet();
            message = (option ? "unknown option" : known.isEmpty() ? "unexpected argument" : "unknown command") + " \""
                    + word + "\"."
                    + Spelling.suggest(word, known).map(hint -> " " + hint).orElse("");
        } else if (!message.endsWith(".")) {
            message += ".";
        }
        return message + " See " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help.";
    }

    private static int fail(Terminal terminal, Exception e) {
        String message = String.valueOf(e.getMessage());
        if (e instanceof CommandFailure failure) {
            return fail(terminal, failure.exitCode(), message);
        }
        if (e instanceof AgentException agent) {
            boolean kafka = agent.blame() == AgentException.Blame.KAFKA;
            return fail(terminal, kafka ? ExitCode.UNAVAILABLE : ExitCode.USAGE, message);
        }
        if (e instanceof ImportException
                || e instanceof StepFileException
                || e instanceof UnreadableRecordException
                || e instanceof JournalException) {
            return fail(terminal, ExitCode.USAGE, message);
        }
        if (e instanceof ConfigException
                || (e instanceof SchedulerException && e.getCause() instanceof ConfigException)) {
            return fail(terminal, ExitCode.USAGE, message);
        }
        if (e instanceof UnavailableException || e instanceof SchedulerException || e instanceof DevStackException) {
            return fail(terminal, ExitCode.UNAVAILABLE, message);
        }
        if (e instanceof Terminal.OutputFailedException output) {
            // A reader that has seen enough, such as head, is no fault to report.
            return output.readerLeft() ? ExitCode.USAGE.code() : fail(terminal, ExitCode.USAGE, message);
        }
        if (System.getenv("BERTH_DEBUG") != null) {
            Throwables.getStackTraceAsString(e).replace("\t", "    ").lines().forEach(terminal::note);
        }
        StackTraceElement[] trace = e.getStackTrace();
        String place = trace.length == 0 ? "" : " at " + trace[0];
        return fail(
                terminal,
                ExitCode.FINDING,
                "a fault in Berth itself: " + e + place + ". Please report it, with the output under BERTH_DEBUG=1.");
    }

    private static int fail(Terminal terminal, ExitCode code, String message) {
        terminal.note("berth: " + Excerpts.message(message));
        return code.code();
    }
}
