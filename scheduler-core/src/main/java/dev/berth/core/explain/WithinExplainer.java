package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.report.Finding;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.rule.WithinRule;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Which value of its {@code within} label a workload gets, or why a gang gets none. */
public final class WithinExplainer {
    private static final int SHOWN = 3;
    private static final String TOPIC = "Within";

    /** The nodes with one value. They have {@code room} for so many of its instances now, and for the {@code most} if empty, without the nodes and devices that are {@code outOfUse}. */
    public record Domain(String value, long room, long most, List<String> outOfUse) {
        String remark(int instances) {
            return !outOfUse.isEmpty()
                    ? " while " + Figures.some(outOfUse) + (outOfUse.size() == 1 ? " is" : " are") + " out of use"
                    : most < instances ? " and is too small" : "";
        }
    }

    /** The {@code nearest} come first, and those that could never take the gang last. */
    public record NoneFits(String label, int instances, List<Domain> nearest) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            Domain first = nearest.get(0);
            return "no one " + label + " has room for all " + instances + "; the nearest is " + first.value
                    + ", with room for "
                    + first.room + " (" + (instances - first.room) + " short)"
                    + (first.outOfUse.isEmpty() ? "" : first.remark(instances))
                    + nearest.stream()
                            .skip(1)
                            .map(it -> "; " + it.value + " has room for " + it.room
                                    + (first.most >= instances || !it.outOfUse.isEmpty() ? it.remark(instances) : ""))
                            .collect(Collectors.joining())
                    + (first.most < instances ? "; none would be large enough even if it were empty" : "");
        }
    }

    /** This placement settled the value, which had {@code room} for so many. Of the values, {@code fitting} had room for all. */
    public record Opened(String label, String value, long room, int instances, int fitting, boolean tightest)
            implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            String all = "all " + instances;
            return label + " " + value
                    + (room < instances
                            ? ", which had room for " + room + " of its " + Figures.count(instances, "instance")
                            : fitting == 1
                                    ? ", the only one with room for " + all
                                    : (tightest ? ", the tightest of " : ", one of ") + fitting + " with room for "
                                            + all)
                    + "; the others follow it there";
        }
    }

    /** Of the instances that have the value, {@code first} has had its place the longest. */
    public record Joined(String label, String value, String first) implements Finding {
        @Override
        public String topic() {
            return TOPIC;
        }

        @Override
        public String detail() {
            return label + " " + value + ", where " + first + " already was";
        }
    }

    private WithinExplainer() {}

    static boolean isOpenGang(Pool pool, Workload workload) {
        return workload.spec().gang() && WithinRule.isOpen(pool, workload);
    }

    /** Each value that a node open to the instance has, the nearest to taking all that wait first. */
    static List<Domain> domains(Pool pool, Instance instance) {
        Workload workload = instance.workload();
        Candidacy candidacy = Candidacy.of(pool, instance);
        Map<String, List<Node>> allowed = WithinRule.byValue(workload, candidacy);
        Map<String, Long> room = WholeFitRule.roomByValue(
                pool,
                workload,
                allowed.values().stream()
                        .flatMap(List::stream)
                        .mapToInt(Node::slot)
                        .filter(candidacy::fitsOn));
        Map<String, Long> most = Maps.transformValues(
                allowed,
                nodes -> nodes.stream()
                        .mapToLong(node -> timesIfEmpty(node, workload))
                        .sum());
        ListMultimap<String, String> outOfUse = ArrayListMultimap.create();
        for (Node node : pool.nodes().inNameOrder()) {
            if (!pool.nodes().isActive(node.slot())) {
                outOfUse.put(valueOf(node, workload), node.name());
            } else if (node.hasBrokenDevices()) {
                node.spec().eachDevice().stream()
                        .filter(DeviceSpec::broken)
                        .forEach(device -> outOfUse.put(valueOf(node, workload), device.id() + " of " + node.name()));
            }
        }
        return most.entrySet().stream()
                .map(it -> new Domain(
                        it.getKey(),
                        room.getOrDefault(it.getKey(), 0L),
                        it.getValue(),
                        List.copyOf(outOfUse.get(it.getKey()))))
                .sorted(Comparator.comparing((Domain it) -> it.most < workload.waitingCount())
                        .thenComparingLong(it -> -it.room)
                        .thenComparing(Domain::value))
                .toList();
    }

    /** Empty for a node without the label. */
    static String valueOf(Node node, Workload workload) {
        return requireNonNullElse(
                WithinRule.valueOf(node, requireNonNull(workload.spec().within())), "");
    }

    private static long timesIfEmpty(Node node, Workload workload) {
        Demand demand = workload.demand();
        long times = demand.couldEverFit(node.slot())
                ? requireNonNullElse(workload.spec().maxPerNode(), Integer.MAX_VALUE)
                : 0;
        for (int i = 0; i < demand.size(); i++) {
            times = Math.min(times, demand.column(i).limit(node.slot()) / demand.amount(i));
        }
        NodeDevices devices = node.devices();
        return devices == null
                ? times
                : Math.min(times, devices.layout().empty().times(demand));
    }

    /** Empty unless it is of a gang that no value has room for. */
    static Optional<NoneFits> ofWait(Pool pool, Instance instance) {
        Workload gang = instance.workload();
        List<Domain> domains = isOpenGang(pool, gang) ? domains(pool, instance) : List.of();
        return domains.isEmpty() || domains.stream().anyMatch(it -> it.room >= gang.waitingCount())
                ? Optional.empty()
                : Optional.of(new NoneFits(
                        requireNonNull(gang.spec().within()),
                        gang.waitingCount(),
                        domains.stream().limit(SHOWN).toList()));
    }

    /** On the state just before it is placed on the node. */
    static Optional<Finding> ofStart(Pool pool, Instance instance, Node node) {
        Workload workload = instance.workload();
        String label = workload.spec().within();
        if (label == null) {
            return Optional.empty();
        }
        String value = valueOf(node, workload);
        if (!WithinRule.isOpen(pool, workload)) {
            return Streams.stream(workload.placed())
                    .filter(other -> valueOf(other.node(), workload).equals(value))
                    .min(Comparator.comparingLong(other -> other.state().seat().sinceSeq()))
                    .map(first -> new Joined(label, value, first.id().toString()));
        }
        int wanted = workload.waitingCount();
        List<Domain> domains = domains(pool, instance);
        List<Domain> fitting = domains.stream().filter(it -> it.room >= wanted).toList();
        return domains.stream()
                .filter(it -> wanted > 1 && it.value.equals(value))
                .findFirst()
                .map(taken -> new Opened(
                        label,
                        value,
                        taken.room,
                        wanted,
                        fitting.size(),
                        workload.spec().gang() && fitting.stream().allMatch(it -> it.room >= taken.room)));
    }
}
