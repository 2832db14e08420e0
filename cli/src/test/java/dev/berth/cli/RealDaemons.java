package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Agents that may run redis as a command, and nginx as a daemon through its resource agent. Each copy works in a folder
 * {@code copies/WORKLOAD/NODE/INSTANCE}. All its processes inherit a lock on the instance, so a start that finds that
 * taken is a second copy.
 */
final class RealDaemons implements AutoCloseable {
    private static final String REDIS = "/usr/bin/redis-server";
    private static final String NGINX = "/usr/sbin/nginx";
    private static final String NGINX_AGENT = "/usr/lib/ocf/resource.d/heartbeat/nginx";
    private static final String PRELUDE = """
            #!/bin/sh
            home=$TMPDIR/copies/$BERTH_WORKLOAD/$BERTH_NODE/$BERTH_INSTANCE
            enter() {
              mkdir -p "$home" && cd "$home" || exit 1
              exec 8>"$TMPDIR/$BERTH_WORKLOAD.$BERTH_INSTANCE.lock"
              flock -n 8 || echo "$BERTH_WORKLOAD/$BERTH_INSTANCE on $BERTH_NODE" >>"$TMPDIR/doubled"
            }
            """;

    final AgentPair hosts;
    private final Path directory;

    RealDaemons(Client client, Path directory, Duration lease) throws IOException {
        this.directory = directory;
        hosts = new AgentPair(
                client,
                directory,
                lease,
                "--allow-command=./redis",
                "--allow-ocf=test:nginx",
                "--ocf-root=" + directory,
                "--action-timeout=2s",
                "--monitor-interval=2s");
        Files.createFile(directory.resolve("doubled"));
        script("redis", "enter; exec " + REDIS + " --port 0 --unixsocket sock --save '' \"$@\"");
        script("resource.d/test/nginx", """
                export OCF_ROOT=/usr/lib/ocf OCF_RESKEY_configfile="$home/conf"
                if [ "$1" = start ]; then
                  enter
                  printf 'pid %%s/pid;\\nerror_log %%s/error.log;\\nevents {}\\n' "$home" "$home" >conf
                fi
                exec %s "$1"
                """.formatted(NGINX_AGENT));
    }

    static boolean areInstalled() {
        return Stream.of(REDIS, NGINX, NGINX_AGENT).map(Path::of).allMatch(Files::isExecutable);
    }

    /** Until each is confirmed there, and has processes there alone, which hold its lock. */
    void awaitOn(String node, List<String> workloads) {
        for (String workload : workloads) {
            hosts.until(
                    workload + " runs on " + node,
                    () -> nodesOf(workload).equals(List.of(node))
                            && hosts.history(workload).contains(node + " started")
                            && processes(workload).stream()
                                    .allMatch(pid -> Files.exists(Path.of("/proc/" + pid + "/fd/8"))));
        }
    }

    List<String> nodesOf(String workload) {
        return ProcessHandle.allProcesses()
                .flatMap(process -> nodeOf(process, workload).stream())
                .distinct()
                .toList();
    }

    /** The ids of its servers' processes, in order. */
    List<Long> processes(String workload) {
        return ProcessHandle.allProcesses()
                .filter(process -> nodeOf(process, workload).isPresent())
                .map(ProcessHandle::pid)
                .sorted()
                .toList();
    }

    Map<String, List<Long>> processes(List<String> workloads) {
        return workloads.stream().collect(Collectors.toMap(name -> name, this::processes));
    }

    void signal(String name, List<String> workloads) throws IOException, InterruptedException {
        for (String workload : workloads) {
            String pids = processes(workload).stream().map(String::valueOf).collect(Collectors.joining(" "));
            assertThat(pids).isNotEmpty();
            run("sh", "-c", "kill -" + name + " " + pids);
        }
    }

    @Override
    public void close() {
        hosts.close();
        assertThat(directory.resolve("doubled"))
                .as("the starts that met another copy")
                .content()
                .isEmpty();
    }

    private Optional<String> nodeOf(ProcessHandle process, String workload) {
        try {
            Path home = Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"));
            String program = Files.readString(Path.of("/proc/" + process.pid() + "/comm"))
                    .strip();
            Path copies = directory.resolve("copies").resolve(workload);
            return home.startsWith(copies) && List.of("nginx", "redis-server").contains(program)
                    ? Optional.of(copies.relativize(home).getName(0).toString())
                    : Optional.empty();
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    private void script(String name, String body) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.resolve("..").normalize());
        Files.setPosixFilePermissions(
                Files.writeString(file, PRELUDE + body), PosixFilePermissions.fromString("rwx------"));
    }

    private static int run(String... command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor();
    }
}
