package dev.berth.replay.whatif;

import com.google.common.collect.Iterables;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Ack;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Role;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one history's hosts have been told, and have yet to confirm. */
final class UnconfirmedDecisions {
    enum State {
        STARTING,
        RUNNING,
        STOPPING
    }

    /** {@code startedMs} is when its start was published. {@code changing} is a role that it has yet to confirm. */
    record Copy(
            String node,
            long startedMs,
            State state,
            @Nullable Role changing) {
        Copy(String node, long startedMs, State state) {
            this(node, startedMs, state, null);
        }

        Copy in(State next) {
            return new Copy(node, startedMs, next, next == State.STOPPING ? null : changing);
        }

        Copy changingTo(@Nullable Role role) {
            return new Copy(node, startedMs, state, role);
        }

        /** What its host is yet to say, if anything. */
        Ack.@Nullable Outcome owed() {
            return switch (state) {
                case STARTING -> Ack.Outcome.STARTED;
                case STOPPING -> Ack.Outcome.STOPPED;
                case RUNNING ->
                    changing == null ? null : changing == Role.PROMOTED ? Ack.Outcome.PROMOTED : Ack.Outcome.DEMOTED;
            };
        }

        boolean isLike(@Nullable Copy other) {
            return other != null && node.equals(other.node) && state == other.state && changing == other.changing;
        }
    }

    private final Map<InstanceId, Copy> copies = new HashMap<>();
    private final Map<InstanceId, Long> generations = new HashMap<>();
    private final Map<InstanceId, Long> roleSeqs = new HashMap<>();
    private final Map<String, Boolean> confirmsAsSet = new HashMap<>();
    private final Map<String, Boolean> confirmsAsReported = new HashMap<>();
    private final Set<String> outOfTouch = new HashSet<>();

    UnconfirmedDecisions(List<Entity> state) {
        for (NodeState node : Iterables.filter(state, NodeState.class)) {
            see(new NodeFact.NodeSet(node.spec()));
            see(new NodeFact.LivenessSet(node.spec().name(), node.health().isFine() ? Liveness.LIVE : Liveness.LOST));
            if (node.report() != null) {
                see(new NodeFact.NodeReported(node.report()));
            }
        }
        for (InstanceState instance : Iterables.filter(state, InstanceState.class)) {
            InstanceState.Copy copy = instance.copy();
            if (instance.stoppingCopy() != null) {
                generations.put(instance.id(), instance.stoppingCopy().generation());
                copies.put(
                        instance.id(),
                        new Copy(
                                instance.stoppingCopy().node(),
                                instance.stoppingCopy().sinceMs(),
                                State.STOPPING));
            } else if (copy != null) {
                generations.put(instance.id(), copy.generation());
                copies.put(
                        instance.id(),
                        new Copy(
                                copy.node(),
                                copy.sinceMs(),
                                copy.condition().awaitsAck() ? State.STARTING : State.RUNNING,
                                !instance.role().step().awaitsAck()
                                        ? null
                                        : instance.role().step().toldRole()));
                if (instance.role().step().awaitsAck()) {
                    roleSeqs.put(instance.id(), instance.role().toldSeq());
                }
            }
        }
    }

    @Nullable
    Copy copy(InstanceId id) {
        return copies.get(id);
    }

    /** The copy that the ack is about, or null if it is late or for another node. A stop has a number of its own. */
    @Nullable
    Copy subjectOf(Ack ack) {
        Copy copy = copies.get(ack.instance());
        if (copy == null || (ack.node() != null && !ack.node().equals(copy.node()))) {
            return null;
        }
        if (ack.outcome() == Ack.Outcome.PROMOTED || ack.outcome() == Ack.Outcome.DEMOTED) {
            return copy.owed() == ack.outcome()
                            && (ack.generation() == null || ack.generation().equals(roleSeqs.get(ack.instance())))
                    ? copy
                    : null;
        }
        long current = generations.getOrDefault(ack.instance(), 0L);
        long given = ack.generation() == null ? current : ack.generation();
        return given == current || (given > current && copy.state() == State.STOPPING) ? copy : null;
    }

    boolean canAnswer(String node) {
        return !outOfTouch.contains(node);
    }

    /** In an order that depends on nothing else. */
    List<InstanceId> unconfirmed() {
        return copies.entrySet().stream()
                .filter(copy -> copy.getValue().owed() != null)
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(InstanceId::workload).thenComparing(InstanceId::number))
                .toList();
    }

    /** Tells {@code changed} of each instance whose copy may now be owed another answer. */
    void see(List<Entry> entries, Consumer<InstanceId> changed) {
        for (Entry entry : entries) {
            Event event = entry.event();
            if (event instanceof Decision.Start start) {
                State state =
                        confirms(start.node()) && start.reason() != Reason.ADOPTED ? State.STARTING : State.RUNNING;
                copies.putIfAbsent(start.instance(), new Copy(start.node(), entry.timeMs(), state));
                generations.put(start.instance(), entry.seq());
                changed.accept(start.instance());
            } else if (event instanceof Decision.Stop stop) {
                copies.computeIfPresent(stop.instance(), (id, copy) -> stop.awaited() ? copy.in(State.STOPPING) : null);
                changed.accept(stop.instance());
            } else if (event instanceof Decision.RoleChange change) {
                copies.computeIfPresent(
                        change.instance(),
                        (id, copy) -> copy.changingTo(confirms(change.node()) ? change.role() : null));
                roleSeqs.put(change.instance(), entry.seq());
                changed.accept(change.instance());
            } else if (event instanceof HostFact.RoleConfirmed confirmed) {
                copies.computeIfPresent(confirmed.instance(), (id, copy) -> copy.changingTo(null));
                changed.accept(confirmed.instance());
            } else if (event instanceof HostFact.StartConfirmed confirmed) {
                copies.computeIfPresent(confirmed.instance(), (id, copy) -> copy.in(State.RUNNING));
                changed.accept(confirmed.instance());
            } else if (event instanceof HostFact.StopConfirmed confirmed) {
                copies.remove(confirmed.instance());
                changed.accept(confirmed.instance());
            } else if (event instanceof InstanceFact.Adopted adopted) {
                // It may be told to stop before any start announces it.
                copies.put(adopted.instance(), new Copy(adopted.node(), entry.timeMs(), State.RUNNING));
                generations.put(adopted.instance(), entry.seq());
            } else if (event instanceof InstanceFact.Forgotten forgotten) {
                generations.remove(forgotten.instance());
                roleSeqs.remove(forgotten.instance());
            } else if (event instanceof NodeFact fact) {
                see(fact);
                if (fact instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LIVE) {
                    unconfirmed().forEach(changed);
                }
            }
        }
    }

    private boolean confirms(String node) {
        return confirmsAsSet.getOrDefault(node, confirmsAsReported.getOrDefault(node, false));
    }

    private void see(NodeFact fact) {
        if (fact instanceof NodeFact.NodeSet set) {
            confirmsAsSet.compute(set.node(), (node, before) -> set.spec().confirms());
        } else if (fact instanceof NodeFact.NodeReported reported) {
            confirmsAsReported.put(reported.node(), reported.report().confirms());
        } else if (fact instanceof NodeFact.NodeRemoved) {
            confirmsAsSet.remove(fact.node());
            confirmsAsReported.remove(fact.node());
            outOfTouch.remove(fact.node());
        } else if (fact instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LIVE) {
            outOfTouch.remove(fact.node());
        } else if (fact instanceof NodeFact.LivenessSet || fact instanceof NodeFact.NodeFenced) {
            outOfTouch.add(fact.node());
        }
    }
}
