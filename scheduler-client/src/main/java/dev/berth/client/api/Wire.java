package dev.berth.client.api;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.berth.client.live.NodeDecisions;
import dev.berth.schemas.avro.Ack;
import dev.berth.schemas.avro.AckOutcome;
import dev.berth.schemas.avro.Action;
import dev.berth.schemas.avro.CapacityReport;
import dev.berth.schemas.avro.Reason;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** This package's types, to and from Avro. */
final class Wire {
    private Wire() {}

    static Orders orders(long epoch, NodeDecisions.Snapshot read) {
        SortedMap<Instance, Order> known = new TreeMap<>();
        read.known().stream().map(Wire::order).forEach(order -> known.put(order.instance(), order));
        SortedSet<Instance> unknown = new TreeSet<>();
        read.unknown().forEach(it -> unknown.add(new Instance(it.workload(), it.number())));
        SortedMap<String, Resource> resources = new TreeMap<>();
        read.resources().forEach(it -> resources.put(it.getWorkload(), resource(it)));
        return new Orders(epoch, known, unknown, resources);
    }

    private static Order order(NodeDecisions.Latest latest) {
        dev.berth.schemas.avro.Decision decision = latest.decision();
        if (decision.getAction() != Action.STOP) {
            return start(decision);
        }
        dev.berth.schemas.avro.Decision before = latest.before();
        boolean endsIt = before != null
                && before.getAction() != Action.STOP
                && before.getGeneration().equals(decision.getGeneration());
        return Order.Stop.builder(instance(decision), decision.getGeneration())
                .migrateTo(decision.getLive() ? decision.getTo() : null)
                .awaited(decision.getAwaited())
                .adoptable(decision.getReason() == Reason.LOST && decision.getTo() == null && !decision.getAwaited())
                .ends(endsIt ? start(requireNonNull(before)) : decision.getRun() != null ? start(decision) : null)
                .stray(decision.getReason() == Reason.STRAY)
                .build();
    }

    private static Resource resource(dev.berth.schemas.avro.Decision decision) {
        dev.berth.schemas.avro.Resource resource = decision.getResource();
        return new Resource(
                decision.getWorkload(),
                ocf(decision.getRun()),
                copies(decision),
                resource.getOnly(),
                resource.getNever(),
                resource.getPeers().stream()
                        .map(it -> new Resource.Peer(
                                it.getInstance(),
                                it.getNode(),
                                Resource.State.valueOf(it.getState().name()),
                                it.getLost()))
                        .toList(),
                resource.getAttributes().stream()
                        .filter(it -> (it.getNode() == null) != (it.getWorkload() == null))
                        .map(it -> new Attribute(
                                it.getNode(), it.getWorkload(), it.getName(), it.getValue(), it.getForever()))
                        .toList());
    }

    private static @Nullable Clone copies(dev.berth.schemas.avro.Decision decision) {
        dev.berth.schemas.avro.Clone copies = decision.getCopies();
        return copies == null ? null : new Clone(copies.getMax(), copies.getNodeMax(), copies.getPromotedMax());
    }

    private static @Nullable Gang gang(dev.berth.schemas.avro.Decision decision) {
        dev.berth.schemas.avro.Gang gang = decision.getGang();
        return gang == null ? null : new Gang(gang.getSize(), gang.getRank(), gang.getLeader(), gang.getPeers());
    }

    static CapacityReport report(HostSettings host, Inventory inventory, Duration lease, long epoch) {
        return CapacityReport.newBuilder()
                .setPool(host.pool())
                .setNode(host.node())
                .setCapacity(inventory.capacity())
                .setLabels(inventory.labels())
                .setMetrics(inventory.metrics())
                .setConfirms(true)
                .setLeaseMs(lease.toMillis())
                .setEpoch(epoch)
                .setAgent(host.agent())
                .setDevices(inventory.devices().stream()
                        .map(it -> new dev.berth.schemas.avro.Device(
                                it.id(), null, it.capacity(), it.labels(), it.broken()))
                        .toList())
                .setAbilities(inventory.abilities().stream()
                        .map(ability -> ability.name().toLowerCase(Locale.ROOT))
                        .sorted()
                        .toList())
                .build();
    }

    static Ack ack(HostSettings host, Instance instance, long generation, Outcome outcome, AckDetail detail) {
        return ack(host, instance)
                .setGeneration(generation)
                .setOutcome(AckOutcome.valueOf(outcome.name()))
                .setCause(detail.cause())
                .setOutput(detail.output())
                .setHard(detail.hard())
                // For the default, Avro would load a class that it trusts only once a serde has been made.
                .setAttributes(List.of())
                .build();
    }

    static Ack ack(HostSettings host, Instance writer, List<Attribute> attributes) {
        return ack(host, writer)
                .setOutcome(AckOutcome.ATTRIBUTES)
                .setAttributes(attributes.stream()
                        .map(it -> new dev.berth.schemas.avro.Attribute(
                                it.node(), it.workload(), it.name(), it.value(), it.forever()))
                        .toList())
                .build();
    }

    private static Ack.Builder ack(HostSettings host, Instance instance) {
        return Ack.newBuilder()
                .setPool(host.pool())
                .setNode(host.node())
                .setWorkload(instance.workload())
                .setInstance(instance.number());
    }

    /** Any decision but a start is about a copy that may be there already. */
    private static Order.Start start(dev.berth.schemas.avro.Decision decision) {
        boolean isStart = decision.getAction() == Action.START;
        return Order.Start.builder(instance(decision), decision.getGeneration())
                .run(run(decision.getRun()))
                .demand(decision.getDemand())
                .adopted(!isStart || decision.getReason() == Reason.ADOPTED)
                .migrateFrom(isStart && decision.getLive() ? decision.getFrom() : null)
                .fenceEpoch(decision.getFenceEpoch())
                .after(decision.getAfter())
                .frozen(decision.getFrozen())
                .role(decision.getPromoted() ? Role.PROMOTED : Role.UNPROMOTED)
                .roleSeq(decision.getRoleSeq())
                .roleEpoch(decision.getRoleEpoch())
                .copies(copies(decision))
                .devices(decision.getDevices())
                .cards(decision.getCards())
                .gang(gang(decision))
                .build();
    }

    static dev.berth.schemas.avro.Run run(Run run) {
        if (run instanceof Run.Ocf ocf) {
            return new dev.berth.schemas.avro.Run(
                    ocf.agent(),
                    ocf.params(),
                    null,
                    Map.copyOf(Maps.transformValues(ocf.timeouts(), Duration::toMillis)),
                    Map.of(),
                    null,
                    Map.copyOf(Maps.transformValues(ocf.intervals(), Duration::toMillis)),
                    null);
        }
        if (run instanceof Run.Systemd systemd) {
            return dev.berth.schemas.avro.Run.newBuilder()
                    .setSystemd(systemd.unit())
                    .build();
        }
        Run.Command command = (Run.Command) run;
        return new dev.berth.schemas.avro.Run(
                null, Map.of(), command.argv(), Map.of(), command.env(), command.cwd(), Map.of(), null);
    }

    private static Instance instance(dev.berth.schemas.avro.Decision decision) {
        return new Instance(decision.getWorkload(), decision.getInstance());
    }

    private static @Nullable Run run(dev.berth.schemas.avro.@Nullable Run run) {
        if (run == null) {
            return null;
        }
        if (run.getSystemd() != null) {
            return new Run.Systemd(run.getSystemd());
        }
        return run.getOcf() != null ? ocf(run) : new Run.Command(run.getCommand(), run.getEnv(), run.getCwd());
    }

    private static Run.Ocf ocf(dev.berth.schemas.avro.Run run) {
        return new Run.Ocf(
                run.getOcf(),
                run.getParams(),
                Maps.transformValues(run.getTimeoutsMs(), Duration::ofMillis),
                Maps.transformValues(run.getIntervalsMs(), Duration::ofMillis));
    }
}
