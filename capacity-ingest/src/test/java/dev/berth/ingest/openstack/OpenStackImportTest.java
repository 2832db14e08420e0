package dev.berth.ingest.openstack;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Amounts;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpenStackImportTest {
    private final Importer importer = new OpenStackImporter(new Amounts(Map.of("cpu", 2_000L)), Amounts.NONE);

    @Test
    void openStackServersKeepTheirHostsEvenWhenOvercommittedOrDown() {
        Imported imported =
                Imported.of(importer, sample("servers.json"), sample("hypervisors.csv"), sample("flavors.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("app-a1"))
                .isEqualTo(imported.nodesOf("app-a2"))
                .containsExactly("kvm1.cloud.test");
        assertThat(imported.nodesOf("db")).containsExactly("kvm2.cloud.test");
        assertThat(imported.nodesOf("old")).isEmpty();
        assertThat(imported.steps())
                .contains(
                        "overcommit: {cpu: 2}",
                        "capacity: {cpu: 4, memory: 16Gi}",
                        "demand: {cpu: 6, memory: 4Gi}",
                        "tier: \"1.10\"",
                        "mode: cordon");
    }

    @Test
    void openStackListsWithoutTheNumbersSayHowToGetThem() {
        assertThat(failure(importer, piped("[{\"Hypervisor Hostname\": \"h\", \"vCPUs\": \"\"}]")))
                .contains("--os-compute-api-version 2.87");
        assertThat(failure(importer, sample("servers.json"), sample("hypervisors.csv")))
                .contains("its flavor big", "openstack flavor list");
    }
}
