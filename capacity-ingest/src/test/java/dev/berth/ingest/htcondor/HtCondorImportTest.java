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
                        "{name: w1, capacity: {cpu: 8, gpu: 1, memory: 8Gi}",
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
}
