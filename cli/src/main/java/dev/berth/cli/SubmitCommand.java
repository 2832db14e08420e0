package dev.berth.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.io.BaseEncoding;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.json.StepReport;
import dev.berth.client.steps.Quantities;
import dev.berth.client.steps.Spelling;
import dev.berth.client.steps.Step;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.definitions.Definitions;
import dev.berth.replay.follow.LivePool;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "submit",
        header = "Run a command as a job, and print the job's name.",
        customSynopsis = "berth submit [OPTIONS] -- COMMAND...",
        description = "The name is new each time. An agent must allow the program with --allow-command.")
final class SubmitCommand extends Subcommand {
    private static final int LONGEST_STEM = 40;

    /** The JSON line for a job that is not waited for. */
    record Submitted(String job, @JsonUnwrapped StepReport step) {}

    @Parameters(
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "A program and its arguments. No shell reads them.")
    List<String> command = new ArrayList<>();

    @Option(
            names = "--demand",
            paramLabel = "NAME=AMOUNT",
            split = ",",
            description = "What each instance needs, as in cpu=2 or memory=4Gi. Repeatable.")
    List<String> demand = new ArrayList<>();

    @Option(
            names = "--instances",
            paramLabel = "N",
            description = "Run it so many times. Each has its number in BERTH_INSTANCE. Default: 1.")
    int instances = 1;

    @Option(names = "--gang", description = "Its instances start together or not at all, and are told of each other.")
    boolean gang;

    @Option(
            names = "--within",
            paramLabel = "LABEL",
            description = "Keep its instances on one value of this node label, such as rack.")
    @Nullable
    String within;

    @Option(names = "--require", paramLabel = "EXPRESSION", description = "What a node must pass.")
    @Nullable
    String require;

    @Option(
            names = "--require-device",
            paramLabel = "DIM=EXPRESSION",
            description =
                    "What the devices that give a dimension must pass, as in gpu=\"device.labels.model.contains('A100')\". Repeatable.")
    List<String> requireDevice = new ArrayList<>();

    @Option(names = "--after", paramLabel = "JOB", description = "Start once this job has finished. Repeatable.")
    List<String> after = new ArrayList<>();

    @Option(
            names = "--wait",
            description = "Print how the job ended and the end of its output, and exit with 1 unless it finished.")
    boolean wait;

    @Option(
            names = "--name",
            paramLabel = "TEXT",
            description = "What the job's name begins with. Default: the program's name.")
    @Nullable
    String stem;

    @Option(
            names = "--env",
            paramLabel = "NAME=VALUE",
            description = "A variable for the command. It is journaled, so give no secret. Repeatable.")
    List<String> env = new ArrayList<>();

    @Option(names = "--cwd", paramLabel = "DIR", description = "The directory on the host that it runs in. Default: /.")
    @Nullable
    Path cwd;

    @Option(
            names = "--time-limit",
            paramLabel = "DURATION",
            description =
                    "Stop an instance that has run this long. A job with a short limit starts sooner. Default: no limit.")
    @Nullable
    String timeLimit;

    @Option(
            names = "--not-before",
            paramLabel = "TIME",
            description =
                    "Start no sooner than this: a time with its zone, as in 2026-03-01T04:30Z, or a duration from now.")
    @Nullable
    String notBefore;

    @Option(
            names = "--duration",
            paramLabel = "DURATION",
            description = "How long it runs on a simulated node. It also serves as the limit, without --time-limit.")
    @Nullable
    String duration;

    @Option(
            names = "--retries",
            paramLabel = "N",
            description = "How often an instance that fails is run again. Default: 0.")
    int retries;

    @Option(
            names = "--if-node-lost",
            paramLabel = "WHAT",
            description =
                    "replace, fence or wait. Default: the pool's, else replace, with which it may run twice at once.")
    @Nullable
    String ifNodeLost;

    @Option(names = "--priority", paramLabel = "N", description = "The higher is served first. Default: 0.")
    int priority;

    @Option(names = "--group", paramLabel = "NAME", description = "The group that it is charged to.")
    @Nullable
    String group;

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "A label for the job. Repeatable.")
    List<String> labels = new ArrayList<>();

    @Mixin
    private AuthorOptions author = new AuthorOptions();

    @Mixin
    private SendOptions sending = new SendOptions();

    private @Nullable RequestOutcome outcome;

    @Override
    ExitCode run(Terminal terminal) {
        WorkloadSpec job = job();
        checkAfter(terminal);
        Step step = author.step(
                author.request().workloads(List.of(WorkloadChange.of(job))).build());
        if (sending.dryRun) {
            return StepCommand.send(terminal, json, sending, step, false);
        }
        // It follows the pool from before the step, since a short job may end at once.
        try (LivePool pool = wait ? new LivePool(sending.connection(), sending.pool()) : null) {
            long lastSeq = send(terminal, step, job.name());
            return pool == null
                    ? ExitCode.DONE
                    : new JobWaiter(terminal, json, sending.connection(), pool, sending.timeout())
                            .await(List.of(job.name()), lastSeq);
        }
    }

    private long send(Terminal terminal, Step step, String name) {
        try (StepSink sink = sending.open(terminal, json, List.of(step), false)) {
            sink.take(List.of(step), (sent, result, changes) -> outcome = result);
        } catch (CommandFailure e) {
            throw e.exitCode() == ExitCode.UNAVAILABLE
                    ? new CommandFailure(e.exitCode(), e.getMessage() + " The job's name is " + name + ".")
                    : e;
        }
        RequestOutcome result = requireNonNull(outcome);
        result.warnings().forEach(warning -> terminal.note("berth: warning: " + warning));
        if (result.refusal() != null) {
            throw new CommandFailure(ExitCode.FINDING, "the job was refused: " + result.refusal());
        }
        if (wait) {
            terminal.note("berth: submitted " + name + ". After Ctrl-C it goes on, and berth wait waits for it again.");
        } else if (json) {
            terminal.json(new Submitted(name, StepReport.of(step, result)));
        } else {
            terminal.print(StyledLine.of(name));
        }
        return requireNonNull(result.journal()).lastSeq();
    }

    private WorkloadSpec job() {
        if (instances < 1) {
            throw new CommandFailure(ExitCode.USAGE, "--instances must be at least 1, or the job would never end.");
        }
        return WorkloadSpec.named(newName())
                .kind(WorkloadKind.JOB)
                .demand(new Amounts(Pairs.of("--demand", demand, Quantities::thousandths)))
                .labels(Pairs.of("--label", labels, text -> text))
                .instances(new InstanceCount.Fixed(instances))
                .gang(gang)
                .within(within)
                .require(require)
                .requireDevice(Pairs.of("--require-device", requireDevice, text -> text))
                .after(after.stream().distinct().map(Dependency::on).toList())
                .duration(length("--duration", duration))
                .timeLimit(length("--time-limit", timeLimit))
                .notBefore(notBefore == null ? null : earliestStart(notBefore))
                .priority(priority)
                .group(group)
                .user(author.user())
                .recovery(Recovery.DEFAULT.toBuilder()
                        .retries(retries)
                        .ifNodeLost(
                                ifNodeLost == null
                                        ? null
                                        : Choices.of("--if-node-lost", ifNodeLost, Recovery.IfNodeLost.class))
                        .build())
                .run(new Run.Command(
                        command,
                        Pairs.of("--env", env, text -> text),
                        cwd == null ? null : cwd.toAbsolutePath().normalize().toString()))
                .build();
    }

    private static @Nullable Duration length(String option, @Nullable String text) {
        return text == null ? null : Durations.of(option, text, Duration.ofMillis(1), Limits.DURATION);
    }

    private static Instant earliestStart(String text) {
        if (!text.matches("[\\d.].*")) {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    "--not-before " + text
                            + " is neither a time nor a duration. Write a time with its zone, such as 2026-03-01T04:30Z, or how long from now, such as 90m or 1d.");
        }
        if (!text.contains("-") && !text.contains(":")) {
            return Instant.ofEpochMilli(System.currentTimeMillis())
                    .plus(Durations.of("--not-before", text, Duration.ZERO, Limits.DURATION));
        }
        try {
            return Quantities.time(text);
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(ExitCode.USAGE, "--not-before " + text + " is " + e.getMessage() + ".");
        }
    }

    /** With 50 random bits, and only of characters that need no quotes in a shell unless the user chose others. */
    private String newName() {
        String program = command.get(0)
                .replaceFirst(".*/", "")
                .replaceAll("[^\\w.-]", "")
                .replaceFirst("^[.-]+", "");
        byte[] random = new byte[7];
        new SecureRandom().nextBytes(random);
        return requireNonNullElse(stem, program.isEmpty() ? "job" : Ascii.truncate(program, LONGEST_STEM, "")) + "-"
                + BaseEncoding.base32().lowerCase().encode(random).substring(0, 10);
    }

    /** A job would wait for ever for a name that is misspelt. */
    private void checkAfter(Terminal terminal) {
        if (!after.isEmpty()) {
            Definitions pool = sending.definitions(terminal, sending.pool());
            Set<String> known =
                    Sets.union(pool.workloads().keySet(), pool.finished().keySet());
            after.stream().filter(name -> !known.contains(name)).findFirst().ifPresent(name -> {
                throw new CommandFailure(
                        ExitCode.FINDING,
                        "--after: pool " + sending.pool() + " has no job \"" + name + "\". "
                                + Spelling.suggest(name, known)
                                        .orElse("One that has finished is remembered for 24 hours."));
            });
        }
    }
}
