package dev.berth.replay.follow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.EvictingQueue;
import dev.berth.core.fact.EndOutcome;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.Request;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.checkpoint.StoredLines;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.line.HistoryLine;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a job's latest run ended, and what its last instances wrote, from the entries that go by. */
public final class JobEnd {
    private static final int OUTPUTS_KEPT = 3;

    /** The end of what an instance wrote that finished or, with a {@code cause}, was given up. The {@code instance} is null if only the job's end was seen. */
    public record Output(
            @Nullable Integer instance,
            @Nullable String node,
            @Nullable String cause,
            String text) {}

    private final String job;
    private final Map<Integer, Output> failed = new HashMap<>();
    private final Queue<Output> givenUp = EvictingQueue.create(OUTPUTS_KEPT);
    private final Queue<Output> finished = EvictingQueue.create(OUTPUTS_KEPT);
    private List<Ack> acks = List.of();
    private WorkloadFact.@Nullable WorkloadEnded end;

    public JobEnd(String job) {
        this.job = job;
    }

    /** For a job that is not under way. Without an {@link #end}, the history in sight has none. */
    public static JobEnd in(PoolHistory history, String job) {
        Origin latest = history.at(Moment.END, Origin.Need.PLACE);
        JobEnd recent = new JobEnd(job);
        history.read(latest, Moment.END, pass -> pass.entries().forEach(recent::see));
        List<HistoryLine> last = new ArrayList<>();
        if (recent.end == null) {
            new StoredLines(history, Moment.START, latest.seq(), List.of(job))
                    .backwards(line -> !(line.isDoingOf(job) && last.add(line)));
        }
        if (last.isEmpty()) {
            return recent;
        }
        long lastSeq = last.get(0).pass().seq();
        JobEnd earlier = new JobEnd(job);
        history.readWhile(history.at(new Moment.Seq(lastSeq), Origin.Need.PLACE), pass -> {
            pass.entries().forEach(earlier::see);
            return pass.lastSeq() < latest.seq() && (pass.seq() < lastSeq || earlier.end == null);
        });
        return earlier;
    }

    public void see(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Opened opened) {
            acks = opened.input() instanceof Ack ack
                    ? List.of(ack)
                    : opened.input() instanceof Request request ? request.acks() : List.of();
        } else if (event instanceof HostFact fact && fact.instance().workload().equals(job)) {
            see(fact);
        } else if (event instanceof InstanceFact.Asked asked
                && asked.instance().workload().equals(job)
                && end != null) {
            end = null;
            Stream.of(givenUp, finished, failed.values()).forEach(Collection::clear);
        } else if (event instanceof WorkloadFact.WorkloadEnded ended
                && ended.workload().equals(job)) {
            end = ended;
        } else if (event instanceof WorkloadFact.JobFinished done
                && done.workload().equals(job)
                && end == null) {
            // Version 1 of the rules recorded no end but this.
            end = new WorkloadFact.WorkloadEnded(job, EndOutcome.FINISHED, null, Diagnosis.NONE);
        }
    }

    private void see(HostFact fact) {
        int number = fact.instance().number();
        if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FAILED) {
            failed.put(
                    number,
                    new Output(
                            number,
                            ended.node(),
                            ended.diagnosis().cause(),
                            Strings.nullToEmpty(ended.diagnosis().output())));
        } else if (fact instanceof HostFact.GivenUp && failed.containsKey(number)) {
            givenUp.add(failed.remove(number));
        } else if ((fact instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED)
                || (fact instanceof HostFact.StopConfirmed stopped && stopped.finished())) {
            failed.remove(number);
            // A success's output is in the ack alone.
            acks.stream()
                    .filter(ack -> ack.instance().equals(fact.instance())
                            && ack.diagnosis().output() != null)
                    .forEach(ack -> finished.add(new Output(
                            number,
                            ack.node(),
                            null,
                            requireNonNull(ack.diagnosis().output()))));
        }
    }

    public Optional<WorkloadFact.WorkloadEnded> end() {
        return Optional.ofNullable(end);
    }

    /** Of the last few instances that were given up or, in a job that finished, of the last few that did. */
    public List<Output> outputs() {
        if (end == null || end.outcome() == EndOutcome.FINISHED || !givenUp.isEmpty()) {
            return List.copyOf(givenUp.isEmpty() ? finished : givenUp);
        }
        String output = end.diagnosis().output();
        return output == null
                ? List.of()
                : List.of(new Output(null, null, end.diagnosis().cause(), output));
    }
}
