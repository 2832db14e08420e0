package dev.berth.ingest.openstack;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Amounts;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import java.util.List;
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
    void aServerInADownCellIsLeftOut() {
        Source csv = piped("""
                "ID","Name","Status","Flavor","Host","Properties"
                "a","s","BUILD","big","","{}"
                "b","","UNKNOWN","","",""
                """);
        for (Source servers : List.of(sample("openstack-servers-in-a-down-cell.json"), csv)) {
            Imported imported = Imported.of(
                    importer, servers, sample("openstack-hypervisors.json"), sample("openstack-flavors.json"));

            assertThat(imported.inventory().workloads())
                    .extracting(it -> it.spec().name())
                    .containsExactly("s");
            assertThat(imported.warnings()).contains("b: it is UNKNOWN and lacks a host or a flavor");
        }
    }

    @Test
    void otherPartialRecordsDoNotRefuseTheImport() {
        Imported imported = Imported.of(
                importer,
                sample("openstack-hypervisors.json"),
                sample("openstack-flavors.json"),
                piped("""
                        [{"Hypervisor Hostname": "h2", "State": "down", "vCPUs": null, "Memory MB": null, "vCPUs Used": null},
                         {"Hypervisor Hostname": "metal", "State": "up", "vCPUs": 0, "Memory MB": 0}]"""),
                piped("""
                        ID,Name,Status,Flavor,Host
                        1,unheard,UNKNOWN,big,h2
                        2,shelved,SHELVED_OFFLOADED,deleted,
                        3,failed,ERROR,,
                        4,blank,ACTIVE,,h1
                        """));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.inventory().workloads()).hasSize(1);
        assertThat(imported.nodesOf("unheard")).containsExactly("h2");
        assertThat(imported.warnings())
                .contains(
                        "h2: it shows no vCPUs",
                        "shelved: it is SHELVED_OFFLOADED",
                        "failed: it is ERROR",
                        "blank: it names no flavor");
    }

    @Test
    void everyFlavorThatRunningServersLackIsNamedAtOnce() {
        assertThat(failure(
                        importer,
                        sample("openstack-hypervisors.json"),
                        sample("openstack-flavors.json"),
                        piped("ID,Name,Status,Flavor,Host\n1,a,ACTIVE,old,h1\n2,b,SHUTOFF,older,h1\n")))
                .contains("its flavor old, nor older");
    }

    @Test
    void openStackListsWithoutTheNumbersSayHowToGetThem() {
        assertThat(failure(importer, piped("[{\"Hypervisor Hostname\": \"h\", \"vCPUs\": \"\"}]")))
                .contains("--os-compute-api-version 2.87");
        assertThat(failure(importer, sample("servers.json"), sample("hypervisors.csv")))
                .contains("its flavor big", "openstack flavor list");
    }
}
