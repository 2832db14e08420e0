package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.berth.client.live.TopicSnapshot;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.fact.Event;
import dev.berth.devstack.junit.BrokerProcess;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** One installation of real processes, which the tests share. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(400)
@Tag("long")
class ProductionTest {
    private Installation installation;
    private Traffic traffic;

    @BeforeAll
    void install(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        // Sessions are short, to save time. Transactions outlast the test, so a takeover cannot have waited for one.
        installation = new Installation(
                directory,
                Map.of(
                        "group.min.session.timeout.ms", "1000",
                        "group.initial.rebalance.delay.ms", "0",
                        "broker.session.timeout.ms", "3000",
                        "broker.heartbeat.interval.ms", "500",
                        "offsets.topic.num.partitions", "1",
                        "transaction.state.log.num.partitions", "1"),
                Map.of(
                        "session.timeout.ms",
                        "3000",
                        "heartbeat.interval.ms",
                        "300",
                        "transaction.timeout.ms",
                        "900000"));
        installation.broker.start();
        installation.addScheduler();
        installation.addScheduler();
        installation.awaitReady(2);
        traffic = new Traffic(installation);
    }

    @AfterAll
    void remove() {
        Installation closing = installation;
        try (closing) {
            if (traffic != null) {
                traffic.close();
            }
        }
    }

    @Test
    @Order(1)
    void faultsUnderLoadLoseAndRepeatNothing() throws Exception {
        Faults faults = new Faults(installation, traffic);
        Load load = new Load(traffic, 25);
        try (load) {
            traffic.probe(Load.POOLS);
            faults.pauseScheduler();
            faults.killBroker();
            installation.addScheduler();
            faults.killScheduler();
            installation.awaitReady(2);
            faults.terminateScheduler();
        }
        Audit.of(installation, traffic);
        assertThat(String.join("", installation.logs()))
                .as("a standby was promoted")
                .matches(log ->
                        log.lines().anyMatch(line -> line.matches(".*standby-task .* Closed and recycled state")));
    }

    @Test
    @Order(2)
    void badInputIsRefusedWithinTheHeapAndThePoolGoesOn() throws Exception {
        BadRequests bad = new BadRequests(traffic, installation.connection);
        var undecodable = bad.undecodable();
        undecodable
                .values()
                .forEach(value -> traffic.send(BadRequests.POOL, value).join());
        for (Map.Entry<String, byte[]> refusable : bad.refusable().entrySet()) {
            RequestOutcome outcome = traffic.outcome(traffic.send(BadRequests.POOL, refusable.getValue()));
            assertThat(outcome.verdict()).as(refusable.getKey()).isEqualTo(Event.Verdict.REFUSED);
            assertThat(outcome.refusal()).contains(refusable.getKey());
        }

        RequestOutcome next = traffic.outcome(
                traffic.send(traffic.request(BadRequests.POOL, "{nodes: [{name: a}], workloads: [{name: web}]}")));
        assertThat(next.decisions()).hasSize(1);
        assertThat(installation.run("dead-letters", "--json").done().json())
                .zipSatisfy(undecodable.keySet(), (letter, cause) -> {
                    assertThat(letter.get("cause").asText()).contains(cause);
                    assertThat(letter.get("topic").asText()).isEqualTo("berth.requests");
                    assertThat(letter.get("key").asText()).isEqualTo(BadRequests.POOL);
                });
        Client.Reply last =
                installation.run("dead-letters", "--last=1", "--values").done();
        String value = Base64.getEncoder().encodeToString(Iterables.getLast(undecodable.values()));
        assertThat(last.out()).contains("key \"strict\", 16 bytes", "truncated", value);
        assertThat(last.err()).contains("latest 1 of 5");
    }

    @Test
    @Order(3)
    void anAliasBombIsRefusedWithinTheHeap(@TempDir Path directory) throws Exception {
        Path bomb = Files.writeString(directory.resolve("bomb.yaml"), BadRequests.aliasBomb());

        BerthProcess apply = installation.launch("apply", bomb.toString());

        assertThat(apply.awaitExit()).isEqualTo(1);
        assertThat(apply.out()).contains("refused", "aliases");
    }

    @Test
    @Order(4)
    void aWrongPasswordOrAnUntrustedBrokerGivesOneLine() throws Exception {
        Path wrong = installation.configWith(installation.broker.clientSettings(BrokerProcess.USER, "wrong-s3cret"));
        for (String command : List.of("scheduler", "status", "dead-letters")) {
            assertThat(Client.plain("", command, "--command-config=" + wrong).failure(3))
                    .contains("could not authenticate", "invalid credentials", "--command-config")
                    .doesNotContain("s3cret");
        }
        Path plain = Files.write(
                wrong,
                Files.readAllLines(wrong).stream()
                        .filter(line -> !line.startsWith("ssl.truststore"))
                        .toList());
        assertThat(Client.plain("", "status", "--command-config=" + plain).failure(3))
                .contains("SSL handshake failed");
    }

    @Test
    @Order(5)
    void noSecretIsInAVerboseLogOrTheJournal() {
        List<String> texts = new ArrayList<>(installation.logs());
        assertThat(texts.get(0)).contains("sasl.jaas.config = [hidden]");
        new TopicSnapshot(
                        installation.connection,
                        installation.connection.topics().journal())
                .readRecords(record ->
                        texts.add(record.headers() + new String(record.value(), StandardCharsets.ISO_8859_1)));

        assertThat(List.of(BrokerProcess.PASSWORD, BrokerProcess.STORE_PASSWORD, Installation.REGISTRY_PASSWORD))
                .noneMatch(secret -> texts.stream().anyMatch(text -> text.contains(secret)));
    }

    @Test
    @Order(6)
    void aRebuildWaitsForTheLastSchedulerToStop() throws Exception {
        assertThat(installation.run("rebuild").failure(3)).contains("Stop them all first");
        BerthProcess last = installation.takeOldest();
        last.terminate();
        last.awaitExit();

        assertThat(installation.run("rebuild").done().out()).contains("Pool pool7 is at entry #", "Rebuilt 9 pools.");
    }
}
