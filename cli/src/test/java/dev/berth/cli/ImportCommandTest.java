package dev.berth.cli;

import static dev.berth.cli.Imported.sample;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportCommandTest {
    @Test
    void openStackServersKeepTheirHostsEvenWhenOvercommittedOrDown() {
        Imported imported = Imported.of(
                "",
                "openstack",
                sample("servers.json"),
                sample("hypervisors.csv"),
                sample("flavors.json"),
                "--overcommit",
                "cpu=2");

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
        assertThat(failure("[{\"Hypervisor Hostname\": \"h\", \"vCPUs\": \"\"}]", "openstack", "-"))
                .contains("--os-compute-api-version 2.87");
        assertThat(failure("", "openstack", sample("servers.json"), sample("hypervisors.csv")))
                .contains("its flavor big", "openstack flavor list");
    }

    @Test
    void aPartitionableSlotAndItsChildrenAreOneNode() {
        Imported imported = Imported.of("", "htcondor", sample("jobs.json"), sample("slots.json"), "-");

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
    void podsStayAndOnlyThoseThatTolerateATaintPassIt() {
        Imported imported = Imported.of("", "kubernetes", sample("kubernetes.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("ops/early"))
                .isEqualTo(imported.nodesOf("ops/probe"))
                .containsExactly("control");
        assertThat(imported.nodesOf("shop/web-2")).isEmpty();
        assertThat(imported.steps())
                .contains("demand: {cpu: 1.11, memory: 2Gi, pods: 1}", "cpu: 3.92", "priority: 7")
                .doesNotContain("ops/done");
    }

    @Test
    void aClusterInFluxIsImportedWithoutStoppingAnything() {
        Imported imported = Imported.of("", "kubernetes", sample("kubernetes-in-flux.json"));

        assertThat(imported.stopsNothing()).isTrue();
        assertThat(imported.nodesOf("ml/train")).containsExactly("gpu");
        assertThat(imported.nodesOf("kube-system/proxy-x7")).containsExactly("gone");
        assertThat(imported.nodesOf("ml/polite")).isEmpty();
        assertThat(imported.nodesOf("ml/shy")).isEmpty();
        assertThat(imported.steps().replaceAll(",?\\s+", " "))
                .contains(
                        "shop/shrinking demand: {cpu: 2 ",
                        "shop/too-big demand: {cpu: 1.5 ",
                        "ephemeral-storage: 1000000000 memory: 1288490188.8 ");
        assertThat(imported.warnings()).contains("shop/old, shop/never-ran: it is being deleted");
    }

    @Test
    void capacityCanBeLeftToTheReports() {
        assertThat(Imported.of("name,cpu,rack\na,4,r1", "csv", "-", "--label=rack", "--without-capacity")
                        .steps())
                .endsWith("  - {name: a, labels: {rack: r1}}\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,cpu,ram,rack\nno,2.5,2048,1.10\n010,8,16384,\n",
                "\uFEFFName;CPU;RAM;Rack\r\nno;2,5;2048;1.10\r\n;;;\r\n010;8;16 384;\r\n",
                "Our racks\n\n\tNAME\tcpu\tram\track\n\t no \t2.5\t2048\t1.10\n\t010\t8\t1.6384E+04\t"
            })
    void aSpreadsheetGivesTheSameHoweverItIsSaved(String csv) {
        assertThat(Imported.of(csv, "csv", "-", "--amount=cpu", "--amount=memory=ram:MiB", "--label=rack")
                        .steps())
                .endsWith("""
                  - {name: "no", capacity: {cpu: 2.5, memory: 2Gi}, labels: {rack: "1.10"}}
                  - {name: "010", capacity: {cpu: 8, memory: 16Gi}}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name;cpu/a;1.024        | line 2: cpu is "1.024", which is a fraction in some countries
            name,cpu/a,"1,024"      | Give --decimal point or --decimal comma
            name,cpu/a,1,5          | line 2 has 3 cells, and the header has 2
            name,cpu/a,-1           | which is negative
            name,cpu/a,N.A.         | which is not an amount
            name,cpu/a,1//a,2       | line 4: a is also on line 2
            name,cpu/a,1/Total,1    | line 3: "Total" looks like a summary
            name,cpu/"a,1           | line 2: a quoted cell is not closed
            name,cpu,CPU/a,1,2      | two columns are called
            nmae,cpu/a,1            | Did you mean "nmae"?
            name,cores/a,1          | as in --amount memory=ram:Mi
            """)
    void aDoubtfulSpreadsheetIsRefusedWithItsCause(String csv, String message) {
        assertThat(failure(csv.replace('/', '\n'), "csv", "-")).contains(message);
    }

    @Test
    void nodesAndWorkloadsFromTwoSpreadsheetsJoinIntoOneFile() {
        String nodes = Imported.of("", "csv", sample("nodes.csv"), "--amount=cpu=cores")
                .steps();
        String workloads = Invocation.piping(
                        "job,n,each,host\nw\u001b[1m,2,1.000,010\n",
                        "import",
                        "csv",
                        "-",
                        "--as=workloads",
                        "--name=job",
                        "--amount=cpu=each*n:m",
                        "--decimal=comma",
                        "--field=runningOn=host")
                .exits(0)
                .out();

        assertThat(workloads).contains("{name: \"w\\u001b[1m\", demand: {cpu: 2}, runningOn: [\"010\"]}");
        assertThat(Invocation.piping(nodes + workloads, "simulate", "-")
                        .exits(0)
                        .words())
                .contains("on 010 (adopted)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--all", "--json"})
    void aLargeImportIsSplitAndDecidedAtItsEnd(String option) {
        String csv = IntStream.range(0, 1200)
                .mapToObj(i -> "n" + i + ",1," + "x".repeat(4000))
                .collect(Collectors.joining("\n", "name,cpu,note\n", ""));
        String steps = Invocation.piping(csv, "import", "csv", "-", "--label=note", option)
                .exits(0)
                .out();

        assertThat(steps.substring(0, 100)).containsPattern("paused\\W+true");
        assertThat(steps.substring(steps.length() - 100)).containsPattern("paused\\W+false");
        assertThat(Invocation.piping(
                                steps + "---\n{workloads: [{name: w, instances: all}], expect: {running: {w: 1200}}}",
                                "simulate",
                                "-",
                                "--json")
                        .exits(0)
                        .jsonLines())
                .hasSizeGreaterThan(3);
    }

    @Test
    void aKeywordOrNumberThatMakesNoSenseIsRefused() {
        assertThat(failure("[{\"Name\": \"s\", \"SlotType\": \"Dinamic\"}]", "htcondor", "-"))
                .contains("must be Static, Partitionable or Dynamic");
        String pod = "{\"kind\": \"pod\", \"metadata\": {\"name\": \"p\"}, \"spec\": {\"priority\": \"high\"}}";
        assertThat(failure(pod, "kubernetes", sample("kubernetes.json"), "-")).contains("its priority is \"high\"");
    }

    @Test
    void misuseIsNamed() {
        assertThat(failure("", "pacemakr", "-")).contains("Did you mean \"pacemaker\"?");
        assertThat(failure("", "kubernetes", "-", "--name=x")).contains("for csv only");
        assertThat(failure("kind: List", "kubernetes", "-")).contains("line 1: not valid JSON", "-o json");
        assertThat(failure("", "csv", "absent.csv")).contains("cannot read absent.csv");
    }

    private static String failure(String input, String... arguments) {
        Invocation run = Invocation.piping(
                        input,
                        Stream.concat(Stream.of("import"), Stream.of(arguments)).toArray(String[]::new))
                .exits(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1);
        return run.err();
    }
}
