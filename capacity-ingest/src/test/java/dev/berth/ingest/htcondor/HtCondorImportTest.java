package dev.berth.ingest.htcondor;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import org.junit.jupiter.api.Test;

class HtCondorImportTest {
    private final Importer importer = new HtCondorImporter();

    @Test
    void aPartitionableSlotAndItsChildrenAreOneNode() {
        Imported imported = Imported.of(importer, sample("jobs.json"), sample("slots.json"), piped(""));

        assertThat(imported.steps())
                .contains(
                        "capacity: {cpu: 8, memory: 8Gi}",
                        "{id: gpu, count: 1, capacity: {gpu: 1}",
                        "demand: {cpu: 4, memory: 1Gi}",
                        "demand: {cpu: 1, memory: 2Mi}",
                        "group: bio",
                        "counters: {db: 2}");
        assertThat(imported.nodesOf("1.10"))
                .isEqualTo(imported.nodesOf("slot1_2@w1"))
                .containsExactly("w1");
        assertThat(imported.steps()).contains("node.labels['Arch'] == 'aarch64'");
        assertThat(imported.nodesOf("2.0")).containsExactly("w2");
        assertThat(imported.nodesOf("3.0")).isEmpty();
        assertThat(imported.warnings())
                .contains(
                        "2.0: the requirement regexp(\"w\",Machine) is left out",
                        "4.0: it has ended",
                        "standard input: it lists nothing");
    }

    @Test
    void aJobKeepsItsLimitAndItsDeferral() {
        Imported imported = Imported.of(importer, sample("slots.json"), piped("""
                [{"ClusterId": 7, "ProcId": 0, "JobStatus": 1, "AllowedJobDuration": 7200, "DeferralTime": 1700000000},
                 {"ClusterId": 8, "ProcId": 0, "JobStatus": 1, "AllowedExecuteDuration": 60}]"""));

        assertThat(imported.steps())
                .containsOnlyOnce("timeLimit")
                .contains("timeLimit: 2h", "notBefore: \"2023-11-14T22:13:20Z\"");
        assertThat(imported.nodesOf("7.0")).isEmpty();
        assertThat(imported.warnings()).contains("8.0: its AllowedExecuteDuration is left out");
    }

    @Test
    void aKeywordThatMakesNoSenseIsRefused() {
        assertThat(failure(importer, piped("[{\"Name\": \"s\", \"SlotType\": \"Dinamic\"}]")))
                .contains("must be Static, Partitionable or Dynamic");
    }

    @Test
    void jobsGetTheCardsThatTheyHaveOrAskFor() {
        Imported imported = Imported.of(importer, sample("gpu-slots.json"), sample("gpu-jobs.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.devicesOf("1.0")).containsExactly("gpu1");
        assertThat(imported.devicesOf("2.0")).containsExactly("gpu0");
        assertThat(imported.nodesOf("3.0")).as("the other A100 is offline").isEmpty();
        assertThat(imported.nodesOf("4.0")).containsExactly("old");
        assertThat(imported.devicesOf("4.0")).containsExactly("gpu3");
        assertThat(imported.steps()).contains("capacity: {gpu: 2}", "gpuMemory: 15Gi", "uuid: GPU-bbbb0000");
        assertThat(imported.warnings()).isEqualTo("4.0: the GPU requirement size(Id) > 1 is left out");
        assertThat(imported.then("nodes: [{name: g1, mode: drain}]").nodesOf("1.0"))
                .containsExactly("old");
    }

    @Test
    void anOfflineCardKeepsItsJob() {
        String slots =
                sample("gpu-slots.json").text().replace("\"OfflineGPUs\": \"GPU-dddd", "\"OfflineGPUs\": \"GPU-bbbb");
        Imported imported = Imported.of(importer, piped(slots));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.devicesOf("slot1_1@g1")).containsExactly("gpu1");
        assertThat(imported.warnings()).contains("g1: a GPU that is offline still has a job");
    }

    @Test
    void aJobWithSharesOfSeveralCardsStaysWhereItIs() {
        String claim = """
{"Name": "slot1_%d@old", "SlotType": "Dynamic", "State": "Claimed", "Cpus": 1, "Memory": 1, "GPUs": %d, "AssignedGPUs": "%s"}""";
        Imported imported = Imported.of(
                importer,
                sample("gpu-slots.json"),
                piped(claim.formatted(1, 2, "CUDA2,CUDA3") + claim.formatted(2, 1, "CUDA2")));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.devicesOf("slot1_1@old")).hasSize(2);
        assertThat(imported.devicesOf("slot1_2@old")).hasSize(1);
        assertThat(imported.warnings()).contains("old: a job has several shares");
    }
}
