package dev.berth.cli;

import com.google.common.base.Throwables;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.steps.Spelling;
import dev.berth.client.steps.StepFileException;
import dev.berth.client.wire.UnreadableRecordException;
import dev.berth.devstack.DevStackException;
import dev.berth.replay.journal.JournalException;
import dev.berth.streams.SchedulerException;
import java.io.PrintWriter;
import java.util.Set;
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
        subcommands = {
            DemoCommand.class,
            DevCommand.class,
            SchedulerCommand.class,
            ApplyCommand.class,
            SimulateCommand.class,
            WatchCommand.class,
            StatusCommand.class,
            GroupsCommand.class,
            WhyCommand.class,
            VerifyCommand.class,
            ExportCommand.class,
            CommandLine.HelpCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done.",
            "1:A finding: a failed expectation, a refused step or a replay that differs.",
            "2:Bad usage or an unreadable file.",
            "3:Kafka or the schema registry failed."
        })
public final class Berth {
    private final Terminal terminal;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private Berth(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void main(String[] args) {
        System.exit(run(Terminal.system(), args));
    }

    /** Runs one command line, and returns its exit code. */
    static int run(Terminal terminal, String... args) {
        PrintWriter usage = terminal.usageWriter();
        CommandLine line = new CommandLine(new Berth(terminal))
                .setOut(usage)
                .setErr(usage)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, given) -> fail(terminal, ExitCode.USAGE, misuse(e)))
                .setExecutionExceptionHandler((e, command, parsed) -> fail(terminal, e));
        int code;
        try {
            code = line.execute(args.length == 0 ? new String[] {"--help"} : args);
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
        if (e instanceof StepFileException || e instanceof UnreadableRecordException || e instanceof JournalException) {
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
        terminal.note("berth: " + message);
        return code.code();
    }
}
