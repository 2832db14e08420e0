package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.client.live.Submitter;
import dev.berth.client.live.UnavailableException;
import dev.berth.client.steps.Step;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.model.Figures;
import dev.berth.core.report.GroupUse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Sends steps to the scheduler without waiting on each, and gives their outcomes in order. */
final class LiveApply implements StepSink {
    private final Terminal terminal;
    private final Connection connection;
    private final Function<Step, String> poolOf;
    private final Duration patience;
    private final Submitter submitter;
    private final Map<String, List<GroupUse>> groups = new HashMap<>();
    private int sent;
    private int answered;

    LiveApply(
            Terminal terminal,
            Connection connection,
            Set<String> pools,
            Function<Step, String> poolOf,
            Duration patience) {
        this.terminal = terminal;
        this.connection = connection;
        this.poolOf = poolOf;
        this.patience = patience;
        submitter = new Submitter(connection, pools, patience);
    }

    @Override
    public void take(List<Step> steps, Listener listener) {
        Progress progress = new Progress(terminal);
        Runnable whileWaiting = () -> {
            terminal.flush();
            progress.show(() -> answered + " of " + Figures.count(sent, "step") + " decided");
        };
        try {
            for (Step step : steps) {
                StepSink.request(step).ifPresent(request -> {
                    submitter.send(poolOf.apply(step), request);
                    sent++;
                    progress.show(() -> "sent " + sent + " of " + Figures.count(steps.size(), "step"));
                });
            }
            for (Step step : steps) {
                listener.took(step, outcome(step, whileWaiting), List.of());
            }
        } catch (UnavailableException e) {
            String doubt = " Of the steps sent, " + (sent - answered) + " had no result and may still be decided:"
                    + " see berth status before sending them again.";
            throw new CommandFailure(ExitCode.UNAVAILABLE, e.getMessage() + (sent > answered ? doubt : ""));
        }
    }

    private RequestOutcome outcome(Step step, Runnable whileWaiting) {
        String pool = poolOf.apply(step);
        if (StepSink.request(step).isEmpty()) {
            return StepSink.refusal(pool, step, groups.getOrDefault(pool, List.of()));
        }
        RequestOutcome outcome = submitter.next(whileWaiting).orElseThrow(this::noScheduler);
        groups.put(pool, outcome.groups());
        answered++;
        return outcome;
    }

    private CommandFailure noScheduler() {
        int left = sent - answered;
        return new CommandFailure(
                ExitCode.UNAVAILABLE,
                "no scheduler answered for " + Figures.duration(patience) + ". " + Figures.count(left, "step")
                        + (left == 1 ? " stays" : " stay") + " queued in "
                        + connection.topics().requests()
                        + " and will still be decided, so there is no need to send again. Start berth scheduler, or"
                        + " check its log.");
    }

    @Override
    public void close() {
        submitter.close();
    }
}
