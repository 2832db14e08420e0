package dev.berth.core.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Abilities;
import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Role;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A node's agent: it keeps the latest decision for each instance, acts on those when it can, and fences itself. */
final class Host {
    static final Duration LEASE = Duration.ofMinutes(8);

    /** What it has done about a decision, and would say again if asked. */
    private record Done(long seq, Ack ack) {}

    private final String name;
    private final Map<InstanceId, Entry> told = new LinkedHashMap<>();
    private final Map<InstanceId, Done> done = new LinkedHashMap<>();
    private final Map<InstanceId, Decision.Start> running = new LinkedHashMap<>();
    private final Map<InstanceId, Entry> roleTold = new LinkedHashMap<>();
    private final Map<InstanceId, Ack> roleDone = new HashMap<>();
    private final Set<InstanceId> primaries = new HashSet<>();
    private final Set<InstanceId> declared = new HashSet<>();
    private final Abilities abilities;
    private CapacityReport stock;
    private long epoch = 1;
    private @Nullable Long cutOffAtMs;

    Host(CapacityReport stock) {
        this.name = stock.node();
        this.abilities = stock.abilities();
        this.stock = stock;
    }

    CapacityReport report() {
        return new CapacityReport(
                name,
                stock.capacity(),
                stock.labels(),
                stock.metrics(),
                true,
                LEASE,
                epoch,
                abilities,
                null,
                List.of());
    }

    void measure(CapacityReport report) {
        stock = report;
    }

    void tell(InstanceId instance, Entry decision) {
        if (decision.event() instanceof Decision.RoleChange) {
            roleTold.put(instance, decision);
            return;
        }
        told.put(instance, decision);
        if (!(decision.event() instanceof Decision.Start start && start.reason() == Reason.ADOPTED)) {
            roleTold.remove(instance);
        }
    }

    /** It was one before the scheduler knew of it. */
    void adoptPrimary(InstanceId instance) {
        primaries.add(instance);
    }

    /** The scheduler knows that it is one. */
    void declarePrimary(InstanceId instance) {
        adoptPrimary(instance);
        declared.add(instance);
    }

    Set<InstanceId> primaries() {
        return primaries;
    }

    /** Gives its new acks of promotions and demotions. It begins only the promotions of its present epoch. */
    List<Ack> changeRoles(@Nullable Random faults, Consumer<Entry> afterPromotion) {
        List<Ack> acks = new ArrayList<>();
        roleTold.forEach((instance, entry) -> {
            Decision.RoleChange change = (Decision.RoleChange) entry.event();
            boolean promotes = change.role() == Role.PROMOTED;
            Ack ack = new Ack(instance, promotes ? Ack.Outcome.PROMOTED : Ack.Outcome.DEMOTED, entry.seq(), name);
            if (ack.equals(roleDone.get(instance))) {
                acks.addAll(faults == null ? List.of(ack) : List.of());
            } else if ((faults == null || faults.nextInt(4) != 0)
                    && (!promotes || (runs(instance) && change.epoch() == epoch))) {
                if (!promotes) {
                    primaries.remove(instance);
                } else if (primaries.add(instance)) {
                    afterPromotion.accept(entry);
                }
                roleDone.put(instance, ack);
                acks.add(ack);
            }
        });
        return acks;
    }

    /** True if it ran. */
    @CanIgnoreReturnValue
    private boolean end(InstanceId instance) {
        if (primaries.remove(instance)) {
            // An announcement that begins it again also has its role.
            roleDone.remove(instance);
        }
        declared.remove(instance);
        return running.remove(instance) != null;
    }

    boolean runs(InstanceId instance) {
        return running.containsKey(instance);
    }

    Set<InstanceId> running() {
        return running.keySet();
    }

    boolean isReachable() {
        return cutOffAtMs == null;
    }

    Liveness liveness(long nowMs) {
        long silentMs = cutOffAtMs == null ? 0 : nowMs - cutOffAtMs;
        return silentMs >= LEASE.toMillis()
                ? Liveness.LOST
                : silentMs >= LEASE.toMillis() / 2 ? Liveness.SILENT : Liveness.LIVE;
    }

    void setReachable(boolean reachable, long nowMs) {
        if (reachable && liveness(nowMs) == Liveness.LOST) {
            stopFenceWork();
            epoch++;
        }
        cutOffAtMs = reachable ? null : requireNonNullElse(cutOffAtMs, nowMs);
    }

    /** As late as an agent may: a quarter of a lease after the lease ran out. */
    void keepLease(long nowMs) {
        if (cutOffAtMs != null && nowMs - cutOffAtMs >= LEASE.toMillis() * 5 / 4) {
            stopFenceWork();
        }
    }

    private void stopFenceWork() {
        List.copyOf(running.values()).stream()
                .filter(start -> start.fenceEpoch() != 0)
                .forEach(start -> end(start.instance()));
    }

    void powerOff() {
        running.keySet().forEach(done::remove);
        running.clear();
        primaries.clear();
        epoch++;
    }

    /** Gives its new acks. Without {@code faults} it is quick, fails at nothing and repeats every ack. */
    List<Ack> act(@Nullable Random faults, boolean failing) {
        List<Ack> acks = new ArrayList<>();
        told.forEach((instance, entry) -> {
            Done last = done.get(instance);
            Ack.Outcome outcome = faults != null && faults.nextInt(4) == 0
                    ? null
                    : next(
                            instance,
                            entry,
                            last != null && last.seq() == entry.seq(),
                            faults == null
                                    ? 100
                                    : faults.nextInt(failing && entry.event() instanceof Decision.Start ? 20 : 100));
            if (outcome != null) {
                long generation = entry.event() instanceof Decision.Stop stop ? stop.generation() : entry.seq();
                boolean hard = failing && outcome == Ack.Outcome.FAILED && generation % 7 == 0;
                done.put(
                        instance,
                        new Done(
                                entry.seq(),
                                new Ack(
                                        instance,
                                        outcome,
                                        generation,
                                        name,
                                        hard ? new Diagnosis("not installed", null) : Diagnosis.NONE,
                                        hard)));
            }
            if (outcome != null || (faults == null && last != null)) {
                acks.add(requireNonNull(done.get(instance)).ack());
            }
        });
        return acks;
    }

    private Ack.@Nullable Outcome next(InstanceId instance, Entry entry, boolean seen, int roll) {
        if (!(entry.event() instanceof Decision.Start start)) {
            if (runs(instance) && roll < (seen ? 70 : 10)) {
                return Ack.Outcome.STUCK;
            }
            // An agent goes on trying a stop that is stuck, so it also says when the copy has gone some other way.
            boolean wasStuck = seen && requireNonNull(done.get(instance)).ack().outcome() == Ack.Outcome.STUCK;
            return end(instance) || !seen || wasStuck ? Ack.Outcome.STOPPED : null;
        }
        if (start.frozen()) {
            return running.computeIfPresent(instance, (id, before) -> start) == null || seen
                    ? null
                    : Ack.Outcome.STARTED;
        }
        if (seen ? !runs(instance) : start.fenceEpoch() != 0 && start.fenceEpoch() != epoch) {
            return null;
        }
        if (roll < (seen ? 4 : 10)) {
            end(instance);
            return roll == 0 ? Ack.Outcome.FINISHED : Ack.Outcome.FAILED;
        }
        if (!seen && start.reason() != Reason.ADOPTED) {
            end(instance);
        }
        if (!seen && !declared.contains(instance) && !roleTold.containsKey(instance)) {
            primaries.remove(instance);
        }
        running.put(instance, start);
        return seen ? null : Ack.Outcome.STARTED;
    }
}
