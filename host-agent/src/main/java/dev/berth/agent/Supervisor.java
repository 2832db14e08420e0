package dev.berth.agent;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.berth.agent.plan.Action;
import dev.berth.agent.plan.Reconciler;
import dev.berth.agent.plan.Situation;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.CopyStore;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Orders;
import dev.berth.client.api.Outcome;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Run;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the copies on this host, with one action at a time for each. It is for one thread, which it never blocks. */
final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration COMMAND_CHECKS = Duration.ofMillis(250);

    private static final Duration LONGEST_ADOPTION = Duration.ofSeconds(5);

    /** Stops and checks are never held back. */
    private static final int STARTS_AT_ONCE = 8;

    private record Task(Action action, Future<Optional<Copy>> result) {}

    private record SentAck(long generation, boolean ofStop, Outcome outcome, boolean hard) {}

    private final CopyStore store;
    private final Runners runners;
    private final Lease lease;
    private final Duration monitorInterval;
    private final AckSink acks;
    private final Fencing fencing;
    private final Probes probes;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("berth-action-%d")
            .build());
    private final Map<Instance, Copy> copies = new HashMap<>();
    private final Map<Instance, Task> tasks = new HashMap<>();
    private final Map<Instance, Long> lastSeenNanos = new HashMap<>();
    private final Map<Instance, SentAck> said = new HashMap<>();
    private final Map<Instance, SentAck> saidOfRole = new HashMap<>();
    private final Set<Instance> unchecked = new HashSet<>();
    /** Overdue since their last action, so that one that is stuck does not wait for its next try. */
    private final Set<Instance> urgent = new HashSet<>();

    private final Stopwatch sinceReturn = Stopwatch.createUnstarted();
    private @Nullable Orders orders;

    Supervisor(CopyStore store, Runners runners, Lease lease, Duration monitorInterval, AckSink acks) {
        this.store = store;
        this.runners = runners;
        this.lease = lease;
        this.monitorInterval = monitorInterval;
        this.acks = acks;
        fencing = new Fencing(lease, store);
        probes = new Probes(runners, acks, threads);
    }

    /** Adds the copies that another process left, unless it has their instances already. */
    void takeOver(List<Copy> found) {
        for (Copy copy : found) {
            if (copies.putIfAbsent(copy.instance(), copy) == null && copy.mayBeRunning()) {
                unchecked.add(copy.instance());
            }
        }
    }

    void take(Orders next) {
        if (orders == null || orders.epoch() != next.epoch()) {
            sinceReturn.reset().start();
            // A scheduler that gave the node up may have ignored what it said.
            said.clear();
            saidOfRole.clear();
        }
        said.keySet().retainAll(next.byInstance().keySet());
        saidOfRole.keySet().retainAll(next.byInstance().keySet());
        probes.take(next.resources());
        Sets.difference(next.unknown(), unknown())
                .forEach(instance -> LOG.warn(
                        "{} is left as it is, since this release does not know its order. Upgrade this host",
                        instance));
        orders = next;
        next.byInstance().values().stream()
                .filter(order -> Reconciler.isStale(order, copies.get(order.instance())))
                .forEach(order -> LOG.warn(
                        "{}: ignoring generation {}, since this host has had a later one. If the pool was made anew,"
                                + " stop this host's work and empty the state directory",
                        order.instance(),
                        order.generation()));
    }

    /** Takes in what has been done, says what is new, and sets going what is to be done next. */
    void tick(boolean leaving, boolean guarded) {
        collect();
        long epoch = lease.epoch();
        Map<Instance, Order> current = orders != null && orders.epoch() == epoch ? orders.byInstance() : null;
        Map<String, Resource> resources = orders != null && current != null ? orders.resources() : Map.of();
        boolean returning = sinceReturn.elapsed().compareTo(Comparators.min(lease.length(), LONGEST_ADOPTION)) < 0;
        List<Copy> overdue = overdue(epoch);
        urgent.addAll(fencing.follow(overdue));
        Situation now = new Situation(
                current,
                resources,
                unknown(),
                copies,
                tasks.keySet(),
                unchecked,
                due(),
                fencing.heldBack(overdue),
                epoch,
                guarded,
                returning,
                leaving);
        for (Reconciler.Ack ack : Reconciler.acks(now)) {
            SentAck word = new SentAck(
                    ack.generation(),
                    ack.order() instanceof Order.Stop,
                    ack.outcome(),
                    ack.detail().hard());
            if (!word.equals(
                    (ack.isOfRole() ? saidOfRole : said).put(ack.order().instance(), word))) {
                acks.send(ack.order().instance(), word.generation(), ack.outcome(), ack.detail());
            }
        }
        probes.tick(now);
        long starts = tasks.values().stream()
                .filter(task -> task.action() instanceof Action.Begin)
                .count();
        List<Action> actions = Reconciler.actions(now);
        runners.holdBackWrites(primariesInCheck(actions));
        for (Action action : actions) {
            String workload = action.instance().workload();
            if (probes.isProbing(workload) && !(action instanceof Action.OnCopy)) {
                continue;
            }
            if (!(action instanceof Action.Begin) || starts++ < STARTS_AT_ONCE) {
                Worker worker = new Worker(
                        store,
                        runners,
                        acks,
                        fencing.deadline(action.instance(), fenceEpoch(action)),
                        lease,
                        resources.get(workload));
                urgent.remove(action.instance());
                tasks.put(action.instance(), new Task(action, threads.submit(() -> worker.perform(action))));
            }
        }
    }

    /** Whether there is {@code fence} work, or an order for some. */
    boolean needsGuard() {
        return copies.values().stream().anyMatch(Copy::needsGuard)
                || (orders != null
                        && orders.byInstance().values().stream()
                                .anyMatch(order -> order instanceof Order.Start start && start.fenceEpoch() != 0));
    }

    boolean hasOrders() {
        return orders != null;
    }

    /** A report may wait for Kafka for ever, and the next agent makes it again. */
    boolean isIdle() {
        return probes.isIdle() && tasks.values().stream().allMatch(task -> task.action() instanceof Action.Report);
    }

    boolean hasWork() {
        return copies.values().stream().anyMatch(Copy::mayBeRunning);
    }

    /** Whether {@code fence} work from an epoch that is over may still be running. */
    boolean outlivesLease() {
        return !overdue(lease.epoch()).isEmpty();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    /** A primary that has failed gives up its score as it is stopped. The scheduler must hear of the failure first, which is the cause. */
    private Set<Instance> primariesInCheck(List<Action> next) {
        return Stream.concat(tasks.values().stream().map(Task::action), next.stream())
                .filter(action ->
                        action instanceof Action.Check check && check.copy().mayBePromoted())
                .map(Action::instance)
                .collect(Collectors.toSet());
    }

    /** With what is being begun. */
    private List<Copy> overdue(long epoch) {
        Stream<Copy> begun = tasks.values().stream()
                .map(Task::action)
                .filter(action -> fenceEpoch(action) != 0 && fenceEpoch(action) != epoch)
                .flatMap(action -> action instanceof Action.Begin begin
                        ? Stream.of(Copy.starting(begin.start()))
                        : Stream.empty());
        return Stream.concat(copies.values().stream().filter(copy -> copy.outlives(epoch)), begun)
                .toList();
    }

    /** The epoch that the action's work may not outlive, or 0. */
    private static long fenceEpoch(Action action) {
        if (action instanceof Action.OnCopy known) {
            return known.copy().fenceEpoch();
        }
        return action instanceof Action.Begin begin ? begin.start().fenceEpoch() : 0;
    }

    private Set<Instance> unknown() {
        return orders == null ? Set.of() : orders.unknown();
    }

    private void collect() {
        for (Task task : List.copyOf(tasks.values())) {
            if (task.result().isDone()) {
                Instance instance = task.action().instance();
                tasks.remove(instance);
                Optional<Copy> after = requireNonNull(Futures.getUnchecked(task.result()));
                unchecked.remove(instance);
                copies.remove(instance);
                // A stream of notifications must not put its monitor off.
                Long seen = lastSeenNanos.remove(instance);
                long checked = seen != null && task.action() instanceof Action.Notify ? seen : System.nanoTime();
                if (task.action() instanceof Action.Clear clear && clear.stray()) {
                    probes.repeat(instance.workload());
                }
                after.ifPresent(copy -> {
                    copies.put(instance, copy);
                    lastSeenNanos.put(instance, checked);
                });
            }
        }
    }

    private Set<Instance> due() {
        long now = System.nanoTime();
        return copies.values().stream()
                .filter(copy -> urgent.contains(copy.instance())
                        || now - lastSeenNanos.getOrDefault(copy.instance(), now)
                                >= interval(copy).toNanos())
                .map(Copy::instance)
                .collect(Collectors.toSet());
    }

    private Duration interval(Copy copy) {
        if (copy.stage() != Copy.Stage.RUNNING) {
            return monitorInterval;
        }
        return copy.run() instanceof Run.Command ? COMMAND_CHECKS : copy.monitorInterval(monitorInterval);
    }
}
