package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.client.wire.JournalWire;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.NodeMode;
import dev.berth.replay.journal.Cause;
import dev.berth.schemas.avro.StoredDecision;
import dev.berth.schemas.avro.StoredInstanceTrace;
import dev.berth.schemas.avro.StoredLink;
import dev.berth.schemas.avro.StoredPoolTrace;
import dev.berth.schemas.avro.StoredRoleTrace;
import dev.berth.schemas.avro.StoredTrace;
import dev.berth.schemas.avro.StoredTraits;
import dev.berth.schemas.avro.TracedDeparture;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a tracker again from what a {@link TraceWriter} wrote. It decodes a workload, and its links, when they are needed. */
public final class TraceReader {
    private final IntFunction<StoredLink> stored;
    private final Map<Integer, CauseLink> links = new HashMap<>();
    private final CauseTracker causes = new CauseTracker();

    /** The function gives a link by its number. */
    public TraceReader(StoredPoolTrace pool, IntFunction<StoredLink> stored) {
        this.stored = stored;
        pool.getDraining().forEach((node, link) -> empties(node, NodeMode.DRAIN, link));
        pool.getEvacuating().forEach((node, link) -> empties(node, NodeMode.EVACUATE, link));
        pool.getLost().forEach((node, link) -> causes.lost.put(node, required(link)));
        pool.getFencing().forEach((node, link) -> causes.fencing.byNode.put(node, required(link)));
        pool.getReservations().forEach((name, link) -> causes.reservations.set.put(name, required(link)));
        pool.getWindows().forEach((name, link) -> causes.reservations.open.put(name, required(link)));
        causes.rebalance = link(pool.getRebalance());
    }

    public void add(String workload, Supplier<StoredTrace> trace) {
        causes.undecoded.put(workload, () -> workload(workload, trace.get()));
    }

    public CauseTracker tracker() {
        return causes;
    }

    private void empties(String node, NodeMode mode, int link) {
        causes.emptying.put(node, new CauseTracker.Emptying(mode, required(link)));
    }

    private WorkloadTrace workload(String name, StoredTrace avro) {
        StoredTraits traits = avro.getTraits();
        WorkloadTrace it = new WorkloadTrace(
                new Traits(
                        name,
                        traits.getJob(),
                        traits.getGang(),
                        traits.getAllNodes(),
                        traits.getNeeds(),
                        traits.getCounters(),
                        traits.getTopGroup(),
                        traits.getMaxFailures(),
                        traits.getRevision(),
                        new Amounts(traits.getDemand()),
                        traits.getHeedsRoles(),
                        traits.getPromotionNeeds()),
                avro.getCreatedIn(),
                required(avro.getChanged()));
        it.status = WorkloadStatus.valueOf(avro.getStatus().name());
        it.redefined = required(avro.getRedefined());
        it.queued = link(avro.getQueued());
        it.arrived = link(avro.getArrived());
        it.left = link(avro.getLeft());
        it.leftIn = avro.getLeftIn();
        it.broken = link(avro.getBroken());
        it.timedOut = link(avro.getTimedOut());
        it.backoffEnded = link(avro.getBackoffEnded());
        it.stayedUp = link(avro.getStayedUp());
        it.roleChanged = link(avro.getRoleChanged());
        avro.getVacancies().forEach(vacancy -> it.vacancies.add(requireNonNull(departure(vacancy))));
        it.wait = avro.getWaiting() == 0 ? null : new TracedDecision(required(avro.getWaiting()), null, null, null);
        avro.getFailures().forEach((node, times) -> it.failures.add(node, times.intValue()));
        for (StoredInstanceTrace instance : avro.getInstances()) {
            it.instances.put(instance.getNumber(), instance(instance));
            if (instance.getReplaces() != null) {
                it.surges.put(instance.getNumber(), instance.getReplaces());
            }
        }
        return it;
    }

    private InstanceTrace instance(StoredInstanceTrace avro) {
        InstanceTrace it = new InstanceTrace();
        it.queued = link(avro.getQueued());
        it.queuedIn = avro.getQueuedIn();
        it.ended = link(avro.getEnded());
        it.ordered = link(avro.getOrdered());
        it.confirmed = link(avro.getConfirmed());
        it.backoffEnded = link(avro.getBackoffEnded());
        it.restraintEnded = link(avro.getRestraintEnded());
        it.started = link(avro.getStarted());
        it.asked = input(avro.getAsked());
        it.askedIn = avro.getAskedIn();
        it.placed = link(avro.getPlaced());
        it.fatal = avro.getFatal();
        it.assigned = link(avro.getAssigned());
        it.devices = List.copyOf(avro.getDevices());
        it.finished = avro.getFinished();
        it.seat = avro.getSeat();
        it.copy = avro.getCopy();
        it.latest = avro.getLatest() == null ? null : decision(avro.getLatest());
        it.departure = departure(avro.getDeparture());
        it.restart = departure(avro.getRestart());
        it.handover = departure(avro.getHandover());
        if (avro.getRole() != null) {
            it.role = role(avro.getRole());
        }
        return it;
    }

    private RoleTrace role(StoredRoleTrace avro) {
        RoleTrace it = new RoleTrace();
        it.choice = link(avro.getChoice());
        it.predecessor = departure(avro.getPredecessor());
        it.loss = departure(avro.getLoss());
        it.primary = avro.getPrimary();
        it.latest = avro.getLatest() == null ? null : decision(avro.getLatest());
        it.promotion = avro.getPromotion() == null ? null : decision(avro.getPromotion());
        return it;
    }

    private TracedDecision decision(StoredDecision avro) {
        return new TracedDecision(
                required(avro.getLink()),
                input(avro.getAsked()),
                link(avro.getPlaced()),
                departure(avro.getLeft()),
                avro.getAnnounces() == null
                        ? null
                        : Announcement.valueOf(avro.getAnnounces().name()),
                avro.getEarlierRun());
    }

    private TracedDecision.@Nullable Departure departure(@Nullable TracedDeparture avro) {
        if (avro == null) {
            return null;
        }
        CauseLink link = required(avro.getLink());
        Cause otherAsked = input(avro.getOtherAsked());
        if (link.event() instanceof InstanceFact.Unplaced left) {
            return new TracedDecision.Departure(
                    link,
                    left.instance(),
                    avro.getNode(),
                    left.reason(),
                    left.cause(),
                    otherAsked,
                    avro.getFatal(),
                    List.copyOf(avro.getDevices()));
        }
        if (link.event() instanceof InstanceFact.RoleChosen chosen) {
            return new TracedDecision.Departure(
                    link, chosen.instance(), avro.getNode(), chosen.reason(), null, null, false, List.of());
        }
        InstanceFact.RestartDue due = (InstanceFact.RestartDue) requireNonNull(link.event());
        return new TracedDecision.Departure(
                link,
                due.instance(),
                avro.getNode(),
                due.reason(),
                due.cause(),
                otherAsked,
                avro.getFatal(),
                List.copyOf(avro.getDevices()));
    }

    private @Nullable Cause input(int number) {
        return number == 0 ? null : required(number).cause();
    }

    private CauseLink required(int number) {
        return requireNonNull(link(number));
    }

    /** A chain may be thousands long, so this does not recurse. */
    private @Nullable CauseLink link(int number) {
        Deque<Map.Entry<Integer, StoredLink>> undecoded = new ArrayDeque<>();
        int known = number;
        while (known != 0 && !links.containsKey(known)) {
            undecoded.push(Map.entry(known, stored.apply(known)));
            known = undecoded.element().getValue().getParent();
        }
        CauseLink link = links.get(known);
        for (Map.Entry<Integer, StoredLink> next : undecoded) {
            StoredLink avro = next.getValue();
            link = avro.getFact() == null
                    ? new CauseLink(avro.getPassSeq(), Cause.of(avro.getInput()), null, link)
                    : new CauseLink(avro.getPassSeq(), null, JournalWire.entry(avro.getFact()), link);
            links.put(next.getKey(), link);
        }
        return link;
    }
}
