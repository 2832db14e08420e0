package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A real agent and scheduler, with a script for nvidia-smi. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
@ExtendWith(KafkaExtension.class)
class CardsOnHostsTest {
    private final Path directory;
    private final Client client;

    CardsOnHostsTest(TestKafka kafka, @TempDir Path directory) throws IOException {
        this.directory = directory;
        client = new Client(
                Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix()),
                String.valueOf(directory.getFileName()));
        script("work", """
                trap 'echo "stop $BERTH_WORKLOAD" >>"$TMPDIR/trace"; exit' TERM
                echo "start $BERTH_WORKLOAD [${CUDA_VISIBLE_DEVICES-unset}] $BERTH_GANG_RANK$BERTH_GANG_PEERS" >>"$TMPDIR/trace"
                sleep 600 & wait""");
    }

    @Test
    void aProgramThatHangsDoesNotKeepTheAgentFromReporting() throws Exception {
        script("nvidia-smi", "exec sleep 600");
        try (SchedulerService scheduler =
                SchedulerService.start(new SchedulerSettings(client.connection(), directory.resolve("scheduler"), 0))) {
            assertThat(scheduler.awaitReady()).isTrue();
            try (BerthProcess agent = agent("--discover=gpu", "--capacity=gpu=1")) {
                client.apply("workloads: [{name: pooled, demand: {gpu: 1}, run: {command: [work]}}]")
                        .done();
                awaitTrace("start pooled [unset] ");
                agent.awaitErr("did not answer within 30s");
                assertThat(trace()).hasSize(1);
                assertThat(client.run("status").done().out())
                        .contains("1 instance running")
                        .doesNotContain("lost", "silent");
            }
        } finally {
            AgentPair.killAllIn(directory);
        }
    }

    @Test
    void aLostCardMovesOnlyItsOwnWork() throws Exception {
        cards("a", "b", "c");
        try (SchedulerService scheduler =
                SchedulerService.start(new SchedulerSettings(client.connection(), directory.resolve("scheduler"), 0))) {
            assertThat(scheduler.awaitReady()).isTrue();
            try (BerthProcess agent = agent("--capacity=gpu=3")) {
                client.apply(
                                "workloads: [{name: early, demand: {gpu: 1}, run: {command: [work], env: {CUDA_VISIBLE_DEVICES: '0'}}}]")
                        .done();
                awaitTrace("start early [0] ");
                agent.terminate();
                agent.awaitExit();
            }
            try (BerthProcess agent = agent("--discover=gpu")) {
                client.apply("""
                        workloads:
                          - {name: late, demand: {gpu: 1}, requireDevice: {gpu: "device.labels.model == 'T4'"}, run: {command: [work]}}
                        """).done();
                awaitTrace("start early [0] ", "start late [GPU-b] ");
                agent.terminate();
                agent.awaitExit();
            }
            script("nvidia-smi", "echo 'Failed to initialize NVML: Driver/library version mismatch'; exit 18");
            try (BerthProcess agent = agent("--discover=gpu")) {
                agent.awaitErr("the cards stay as they were");
                cards("a", "c");
                agent.awaitErr("gpu1 (GPU-b) is gone");
                awaitTrace("start early [0] ", "start late [GPU-b] ", "stop late", "start late [GPU-c] ");
                assertThat(client.run("history", "late").done().out()).contains("a reported gpu1 broken");
                assertThat(client.run("status").done().out())
                        .contains("Broken devices: gpu1 of a")
                        .doesNotContain("abilities");

                client.run("remove", "early", "late", "--wait").done();
                Files.delete(directory.resolve("trace"));
                client.run(
                                "submit",
                                "--gang",
                                "--instances=2",
                                "--within=os",
                                "--demand=gpu=1",
                                "--require-device=gpu=device.id != 'gpu1'",
                                "--",
                                "work")
                        .done();
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(trace())
                                .map(line -> line.replaceFirst(".*\\[", "["))
                                .containsExactlyInAnyOrder("[GPU-a] 0a,a", "[GPU-c] 1a,a"));
            }
        } finally {
            AgentPair.killAllIn(directory);
        }
    }

    private BerthProcess agent(String... options) throws IOException {
        Map<String, String> variables = new HashMap<>(client.variables());
        variables.put("TMPDIR", directory.toString());
        variables.put("PATH", directory + ":" + System.getenv("PATH"));
        String[] usual = {
            "agent", "--node=a", "--state-dir=a", "--lease=10s", "--monitor-interval=200ms", "--allow-command=./work"
        };
        BerthProcess agent = new BerthProcess(directory, variables, ObjectArrays.concat(usual, options, String.class));
        agent.awaitOut("ready");
        return agent;
    }

    private void cards(String... names) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String name : names) {
            lines.add("echo '%d, GPU-%s, 00000000:0%2$s:00.0, 15360, [N/A], P8, T4'".formatted(lines.size(), name));
        }
        script("nvidia-smi", String.join("\n", lines));
    }

    private void script(String name, String body) throws IOException {
        Path draft = Files.writeString(directory.resolve("draft"), "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rwx------"));
        Files.move(draft, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private List<String> trace() throws IOException {
        return Files.exists(directory.resolve("trace")) ? Files.readAllLines(directory.resolve("trace")) : List.of();
    }

    private void awaitTrace(String... lines) {
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(trace()).containsExactly(lines));
    }
}
