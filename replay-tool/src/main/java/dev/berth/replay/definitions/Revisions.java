package dev.berth.replay.definitions;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.checkpoint.PoolHistory;
import dev.berth.replay.checkpoint.StoredLines;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Moment;
import dev.berth.replay.line.HistoryLine;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs that a workload has had since it came into the pool, oldest first. */
public record Revisions(List<Revision> all, List<String> notes) {

    /**
     * One {@code run} that a workload has had.
     *
     * @param cause the request that brought this run, or null if that is out of sight
     * @param spec the last definition that had it
     */
    public record Revision(int number, @Nullable Cause cause, WorkloadSpec spec) {
        /** Going back leaves the number of instances, and the rules, as they are now. */
        public WorkloadPatch patch() {
            return WorkloadPatch.setting(spec, Set.of(WorkloadKey.RUN, WorkloadKey.DEMAND));
        }
    }

    /** Of the checkpoints' stretches it reads only those in which a request had to do with the workload. */
    public static Revisions of(PoolHistory history, WorkloadState workload) {
        String name = workload.spec().name();
        NavigableSet<Long> starts = new TreeSet<>(history.checkpointSeqs());
        starts.add(history.horizon());
        NavigableSet<Long> wanted = new TreeSet<>(Set.of(starts.last()));
        new StoredLines(history, new Moment.Seq(workload.createdSeq()), starts.last(), List.of(name)).forwards(line -> {
            if (line instanceof HistoryLine.Listed it
                    && it.names(name)
                    && it.event().cause().kind() == Cause.Kind.REQUEST) {
                Stream.of(it.pass().seq(), it.event().cause().seq())
                        .map(starts::lower)
                        .filter(Objects::nonNull)
                        .forEach(wanted::add);
            }
            return true;
        });
        Stream.of(workload.createdSeq(), workload.changedSeq())
                .map(starts::lower)
                .filter(Objects::nonNull)
                .forEach(wanted::add);

        List<Revision> found = new ArrayList<>();
        if (workload.createdSeq() <= history.horizon()) {
            Streams.stream(Iterables.filter(history.earliest(Origin.Need.POOL).entities(), WorkloadState.class))
                    .filter(then -> then.spec().name().equals(name))
                    .forEach(then -> add(found, then.spec(), null));
        }
        for (long start : wanted) {
            long end = requireNonNullElse(starts.higher(start), Long.MAX_VALUE);
            history.readWhile(history.at(new Moment.Seq(start), Origin.Need.PLACE), pass -> {
                for (Entry entry : pass.entries()) {
                    if (entry.event() instanceof WorkloadFact.WorkloadSet set
                            && set.workload().equals(name)
                            && entry.seq() > start
                            && entry.seq() >= workload.createdSeq()) {
                        add(found, set.spec(), Cause.of(pass));
                    }
                }
                return pass.lastSeq() < end;
            });
        }
        return new Revisions(List.copyOf(found), history.notes());
    }

    private static void add(List<Revision> found, WorkloadSpec spec, @Nullable Cause cause) {
        Revision last = Iterables.<@Nullable Revision>getLast(found, null);
        if (last != null
                && Allocation.of(last.spec).revision() == Allocation.of(spec).revision()) {
            found.set(found.size() - 1, new Revision(last.number, last.cause, spec));
        } else {
            found.add(new Revision(found.size() + 1, cause, spec));
        }
    }
}
