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
        return new Orders(epoch, known, unknown);
    }

    private static Order order(NodeDecisions.Latest latest) {
        dev.berth.schemas.avro.Decision decision = latest.decision();
        if (decision.getAction() == Action.START) {
            return start(decision);
        }
        dev.berth.schemas.avro.Decision before = latest.before();
        boolean endsIt = before != null
                && before.getAction() == Action.START
                && before.getGeneration().equals(decision.getGeneration());
        return Order.Stop.builder(instance(decision), decision.getGeneration())
                .migrateTo(decision.getLive() ? decision.getTo() : null)
                .awaited(decision.getAwaited())
                .adoptable(decision.getReason() == Reason.LOST && decision.getTo() == null && !decision.getAwaited())
                .ends(endsIt ? start(requireNonNull(before)) : null)
                .build();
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
                .setAbilities(inventory.abilities().stream()
                        .map(ability -> ability.name().toLowerCase(Locale.ROOT))
                        .sorted()
                        .toList())
                .build();
    }

    static Ack ack(HostSettings host, Instance instance, long generation, Outcome outcome, AckDetail detail) {
        return Ack.newBuilder()
                .setPool(host.pool())
                .setNode(host.node())
                .setWorkload(instance.workload())
                .setInstance(instance.number())
                .setGeneration(generation)
                .setOutcome(AckOutcome.valueOf(outcome.name()))
                .setCause(detail.cause())
                .setOutput(detail.output())
                .setHard(detail.hard())
                .build();
    }

    private static Order.Start start(dev.berth.schemas.avro.Decision decision) {
        return Order.Start.builder(instance(decision), decision.getGeneration())
                .run(run(decision.getRun()))
                .demand(decision.getDemand())
                .adopted(decision.getReason() == Reason.ADOPTED)
                .migrateFrom(decision.getLive() ? decision.getFrom() : null)
                .fenceEpoch(decision.getFenceEpoch())
                .after(decision.getAfter())
                .frozen(decision.getFrozen())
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
                    Map.of(),
                    null);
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
        return run.getOcf() != null
                ? new Run.Ocf(
                        run.getOcf(), run.getParams(), Maps.transformValues(run.getTimeoutsMs(), Duration::ofMillis))
                : new Run.Command(run.getCommand(), run.getEnv(), run.getCwd());
    }
}
