package dev.berth.replay.journal;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Input;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.LivenessChange;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadPatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What an input asked or told, in a few words. */
public final class InputSummaries {
    private static final int MOST_GROUPS = 4;
    private static final int LONGEST_VALUE = 40;

    private final List<String> parts = new ArrayList<>();

    private InputSummaries() {}

    /** A try that is refused never begins, since a fencer runs no device without leave. */
    static String ofRefused(Request request) {
        return new InputSummaries()
                .request(
                        request,
                        it -> it.stage() == FenceTry.Stage.BEGUN
                                ? "fencer " + it.fencer() + " asked for a turn to fence " + it.node()
                                : it.describe());
    }

    public static String of(Input input) {
        if (input instanceof CapacityReport report) {
            List<String> broken = report.devices().stream()
                    .filter(DeviceSpec::broken)
                    .flatMap(device -> device.ids().stream())
                    .toList();
            return report.node() + " reported "
                    + (broken.isEmpty() ? "its capacity" : Figures.some(broken) + " broken");
        }
        if (input instanceof Ack ack) {
            return new InputSummaries().ack(ack);
        }
        if (input instanceof LivenessChange change) {
            InputSummaries summary = new InputSummaries();
            summary.grouped("", "", change.nodes().entrySet(), Map.Entry::getKey, node -> switch (node.getValue()) {
                case LIVE -> " reported again";
                case SILENT -> " sent no report for half a lease";
                case LOST -> " sent no report for a whole lease";
            });
            return String.join("; ", summary.parts);
        }
        return input instanceof Request request
                ? new InputSummaries().request(request, FenceTry::describe)
                : TimerSummaries.ANY;
    }

    private String ack(Ack ack) {
        String host = Objects.requireNonNullElse(ack.node(), "a host");
        if (ack.outcome() == Ack.Outcome.STRAY) {
            parts.add(host + " found " + ack.instance().workload() + " running without an order");
        } else if (ack.outcome() != Ack.Outcome.ATTRIBUTES || ack.attributes().isEmpty()) {
            parts.add(host + " reported " + ack.instance() + " as " + Words.of(ack.outcome()));
        }
        attributes(host + " set ", ack.attributes());
        return String.join("; ", parts);
    }

    private void attributes(String verb, List<Attribute> written) {
        grouped(
                verb + "attribute ",
                verb + "attributes ",
                written,
                it -> it.name() + " of " + Objects.requireNonNullElse(it.node(), it.workload()),
                it -> " to " + (it.value() == null ? "nothing" : Ascii.truncate(it.value(), LONGEST_VALUE, "...")));
    }

    private String request(Request request, Function<FenceTry, String> tried) {
        if (request.policy() != null) {
            list("set policy ", request.policy().keys().stream().map(Words::key).toList());
        }
        grouped(
                "set node ",
                "set nodes ",
                request.nodes(),
                NodeChange::name,
                node -> (node.mode() == null ? "" : " to " + Words.of(node.mode())) + marks(node.brokenDevices()));
        list("set reservation ", Lists.transform(request.reservations(), Reservation::name));
        grouped(
                "submit ",
                "submit ",
                request.workloads(),
                change -> change.spec().name(),
                change -> Boolean.TRUE.equals(change.stopped()) ? " as stopped" : "");
        grouped(
                "patch ",
                "patch ",
                request.patches(),
                WorkloadPatch::name,
                patch -> patch.keys().equals(Set.of(WorkloadKey.INSTANCES))
                                && patch.values().instances() instanceof InstanceCount.Fixed fixed
                        ? " to " + Figures.count(fixed.count(), "instance")
                        : "");
        list("remove ", request.removeWorkloads());
        list(request.removeNodes().size() == 1 ? "remove node " : "remove nodes ", request.removeNodes());
        list("remove reservation ", request.removeReservations());
        if (request.removePool()) {
            parts.add("remove the pool");
        }
        list("stop ", request.stop());
        list("start ", request.start());
        list("cancel ", Lists.transform(request.cancel(), InstanceId::toString));
        attributes("set ", request.attributes());
        grouped(
                "move ",
                "move ",
                request.moves(),
                move -> (move.role() == Role.PROMOTED ? "the primary of " : "")
                        + move.workload()
                        + (move.instance() == null ? "" : "/" + move.instance()),
                move -> move.to() == null ? "" : " to " + move.to());
        list("clear ", request.clear());
        request.fencing().stream().limit(MOST_GROUPS).forEach(it -> parts.add(tried.apply(it)));
        if (request.fencing().size() > MOST_GROUPS) {
            parts.add(request.fencing().size() - MOST_GROUPS + " more tries to fence");
        }
        list("lost ", request.lost());
        list("fenced ", request.fenced());
        grouped(
                "ack ",
                "ack ",
                request.acks(),
                ack -> ack.instance().toString(),
                ack -> " as " + Words.of(ack.outcome()));
        attributes(
                "set ",
                request.acks().stream()
                        .flatMap(ack -> ack.attributes().stream())
                        .toList());
        if (request.rebalanceMaxMoves() != null) {
            parts.add("rebalance");
        }
        return parts.isEmpty() ? "an empty step" : String.join("; ", parts);
    }

    private static String marks(@Nullable List<String> broken) {
        return broken == null
                ? ""
                : " with " + (broken.isEmpty() ? "no device" : Figures.some(broken)) + " marked broken";
    }

    private void list(String verb, List<String> names) {
        if (!names.isEmpty()) {
            parts.add(verb + Figures.some(names));
        }
    }

    /** Words after a list are read as true of all of it, so only names with the same ending share a list. */
    private <T> void grouped(
            String one, String many, Collection<T> items, Function<T, String> name, Function<T, String> ending) {
        if (items.isEmpty()) {
            return;
        }
        Map<String, List<String>> groups = new LinkedHashMap<>();
        items.forEach(item -> groups.computeIfAbsent(ending.apply(item), key -> new ArrayList<>())
                .add(name.apply(item)));
        int shown = 0;
        int others = 0;
        for (Map.Entry<String, List<String>> group : groups.entrySet()) {
            List<String> names = group.getValue();
            if (shown++ < MOST_GROUPS) {
                parts.add((names.size() == 1 ? one : many) + Figures.some(names) + group.getKey());
            } else {
                others += names.size();
            }
        }
        if (others > 0) {
            parts.add(many + others + " more");
        }
    }
}
