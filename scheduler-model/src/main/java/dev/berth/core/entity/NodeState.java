package dev.berth.core.entity;

import com.google.common.collect.ImmutableSortedMap;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code drainedBy} is the id of the request that has it drained, evacuated or removed. */
public record NodeState(
        NodeSpec spec,
        @Nullable CapacityReport report,
        Presence presence,
        boolean overloadNoted,
        Health health,
        Suspicion suspicion,
        @Nullable String drainedBy,
        Map<String, Attribute> attributes,
        FenceState fencing)
        implements Entity {
    public NodeState {
        attributes = ImmutableSortedMap.copyOf(attributes);
    }

    public enum Presence {
        PRESENT,
        LEAVING,
        /** Kept only for a host that reports, so that its next report does not undo the removal. */
        REMOVED
    }

    /**
     * Whether the node can be reached.
     *
     * @param sinceMs when its liveness last changed
     * @param fenced an operator or a fencer has vouched that it is off, and it has not come back since
     * @param fencedSeq when it was last fenced, or 0: whatever was started before that has ended
     * @param lostSeq when it was last lost, or 0: self-fencing work that was started before that has been stopped by its agent
     */
    public record Health(Liveness liveness, long sinceMs, boolean fenced, long fencedSeq, long lostSeq) {
        public static final Health FINE = new Health(Liveness.LIVE, 0, false, 0, 0);

        public boolean isLost() {
            return fenced || liveness == Liveness.LOST;
        }

        public boolean isFine() {
            return !fenced && liveness == Liveness.LIVE;
        }
    }

    /** One that nobody has set anything on. */
    public static NodeState blank(String name, @Nullable CapacityReport report, Presence presence) {
        return new NodeState(
                NodeSpec.blank(name),
                report,
                presence,
                false,
                Health.FINE,
                Suspicion.NONE,
                null,
                Map.of(),
                FenceState.NONE);
    }

    public NodeState withPresence(Presence next) {
        return new NodeState(spec, report, next, overloadNoted, health, suspicion, drainedBy, attributes, fencing);
    }

    public NodeState withOverloadNoted(boolean noted) {
        return new NodeState(spec, report, presence, noted, health, suspicion, drainedBy, attributes, fencing);
    }

    public NodeState withHealth(Health next) {
        return new NodeState(spec, report, presence, overloadNoted, next, suspicion, drainedBy, attributes, fencing);
    }

    public NodeState withSuspicion(Suspicion next) {
        return new NodeState(spec, report, presence, overloadNoted, health, next, drainedBy, attributes, fencing);
    }

    public NodeState withDrainedBy(@Nullable String request) {
        return new NodeState(spec, report, presence, overloadNoted, health, suspicion, request, attributes, fencing);
    }

    public NodeState withAttributes(Map<String, Attribute> next) {
        return new NodeState(spec, report, presence, overloadNoted, health, suspicion, drainedBy, next, fencing);
    }

    public NodeState withFencing(FenceState next) {
        return new NodeState(spec, report, presence, overloadNoted, health, suspicion, drainedBy, attributes, next);
    }

    public Abilities abilities() {
        return report == null ? Abilities.BASELINE : report.abilities();
    }

    /** The attributes, with the report laid over them, and what operators set over both. */
    public NodeSpec effective() {
        NodeMode mode = presence == Presence.PRESENT || spec.mode() == NodeMode.FROZEN ? spec.mode() : NodeMode.DRAIN;
        if (report == null && attributes.isEmpty() && mode == spec.mode()) {
            return spec.summed();
        }
        CapacityReport base =
                report != null ? report : new CapacityReport(spec.name(), Amounts.NONE, Map.of(), Map.of());
        return new NodeSpec(
                        spec.name(),
                        new Amounts(Patch.setting(spec.capacity().thousandths())
                                .applyTo(base.capacity().thousandths())),
                        spec.reserved(),
                        spec.overcommit(),
                        Patch.setting(spec.labels()).applyTo(overAttributes(base.labels(), Attribute::value)),
                        Patch.setting(spec.metrics()).applyTo(overAttributes(base.metrics(), Attribute::number)),
                        spec.accepts(),
                        mode,
                        Objects.requireNonNullElse(spec.confirms(), base.confirms()),
                        longer(spec.lease(), base.lease()),
                        DeviceSpec.overlay(base.devices(), spec.devices()),
                        spec.brokenDevices())
                .summed();
    }

    private <V> Map<String, V> overAttributes(Map<String, V> reported, Function<Attribute, @Nullable V> value) {
        if (attributes.isEmpty()) {
            return reported;
        }
        Map<String, V> all = new TreeMap<>(reported);
        attributes.forEach((name, attribute) -> all.computeIfAbsent(name, absent -> value.apply(attribute)));
        return all;
    }

    private static @Nullable Duration longer(@Nullable Duration a, @Nullable Duration b) {
        return a == null || (b != null && b.compareTo(a) > 0) ? b : a;
    }
}
