package dev.berth.replay.whatif;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.replay.journal.Pass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers for the hosts of a history that never happened. A decision that the record has too waits for the recorded
 * ack. Any other is confirmed at once, and a job ends after running as long as it did in the record.
 */
final class SimulatedHosts {
    private static final Set<Ack.Outcome> UNASKED =
            EnumSet.of(Ack.Outcome.INTERRUPTED, Ack.Outcome.STRAY, Ack.Outcome.ATTRIBUTES);

    private record Ending(long dueMs, long order, InstanceId job, UnconfirmedDecisions.Copy copy) {}

    private final UnconfirmedDecisions recorded;
    private final UnconfirmedDecisions variant;
    private final Set<InstanceId> changed = new LinkedHashSet<>();
    private final JobLengths lengths;

    /** Where the record stood when the changed history asked for each instance. */
    private final Map<InstanceId, Long> askedAt = new HashMap<>();

    /** Jobs whose time was up while their hosts were out of touch. */
    private final Set<InstanceId> unheard = new LinkedHashSet<>();

    private final long forkSeq;
    private long recordSeq;
    private final PriorityQueue<Ending> endings =
            new PriorityQueue<>(Comparator.comparingLong(Ending::dueMs).thenComparingLong(Ending::order));
    private long scheduled;
    private long dropped;
    private long simulated;

    SimulatedHosts(List<Entity> state, JobLengths lengths) {
        this.lengths = lengths;
        forkSeq = requireNonNull(Iterables.getFirst(Iterables.filter(state, Head.class), Head.START))
                .seq();
        recordSeq = forkSeq;
        recorded = new UnconfirmedDecisions(state);
        variant = new UnconfirmedDecisions(state);
    }

    /** Recorded acks that did not fit. */
    long dropped() {
        return dropped;
    }

    long simulated() {
        return simulated;
    }

    void seeRecorded(Pass pass) {
        recordSeq = pass.seq();
        recorded.see(pass.entries(), id -> {
            changed.add(id);
            scheduleEnding(id);
        });
    }

    void seeVariant(List<Entry> entries) {
        variant.see(entries, changed::add);
        for (Entry entry : entries) {
            if (entry.event() instanceof Decision.Start start) {
                scheduleEnding(start.instance());
            } else if (entry.event() instanceof InstanceFact.Asked || entry.event() instanceof InstanceFact.Adopted) {
                askedAt.put(((InstanceFact) entry.event()).instance(), recordSeq);
            } else if (entry.event() instanceof InstanceFact.Forgotten forgotten) {
                askedAt.remove(forgotten.instance());
            } else if (entry.event() instanceof NodeFact.LivenessSet) {
                unheard.forEach(this::scheduleEnding);
                unheard.clear();
            }
        }
    }

    /** The pass's acks that still fit, for before {@link #seeRecorded}. Generations differ, so they are left out. What
     * agents wrote is kept even where the rest does not fit. */
    List<Ack> fitting(List<Ack> acks, Pass pass) {
        if (acks.isEmpty()) {
            return acks;
        }
        Set<InstanceId> heeded = new HashSet<>();
        Set<InstanceId> finished = new HashSet<>();
        SetMultimap<String, String> strays = HashMultimap.create();
        for (Entry entry : pass.entries()) {
            if (entry.event() instanceof HostFact fact && answersAnAck(fact)) {
                heeded.add(fact.instance());
                if (fact instanceof HostFact.Ended ended && ended.reason() == Reason.FINISHED) {
                    finished.add(fact.instance());
                }
            } else if (entry.event() instanceof InstanceFact.Unplaced left && left.reason() == Reason.STRAY) {
                strays.put(left.instance().workload(), left.node());
            }
        }
        List<Ack> fitting = new ArrayList<>();
        for (Ack ack : acks) {
            UnconfirmedDecisions.Copy then = recorded.subjectOf(ack);
            boolean answered = then != null && heeded.contains(ack.instance()) && !UNASKED.contains(ack.outcome());
            if (ack.outcome() == Ack.Outcome.STRAY
                    && strays.containsEntry(ack.instance().workload(), ack.node())) {
                fitting.add(ack);
            } else if (answered && fits(ack, requireNonNull(then), finished.contains(ack.instance()))) {
                fitting.add(new Ack(
                        ack.instance(),
                        ack.outcome(),
                        null,
                        then.node(),
                        ack.diagnosis(),
                        ack.hard(),
                        ack.attributes()));
            } else {
                dropped += answered ? 1 : 0;
                if (!ack.attributes().isEmpty()) {
                    fitting.add(new Ack(
                            ack.instance(),
                            Ack.Outcome.ATTRIBUTES,
                            null,
                            ack.node(),
                            Diagnosis.NONE,
                            false,
                            ack.attributes()));
                }
            }
        }
        return fitting;
    }

    private static boolean answersAnAck(HostFact fact) {
        return fact instanceof HostFact.StartConfirmed
                || fact instanceof HostFact.StopConfirmed
                || fact instanceof HostFact.RoleConfirmed
                || fact instanceof HostFact.Ended
                || fact instanceof HostFact.Stuck;
    }

    /** A confirmation that no recorded ack will bring, or null. */
    @Nullable
    Ack nextConfirmation() {
        while (!changed.isEmpty()) {
            InstanceId id = changed.iterator().next();
            changed.remove(id);
            UnconfirmedDecisions.Copy copy = variant.copy(id);
            Ack.Outcome owed = copy == null ? null : copy.owed();
            if (copy != null && owed != null && !copy.isLike(recorded.copy(id)) && variant.canAnswer(copy.node())) {
                simulated++;
                return new Ack(id, owed, null, copy.node());
            }
        }
        return null;
    }

    long nextEndingMs() {
        return endings.isEmpty() ? Long.MAX_VALUE : endings.element().dueMs();
    }

    /** Takes the next ending. Null if that copy has stopped since, is the record's own, or has a host that is out of touch. */
    @Nullable
    Ack takeEnding() {
        Ending ending = endings.remove();
        UnconfirmedDecisions.Copy copy = variant.copy(ending.job());
        if (copy == null
                || copy.state() == UnconfirmedDecisions.State.STOPPING
                || !copy.in(ending.copy().state()).equals(ending.copy())
                || copy.equals(recorded.copy(ending.job()))) {
            return null;
        }
        if (!variant.canAnswer(copy.node())) {
            unheard.add(ending.job());
            return null;
        }
        simulated++;
        return new Ack(ending.job(), Ack.Outcome.FINISHED, null, copy.node());
    }

    private boolean fits(Ack ack, UnconfirmedDecisions.Copy then, boolean endsAJob) {
        UnconfirmedDecisions.Copy now = variant.copy(ack.instance());
        return now != null && now.isLike(then) && (!endsAJob || now.startedMs() == then.startedMs());
    }

    private void scheduleEnding(InstanceId job) {
        OptionalLong length = lengths.of(job, askedAt.getOrDefault(job, forkSeq));
        UnconfirmedDecisions.Copy copy = variant.copy(job);
        if (length.isPresent() && copy != null && copy.state() != UnconfirmedDecisions.State.STOPPING) {
            endings.add(new Ending(copy.startedMs() + length.getAsLong(), scheduled++, job, copy));
        }
    }
}
