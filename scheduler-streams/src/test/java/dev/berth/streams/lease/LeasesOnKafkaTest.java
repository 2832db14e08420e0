package dev.berth.streams.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.wire.SequencedDecision;
import dev.berth.core.fact.Entry;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.Cluster;
import dev.berth.streams.Histories;
import dev.berth.streams.records.MarkerRecords;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(KafkaExtension.class)
@Timeout(240)
class LeasesOnKafkaTest {
    private static final Duration LEASE = Duration.ofSeconds(3);

    private final ScheduledExecutorService hosts = Executors.newScheduledThreadPool(2);

    @Test
    void aStoppedSchedulerMovesNothingAndADeadHostsWorkIsReplaced(TestKafka kafka, @TempDir Path directory)
            throws InterruptedException {
        try (Cluster cluster = new Cluster(kafka, kafka.registryUrl(), directory)) {
            cluster.start();
            Future<?> a = report(cluster, "a", 0);
            Future<?> b = report(cluster, "b", 1);
            cluster.awaitJournal(journal -> Histories.inputs(journal).size() >= 2);
            cluster.send("web", "workloads: [{name: web, prefer: [{node: a, score: 1}]}]");
            cluster.awaitOutcomes(1);

            cluster.stop();
            Thread.sleep(LEASE.toMillis());
            cluster.start();
            Thread.sleep(LEASE.toMillis() * 5 / 4);
            cluster.send("probe", "note: after the downtime");
            cluster.awaitOutcomes(2);
            List<Entry> calm = cluster.awaitJournal(journal ->
                    Histories.inputs(journal).contains(Histories.request("probe", "note: after the downtime")));
            assertThat(Histories.livenessChanges(calm)).noneMatch(change -> change.endsWith("lost"));
            assertThat(Histories.described(SequencedDecision.among(calm)))
                    .containsExactly("start web/0 on a (requested)");

            a.cancel(false);
            List<Entry> journal = cluster.awaitJournal(
                    entries -> SequencedDecision.among(entries).size() >= 3);
            b.cancel(false);

            assertThat(Histories.described(SequencedDecision.among(journal)))
                    .endsWith("stop web/0 on a (lost)", "start web/0 on b (lost)");
            Histories.assertDecidedAgainTheSame(journal);
            assertThat(cluster.awaitRecords(cluster.topics.capacity(), 100))
                    .filteredOn(record -> record.value() == null)
                    .allMatch(marker -> Histories.header(marker.headers(), MarkerRecords.PARTITIONS)
                            .equals("2"))
                    .extracting(ConsumerRecord::partition)
                    .contains(0, 1);
            assertThat(cluster.read(cluster.topics.deadLetters())).isEmpty();
        } finally {
            hosts.shutdownNow();
        }
    }

    private Future<?> report(Cluster cluster, String node, int partition) {
        return hosts.scheduleWithFixedDelay(
                () -> cluster.send(Histories.report(node, LEASE, 1), partition), 0, 200, TimeUnit.MILLISECONDS);
    }
}
