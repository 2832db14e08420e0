package dev.berth.ingest.csv;

import static dev.berth.ingest.Imported.failure;
import static dev.berth.ingest.Imported.piped;
import static dev.berth.ingest.Imported.sample;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.model.NodeMode;
import dev.berth.ingest.Imported;
import dev.berth.ingest.csv.Columns.Field;
import dev.berth.ingest.csv.CsvImporter.Rows;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import dev.berth.ingest.table.DecimalMark;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Units, filters and power states, as inventories of virtual machines have them. */
class InventorySheetTest {
    private static final String HOSTS =
            "nodes: [{name: esx1, capacity: {cpu: 64, memory: 1Ti}}, {name: esx2, capacity: {cpu: 64, memory: 1Ti}}]";

    @Test
    void anInventoryInMebibytesNeedsItsUnitAndStartsNothingThatIsOff() {
        Source vms = sample("vms-in-mebibytes.csv");
        assertThat(failure(vms("memory=Memory", Map.of()), vms))
                .contains("line 2: Memory has no unit", "4096 bytes", "--amount memory=Memory:Mi");

        Imported filtered = Imported.of(vms("memory=Memory:Mi", Map.of(), "powerstate=POWEREDON"), vms);
        assertThat(filtered.steps()).contains("memory: 32Gi").doesNotContain("old-mail");
        assertThat(filtered.warnings()).contains("--where leaves out 1 of 3 rows");

        Imported whole = Imported.of(vms("memory=Memory:Mi", Map.of()), vms);
        assertThat(whole.warnings()).contains("old-mail: by its Powerstate it is not running");
        for (Imported imported : List.of(filtered.then(HOSTS), whole.then(HOSTS))) {
            assertThat(imported.nodesOf("wiki")).hasSize(1);
            assertThat(imported.nodesOf("ledger")).hasSize(1);
            assertThat(imported.nodesOf("old-mail")).isEmpty();
        }
    }

    @Test
    void aStoppedRowIsNotAdopted() {
        Importer importer = vms("memory=Memory:Mi", Map.of(Field.RUNNING_ON, "Host", Field.STOPPED, "Powerstate"));

        assertThat(importer.read(List.of(sample("vms-in-mebibytes.csv")), new Warnings())
                        .workloads())
                .extracting(each -> each.spec().name() + " " + each.stopped() + " " + each.runningOn())
                .containsExactly("wiki false [esx1]", "ledger false [esx2]", "old-mail true []");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                       | Memory (GB)     | 4           | memory: 4Gi
                                       | MEMORYGB        | 4           | memory: 4Gi
                                       | Disk in TB      | 2           | disk: 2Ti
                                       | memory          | 4 gb        | memory: 4Gi
                                       | memory          | 4G          | memory: 4000000000
                                       | memory          | 4294967296  | memory: 4Gi
                                       | memory          | 0           | memory: 0
                                       | memory_bytes    | 512         | memory: 512
                                       | Memory (GB)     | 4 GB        | memory: 4Gi
                                       | Memory (GB)     | 512 MB      | memory: 512Mi
            memory=memory:B            | memory          | 512         | memory: 512
            memory=ram_mib             | ram_mib         | 2048        | memory: 2Gi
            memory=ram_mib:Mi          | ram_mib         | 2048        | memory: 2Gi
            memory=memorymb            | MemoryMB        | 2048        | memory: 2Gi
            memory=ram:GB              | ram             | 2 GiB       | memory: 2Gi
            disk=Provisioned MiB       | Provisioned MiB | 1024        | disk: 1Gi
            disk=Size [MB]             | Size [MB]       | 1024        | disk: 1Gi
            disk=Size (GB):G           | Size (GB)       | 500         | disk: 500000000000
            disk=size:G                | size            | 500 GB      | disk: 500000000000
            disk=UsedSpaceGB           | UsedSpaceGB     | 1.00000000012345678901234567 | disk: 1Gi
            disk=n*Size GB             | n,Size GB       | 2,3         | disk: 6Gi
            disk=n*size:Gi             | n,size          | 2,3 GiB     | disk: 6Gi
            gpuMemory=VRAM (GB)        | VRAM (GB)       | 16          | gpuMemory: 16Gi
            cache=Cache GB             | Cache GB        | 16          | cache: 16Gi
            cpu=cpu_milli              | cpu_milli       | 1500        | cpu: 1.5
            cpu=n*cpu_milli:m          | n,cpu_milli     | 2,1500      | cpu: 3
            ram_gb                     | ram_gb          | 64          | ram_gb: 64
            disks                      | disks           | 4           | disks: 4
            program                    | program         | 4           | program: 4
            a100=A100 80GB             | A100 80GB       | 4           | a100: 4
            net=Net MB/s               | Net MB/s        | 100         | net: 100
            net=Net (Gb)               | Net (Gb)        | 10          | net: 10
            """)
    void aUnitCountsOnceWhereverItIsGiven(@Nullable String amount, String header, String cells, String capacity) {
        assertThat(Imported.of(nodes(amount), piped("name," + header + "\na," + cells))
                        .steps())
                .contains("capacity: {" + capacity + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                                  | Memory      | 2224          | --amount memory=Memory:Mi
                                  | disk        | 500           | 500 bytes is too little for disk
                                  | memory      | 16777216      | 16777216 bytes is too little
                                  | memory      | 4Gi/b,512     | line 3: memory has no unit
                                  | memory      | 512m          | in parts of a byte
                                  | memory      | 4 GHz         | not an amount
                                  | cpu         | 0.0001        | finer than a thousandth
                                  | Disk (PB)   | 2000          | past the limit
            gpuMemory=# VRAM      | # VRAM      | 16            | --amount gpuMemory='# VRAM:Mi'
            local_ram=n*each      | n,each      | 4,16          | 64 bytes is too little
            memory=RAM (GB):Mi    | RAM (GB)    | 4             | "RAM (GB)" is in GB, but --amount
            memory=ram_gib:G      | ram_gib     | 4             | is in gib, but --amount
            memory=ram:Mi         | ram         | 4 GB          | not in the unit of --amount memory=ram:Mi
            disk=a_gb*b_gb        | a_gb,b_gb   | 4,4           | both have a unit
            disk=a*b              | a,b         | 4Gi,4Gi       | multiplied with a
            """)
    void aDoubtfulUnitIsRefused(@Nullable String amount, String header, String cells, String message) {
        assertThat(failure(nodes(amount), piped("name," + header + "\na," + cells.replace('/', '\n'))))
                .contains(message);
    }

    @Test
    void theMemoryOfCardsNeedsAUnitToo() {
        Importer importer = new CsvImporter(
                Rows.NODES,
                new Columns("name", List.of(), Map.of(), Map.of(), null, Columns.Amount.parse("gpuMemory=vram")),
                DecimalMark.UNKNOWN);

        assertThat(failure(importer, piped("name,gpu,vram\nnone,0,n/a\na,1,16")))
                .contains("line 3", "--gpu-memory vram:Mi");
    }

    @Test
    void aFilterChoosesAmongOneColumnsValuesAndChecksNoOtherRow() {
        String csv = "name,cpu,site,owner\na,1,East,x\nb,1,west,x\nc,1,east,\nTotal,lots,,x\na,-1,north,x";
        Importer importer = nodes(null, "site=east", "Site = WEST", "site=souht", "owner!=");
        Warnings warnings = new Warnings();

        assertThat(importer.nodes(List.of(piped(csv), piped("name,cpu,site,owner\nz,1,far,x")), warnings))
                .extracting(ImportedNode::name)
                .containsExactly("a", "b");
        assertThat(String.join("\n", warnings.lines(10)))
                .contains("leaves out 3 of 5 rows", "--where site=souht: no row has that value. site has \"East\"");
        assertThat(failure(nodes(null, "site=south"), piped(csv)))
                .contains("no row passes --where site=south. site has \"East\", \"west\", \"east\", \"\", \"north\".");
        assertThat(failure(nodes(null, "sight=east"), piped(csv))).contains("no column \"sight\"", "cpu, site, owner");
        assertThatThrownBy(() -> nodes(null, "!=east")).hasMessageContaining("is not COLUMN=VALUE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Powerstate   | poweredOn  | suspended      | true
            Power State  | VM running | VM deallocated | true
            Status       | ACTIVE     | SHUTOFF        | true
            State        | running    | shut off       | true
            Zustand      | PoweredOn  | PoweredOff     | true
            stopped      | no         | YES            | true
            Powered off? | 0          | 1              | true
            Running      | true       | false          | true
            Not running  | false      | true           | true
            Enabled      | yes        | no             | false
            Template     | False      | True           | false
            HA           | on         | off            | false
            """)
    void aPowerStateIsReadAsItsHeaderMeansIt(String title, String on, String off, boolean evident) {
        Source csv = piped("VM,CPUs,%s\nlit,1,%s\ndark,1,%s".formatted(title, on, off));

        Imported asked =
                Imported.of(vms("cpu=CPUs", Map.of(Field.STOPPED, title)), csv).then(HOSTS);
        Imported unasked = Imported.of(vms("cpu=CPUs", Map.of()), csv).then(HOSTS);

        assertThat(asked.nodesOf("lit")).hasSize(1);
        assertThat(asked.nodesOf("dark")).isEmpty();
        assertThat(unasked.nodesOf("lit")).hasSize(1);
        assertThat(unasked.nodesOf("dark")).hasSize(evident ? 0 : 1);
    }

    @ParameterizedTest
    @CsvSource({"Powerstate,melted", "Powerstate,true", "State,1", "stopped,on", "stopped,-1", "Status,ERROR"})
    void anUnclearPowerStateIsRefused(String title, String cell) {
        assertThat(failure(
                        vms("cpu=CPUs", Map.of(Field.STOPPED, title)),
                        piped("VM,CPUs,%s\na,1,%s".formatted(title, cell))))
                .contains("line 2: " + title + " is \"" + cell + "\", which is not clearly running or stopped");
    }

    @Test
    void aFilterThatLeavesSomeThatAreOffDoesNotStartThem() {
        Source csv = piped("VM,CPUs,Power State,Status\na,1,4,SHUTOFF\nb,1,0,ERROR\nc,1,1,ACTIVE");

        assertThat(failure(vms("cpu=CPUs", Map.of()), csv)).contains("--field stopped=COLUMN");
        Imported imported =
                Imported.of(vms("cpu=CPUs", Map.of(), "Status!=error"), csv).then(HOSTS);
        assertThat(imported.nodesOf("a")).isEmpty();
        assertThat(imported.nodesOf("c")).hasSize(1);
    }

    @Test
    void anUnknownWordDoesNotHideAColumnOfPowerStates() {
        assertThat(failure(vms("cpu=CPUs", Map.of()), piped("VM,CPUs,Zustand\na,1,poweredOff\nb,1,kaputt")))
                .contains("line 3: Zustand is \"kaputt\"");
    }

    @Test
    void aHostThatIsOffIsCordoned() {
        Imported imported = Imported.of(nodes(null), piped("""
                #TYPE Selected.VMware.VimAutomation.ViCore.Impl.V1.Inventory.VMHostImpl
                "Name";"PowerState";"MemoryGB"
                "a";"PoweredOn";"255,5"
                "b";"Standby";"256"
                "c";"Unknown";"256"
                """));

        assertThat(imported.inventory().nodes())
                .extracting(ImportedNode::mode)
                .containsExactly(NodeMode.ACTIVE, NodeMode.CORDON, NodeMode.ACTIVE);
        assertThat(imported.warnings()).startsWith("b: by its PowerState").hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({
        "ConnectionState, Connected, Maintenance",
        "ConnectionState, Connected, NotResponding",
        "connection_state, connected, DISCONNECTED",
        "Status, Ready, In maintenance",
        "in Maintenance Mode, False, True",
        "Maintenance, off, on"
    })
    void aHostThatHasPowerButIsOutOfServiceIsCordoned(String title, String in, String out) {
        String csv = "Name,PowerState,cpu," + title + "\na,PoweredOn,8," + in + "\nb,PoweredOn,8," + out;

        Imported imported = Imported.of(nodes(null), piped(csv));

        assertThat(imported.inventory().nodes())
                .extracting(ImportedNode::mode)
                .containsExactly(NodeMode.ACTIVE, NodeMode.CORDON);
        assertThat(imported.warnings())
                .startsWith("b: by its " + title + " it is out of service")
                .hasLineCount(1);
    }

    @Test
    void aColumnThatOnlyMentionsMaintenanceCordonsNothing() {
        Imported imported = Imported.of(
                nodes(null), piped("Name,cpu,Team,Maintenance contract,Maintenance\na,8,Maintenance,yes,Sundays"));

        assertThat(imported.inventory().nodes()).extracting(ImportedNode::mode).containsExactly(NodeMode.ACTIVE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PK\3\4..[Content_Types].xml                                   | an Excel workbook (xlsx)
            PK\3\4..mimetypeapplication/vnd.oasis.opendocument.spreadsheet | an OpenDocument workbook (ods)
            PK\3\4..hosts.csv                                             | another zip archive
            \u00d0\u00cf\u0011\u00e0\u00a1\u00b1                          | an Excel workbook (xls
            <?xml version="1.0"?><Workbook>                               | in XML or HTML
            """)
    void aWorkbookIsNamed(String start, String kind) {
        assertThat(failure(nodes(null), Source.of("hosts.csv", new ByteArrayInputStream(start.getBytes(ISO_8859_1)))))
                .contains(kind, "as \"CSV UTF-8\"");
    }

    private static Importer nodes(@Nullable String amount, String... where) {
        return importer(Rows.NODES, "name", amount, Map.of(), where);
    }

    private static Importer vms(String amount, Map<Field, String> fields, String... where) {
        return importer(Rows.WORKLOADS, "VM", amount, fields, where);
    }

    private static Importer importer(
            Rows rows, String name, @Nullable String amount, Map<Field, String> fields, String... where) {
        return new CsvImporter(
                rows,
                new Columns(
                        name,
                        Stream.ofNullable(amount).map(Columns.Amount::parse).toList(),
                        Map.of(),
                        fields),
                DecimalMark.UNKNOWN,
                new RowFilter(Stream.of(where).map(RowFilter.Condition::parse).toList()),
                false);
    }
}
