package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import dev.berth.client.wire.JournalWire;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.NodeMode;
import dev.berth.replay.journal.Cause;
import dev.berth.schemas.avro.AnnouncementKind;
import dev.berth.schemas.avro.StoredDecision;
import dev.berth.schemas.avro.StoredInstanceTrace;
import dev.berth.schemas.avro.StoredLink;
import dev.berth.schemas.avro.StoredPoolTrace;
import dev.berth.schemas.avro.StoredRoleTrace;
import dev.berth.schemas.avro.StoredTrace;
import dev.berth.schemas.avro.StoredTraits;
import dev.berth.schemas.avro.TracedDeparture;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns a tracker into a checkpoint's records. Chains share their links, so each link is stored once, and named by number. */
public final class TraceWriter {
    private final IdentityHashMap<CauseLink, Integer> numbers = new IdentityHashMap<>();
    private final Map<Cause, Integer> roots = new HashMap<>();
    private final Consumer<StoredLink> links;
    private int count;

    /** The consumer is given each link once, in the order of their numbers. */
    public TraceWriter(Consumer<StoredLink> links) {
        this.links = links;
    }

    public StoredPoolTrace pool(CauseTracker causes) {
        Map<String, Integer> draining = new TreeMap<>();
        Map<String, Integer> evacuating = new TreeMap<>();

        new TreeMap<>(causes.emptying)
                .forEach((node, it) -> (it.mode() == NodeMode.DRAIN ? draining : evacuating).put(node, of(it.input())));
        Map<String, Integer> lost = numbered(causes.lost);
        Map<String, Integer> fencing = numbered(causes.fencing.byNode);
        return new StoredPoolTrace(
                draining,
                evacuating,
                lost,
                of(causes.rebalance),
                fencing,
                numbered(causes.reservations.set),
                numbered(causes.reservations.open));
    }

    private Map<String, Integer> numbered(Map<String, CauseLink> byName) {
        Map<String, Integer> numbered = new TreeMap<>();
        new TreeMap<>(byName).forEach((name, link) -> numbered.put(name, of(link)));
        return numbered;
    }

    public StoredTrace workload(WorkloadTrace it) {
        Traits traits = it.traits;
        Map<String, Long> failures = new TreeMap<>();
        it.failures.forEachEntry((node, times) -> failures.put(node, (long) times));
        List<StoredInstanceTrace> instances = new ArrayList<>();
        it.instances.forEach((number, instance) -> instances.add(instance(number, instance, it.surges.get(number))));
        return new StoredTrace(
                new StoredTraits(
                        traits.job(),
                        traits.gang(),
                        traits.allNodes(),
                        traits.needs(),
                        traits.counters(),
                        traits.topGroup(),
                        traits.maxFailures(),
                        traits.revision(),
                        traits.demand().thousandths(),
                        traits.heedsRoles(),
                        traits.promotionNeeds()),
                dev.berth.schemas.avro.WorkloadStatus.valueOf(it.status.name()),
                it.createdIn,
                of(it.changed),
                of(it.redefined),
                of(it.queued),
                of(it.arrived),
                of(it.left),
                it.leftIn,
                of(it.broken),
                of(it.timedOut),
                of(it.backoffEnded),
                of(it.stayedUp),
                it.wait == null ? 0 : of(it.wait.link()),
                failures,
                instances,
                of(it.roleChanged),
                it.vacancies.stream().map(this::departure).toList());
    }

    private StoredInstanceTrace instance(int number, InstanceTrace it, @Nullable Integer replaces) {
        return new StoredInstanceTrace(
                number,
                of(it.queued),
                it.queuedIn,
                of(it.ended),
                of(it.ordered),
                of(it.confirmed),
                of(it.backoffEnded),
                of(it.restraintEnded),
                of(it.started),
                root(it.asked),
                it.askedIn,
                of(it.placed),
                it.fatal,
                it.finished,
                it.seat,
                it.copy,
                it.latest == null ? null : decision(it.latest),
                departure(it.departure),
                departure(it.restart),
                departure(it.handover),
                replaces,
                it.role.isBlank() ? null : role(it.role),
                of(it.assigned),
                it.devices);
    }

    private StoredRoleTrace role(RoleTrace it) {
        return new StoredRoleTrace(
                of(it.choice),
                departure(it.predecessor),
                departure(it.loss),
                it.primary,
                it.latest == null ? null : decision(it.latest),
                it.promotion == null ? null : decision(it.promotion));
    }

    private StoredDecision decision(TracedDecision it) {
        return new StoredDecision(
                of(it.link()),
                root(it.asked()),
                of(it.placed()),
                departure(it.left()),
                it.announces() == null
                        ? null
                        : AnnouncementKind.valueOf(it.announces().name()),
                it.earlierRun());
    }

    private @Nullable TracedDeparture departure(TracedDecision.@Nullable Departure it) {
        return it == null
                ? null
                : new TracedDeparture(of(it.link()), it.node(), root(it.otherAsked()), it.fatal(), it.devices());
    }

    /** A chain may be thousands long, so this does not recurse. */
    private int of(@Nullable CauseLink link) {
        Deque<CauseLink> unnumbered = new ArrayDeque<>();
        CauseLink known = link;
        for (; known != null && !numbers.containsKey(known); known = known.parent()) {
            unnumbered.push(known);
        }
        int number = known == null ? 0 : requireNonNull(numbers.get(known));
        for (CauseLink next : unnumbered) {
            Entry fact = next.entry();
            if (fact != null) {
                number = add(new StoredLink(next.passSeq(), number, null, JournalWire.toAvro("", fact, null)));
            } else {
                number = number == 0
                        ? root(next.cause())
                        : add(new StoredLink(
                                next.passSeq(), number, next.cause().toAvro(), null));
            }
            numbers.put(next, number);
        }
        return number;
    }

    private int root(@Nullable Cause input) {
        return input == null
                ? 0
                : roots.computeIfAbsent(input, it -> add(new StoredLink(it.seq(), 0, it.toAvro(), null)));
    }

    private int add(StoredLink link) {
        links.accept(link);
        return ++count;
    }
}
