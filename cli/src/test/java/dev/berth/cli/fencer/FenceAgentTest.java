package dev.berth.cli.fencer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.berth.client.steps.FenceDevice;
import dev.berth.core.model.FenceTry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class FenceAgentTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path directory = Path.of("");

    @Test
    void paramsComeOnStandardInputAndNowhereElse() throws Exception {
        String notes = script("cat >input; { cat /proc/$$/cmdline /proc/$PPID/cmdline; env; } >seen");

        assertThat(agent(notes, Map.of("password", "hunter2 = x"), PATIENCE).switchOff("a"))
                .isEmpty();
        assertThat(Files.readAllLines(directory.resolve("input")))
                .containsExactly("action=off", "nodename=a", "port=a", "password=hunter2 = x");
        assertThat(directory.resolve("seen")).content().contains(notes).doesNotContain("hunter2");
    }

    @Test
    void aPlugOrAPortStandsInForTheNodesName() throws Exception {
        for (String key : List.of("plug", "port")) {
            assertThat(agent(script("cat >input"), Map.of(key, "3"), PATIENCE).switchOff("a"))
                    .isEmpty();
            assertThat(Files.readAllLines(directory.resolve("input")))
                    .containsExactly("action=off", "nodename=a", key + "=3");
        }
    }

    @Test
    void aFailureQuotesNothingThatTheAgentPrinted() throws Exception {
        assertThat(agent(script("tee /dev/stderr; exit 3"), Map.of("password", "hunter2"), PATIENCE)
                        .switchOff("a"))
                .contains("exit code 3 (login denied)");
        assertThat(agent("fence_none_such", Map.of(), PATIENCE).switchOff("a"))
                .contains("the agent is not installed, or is not executable");
    }

    @Test
    void anAgentThatHangsIsKilledWithAllThatItStarted() throws Exception {
        String hangs = script("(sleep 600 & echo $! >>pids); setsid sleep 600 & echo $! $$ >>pids; exec sleep 600");

        // More than a pipe holds, which the agent never reads.
        assertThat(agent(hangs, Map.of("padding", "x".repeat(200_000)), Duration.ofSeconds(1))
                        .switchOff("a"))
                .contains("timed out after 1s");

        assertThat(Files.readString(directory.resolve("pids")).strip().split("\\s"))
                .hasSize(3)
                .allSatisfy(pid -> await().atMost(PATIENCE).until(() -> !Files.exists(Path.of("/proc", pid, "cwd"))));
    }

    @Test
    void theStandardDummyAgentIsFoundAndSwitchesOff() throws Exception {
        Path power = Files.writeString(directory.resolve("power"), "on");
        FenceAgent dummy = agent("fence_dummy", Map.of("status_file", power.toString()), PATIENCE);
        assumeTrue(dummy.program().isPresent(), "fence-agents is missing");

        assertThat(dummy.switchOff("a")).isEmpty();
        assertThat(power).hasContent("off");
    }

    private static FenceAgent agent(String program, Map<String, String> params, Duration timeout) {
        return new FenceAgent(new FenceDevice(List.of("a"), program, FenceTry.Action.OFF, params, timeout));
    }

    private String script(String body) throws IOException {
        Path file = Files.writeString(directory.resolve("agent"), "#!/bin/sh\ncd " + directory + "\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
