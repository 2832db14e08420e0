package dev.berth.agent;

import static org.awaitility.Awaitility.await;

import dev.berth.agent.cluster.SharedAttributes;
import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.agent.run.Runners;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Instance;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Orders;
import dev.berth.client.api.Resource;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A supervisor with real processes and a real state directory, whose orders come from the test. */
final class TestHost implements AutoCloseable {
    static final Instance DB = new Instance("db", 0);
    private static final Duration MONITOR = Duration.ofMillis(100);

    /** Each as "OUTCOME GENERATION", or for an attribute "OWNER NAME=VALUE". */
    final List<String> acks = new CopyOnWriteArrayList<>();

    /** Whether acks are only noted, and never delivered. */
    volatile boolean kafkaIsAway;

    private final Map<String, AckDetail> details = new ConcurrentHashMap<>();

    final Lease lease;
    private final Path directory;
    private final StateDirectory state;
    private final Supervisor supervisor;
    private final SharedAttributes attributes;
    private final TreeMap<String, Resource> resources = new TreeMap<>();
    private boolean closed;

    /** It allows the program {@code DIRECTORY/program}, and the resource agents of the provider {@code test}. */
    TestHost(Path directory, Lease lease, Duration timeout) throws IOException {
        this(directory, "a", lease, timeout);
    }

    TestHost(Path directory, String node, Lease lease, Duration timeout) throws IOException {
        this.directory = directory;
        this.lease = lease;
        Path program = directory.resolve("program");
        AllowList allowed = new AllowList(
                Files.exists(program) ? List.of(program.toString()) : List.of(),
                directory,
                List.of("test:*"),
                AllowedEnvironment.ANY);
        state = StateDirectory.open(directory.resolve("state"), new HostSettings("p", "a", "berth.", Map.of()));
        attributes = new SharedAttributes(node, state.paths(), state.copies(), lease::epoch, (writer, written) -> {
            written.forEach(it -> acks.add(Objects.requireNonNullElse(it.node(), it.workload()) + " " + it.name() + "="
                    + it.value() + (it.forever() ? " forever" : "")));
            return kafkaIsAway ? new CompletableFuture<Boolean>() : CompletableFuture.completedFuture(true);
        });
        Runners runners = new Runners(node, state.paths(), allowed, timeout, MONITOR, attributes);
        supervisor = new Supervisor(state, runners, lease, MONITOR, (instance, generation, outcome, detail) -> {
            details.put(outcome + " " + generation, detail);
            acks.add(outcome + " " + generation);
            return kafkaIsAway ? new CompletableFuture<Boolean>() : CompletableFuture.completedFuture(true);
        });
        supervisor.takeOver(state.copies());
    }

    TestHost(Path directory) throws IOException {
        this(directory, Lease.of(Duration.ofHours(1)), Duration.ofSeconds(30));
    }

    /** A script that works in the test's directory, where {@code say} adds a line to the trace. */
    static void script(Path directory, String name, String body) throws IOException {
        Files.createDirectories(directory.resolve(name).resolve("..").normalize());
        Path file = Files.writeString(
                directory.resolve(name),
                "#!/bin/sh\ncd '" + directory + "'\nsay() { printf '%s\\n' \"$*\" >>trace; }\n" + body);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    /** The live processes that the test's scripts started, known by their working directory. */
    static List<ProcessHandle> processesIn(Path directory) {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    try {
                        return Files.isSameFile(Path.of("/proc/" + process.pid() + "/cwd"), directory);
                    } catch (IOException gone) {
                        return false;
                    }
                })
                .toList();
    }

    static void killProcessesIn(Path directory) {
        await().until(() -> {
            List<ProcessHandle> left = processesIn(directory);
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty();
        });
    }

    static Order.Start start(long generation, Run run) {
        return new Order.Start(DB, generation, run, Map.of(), false, null, 0);
    }

    static Order.Start adoption(long generation, Run run) {
        return new Order.Start(DB, generation, run, Map.of(), true, null, 0);
    }

    static Order.Stop stop(long generation) {
        return new Order.Stop(DB, generation, null, true, false, null);
    }

    void tell(Order... orders) {
        TreeMap<Instance, Order> byInstance = new TreeMap<>();
        List.of(orders).forEach(order -> byInstance.put(order.instance(), order));
        Orders all = new Orders(lease.epoch(), byInstance, Collections.emptySortedSet(), resources);
        attributes.take(all);
        supervisor.take(all);
    }

    /** It comes with the next orders. */
    void define(Resource resource) {
        resources.put(resource.workload(), resource);
    }

    void tell(Order order, String awaitedAck) {
        tell(order);
        awaitAck(awaitedAck);
    }

    void awaitAck(String ack) {
        until(ack, () -> acks.contains(ack));
    }

    void until(String what, Callable<Boolean> done) {
        await(what)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .until(() -> {
                    attributes.tick();
                    supervisor.tick(false, true);
                    return done.call();
                });
    }

    AckDetail detail(String ack) {
        return Objects.requireNonNull(details.get(ack), ack);
    }

    int count(String ack) {
        return Collections.frequency(acks, ack);
    }

    boolean hasWork() {
        return supervisor.hasWork() || !supervisor.isIdle();
    }

    boolean isIdle() {
        return supervisor.isIdle();
    }

    boolean outlivesLease() {
        return supervisor.outlivesLease();
    }

    List<String> trace() throws IOException {
        Path trace = directory.resolve("trace");
        return Files.exists(trace) ? Files.readAllLines(trace) : List.of();
    }

    /** As if the agent were killed: what runs is left running. */
    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            supervisor.close();
            state.close();
        }
    }
}
