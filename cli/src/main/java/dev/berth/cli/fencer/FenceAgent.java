package dev.berth.cli.fencer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.berth.client.steps.FenceDevice;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a device's fence agent as Pacemaker does. What it prints is dropped, since no filter knows a password in every encoding. */
public record FenceAgent(FenceDevice device) {
    /** Where packages put the agents, which is on no ordinary user's path. */
    private static final String USUAL_DIRECTORY = "/usr/sbin";

    private static final long KILL_DELAY_MS = 500;

    public String name() {
        return device.agent().substring(device.agent().lastIndexOf('/') + 1);
    }

    /** Empty if it is not installed. */
    public Optional<Path> program() {
        return Streams.concat(
                        Splitter.on(':').splitToStream(System.getenv().getOrDefault("PATH", "")),
                        Stream.of(USUAL_DIRECTORY))
                .filter(directory -> directory.startsWith("/"))
                .map(directory -> Path.of(directory).resolve(device.agent()))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** Gives the cause if it failed. */
    Optional<String> switchOff(String node) throws InterruptedException {
        Optional<Path> program = program();
        if (program.isEmpty()) {
            return Optional.of("the agent is not installed, or is not executable");
        }
        long timeoutMs = device.timeout().toMillis();
        Process process;
        try {
            // Outliving a killed fencer, timeout still ends the agent's process group before another fencer takes over.
            process = new ProcessBuilder(
                            "timeout",
                            "-s",
                            "KILL",
                            Double.toString((timeoutMs + KILL_DELAY_MS) / 1000.0),
                            program.get().toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            return Optional.of("the fencer cannot start a process, or lacks the program timeout");
        }
        feed(process, input(node));
        if (process.waitFor(timeoutMs, TimeUnit.MILLISECONDS)) {
            int code = process.exitValue();
            return code == 0 ? Optional.empty() : Optional.of("exit code " + code + meaning(code));
        }
        // Some have a group of their own, as ssh has under pexpect.
        List<ProcessHandle> descendants = process.descendants().toList();
        process.waitFor();
        descendants.forEach(ProcessHandle::destroyForcibly);
        return Optional.of("timed out after " + Figures.duration(device.timeout()));
    }

    private String input(String node) {
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("action", Words.of(device.action()));
        lines.put("nodename", node);
        if (!device.params().containsKey("plug")) {
            // Every agent that has a plug also knows it by this older name.
            lines.put("port", node);
        }
        lines.putAll(device.params());
        return lines.entrySet().stream()
                .map(line -> line.getKey() + "=" + line.getValue() + "\n")
                .collect(Collectors.joining());
    }

    /** On a thread of its own, so that an agent that does not read cannot stall the fencer. */
    private static void feed(Process process, String input) {
        Thread thread = new Thread(
                () -> {
                    try (OutputStream in = process.getOutputStream()) {
                        in.write(input.getBytes(UTF_8));
                    } catch (IOException e) {
                        // It has ended, and its exit code says how.
                    }
                },
                "fence-input");
        thread.setDaemon(true);
        thread.start();
    }

    /** As the library of the standard agents has them. */
    private static String meaning(int code) {
        return switch (code) {
            case 2 -> " (bad parameters)";
            case 3 -> " (login denied)";
            case 4 -> " (connection lost)";
            case 5 -> " (the device timed out)";
            case 7 -> " (the power did not go off)";
            case 8 -> " (the plug's status is unknown)";
            case 10 -> " (no password)";
            case 11 -> " (the user lacks the privilege)";
            case 126, 127 -> " (the agent or its interpreter cannot be run)";
            default -> "";
        };
    }
}
