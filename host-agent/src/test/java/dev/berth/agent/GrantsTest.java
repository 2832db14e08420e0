package dev.berth.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.api.Gang;
import dev.berth.client.api.Order;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class GrantsTest {
    private static final String CARDS = "say \"$1[$BERTH_DEVICES] [${CUDA_VISIBLE_DEVICES-unset}] $CUDA_DEVICE_ORDER\"";
    private static final Run GREEDY = new Run.Command(
            List.of("program"), Map.of("CUDA_VISIBLE_DEVICES", "0,1,2", "CUDA_DEVICE_ORDER", "FASTEST_FIRST"), null);

    private final Path directory;

    GrantsTest(@TempDir Path directory) {
        this.directory = directory;
    }

    @AfterEach
    void leaveNothingRunning() {
        TestHost.killProcessesIn(directory);
    }

    @Test
    void aRequestChoosesItsCardsOnlyOnANodeThatHasNone() throws IOException {
        TestHost.script(directory, "program", CARDS);
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(1, GREEDY)
                            .devices(List.of("cell0", "gpu1", "gpu3"))
                            .cards(List.of("GPU-b", "GPU-d"))
                            .build(),
                    "FINISHED 1");
            host.tell(start(2, GREEDY).cards(List.of()).build(), "FINISHED 2");
            host.tell(start(3, GREEDY).build(), "FINISHED 3");

            assertThat(host.trace())
                    .containsExactly(
                            "[cell0,gpu1,gpu3] [GPU-b,GPU-d] PCI_BUS_ID",
                            "[] [] PCI_BUS_ID",
                            "[] [0,1,2] FASTEST_FIRST");
        }
    }

    @Test
    void aGangIsToldOfItselfAndWithCardsSoIsTorchrun() throws IOException {
        TestHost.script(
                directory,
                "program",
                "say $(env | grep -E '^(BERTH_GANG|PET)_' | sort | sed \"s/=$BERTH_GANG_PORT/=port/\")");
        Run run = new Run.Command(List.of("program"), Map.of("PET_NPROC_PER_NODE", "1"), null);
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(1, run)
                            .cards(List.of("0", "1"))
                            .gang(new Gang(2, 1, "b", List.of("b", "a, c")))
                            .build(),
                    "FINISHED 1");
            host.tell(
                    start(2, new Run.Command(List.of("program")))
                            .gang(new Gang(300, 7, "b", List.of()))
                            .build(),
                    "FINISHED 2");

            assertThat(host.trace())
                    .containsExactly(
                            "BERTH_GANG_LEADER=b BERTH_GANG_PEERS=b,a__c BERTH_GANG_PORT=port BERTH_GANG_RANK=1 BERTH_GANG_SIZE=2"
                                    + " PET_MASTER_ADDR=b PET_MASTER_PORT=port PET_NNODES=2 PET_NODE_RANK=1 PET_NPROC_PER_NODE=1",
                            "BERTH_GANG_LEADER=b BERTH_GANG_PORT=port BERTH_GANG_RANK=7 BERTH_GANG_SIZE=300");
        }
    }

    @Test
    void aResourceThatArrivesLiveKeepsItsCardsThroughARestartAndAnAnnouncement() throws IOException {
        TestHost.script(directory, "resource.d/test/Vm", "case $1 in meta-data | monitor) ;; *) " + CARDS + " ;; esac");
        Run vm = new Run.Ocf("test:Vm", Map.of());
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(1, vm)
                            .migrateFrom("b")
                            .devices(List.of("gpu1"))
                            .cards(List.of("1"))
                            .build(),
                    "STARTED 1");
        }
        try (TestHost host = new TestHost(directory)) {
            host.tell(
                    start(2, vm)
                            .adopted(true)
                            .devices(List.of("gpu2"))
                            .cards(List.of("2"))
                            .build(),
                    "STARTED 2");
            host.tell(TestHost.stop(2), "STOPPED 2");

            assertThat(host.trace()).containsExactly("migrate_from[gpu1] [1] PCI_BUS_ID", "stop[gpu1] [1] PCI_BUS_ID");
        }
    }

    private static Order.Start.Builder start(long generation, Run run) {
        return Order.Start.builder(TestHost.DB, generation).run(run);
    }
}
