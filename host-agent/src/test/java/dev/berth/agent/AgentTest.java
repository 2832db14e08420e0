package dev.berth.agent;

import static dev.berth.agent.TestHost.DB;
import static dev.berth.agent.TestHost.processesIn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.agent.run.AllowList;
import dev.berth.agent.run.AllowedEnvironment;
import dev.berth.agent.state.StateDirectory;
import dev.berth.client.api.HostSettings;
import dev.berth.client.api.Inventory;
import dev.berth.client.api.Lease;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** An agent that starts where the last one left {@code fence} work, while Kafka is away. */
@EnabledOnOs(OS.LINUX)
class AgentTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration HOUR = Duration.ofHours(1);

    /** Bound and never listening, so its port refuses connections and nothing else can take it. */
    private final Socket noKafka = new Socket();

    private final Path directory;

    AgentTest(@TempDir Path directory) throws IOException {
        this.directory = directory;
        noKafka.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        TestHost.script(directory, "notify", "echo \"$*\" >>meals");
        TestHost.script(directory, "resource.d/test/Thing", "say $1; [ $1 != stop ] || [ ! -e jammed ]");
        Lease lease = Lease.of(HOUR);
        try (TestHost last = new TestHost(directory, lease, PATIENCE)) {
            Run thing = new Run.Ocf("test:Thing", Map.of());
            last.tell(new Order.Start(DB, 1, thing, Map.of(), false, null, lease.epoch()), "STARTED 1");
        }
        saveLease(lease);
    }

    @AfterEach
    void leaveNothingRunning() throws IOException {
        noKafka.close();
        guards().forEach(ProcessHandle::destroyForcibly);
        await().until(() -> guards().isEmpty());
        await().until(() -> processesIn(directory).isEmpty());
    }

    @Test
    void itKeepsTheWorkWhileTheOldLeaseLastsFeedsTheWatchdogAndStopsNothingOnLeaving() throws IOException {
        try (Agent agent = agent("a", HOUR)) {
            await().atMost(PATIENCE)
                    .until(() -> lines("meals").size() >= 3 && lines("trace").contains("monitor"));

            assertThat(lines("meals")).containsOnly("READY=1 WATCHDOG=1");
            assertThat(agent.failure()).isNotDone();
        }
        assertThat(lines("trace")).doesNotContain("stop");
    }

    @Test
    void aGuardThatIsKilledIsReplacedAndTheNextAgentsGuardRelievesIt() throws IOException {
        ProcessHandle second;
        try (Agent agent = agent("a", HOUR)) {
            ProcessHandle first = awaitGuardOtherThan(ProcessHandle.current());
            first.destroyForcibly();
            second = awaitGuardOtherThan(first);
            assertThat(agent.failure()).isNotDone();
        }
        try (Agent agent = agent("a", HOUR)) {
            awaitGuardOtherThan(second);
            await().atMost(PATIENCE).until(() -> !second.isAlive());
            assertThat(agent.failure()).isNotDone();
        }
        assertThat(lines("trace")).doesNotContain("stop");
    }

    @Test
    void theGuardStopsTheWorkOfAnAgentThatLeftAndThenEnds() throws IOException {
        ProcessHandle guard;
        try (Agent agent = agent("a", HOUR)) {
            guard = awaitGuardOtherThan(ProcessHandle.current());
            assertThat(agent.failure()).isNotDone();
        }
        // An hour passes.
        Path lease = directory.resolve("state/lease.json");
        Files.writeString(lease, Files.readString(lease).replaceAll("AtUptimeMs\":\\d+", "AtUptimeMs\":-3600000"));

        await().atMost(PATIENCE).until(() -> !guard.isAlive());

        try (TestHost next = new TestHost(directory)) {
            next.awaitAck("INTERRUPTED 1");
        }
        assertThat(lines("trace")).containsOnlyOnce("stop");
    }

    @Test
    void aPrimaryThatRefusesToStopIsDemotedEvenLongAfterTheLease() throws IOException {
        TestHost.script(
                directory,
                "resource.d/test/Thing",
                "say $1; case $1 in demote) touch demoted ;; stop) [ -e demoted ] || exit 8 ;; esac");
        Path copy = directory.resolve("state/instances/db.0/copy.json");
        Files.writeString(copy, Files.readString(copy).replace("UNPROMOTED", "PROMOTED"));
        Path lease = directory.resolve("state/lease.json");
        Files.writeString(lease, Files.readString(lease).replaceAll("AtUptimeMs\":\\d+", "AtUptimeMs\":-3600000"));

        try (TestHost next = new TestHost(directory)) {
            next.awaitAck("INTERRUPTED 1");
        }

        assertThat(lines("trace")).endsWith("stop", "demote", "stop");
    }

    @Test
    void itStopsTheWorkAtOnceIfTheOldLeaseIsOver() throws IOException {
        Files.delete(directory.resolve("state/lease.json"));
        try (Agent agent = agent("a", HOUR)) {
            await().atMost(PATIENCE).until(() -> lines("trace").contains("stop"));
            assertThat(agent.ready()).isNotDone();
        }
    }

    @Test
    void itStarvesTheWatchdogWhileWorkOutlivesTheLease() throws IOException {
        Path jammed = Files.createFile(directory.resolve("jammed"));
        try (Agent agent = agent("a", Duration.ofSeconds(1))) {
            await().atMost(PATIENCE).until(() -> stops() >= 12);
            int meals = lines("meals").size();
            long stops = stops();
            await().atMost(PATIENCE).until(() -> stops() >= stops + 8);
            assertThat(lines("meals")).hasSize(meals);
            assertThat(agent.failure()).isNotDone();

            Files.delete(jammed);
            await().atMost(PATIENCE).until(() -> lines("meals").size() > meals);
        }
    }

    @Test
    void itRefusesADirectoryThatIsInUseAnotherNodesOrDamaged() throws IOException {
        try (Agent agent = agent("a", HOUR)) {
            assertThatThrownBy(() -> agent("a", HOUR)).hasMessageContaining("another agent is using");
            assertThat(agent.failure()).isNotDone();
        }
        assertThatThrownBy(() -> agent("b", HOUR)).hasMessageContaining("holds the work of --node a");

        Files.writeString(directory.resolve("state/instances/db.0/copy.json"), "{\"generation\": 1");
        assertThatThrownBy(() -> agent("a", HOUR)).hasMessageContaining("db.0/copy.json is damaged");
    }

    private ProcessHandle awaitGuardOtherThan(ProcessHandle other) throws IOException {
        Path duty = directory.resolve("state/guard");
        await().atMost(PATIENCE)
                .until(() -> Files.exists(duty)
                        && onDuty(duty).filter(it -> !it.equals(other)).isPresent());
        return onDuty(duty).orElseThrow();
    }

    private Optional<ProcessHandle> onDuty(Path duty) throws IOException {
        String id = Files.readString(duty);
        return guards().stream().filter(guard -> arguments(guard).contains(id)).findFirst();
    }

    private List<ProcessHandle> guards() {
        return ProcessHandle.current()
                .children()
                .filter(child -> arguments(child).contains(directory + "/state"))
                .toList();
    }

    /** Java gives only the start of a long command line. */
    private static String arguments(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
        } catch (IOException gone) {
            return "";
        }
    }

    private void saveLease(Lease lease) throws IOException {
        try (StateDirectory state = StateDirectory.open(directory.resolve("state"), host("a"))) {
            state.save(lease, true, true);
        }
    }

    private HostSettings host(String node) {
        String nowhere = "127.0.0.1:" + noKafka.getLocalPort();
        return new HostSettings(
                "p", node, "berth.", Map.of("bootstrap.servers", nowhere, "schema.registry.url", "http://" + nowhere));
    }

    private Agent agent(String node, Duration lease) {
        AllowList allowed = new AllowList(List.of(), directory, List.of("test:Thing"), AllowedEnvironment.ANY);
        return Agent.start(
                new AgentSettings(
                        host(node), directory.resolve("state"), lease, allowed, PATIENCE, Duration.ofMillis(100)),
                () -> new Inventory(Map.of(), Map.of(), Map.of()),
                new Watchdog(directory.resolve("notify"), Duration.ofMillis(400)),
                () -> {});
    }

    private long stops() throws IOException {
        return lines("trace").stream().filter("stop"::equals).count();
    }

    private List<String> lines(String file) throws IOException {
        return Files.exists(directory.resolve(file)) ? Files.readAllLines(directory.resolve(file)) : List.of();
    }
}
