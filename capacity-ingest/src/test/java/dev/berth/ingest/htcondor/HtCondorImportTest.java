package dev.berth.ingest.htcondor;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"\"lots\"", "-1", "1e300", "\"/Expr(Unknown * 2)/\""})
    void aSlotsAmountThatIsNoNumberIsNamed(String amount) {
        Imported imported = Imported.of(importer, piped("""
                [{"Name": "p", "PartitionableSlot": true, "TotalSlotCpus": 1, "TotalSlotMemory": 1, "TotalSlotDisk": X,
                  "MachineResources": "Swap Tapes", "TotalSlotTapes": X, "TotalSlotSwap": X},
                 {"Name": "s", "Cpus": 1, "Memory": 1, "GPUs": X}]""".replace("X", amount)));

        assertThat(imported.inventory().nodes())
                .hasSize(2)
                .allSatisfy(node -> assertThat(node.capacity().dimensions()).containsOnly("cpu", "memory"));
        assertThat(imported.warnings())
                .contains("p: its TotalSlotDisk cannot be", "p: its TotalSlotTapes cannot be", "s: its GPUs cannot be")
                .doesNotContain("Swap", "s: its Disk");
    }

    @Test
    void otherValuesThatAreNoNumberAreNamed() {
        assertThat(Imported.of(importer, piped("""
                [{"Name": "s", "Cpus": 1, "Memory": 1, "GPUs": 1, "CUDAGlobalMemoryMb": "N/A"},
                 {"ClusterId": 1, "ProcId": 0, "JobStatus": 1, "JobPrio": "high", "ConcurrencyLimits": "/Expr(Owner)/"}]""")).warnings())
                .contains(
                        "s: its GPUs' GlobalMemoryMb cannot be",
                        "1.0: its JobPrio cannot be",
                        "1.0: its ConcurrencyLimits cannot be");
    }

    @Test
    void aSlotsStateCountsInAnyCase() {
        Imported imported = Imported.of(importer, piped("""
                [{"Name": "a", "Cpus": 1, "Memory": 1, "State": "OWNER"},
                 {"Name": "b", "Cpus": 1, "Memory": 1, "State": "claimed"},
                 {"Name": "c", "Cpus": 1, "Memory": 1, "Start": "FALSE"},
                 {"ClusterId": 1, "ProcId": 0, "JobStatus": 1}]"""));

        assertThat(imported.nodesOf("b")).containsExactly("b");
        assertThat(imported.nodesOf("1.0")).isEmpty();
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

    @Test
    void aBackfillSlotIsNoSecondNodeAndDefaultRequestsAreWorkedOut() {
        Imported imported =
                Imported.of(importer, sample("htcondor-backfill-slot.json"), sample("htcondor-jobs-with-max.json"));

        assertThat(imported.inventory().nodes()).hasSize(1);
        assertThat(imported.steps())
                .contains(
                        "capacity: {cpu: 8,",
                        "demand: {cpu: 8, disk: 1Gi, memory: 128Mi}",
                        "demand: {cpu: 8, disk: 1Mi, memory: 8Gi}");
        assertThat(imported.nodesOf("1.0")).containsExactly("a");
        assertThat(imported.nodesOf("2.0")).isEmpty();
        assertThat(imported.warnings()).contains("slot2@a: a backfill slot").doesNotContain("cannot be worked out");
    }

    @Test
    void backfillWorkIsAdoptedOnlyInTheRoomThatPrimaryWorkLeaves() {
        Imported imported = Imported.of(
                importer,
                sample("htcondor-backfill-slot.json"),
                piped(claim("slot2_1@a", 2, "")
                        + claim("slot2_2@a", 3, "")
                        + claim("slot2_3@a", 1, "")
                        + claim("slot2_4@a", 2, "")
                        + claim("slot1_1@a", 4, "")),
                piped(running(1, "slot2_1@a") + running(2, "slot2_2@a") + running(3, "slot1_1@a")));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.inventory().workloads())
                .filteredOn(each -> !each.runningOn().isEmpty())
                .extracting(each -> each.spec().name())
                .containsExactlyInAnyOrder("3.0", "1.0", "slot2_3@a");
        assertThat(imported.nodesOf("2.0")).isEmpty();
        assertThat(imported.warnings())
                .contains(
                        "1.0: it runs in a backfill slot, but will no longer give way",
                        "2.0: it runs in a backfill slot, and the other work there leaves it no room",
                        "slot2_4@a: it is a backfill claim");
    }

    @Test
    void backfillWorkGoesToThePrimarySlotThatHasItsCard() {
        String slot = """
                {"Name": "%s@h", "Machine": "h", "PartitionableSlot": true, "BackfillSlot": %s, "TotalSlotCpus": 8,
                 "TotalSlotMemory": 64, "TotalSlotGPUs": %d, "AssignedGPUs": "%s"}""";
        Imported imported = Imported.of(
                importer,
                piped(slot.formatted("backfill3", true, 4, "CUDA0,CUDA1,CUDA2,CUDA3")
                        + slot.formatted("slot1", false, 2, "CUDA0,CUDA1")
                        + slot.formatted("slot2", false, 2, "CUDA2,CUDA3")
                        + claim("slot1_1@h", 1, "CUDA0")
                        + claim("backfill3_1@h", 1, "CUDA3")
                        + claim("backfill3_2@h", 1, "CUDA0")));

        assertThat(imported.inventory().nodes()).hasSize(2);
        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("backfill3_1@h")).containsExactly("slot2@h");
        assertThat(imported.devicesOf("backfill3_1@h")).containsExactly("gpu3");
        assertThat(imported.warnings()).contains("backfill3_2@h: it is a backfill claim");
    }

    @Test
    void aBackfillSlotWithNoPrimaryIsTheNode() {
        Imported imported = Imported.of(importer, piped("""
                {"Name": "slot2@b", "Machine": "b", "PartitionableSlot": true, "BackfillSlot": true, "TotalSlotCpus": 8,
                 "TotalSlotMemory": 64}""" + claim("slot2_1@b", 2, "") + running(1, "slot2_1@b")));

        assertThat(imported.nodesOf("1.0")).containsExactly("b");
    }

    @Test
    void aRequestSeesWhatAllSlotsAgreeOn() {
        Imported imported = Imported.of(importer, sample("slots.json"), piped("""
                {"ClusterId": 7, "ProcId": 0, "JobStatus": 1, "RequestCpus": "/Expr(TARGET.TotalSlotCpus ?: 3)/",
                 "RequestDisk": "/Expr(quantize(5, {Target.DiskQuantum ?: 1024}))/"}"""));
        Imported alike = Imported.of(importer, sample("htcondor-backfill-slot.json"), piped("""
                {"ClusterId": 7, "ProcId": 0, "JobStatus": 1, "RequestCpus": "/Expr(TotalSlotCpus ?: 3)/"}"""));

        assertThat(imported.steps()).contains("demand: {cpu: 1, disk: 1Mi}");
        assertThat(imported.warnings()).contains("7.0: its RequestCpus cannot be worked out");
        assertThat(alike.steps()).contains("demand: {cpu: 8}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "All queues are empty\n",
                "\uFEFF\r\n ALL QUEUES ARE EMPTY \r\n",
                "\n",
                "[\n]\n[\n]\nAll queues are empty",
                """

                -- Schedd: ap1 : <192.0.2.1:9618?... @ 01/04/27 18:47:41
                OWNER BATCH_NAME      SUBMITTED   DONE   RUN    IDLE   HOLD  TOTAL JOB_IDS

                Total for query: 0 jobs; 0 completed, 0 removed, 0 idle, 0 running, 0 held, 0 suspended
                """
            })
    void anEmptyQueueHasNoJobs(String output) {
        Imported imported = Imported.of(importer, sample("htcondor-backfill-slot.json"), piped(output));

        assertThat(imported.inventory().workloads()).isEmpty();
        assertThat(imported.warnings()).contains("standard input: it lists nothing");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\n-- Failed to fetch ads from: <192.0.2.1:9618> : ap1",
                "-- Schedd: ap1\nTotal for all users: 10 jobs; 0 completed"
            })
    void aQueueThatWasNotReadIsNotEmpty(String output) {
        assertThat(failure(importer, sample("slots.json"), piped(output))).contains("line 2", "-json");
    }

    private static String claim(String name, int cpus, String gpu) {
        return """
                {"Name": "%s", "SlotType": "Dynamic", "State": "Claimed", "Cpus": %d, "Memory": 1, "GPUs": %d,
                 "AssignedGPUs": "%s"}""".formatted(name, cpus, gpu.isEmpty() ? 0 : 1, gpu);
    }

    private static String running(int cluster, String slot) {
        return """
                {"ClusterId": %d, "ProcId": 0, "JobStatus": 2, "RemoteHost": "%s"}""".formatted(cluster, slot);
    }
}
