package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.OutputText;
import dev.berth.cli.text.WorkloadText;
import dev.berth.client.topics.Connection;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKind;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.follow.JobEnd;
import dev.berth.replay.follow.LivePool;
import dev.berth.replay.topic.TopicJournal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Waits for jobs to end, and prints how each did. */
final class JobWaiter {
    /**
     * The JSON line for a job.
     *
     * @param outcome how it ended, or {@code blocked} or {@code unfinished} if it has not
     */
    record Report(
            String pool,
            String job,
            String outcome,
            @Nullable String cause,
            List<JobEnd.Output> outputs,
            boolean ok) {}

    private final Terminal terminal;
    private final boolean json;
    private final Connection connection;
    private final LivePool pool;
    private final Waiter waiter;
    private final Map<String, JobEnd> left = new LinkedHashMap<>();
    private boolean first = true;
    private boolean allFinished = true;

    JobWaiter(Terminal terminal, boolean json, Connection connection, LivePool pool, TimeoutOption timeout) {
        this.terminal = terminal;
        this.json = json;
        this.connection = connection;
        this.pool = pool;
        waiter = new Waiter(terminal, json, timeout);
    }

    /** The jobs are judged from the entry {@code fromSeq} on. */
    ExitCode await(List<String> jobs, long fromSeq) {
        jobs.forEach(job -> left.put(job, new JobEnd(job)));
        boolean inTime = waiter.follow(
                pool,
                entry -> left.values().forEach(job -> job.see(entry)),
                engine -> engine.head().seq() >= fromSeq && look(engine));
        if (!inTime) {
            left.keySet()
                    .forEach(job -> print(
                            new Report(pool.name(), job, "unfinished", waiter.gaveUp(), List.of(), false),
                            "has not ended"));
        }
        return allFinished ? ExitCode.DONE : ExitCode.FINDING;
    }

    private boolean look(Engine engine) {
        if (first) {
            first = false;
            // Every name is checked before any job is waited for.
            left.replaceAll((name, seen) ->
                    seen.end().isPresent() ? seen : recall(engine, name).orElse(seen));
        }
        left.entrySet().removeIf(job -> isOver(engine, job.getKey(), job.getValue()));
        left.keySet().stream()
                .findFirst()
                .flatMap(engine::workload)
                .ifPresent(use -> waiter.show(use.workload() + ": " + WorkloadText.standing(use)));
        return left.isEmpty();
    }

    /** Empty for a job that is under way. */
    private Optional<JobEnd> recall(Engine engine, String name) {
        WorkloadState present = engine.definition(name).orElse(null);
        if (present != null && present.spec().kind() != WorkloadKind.JOB) {
            throw noJob(name);
        }
        if (present != null && present.outcome() == null) {
            return Optional.empty();
        }
        try (JournalSource source = JournalSource.of(new TopicJournal(connection), null, terminal)) {
            JobEnd past = JobEnd.in(new PoolHistory(source.journal(), pool.name()), name);
            if (past.end().isEmpty() && present == null) {
                throw KnownNames.unknown(
                        "job", name, pool.name(), pool.definitions().workloads().keySet(), ExitCode.USAGE);
            }
            if (past.end().filter(end -> end.outcome() == EndOutcome.REMOVED).isPresent()) {
                throw noJob(name);
            }
            return Optional.of(past);
        }
    }

    private static CommandFailure noJob(String name) {
        return new CommandFailure(
                ExitCode.USAGE, name + " is a service, and only a job ends. Try berth rollout status.");
    }

    private boolean isOver(Engine engine, String name, JobEnd seen) {
        // Its end may be in history that has been archived.
        WorkloadFact.WorkloadEnded end = seen.end()
                .or(() -> engine.definition(name)
                        .map(WorkloadState::outcome)
                        .map(outcome -> new WorkloadFact.WorkloadEnded(name, outcome, null, Diagnosis.NONE)))
                .orElse(null);
        if (end != null) {
            boolean ok = end.outcome() == EndOutcome.FINISHED;
            print(
                    new Report(
                            pool.name(),
                            name,
                            Words.of(end.outcome()),
                            end.diagnosis().cause(),
                            seen.outputs(),
                            ok),
                    words(end.outcome()) + tally(engine, name));
            return true;
        }
        Optional<String> inVain = engine.waitsInVain(name);
        inVain.ifPresent(
                cause -> print(new Report(pool.name(), name, "blocked", cause, List.of(), false), "cannot start"));
        return inVain.isPresent();
    }

    private static String words(EndOutcome outcome) {
        return outcome == EndOutcome.CANCELLED
                ? "was cancelled"
                : Words.of(outcome).replace('-', ' ');
    }

    private static String tally(Engine engine, String name) {
        return engine.workload(name)
                .filter(use -> use.states().phases().size() > 1)
                .map(use ->
                        " (" + use.finished() + " of " + use.states().phases().size() + " instances finished)")
                .orElse("");
    }

    private void print(Report report, String words) {
        allFinished &= report.ok();
        String line = report.job() + " " + words + (report.cause() == null ? "" : ": " + report.cause());
        if (json) {
            terminal.json(report);
        } else {
            terminal.print(StyledLine.of(report.ok() ? Style.GOOD : Style.BAD, line));
            for (JobEnd.Output output : report.outputs()) {
                if (report.outputs().size() > 1 || requireNonNullElse(output.instance(), 0) > 0) {
                    terminal.print(StyledLine.of(
                            Style.FAINT,
                            report.job() + "/" + output.instance()
                                    + (output.node() == null ? "" : " on " + output.node())
                                    + (output.cause() == null ? "" : ": " + output.cause())));
                }
                OutputText.lines(output.text()).forEach(text -> terminal.print(StyledLine.of(text)));
            }
        }
        terminal.flush();
    }
}
