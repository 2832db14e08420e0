package dev.berth.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.berth.client.topics.DeadLetterHeaders;
import dev.berth.client.topics.Partitions;
import dev.berth.client.wire.DecisionWire;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.fact.Entry;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Request;
import dev.berth.core.model.Run;
import dev.berth.core.model.Tick;
import dev.berth.core.model.WorkloadChange;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.devstack.LocalRegistry;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.failure.SchedulerException;
import dev.berth.streams.http.HttpSettings;
import dev.berth.streams.records.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
@Timeout(240)
class SchedulerServiceTest {
    private static final String WEB = "{nodes: [{name: a}], workloads: [{name: web}]}";

    private Cluster cluster;
    private @Nullable LocalRegistry registry;

    @BeforeEach
    void connect(TestKafka kafka, @TempDir Path directory) {
        cluster = new Cluster(kafka, kafka.registryUrl(), directory.resolve("state"));
    }

    @AfterEach
    void disconnect() {
        cluster.close();
        if (registry != null) {
            registry.close();
        }
    }

    @Test
    void restartsInMidStreamLoseAndRepeatNothing() throws Exception {
        cluster.start();
        List<String> ids = new ArrayList<>(List.of("nodes"));
        cluster.send(
                "nodes",
                "nodes: [{name: a, capacity: {cpu: 9000}}, {name: b, capacity: {cpu: 9000}}, {name: c, capacity: {cpu: 9000}}, {name: d, capacity: {cpu: 9000}}]");
        for (int stretch = 0; stretch < 3; stretch++) {
            for (int i = 0; i < 40; i++) {
                String name = "w" + stretch + "-" + i;
                ids.add(name);
                // One of them takes many slices, and those behind it wait in the backlog.
                cluster.send(
                        name,
                        "workloads: [{name: %s, instances: %d, demand: {cpu: 1}}]".formatted(name, i == 30 ? 1000 : 1));
            }
            cluster.awaitOutcomes(ids.size() - 20);
            if (stretch < 2) {
                cluster.stop();
                if (stretch == 1) {
                    Utils.delete(cluster.stateDirectory.toFile());
                    // As a scheduler on another machine leaves it when it is killed.
                    cluster.openTransaction(
                                    cluster.topics.applicationId() + "-" + UUID.randomUUID() + "-1",
                                    Store.POOLS.changelog(cluster.topics))
                            .close(Duration.ZERO);
                }
                cluster.start();
            }
        }
        cluster.send("w0-0", "workloads: [{name: w0-0, instances: 1, demand: {cpu: 1}}]");

        List<RequestOutcome> outcomes = cluster.awaitOutcomes(ids.size() + 1);
        assertThat(outcomes)
                .filteredOn(it -> !it.repeat())
                .extracting(RequestOutcome::id)
                .isEqualTo(ids);
        List<Entry> journal =
                cluster.awaitJournal(entries -> Histories.inputs(entries).size() >= ids.size());
        Histories.assertDecidedAgainTheSame(journal);
        List<SequencedDecision> decided = SequencedDecision.among(journal);
        assertThat(decided).hasSize(3 * 1039);
        assertThat(outcomes.stream().flatMap(it -> it.decisions().stream()).toList())
                .isEqualTo(decided);
        List<SequencedDecision> published = new ArrayList<>();
        for (var record : cluster.awaitRecords(cluster.topics.decisions(), decided.size())) {
            var decision = cluster.codecs.decisions.read(record.value());
            assertThat(record.partition()).isEqualTo(Partitions.ofNode(decision.getNode(), 2));
            published.add(DecisionWire.decided(decision));
        }
        published.sort(Comparator.comparingLong(SequencedDecision::seq));
        assertThat(published).isEqualTo(decided);
    }

    @Test
    void aPreemptionAndAJobsTimerSurviveARestart() throws Exception {
        cluster.start();
        cluster.send(
                "low",
                "{policy: {preemption: true}, nodes: [{name: a, capacity: {cpu: 1}}], workloads: [{name: low, demand: {cpu: 1}}]}");
        cluster.send("job", "workloads: [{name: job, kind: job, duration: 2s, priority: 9, demand: {cpu: 1}}]");
        cluster.awaitOutcomes(2);
        cluster.stop();
        cluster.start();

        List<Entry> journal =
                cluster.awaitJournal(entries -> Histories.inputs(entries).contains(new Tick()));
        assertThat(Histories.described(SequencedDecision.among(journal)))
                .containsExactly(
                        "start low/0 on a (requested)",
                        "stop low/0 on a (preempted)",
                        "start job/0 on a (requested)",
                        "wait low",
                        "stop job/0 on a (finished)",
                        "start low/0 on a (requested)");
        Histories.assertDecidedAgainTheSame(journal);
    }

    @Test
    void theHeapsBudgetCountsAStandbysCopies(@TempDir Path elsewhere) throws Exception {
        SchedulerService first = cluster.start();
        cluster.send("many", "{nodes: [{name: a}], workloads: [{name: web, instances: 1000}]}");
        cluster.awaitOutcomes(1);
        assertThat(first.standbyBytes()).isZero();

        try (SchedulerService second = SchedulerService.start(new SchedulerSettings(
                cluster.connection, elsewhere, HttpSettings.onLoopback(0), Duration.ofMillis(200)))) {
            assertThat(second.awaitReady()).isTrue();
            await().atMost(Cluster.PATIENCE)
                    .untilAsserted(() -> assertThat(first.standbyBytes() + second.standbyBytes())
                            .isBetween(1_000 * StoreReader.RECORD_BYTES, 1_010 * StoreReader.RECORD_BYTES));
        }
    }

    /** These share a scheduler, which takes seconds to start and stop. */
    @TestFactory
    Stream<DynamicTest> aRunningScheduler(@TempDir Path elsewhere) throws InterruptedException {
        int port = cluster.start().httpPort();
        return Stream.of(
                DynamicTest.dynamicTest("sets garbage aside", this::garbageIsSetAsideAndThePoolGoesOn),
                DynamicTest.dynamicTest("bounds requests", this::aRequestAtTheLimitIsTakenAndOneByteMoreIsRefused),
                DynamicTest.dynamicTest("is not run twice", () -> aPortOrAStateDirectoryInUseIsNamed(port, elsewhere)));
    }

    private void garbageIsSetAsideAndThePoolGoesOn() throws Exception {
        cluster.sendRaw("not avro".getBytes(UTF_8));
        cluster.send("r", WEB);

        assertThat(Histories.described(cluster.awaitOutcomes(1).get(0).decisions()))
                .containsExactly("start web/0 on a (requested)");
        var letter = cluster.awaitRecords(cluster.topics.deadLetters(), 1).get(0);
        assertThat(letter.value()).asString(UTF_8).isEqualTo("not avro");
        assertThat(Histories.header(letter.headers(), DeadLetterHeaders.CAUSE)).contains("magic byte");
        assertThat(Histories.header(letter.headers(), DeadLetterHeaders.TOPIC)).isEqualTo(cluster.topics.requests());
        assertThat(Histories.header(letter.headers(), DeadLetterHeaders.OFFSET)).isEqualTo("0");
        assertThat(List.of(cluster.get("/health"), cluster.get("/ready"))).containsExactly("200 ok", "200 ready");
    }

    private void aRequestAtTheLimitIsTakenAndOneByteMoreIsRefused() {
        cluster.sendRaw(requestOf("at", Limits.REQUEST_BYTES));
        cluster.sendRaw(requestOf("past", Limits.REQUEST_BYTES + 1));

        assertThat(cluster.awaitOutcomes(3))
                .extracting(RequestOutcome::refusal)
                .endsWith(
                        null,
                        "the request has 4194305 bytes, and the limit is 4194304 (4 MiB); split it into several steps");
    }

    @Test
    void aRegistryOutageDelaysARequestAndDoesNotHoldUpAStop(TestKafka kafka, @TempDir Path directory) throws Exception {
        registry = LocalRegistry.start(directory, 0);
        int port = registry.port();
        cluster.close();
        cluster = new Cluster(kafka, registry.url(), cluster.stateDirectory);
        byte[] request = cluster.encode(Histories.request("r", WEB));
        cluster.start();
        registry.close();
        cluster.sendRaw(request);
        awaitOutage();
        assertThat(cluster.get("/health")).isEqualTo("200 ok");

        cluster.stop();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith(cluster.topics.applicationId())));
        assertThatThrownBy(cluster::start)
                .isInstanceOf(SchedulerException.class)
                .hasMessageContaining("schema registry");
        registry = LocalRegistry.start(directory, port);
        cluster.start();
        assertThat(cluster.awaitOutcomes(1).get(0).decisions()).hasSize(1);

        // A new process has yet to learn the request's schema, and this outage ends while it waits.
        cluster.stop();
        cluster.start();
        registry.close();
        cluster.sendRaw(request);
        awaitOutage();
        registry = LocalRegistry.start(directory, port);
        assertThat(cluster.awaitOutcomes(2)).extracting(RequestOutcome::repeat).containsExactly(false, true);
        assertThat(cluster.read(cluster.topics.deadLetters())).isEmpty();
    }

    private void aPortOrAStateDirectoryInUseIsNamed(int port, Path elsewhere) {
        assertThatThrownBy(() -> SchedulerService.start(new SchedulerSettings(cluster.connection, elsewhere, port)))
                .hasMessageContaining("Cannot listen for HTTP on 127.0.0.1:" + port);
        assertThatThrownBy(() ->
                        SchedulerService.start(new SchedulerSettings(cluster.connection, cluster.stateDirectory, 0)))
                .hasMessageContaining("Another scheduler is using the state directory");
    }

    private void awaitOutage() {
        await().atMost(Cluster.PATIENCE).until(() -> cluster.get("/ready").startsWith("503 The schema registry at"));
    }

    /** Workloads with long commands, so that the pass also takes several slices with its input in the backlog. */
    private byte[] requestOf(String id, int bytes) {
        List<WorkloadChange> workloads = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            workloads.add(WorkloadChange.of(WorkloadSpec.named("w" + i)
                    .run(new Run.Command(List.of("x".repeat(4_126))))
                    .build()));
        }
        int missing =
                bytes - cluster.encode(Request.withId(id).workloads(workloads).build()).length;
        // The last command's length takes one more byte to write.
        workloads.set(
                999,
                WorkloadChange.of(WorkloadSpec.named("w999")
                        .run(new Run.Command(List.of("x".repeat(4_126 + missing - 1))))
                        .build()));
        byte[] value = cluster.encode(Request.withId(id).workloads(workloads).build());
        assertThat(value.length).isEqualTo(bytes);
        return value;
    }
}
