package dev.berth.replay.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.berth.core.entity.Allocation;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.Hold;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.entity.ReservationState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Words;
import dev.berth.replay.diff.Diff.Change;
import dev.berth.replay.diff.Diff.Subject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A pool's state, laid out for comparing. */
final class PoolContents {
    private final Map<String, NodeState> nodes = new TreeMap<>();
    private final Map<String, WorkloadState> workloads = new TreeMap<>();
    private final Map<InstanceId, String> places = new HashMap<>();
    private final Map<String, ReservationState> reservations = new TreeMap<>();
    private final Map<String, Hold> holds = new TreeMap<>();
    private Policy policy = Policy.DEFAULT;
    private Head head = Head.START;

    PoolContents(List<Entity> state) {
        for (Entity entity : state) {
            if (entity instanceof NodeState node && node.presence() != NodeState.Presence.REMOVED) {
                nodes.put(node.spec().name(), node);
            } else if (entity instanceof WorkloadState workload) {
                workloads.put(workload.spec().name(), workload);

            } else if (entity instanceof ReservationState reservation) {
                reservations.put(reservation.name(), reservation);
            } else if (entity instanceof Hold hold) {
                holds.put(hold.group(), hold);
            } else if (entity instanceof PolicyState set) {
                policy = set.policy();
            } else if (entity instanceof Head found) {
                head = found;
            }
        }
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            places.compute(instance.id(), (id, none) -> placeOf(instance));
        }
    }

    Diff.Point point() {
        return new Diff.Point(head.seq(), head.seq() == 0 ? null : Instant.ofEpochMilli(head.timeMs()));
    }

    List<Change> changesTo(PoolContents later) {
        List<Change> changes = new ArrayList<>();
        fields(Subject.POLICY, "policy", Notation.fields(policy), Notation.fields(later.policy), changes);
        named(Subject.NODE, nodes, later.nodes, PoolContents::fieldsOf, "capacity", changes);
        named(Subject.RESERVATION, reservations, later.reservations, PoolContents::fieldsOf, "window", changes);
        named(Subject.WORKLOAD, workloads, later.workloads, PoolContents::fieldsOf, "demand", changes);
        Sets.union(places.keySet(), later.places.keySet()).stream()
                .filter(id -> !Objects.equals(places.get(id), later.places.get(id)))
                .sorted(Comparator.comparing(InstanceId::workload).thenComparing(InstanceId::number))
                .forEach(id -> changes.add(
                        new Change(Subject.INSTANCE, id.toString(), null, places.get(id), later.places.get(id))));
        named(Subject.HOLD, holds, later.holds, PoolContents::fieldsOf, "for", changes);
        return changes;
    }

    /** One that came or went is shown by its {@code main} field alone. */
    private static <T> void named(
            Subject subject,
            Map<String, T> before,
            Map<String, T> after,
            Function<T, Map<String, String>> fields,
            String main,
            List<Change> changes) {
        for (String name : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
            T old = before.get(name);
            T next = after.get(name);
            if (old == null || next == null) {
                changes.add(new Change(
                        subject,
                        name,
                        null,
                        old == null ? null : main + " " + fields.apply(old).getOrDefault(main, "{}"),
                        next == null ? null : main + " " + fields.apply(next).getOrDefault(main, "{}")));
            } else if (!old.equals(next)) {
                fields(subject, name, fields.apply(old), fields.apply(next), changes);
            }
        }
    }

    private static void fields(
            Subject subject, String name, Map<String, String> before, Map<String, String> after, List<Change> changes) {
        for (String field : Sets.union(before.keySet(), after.keySet())) {
            if (!Objects.equals(before.get(field), after.get(field))) {
                changes.add(new Change(subject, name, field, before.get(field), after.get(field)));
            }
        }
    }

    private static Map<String, String> fieldsOf(NodeState node) {
        Map<String, String> fields =
                Notation.fields(node.withAttributes(Map.of()).effective());
        addAttributes(node.attributes(), fields);
        fields.put("suspect", Boolean.toString(node.suspicion().isSuspect()));
        fields.put("abilities", node.abilities().toString());
        fields.put(
                "liveness",
                node.health().fenced() ? "fenced" : Words.of(node.health().liveness()));
        return fields;
    }

    private static Map<String, String> fieldsOf(WorkloadState workload) {
        Map<String, String> fields = Notation.fields(workload.spec());
        fields.remove("recovery");
        addAttributes(workload.attributes(), fields);
        fields.putAll(Notation.fields(workload.spec().recovery()));
        fields.put("status", Words.of(workload.status()));
        fields.put("bannedFrom", workload.bans().toString());
        return fields;
    }

    private static Map<String, String> fieldsOf(ReservationState reservation) {
        Map<String, String> fields = Notation.fields(reservation.spec());
        fields.computeIfPresent(
                "nodes", (key, listed) -> requireNonNullElse(reservation.spec().where(), listed));
        fields.compute("for", (key, none) -> reservation.spec().group());
        fields.keySet().removeAll(List.of("where", "group"));
        fields.put("window", Figures.time(reservation.fromMs()) + " to " + Figures.time(reservation.untilMs()));
        fields.put("open", Boolean.toString(reservation.open()));
        return fields;
    }

    private static Map<String, String> fieldsOf(Hold hold) {
        return ImmutableMap.of(
                "for",
                hold.holder().toString(),
                "nodes",
                hold.nodes().stream().distinct().toList().toString(),
                "from",
                hold.fromMs() == null ? "unknown" : Figures.time(hold.fromMs()));
    }

    private static void addAttributes(Map<String, Attribute> attributes, Map<String, String> fields) {
        Attribute.values(attributes).forEach((name, value) -> fields.put("attribute " + name, value));
    }

    /** Null for an instance that is not wanted. */
    private @Nullable String placeOf(InstanceState instance) {
        InstanceState.Copy copy = instance.copy();
        if (copy != null) {
            boolean earlier = requireNonNull(workloads.get(instance.id().workload())).earlierRuns().stream()
                    .anyMatch(run ->
                            Allocation.revisionOf(run) == copy.allocation().revision());
            return (copy.condition().isOver() ? Words.of(copy.condition()) + " on " : "on ")
                    + copy.node()
                    + listed(copy.allocation())
                    + switch (instance.role().step()) {
                        case UNPROMOTED, UNCHECKED -> "";
                        case PROMOTED -> " as a primary";
                        case PROMOTING -> ", being promoted";
                        case DEMOTING -> ", being demoted";
                        case STRAY -> " as a stray";
                    }
                    + (earlier ? " with an earlier run" : "");
        }
        if (instance.stoppingCopy() != null) {
            return (instance.isStuck() ? "stuck on " : "stopping on ")
                    + instance.stoppingCopy().node()
                    + listed(instance.stoppingCopy().allocation());
        }
        return switch (instance.seat().stage()) {
            case WAITING -> "waiting";
            case PLACED ->
                (instance.past()
                                        .failures()
                                        .delaysStartOn(
                                                requireNonNull(instance.seat().node()))
                                ? "backing off on "
                                : "due on ")
                        + instance.seat().node()
                        + listed(instance.seat().allocation());
            case FINISHED -> "finished";
            case CANCELLED -> "cancelled";
            case TIMED_OUT -> "timed out";
            case GIVEN_UP -> "given up";
            case IDLE -> null;
        };
    }

    /** All of them, as a change of any one is a difference. */
    private static String listed(Allocation allocation) {
        return allocation.devices().isEmpty() ? "" : " " + allocation.devices();
    }
}
