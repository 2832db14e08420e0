package dev.berth.replay.follow;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.report.Unsettled;
import dev.berth.core.report.Unsettled.Outlook;
import dev.berth.replay.definitions.Definitions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what follows from some requests as a pool's journal goes by, and says whether hosts have carried all of it out. */
public final class Consequences {
    /**
     * How far hosts have got.
     *
     * @param unsettled what is yet to be done or, with a {@code cause}, what stands in the way
     * @param cause why it will not be done, or null
     */
    public record Standing(
            List<Unsettled> unsettled, @Nullable String cause, boolean done) {}

    private final Set<String> requests = new HashSet<>();

    /** Those of which every instance counts. */
    private final Set<String> workloads = new LinkedHashSet<>();

    private final Set<String> mustStayUp = new HashSet<>();
    private final Set<String> drained = new LinkedHashSet<>();
    private final SetMultimap<String, Integer> instances = LinkedHashMultimap.create();

    /** Those that a request meant to take off, or had no care for. */
    private final Set<InstanceId> mayWait = new HashSet<>();

    /** The latest definition that the requests gave each workload. */
    private final Map<String, WorkloadSpec> defined = new HashMap<>();

    private final Set<String> removed = new HashSet<>();
    /** When the requests took each off its node, since the last look. A primary leaves its role open. */
    private final Map<InstanceId, Long> unseated = new LinkedHashMap<>();

    /** A job leaves the pool by itself, and these do not. */
    private final Set<String> services = new HashSet<>();

    /** Those whose roles the requests have changed. */
    private final Set<String> reelected = new LinkedHashSet<>();

    private boolean awaitsRoles;
    private boolean inOwnPass;
    private boolean movesWork;
    private boolean rebalances;
    private long untilSeq;

    /** Call it before the request's entries go by. */
    public void expect(Request request) {
        requests.add(request.id());
        Stream.of(request.defined(), request.stop(), request.start(), request.removeWorkloads(), request.clear())
                .forEach(workloads::addAll);
        for (NodeChange node : request.nodes()) {
            if (node.mode() == NodeMode.DRAIN) {
                drained.add(node.name());
            } else if (node.mode() != null) {
                drained.remove(node.name());
            }
        }
        request.defined().forEach(removed::remove);
        removed.addAll(request.removeWorkloads());
        drained.addAll(request.removeNodes());
        movesWork |= !drained.isEmpty() || !request.moves().isEmpty();
        rebalances |= request.rebalanceMaxMoves() != null;
    }

    /** Each of its copies must also have been up for {@code minReady}. */
    public void expectWorkload(String name) {
        workloads.add(name);
        mustStayUp.add(name);
    }

    /** Whether its judgement can change while the pool does not. */
    public boolean dependsOnTime() {
        return !mustStayUp.isEmpty() || awaitsRoles;
    }

    /** Nothing is judged before the pool has had this entry. */
    public void expectEntry(long seq) {
        untilSeq = Math.max(untilSeq, seq);
    }

    public void see(Entry entry) {
        Event event = entry.event();
        if (event instanceof Event.Opened opened) {
            inOwnPass = opened.input() instanceof Request request && requests.contains(request.id());
        } else if (event instanceof WorkloadFact.WorkloadSet set && inOwnPass) {
            defined.put(set.workload(), set.spec());
        } else if (event instanceof InstanceFact.Unplaced left && inOwnPass) {
            follow(left.instance(), left.reason());
            unseated.putIfAbsent(left.instance(), entry.seq());
        } else if (event instanceof InstanceFact.RoleChosen chosen && inOwnPass) {
            reelected.add(chosen.instance().workload());
        } else if (event instanceof Decision.RoleChange change && requests.contains(change.request())) {
            reelected.add(change.workload());
        } else if (event instanceof InstanceFact fact && inOwnPass) {
            instances.put(fact.instance().workload(), fact.instance().number());
        } else if (event instanceof Decision.Stop stop && requests.contains(stop.request())) {
            follow(stop.instance(), stop.reason());
        } else if (event instanceof Decision.Start start && requests.contains(start.request())) {
            instances.put(start.workload(), start.instance().number());
        }
    }

    private void follow(InstanceId id, Reason reason) {
        instances.put(id.workload(), id.number());
        if (reason.isEviction() || (!movesWork && (reason == Reason.DEPENDENCY || reason == Reason.TOGETHER))) {
            mayWait.add(id);
        }
    }

    /** For an engine that is between two passes. {@code nowMs} is by the scheduler's clock. */
    public Standing judge(Engine engine, long nowMs) {
        if (engine.head().seq() < untilSeq) {
            return new Standing(List.of(), null, false);
        }
        Optional<String> overruled = overruled(engine);
        if (overruled.isPresent()) {
            return new Standing(List.of(), overruled.get(), false);
        }
        drained.forEach(node -> engine.leaving(node).forEach(id -> instances.put(id.workload(), id.number())));
        Maps.filterEntries(unseated, it -> engine.lostRole(it.getKey(), it.getValue() - 1))
                .keySet()
                .forEach(id -> reelected.add(id.workload()));
        unseated.clear();
        if (engine.policy().paused() && !(workloads.isEmpty() && instances.isEmpty() && reelected.isEmpty())) {
            return new Standing(List.of(), "the pool is paused, so nothing is carried out", false);
        }
        List<Unsettled> ofRoles = Sets.union(workloads, reelected).stream()
                .flatMap(name -> engine.unsettledRoles(name, nowMs).stream())
                .toList();
        awaitsRoles = !ofRoles.isEmpty();
        Set<String> heldUp = with(Outlook.BEHIND_OTHERS, ofRoles).stream()
                .map(it -> it.instance().workload())
                .collect(Collectors.toSet());
        Stream<Unsettled> ofPlaces = Sets.union(Sets.union(workloads, instances.keySet()), reelected).stream()
                .flatMap(name -> ownAmong(
                        name,
                        heldUp.contains(name),
                        engine.unsettled(
                                name, mustStayUp.contains(name) ? OptionalLong.of(nowMs) : OptionalLong.empty()))
                        .stream());
        List<Unsettled> unsettled =
                Stream.concat(ofRoles.stream(), ofPlaces).distinct().toList();
        List<Unsettled> inTheWay = unsettled.stream()
                .filter(it -> it.outlook() == Outlook.BLOCKED || it.outlook() == Outlook.FAILING_SUCCESSOR)
                .toList();
        if (inTheWay.isEmpty() && with(Outlook.UNDER_WAY, unsettled).isEmpty()) {
            inTheWay = with(Outlook.UNPLACED, unsettled);
        }
        return inTheWay.isEmpty()
                ? new Standing(unsettled, null, unsettled.isEmpty() && !(rebalances && engine.rebalanceRests()))
                : new Standing(inTheWay, inTheWay.get(0).toString(), false);
    }

    /** What another's step has taken back would otherwise count as done. */
    private Optional<String> overruled(Engine engine) {
        Stream<String> nodes = drained.stream()
                .filter(name -> engine.nodeDefinition(name)
                        .filter(node ->
                                Definitions.stays(node) && node.effective().mode() != NodeMode.DRAIN)
                        .isPresent())
                .map(name -> "another step has called off the drain of " + name);
        Stream<String> others = Sets.difference(workloads, removed).stream()
                .flatMap(name ->
                        overruled(
                                name,
                                engine.definition(name)
                                        .filter(Definitions::stays)
                                        .orElse(null))
                                .stream());
        return Stream.concat(nodes, others).findFirst();
    }

    private Optional<String> overruled(String name, @Nullable WorkloadState now) {
        WorkloadSpec asked = defined.get(name);
        if (now == null) {
            return services.contains(name) || (asked != null && asked.kind() != WorkloadKind.JOB)
                    ? Optional.of("another step has removed " + name)
                    : Optional.empty();
        }
        if (now.spec().kind() != WorkloadKind.JOB) {
            services.add(name);
        }
        return asked == null || Objects.equals(asked.run(), now.spec().run())
                ? Optional.empty()
                : Optional.of("another step has changed the run of " + name);
    }

    /** One that waits for its turn, or to change its role, has the troubles of all its workload. */
    private List<Unsettled> ownAmong(String workload, boolean roleHeldUp, List<Unsettled> found) {
        if (workloads.contains(workload)) {
            return found;
        }
        List<Unsettled> all = found.stream()
                .filter(it -> drained.isEmpty() || it.outlook() != Outlook.FAILING_SUCCESSOR)
                .toList();
        List<Unsettled> own = all.stream()
                .filter(it -> instances.containsEntry(workload, it.instance().number()))
                .filter(it -> it.outlook() != Outlook.UNPLACED || !mayWait.contains(it.instance()))
                .toList();
        return with(Outlook.BEHIND_OTHERS, own).isEmpty() && !roleHeldUp
                ? own
                : Stream.concat(own.stream(), all.stream().filter(it -> it.outlook() != Outlook.UNPLACED))
                        .distinct()
                        .toList();
    }

    private static List<Unsettled> with(Outlook outlook, List<Unsettled> all) {
        return all.stream().filter(it -> it.outlook() == outlook).toList();
    }
}
