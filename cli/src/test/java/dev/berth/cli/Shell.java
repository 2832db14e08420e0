package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs bash with a {@code berth} on its path. Agents and fencers are processes of their own. The other commands run in this JVM, which
 * spares each the seconds that a JVM takes to start.
 */
final class Shell implements AutoCloseable {
    private static final List<String> OFFLINE = List.of("import", "simulate");

    private final Path directory;
    private final Client client;
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    Shell(Path directory, Client client) throws IOException {
        this.directory = directory;
        this.client = client;
        String java = BerthProcess.builder(directory, Map.of()).command().stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        Path berth = Files.writeString(
                Files.createDirectory(directory.resolve("bin")).resolve("berth"),
                """
                #!/usr/bin/env bash
                case $1 in
                  dev) exit ;;
                  agent | fencer) echo $$ >> '%1$s/agents'; exec %2$s "$@" > "%1$s/agent-$$.log" 2>&1 ;;
                esac
                call=$(mktemp -d -p '%1$s/tmp')
                printf '%%s\\0' "$@" > "$call/arguments"
                if [[ " $* " == *" - "* ]]; then cat; fi > "$call/in"
                exec 3<> /dev/tcp/127.0.0.1/%3$d
                echo "$call" >&3
                read -r code <&3
                cat "$call/out"
                cat "$call/err" >&2
                exit "$code"
                """.formatted(directory, java, server.getLocalPort()));
        Files.setPosixFilePermissions(berth, PosixFilePermissions.fromString("rwx------"));
        Thread thread = new Thread(this::serve, "shell");
        thread.setDaemon(true);
        thread.start();
    }

    BerthProcess start(String script) throws IOException {
        ProcessBuilder bash =
                BerthProcess.builder(directory, client.variables()).command("bash", "-c", script);
        bash.environment().merge("PATH", directory.resolve("bin").toString(), (old, bin) -> bin + ":" + old);
        bash.environment().put("LC_ALL", "C.UTF-8");
        return new BerthProcess(directory, bash);
    }

    private void serve() {
        while (!server.isClosed()) {
            try (Socket socket = server.accept()) {
                Path call =
                        Path.of(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine());
                String input = Files.readString(call.resolve("in"));
                String[] arguments = Stream.of(
                                Files.readString(call.resolve("arguments")).split("\0"))
                        .map(this::resolved)
                        .toArray(String[]::new);
                Client.Reply reply =
                        OFFLINE.contains(arguments[0]) ? Client.plain(input, arguments) : client.pipe(input, arguments);
                Files.writeString(call.resolve("out"), reply.out());
                Files.writeString(call.resolve("err"), reply.err());
                socket.getOutputStream().write((reply.code() + "\n").getBytes(UTF_8));
            } catch (IOException e) {
                if (!server.isClosed()) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    /** This JVM has another working directory. */
    private String resolved(String argument) {
        return Files.exists(directory.resolve(argument)) || argument.endsWith(".yaml")
                ? directory.resolve(argument).toString()
                : argument;
    }

    /** The processes of the work that its agents have started, with these arguments. */
    Stream<ProcessHandle> work(String... arguments) {
        return agents().flatMap(ProcessHandle::descendants)
                .filter(process -> Arrays.equals(process.info().arguments().orElse(null), arguments));
    }

    private Stream<ProcessHandle> agents() {
        try {
            return Files.readAllLines(directory.resolve("agents")).stream()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        agents().flatMap(agent -> Stream.concat(Stream.of(agent), agent.descendants()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }
}
