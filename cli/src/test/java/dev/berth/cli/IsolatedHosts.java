package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Joiner;
import com.google.common.io.MoreFiles;
import com.google.common.net.HostAndPort;
import dev.berth.agent.run.OutputLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import org.awaitility.core.ConditionTimeoutException;

/**
 * The hosts a and b on one wire. Each has an agent, and its own processes, mounts, name and network, which takes root. An agent that ends is started again. A host
 * sees its folder as {@code /srv}, and an empty {@code /run} at each boot.
 */
final class IsolatedHosts implements AutoCloseable {
    static final String ADDRESS = "192.0.2.10";

    /** Kafka and the registry are reached through socket files, since a host has no route to this machine's network. */
    private static final String BOOT = """
            set -e
            hostname $BERTH_NODE
            mount --bind $BERTH_NODE /srv
            mount -t tmpfs tmpfs /run
            mount -t tmpfs tmpfs /dev/shm
            mount --bind hosts /etc/hosts
            cat /proc/sys/kernel/random/uuid >/run/boot_id
            mount --bind /run/boot_id /proc/sys/kernel/random/boot_id
            ip link set lo up
            ip address flush eth0
            ip address add $(getent hosts $BERTH_NODE | cut -d ' ' -f 1)/24 dev eth0
            ip link set eth0 up
            for port in $PORTS; do socat TCP4-LISTEN:$port,bind=127.0.0.1,fork,reuseaddr,nodelay UNIX-CONNECT:$port.sock & done
            touch $BERTH_NODE/booted
            while :; do PATH=/srv/bin:$PATH "$@" & echo $! >/run/agent.pid; wait $! || sleep 1; done &
            wait
            """;

    record Reply(int code, String text) {}

    private final Client client;
    private final Path directory;
    private final List<String> options;
    private final List<Integer> ports;
    private final List<Process> plumbing = new ArrayList<>();
    private final Map<String, Long> networks = new TreeMap<>();
    private final Map<String, Process> hosts = new ConcurrentSkipListMap<>();

    IsolatedHosts(Client client, Path directory, String... options) throws IOException, InterruptedException {
        this.client = client;
        this.directory = directory;
        this.options = List.of(options);
        ports = List.of(
                HostAndPort.fromString(client.connection().bootstrapServers()).getPort(),
                URI.create(client.connection().registryUrl()).getPort());
        Files.writeString(directory.resolve("hosts"), "127.0.0.1 localhost\n192.0.2.1 a\n192.0.2.2 b\n");
        for (int port : ports) {
            plumbing.add(new ProcessBuilder(
                            "socat", "UNIX-LISTEN:" + port + ".sock,fork", "TCP4:127.0.0.1:" + port + ",nodelay")
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start());
        }
        // A process holds each network, so that a host finds its wire again after a reboot.
        for (String node : List.of("a", "b")) {
            Process holder = new ProcessBuilder("unshare", "--net", "sh", "-c", "echo; read -r end").start();
            plumbing.add(holder);
            assertThat(holder.getInputStream().read()).isEqualTo('\n');
            networks.put(node, holder.pid());
        }
        Reply wire = reply(List.of(
                "nsenter",
                "--net",
                "--target=" + networks.get("a"),
                "ip",
                "link",
                "add",
                "eth0",
                "type",
                "veth",
                "peer",
                "eth0",
                "netns",
                String.valueOf(networks.get("b"))));
        assertThat(wire.code()).as(wire.text()).isZero();
    }

    static boolean arePossible() throws IOException, InterruptedException {
        return reply(List.of(
                                "sh",
                                "-c",
                                "command -v socat && unshare --net --mount --pid --fork ip link add type veth"))
                        .code()
                == 0;
    }

    void boot(String... nodes) throws IOException, InterruptedException {
        for (String node : nodes) {
            Path booted = Files.createDirectories(directory.resolve(node)).resolve("booted");
            Files.deleteIfExists(booted);
            ProcessBuilder builder = BerthProcess.builder(
                    directory,
                    client.variables(),
                    "agent",
                    "--node=" + node,
                    "--state-dir=/srv/agent",
                    "--lease=10s",
                    "--monitor-interval=1s");
            builder.command().addAll(options);
            builder.command()
                    .addAll(
                            0,
                            List.of(
                                    "nsenter",
                                    "--net",
                                    "--target=" + networks.get(node),
                                    "unshare",
                                    "--mount",
                                    "--uts",
                                    "--ipc",
                                    "--pid",
                                    "--fork",
                                    "--kill-child",
                                    "--mount-proc",
                                    "bash",
                                    "-c",
                                    BOOT,
                                    "init"));
            // Each host's JVM has the same process id.
            builder.command().add(builder.command().indexOf("-cp"), "-XX:-UsePerfData");
            builder.environment().put("BERTH_NODE", node);
            builder.environment().put("PORTS", Joiner.on(' ').join(ports));
            hosts.put(
                    node,
                    builder.redirectErrorStream(true)
                            .redirectOutput(
                                    ProcessBuilder.Redirect.appendTo(log(node).toFile()))
                            .start());
            until(node + " has booted", () -> Files.exists(booted));
        }
        until(
                "both agents are ready",
                () -> client.run("get", "nodes", "-o", "name").out().lines().count() == 2);
    }

    /** As a power cut does. */
    void kill(String node) throws IOException, InterruptedException {
        must(node, "ip link set eth0 down");
        init(node).orElseThrow().destroyForcibly();
        requireNonNull(hosts.remove(node)).waitFor();
    }

    Reply on(String node, String script) throws IOException, InterruptedException {
        Optional<ProcessHandle> init = init(node);
        return init.isEmpty()
                ? new Reply(1, "it is off")
                : reply(List.of(
                        "nsenter",
                        "--all",
                        "--target",
                        Long.toString(init.get().pid()),
                        "timeout",
                        "60",
                        "sh",
                        "-ec",
                        script));
    }

    void must(String node, String script) throws IOException, InterruptedException {
        Reply reply = on(node, script);
        assertThat(reply.code()).as("%s: %s", script, reply.text()).isZero();
    }

    void awaitAnswer(String node, String script, String answer) throws IOException {
        until(
                script + " gives " + answer + " on " + node,
                () -> on(node, script).text().equals(answer));
    }

    void until(String what, Callable<Boolean> done) throws IOException {
        try {
            await().pollInterval(Duration.ofMillis(300))
                    .atMost(Duration.ofMinutes(2))
                    .until(done);
        } catch (ConditionTimeoutException e) {
            StringBuilder logs = new StringBuilder(client.run("status").out());
            for (String node : hosts.keySet()) {
                logs.append("\n-- ").append(node).append('\n').append(Files.readString(log(node)));
                for (Path file : MoreFiles.listFiles(directory.resolve(node).resolve("agent/logs"))) {
                    logs.append(new OutputLog(file).since(0));
                }
            }
            throw new AssertionError("It never came about that " + what + ".\n" + logs, e);
        }
    }

    @Override
    public void close() {
        for (String node : hosts.keySet()) {
            init(node).ifPresent(ProcessHandle::destroyForcibly);
        }
        plumbing.forEach(process -> process.descendants().forEach(ProcessHandle::destroyForcibly));
        plumbing.forEach(Process::destroyForcibly);
        hosts.values().forEach(host -> host.onExit().join());
    }

    private Path log(String node) {
        return directory.resolve(node + ".log");
    }

    private Optional<ProcessHandle> init(String node) {
        return Optional.ofNullable(hosts.get(node))
                .flatMap(unshare -> unshare.children().findFirst());
    }

    private static Reply reply(List<String> command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        return new Reply(process.waitFor(), text);
    }
}
