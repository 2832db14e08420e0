package dev.berth.core.history;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.HostFact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Request;
import dev.berth.core.report.FenceWait;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.Phase;
import dev.berth.core.report.PoolStatus;
import dev.berth.core.report.WorkloadUse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** After every pass of seeded random histories, the status says only what hosts were told and have answered. */
class StatusHistoriesTest {
    private static final int SEEDS = Integer.getInteger("berth.histories.seeds", 20);

    private final Set<Object> seen = new HashSet<>();

    @Test
    void theStatusTellsTheTruth() {
        for (Profile profile : Profile.values()) {
            for (long seed = 0; seed < SEEDS; seed++) {
                Player player = new Player();
                player.play(RandomHistory.of(profile, seed));
                Witness witness = new Witness();
                for (Pass pass : player.passes()) {
                    try {
                        witness.check(pass);
                    } catch (AssertionError e) {
                        throw new AssertionError(profile + " fails with seed " + seed + " at " + pass.entries(), e);
                    }
                }
            }
        }
        assertThat(seen).contains((Object[]) Phase.values()).contains(FenceWait.Cause.LOST, FenceWait.Cause.STUCK);
    }

    /** A start that no stop has followed, as the journal alone has it. */
    private record Started(String node, boolean confirmed, boolean over) {}

    private final class Witness {
        private final Engine engine = Engine.empty();
        private final Map<String, NodeState> nodes = new HashMap<>();
        private final Map<String, NodeUse> storedUse = new HashMap<>();
        private final Map<InstanceId, Started> started = new HashMap<>();
        private final Map<InstanceId, String> stopping = new HashMap<>();
        private final Set<InstanceId> stuck = new HashSet<>();

        void check(Pass pass) {
            Slice slice = engine.begin(pass.input(), pass.timeMs(), Integer.MAX_VALUE);
            nodes.clear();
            only(NodeState.class, pass.after())
                    .filter(node -> node.presence() != NodeState.Presence.REMOVED)
                    .forEach(node -> nodes.put(node.spec().name(), node));
            slice.entries().stream().map(Entry::event).forEach(this::hear);
            slice.nodeUse().forEach(use -> storedUse.put(use.node(), use));
            storedUse.keySet().retainAll(nodes.keySet());

            PoolStatus status = engine.status();
            List<InstanceState> instances =
                    only(InstanceState.class, pass.after()).toList();
            assertThat(storedUse.values()).as("the stored use").containsExactlyInAnyOrderElementsOf(status.nodes());
            for (WorkloadUse use : status.workloads()) {
                checkWorkload(
                        use,
                        instances.stream()
                                .filter(it -> it.id().workload().equals(use.workload()))
                                .toList());
            }
            for (NodeUse use : status.nodes()) {
                checkNode(use, instances);
                if (!status.policy().paused()
                        && (isLost(use.node()) || !use.awaitingFence().isEmpty())) {
                    checkFence(use, pass);
                }
            }
        }

        private void hear(Event event) {
            if (event instanceof Decision.Start start) {
                started.putIfAbsent(start.instance(), new Started(start.node(), !confirms(start.node()), false));
            } else if (event instanceof InstanceFact.Adopted adopted) {
                started.put(adopted.instance(), new Started(adopted.node(), true, false));
            } else if (event instanceof HostFact.StartConfirmed it) {
                started.put(it.instance(), new Started(it.node(), true, false));
            } else if (event instanceof HostFact.Ended ended) {
                started.put(ended.instance(), new Started(ended.node(), false, true));
                stuck.remove(ended.instance());
            } else if (event instanceof HostFact.Stuck it) {
                stuck.add(it.instance());
            } else if (event instanceof Decision.Stop stop) {
                started.remove(stop.instance());
                if (stop.awaited()) {
                    stopping.put(stop.instance(), stop.node());
                } else {
                    stuck.remove(stop.instance());
                }
            } else if (event instanceof HostFact.StopConfirmed it) {
                stopping.remove(it.instance());
                stuck.remove(it.instance());
            }
        }

        private void checkWorkload(WorkloadUse use, List<InstanceState> instances) {
            seen.addAll(use.states().phases());
            Multiset<String> up = HashMultiset.create();
            Multiset<String> healthy = HashMultiset.create();
            int counted = 0;
            for (InstanceState instance : instances) {
                Started start = started.get(instance.id());
                if (start != null
                        && !start.over()
                        && !stuck.contains(instance.id())
                        && (start.confirmed() || !confirms(start.node()))
                        && !isLost(start.node())
                        && !(confirms(start.node()) && instance.past().unconfirmed())
                        && instance.past().failures().inARow() < 2) {
                    up.add(start.node());
                    healthy.add(start.node(), node(start.node()).health().fencedSeq() == 0 ? 1 : 0);
                }
                boolean wanted = switch (instance.seat().stage()) {
                    case IDLE -> false;
                    case WAITING -> use.waiting() > 0;
                    default -> true;
                };
                counted += wanted || start != null || stopping.containsKey(instance.id()) ? 1 : 0;
            }
            Multiset<String> running = HashMultiset.create(use.running());
            assertThat(Multisets.difference(running, up))
                    .as("wrongly running: %s", use)
                    .isEmpty();
            assertThat(Multisets.difference(healthy, running))
                    .as("wrongly not running: %s", use)
                    .isEmpty();
            assertThat(use.states().of(Phase.RUNNING)).isEqualTo(running.size());
            assertThat(use.states().phases()).as("the states of %s", use).hasSize(counted);
            assertThat(use.stuck())
                    .isEqualTo(instances.stream()
                            .filter(it -> stuck.contains(it.id()))
                            .count());
        }

        private void checkNode(NodeUse use, List<InstanceState> instances) {
            Set<InstanceId> there = new HashSet<>();
            instances.stream()
                    .filter(it -> it.seat().stage() == InstanceState.Stage.PLACED
                            && use.node().equals(it.seat().node()))
                    .forEach(it -> there.add(it.id()));
            int placed = there.size();
            there.addAll(Maps.filterValues(
                            started, it -> !it.over() && it.node().equals(use.node()))
                    .keySet());
            there.addAll(Maps.filterValues(stopping, use.node()::equals).keySet());
            assertThat(use.instances()).as("the instances of %s", use).isEqualTo(there.size());
            assertThat(use.instances() - use.leaving()).isEqualTo(placed);
        }

        /** The step that is advised ends the wait, and nothing waits for it unannounced that time would not end. */
        private void checkFence(NodeUse use, Pass pass) {
            use.awaitingFence().forEach(wait -> seen.add(wait.cause()));
            Engine other = Engine.restore(pass.after());
            List<Entry> entries =
                    other.decide(Request.withId("").fenced(List.of(use.node())).build(), pass.timeMs());
            long released = entries.stream()
                    .map(entry -> entry.event() instanceof HostFact.Ended ended && ended.reason() == Reason.LOST
                            ? ended.instance()
                            : entry.event() instanceof HostFact.StopConfirmed it ? it.instance() : null)
                    .filter(Objects::nonNull)
                    .distinct()
                    .count();
            int waiting =
                    use.awaitingFence().stream().mapToInt(FenceWait::instances).sum();
            assertThat(released).as("what fenced releases on %s", use).isGreaterThanOrEqualTo(waiting);
            assertThat(released == 0 || waiting > 0 || pass.nextTimerMs().isPresent())
                    .as("work on %s waits for fenced unannounced", use)
                    .isTrue();
            assertThat(other.status().nodes())
                    .noneMatch(after -> after.node().equals(use.node())
                            && !after.awaitingFence().isEmpty());
        }

        private boolean confirms(String name) {
            return nodes.containsKey(name)
                    && Objects.equals(node(name).effective().confirms(), true);
        }

        private boolean isLost(String name) {
            return node(name).health().isLost();
        }

        private NodeState node(String name) {
            return requireNonNull(nodes.get(name), name);
        }
    }

    private static <T> Stream<T> only(Class<T> kind, List<Entity> entities) {
        return entities.stream().filter(kind::isInstance).map(kind::cast);
    }
}
