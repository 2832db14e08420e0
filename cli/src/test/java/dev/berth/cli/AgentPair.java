package dev.berth.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.schemas.avro.Ack;
import dev.berth.schemas.avro.AckOutcome;
import dev.berth.schemas.avro.Decision;
import dev.berth.schemas.avro.JournalEntry;
import dev.berth.schemas.avro.PassOpened;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Two agent processes, a and b, in one pool. Their program, {@code service}, notes when it starts and stops. It is slow
 * to stop, except as the workload {@code guarded}, which has only an eighth of a short lease for that.
 */
final class AgentPair implements AutoCloseable {
    private static final String SERVICE = """
            #!/bin/sh
            trace=$TMPDIR/$BERTH_WORKLOAD.trace
            trap '[ $BERTH_WORKLOAD = guarded ] || sleep 0.2; echo "stop $BERTH_NODE" >>"$trace"; exit' TERM
            echo "start $BERTH_NODE" >>"$trace"
            sleep 3600 &
            wait
            """;

    private final Client client;
    private final Path directory;
    private final Duration lease;
    private final List<String> options;
    private final Map<String, BerthProcess> agents = new TreeMap<>();

    AgentPair(Client client, Path directory, Duration lease, String... options) throws IOException {
        this.client = client;
        this.directory = Files.createDirectories(directory);
        this.lease = lease;
        this.options = List.of(options);
        Files.setPosixFilePermissions(
                Files.writeString(directory.resolve("service"), SERVICE), PosixFilePermissions.fromString("rwx------"));
    }

    /** Returns once the scheduler has the nodes. */
    void start(String... nodes) throws IOException {
        for (String node : nodes) {
            agents.put(node, launch(node, node));
        }
        agents.values().forEach(agent -> agent.awaitOut("ready"));
        until("the nodes join", () -> status().get("nodes").size() == agents.size());
    }

    /** An agent that the caller looks after. */
    BerthProcess launch(String node, String stateDirectory, String... more) throws IOException {
        Map<String, String> variables = new HashMap<>(client.variables());
        variables.put("TMPDIR", directory.toString());
        List<String> arguments = new ArrayList<>(List.of(
                "agent",
                "--node=" + node,
                "--state-dir=" + stateDirectory,
                "--capacity=cores=8",
                "--label=rack=r-" + node,
                "--lease=" + lease.toSeconds() + "s",
                "--allow-command=./service"));
        arguments.addAll(options);
        arguments.addAll(List.of(more));
        return new BerthProcess(directory, variables, arguments.toArray(String[]::new));
    }

    /** As kill -9 does. What it ran keeps running. */
    void kill(String node) {
        BerthProcess agent = agents.remove(node);
        if (agent != null) {
            agent.close();
        }
    }

    /** Sends SIGTERM, and waits for its end. */
    void terminate(String node) throws InterruptedException {
        BerthProcess agent = requireNonNull(agents.remove(node));
        agent.terminate();
        agent.awaitExit();
    }

    void signal(String node, String name) throws IOException, InterruptedException {
        requireNonNull(agents.get(node)).signal(name);
    }

    void awaitLogs(String text) {
        agents.values().forEach(agent -> agent.awaitErr(text));
    }

    void apply(String steps) {
        client.apply(steps, "--timeout=90s").done();
    }

    JsonNode status() throws IOException {
        return client.run("status", "--json").done().json().get(0);
    }

    List<String> trace(String workload) throws IOException {
        Path file = directory.resolve(workload + ".trace");
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    void awaitTrace(String workload, String... lines) {
        until(workload + " has " + List.of(lines), () -> trace(workload).equals(List.of(lines)));
    }

    /** Its starts, stops and acks in the journal's order, as in "stop a drained" and "a stopped". */
    List<String> history(String workload) {
        List<String> history = new ArrayList<>();
        new TopicSnapshot(client.connection(), client.connection().topics().journal())
                .read(
                        client.pool(),
                        client.connection().serde(JournalEntry.class).deserializer(),
                        entry -> {
                            if (entry.getEvent() instanceof Decision decision
                                    && decision.getWorkload().equals(workload)
                                    && decision.getNode() != null) {
                                history.add(word(decision.getAction()) + " " + decision.getNode() + " "
                                        + word(decision.getReason()));
                            } else if (entry.getEvent() instanceof PassOpened pass) {
                                Ack ack = pass.getInput().getAck();
                                if (ack != null && ack.getWorkload().equals(workload)) {
                                    history.add(ack.getNode() + " " + word(ack.getOutcome()));
                                }
                            }
                            return true;
                        });
        return history;
    }

    List<Ack> acks(String workload, AckOutcome outcome) {
        List<Ack> acks = new ArrayList<>();
        new TopicSnapshot(client.connection(), client.connection().topics().journal())
                .read(
                        client.pool(),
                        client.connection().serde(JournalEntry.class).deserializer(),
                        entry -> {
                            Ack ack = entry.getEvent() instanceof PassOpened pass
                                    ? pass.getInput().getAck()
                                    : null;
                            if (ack != null && ack.getWorkload().equals(workload) && ack.getOutcome() == outcome) {
                                acks.add(ack);
                            }
                            return true;
                        });
        return acks;
    }

    /** Waits until the latest thing to happen to it is that the node says it has started. */
    void awaitStarted(String workload, String node) {
        until(workload + " is confirmed on " + node, () -> {
            List<String> history = history(workload);
            return !history.isEmpty() && history.get(history.size() - 1).equals(node + " " + word(AckOutcome.STARTED));
        });
    }

    void until(String what, Callable<Boolean> done) {
        try {
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(200))
                    .atMost(Duration.ofSeconds(90))
                    .until(done);
        } catch (ConditionTimeoutException e) {
            String logs = agents.values().stream().map(BerthProcess::err).collect(Collectors.joining("--\n"));
            throw new AssertionError("It never came about that " + what + ". The agents said:\n" + logs, e);
        }
    }

    /** Kills the agents, and all that they started, which is known by the TMPDIR that it inherited or by its folder. */
    @Override
    public void close() {
        agents.values().forEach(BerthProcess::close);
        killAllIn(directory);
    }

    /** What works there, or has it as its TMPDIR. */
    static void killAllIn(Path directory) {
        await("nothing is left running").atMost(Duration.ofMinutes(1)).until(() -> {
            List<ProcessHandle> left = ProcessHandle.allProcesses()
                    .filter(process -> isIn(directory, process))
                    .toList();
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty();
        });
    }

    private static boolean isIn(Path directory, ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                            .startsWith(directory)
                    || Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                            .contains("TMPDIR=" + directory + "\0");
        } catch (IOException gone) {
            return false;
        }
    }

    private static String word(Enum<?> symbol) {
        return symbol.name().toLowerCase(Locale.ROOT);
    }
}
