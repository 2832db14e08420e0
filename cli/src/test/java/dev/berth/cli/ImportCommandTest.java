package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command's options and output. The importers have their own tests. */
class ImportCommandTest {
    @Test
    void eachKindReachesItsImporterAndWarningsGoToStandardError() {
        assertThat(imported(
                                "",
                                "openstack",
                                sample("servers.json"),
                                sample("hypervisors.csv"),
                                sample("flavors.json"),
                                "--overcommit",
                                "cpu=2")
                        .out())
                .contains("overcommit: {cpu: 2}", "name: app-a1");
        assertThat(imported("", "kubernetes", sample("kubernetes.json")).out()).contains("name: ops/early");
        assertThat(failure("<!DOCTYPE cib><cib/>", "pacemaker", "-")).contains("a CIB has no DOCTYPE");

        Invocation condor = imported("", "htcondor", sample("jobs.json"), sample("slots.json"), "-");
        assertThat(condor.out()).contains("name: w1").doesNotContain("warning");
        assertThat(condor.err()).contains("berth: warning: standard input: it lists nothing");
    }

    @Test
    void fenceDevicesGoToAFileThatOnlyItsOwnerReads(@TempDir Path directory) throws IOException {
        String cib = """
                <cib><configuration><nodes><node id='1' uname='a'/></nodes><resources>
                <primitive id='f' class='stonith' type='fence_dummy'><instance_attributes>
                <nvpair name='password' value='s3same'/></instance_attributes></primitive></resources></configuration></cib>""";
        Path file = Files.writeString(directory.resolve("devices.yaml"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        Invocation done = imported(cib, "pacemaker", "-", "--devices", file.toString(), "--assume-fenced");

        assertThat(done.out() + done.err()).doesNotContain("s3same", "workloads");
        assertThat(Files.readString(file)).startsWith("devices:").contains("s3same");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(run(cib, "pacemaker", "-", "--devices", directory + "/absent/d.yaml")
                        .exits(2)
                        .err())
                .contains("its directory does not exist");
        assertThat(failure("", "csv", "-", "--assume-fenced")).contains("for pacemaker only");
    }

    @Test
    void aLogOfJobsTakesItsOwnOptions() {
        Invocation log = imported(
                "", "swf", sample("jobs.swf"), "--processors=8", "--nodes=2", "--without-users", "--with-groups");
        assertThat(log.out())
                .contains("{name: node2, capacity: {cpu: 4}}", "group: group1")
                .doesNotContain("user");
        assertThat(log.err()).contains("berth: warning: job5: dropped");
        assertThat(failure("", "swf", "-", "--nodes=0")).contains("--nodes must be from 1");
        assertThat(failure("", "swf", "-", sample("jobs.swf"))).contains("swf takes one file");
        assertThat(failure("", "csv", "-", "--nodes=2")).contains("for swf only");
    }

    @Test
    void capacityCanBeLeftToTheReports() {
        assertThat(imported("name,cpu,rack\na,4,r1", "csv", "-", "--label=rack", "--without-capacity")
                        .out())
                .endsWith("  - {name: a, labels: {rack: r1}}\n");
    }

    @Test
    void aSpreadsheetTakesAFilterAndAPowerState() {
        String csv = "name,cpu,state\na,1,running\nb,1,stopped\nc,1,running";

        assertThat(imported(csv, "csv", "-", "--as=workloads", "--where=name!=c", "--field=stopped=state")
                        .out())
                .endsWith("{name: b, demand: {cpu: 1}, stopped: true}\n");
        assertThat(imported(csv, "csv", "-", "--as=workloads", "--ignore-power-state")
                        .out())
                .doesNotContain("stopped");
        assertThat(failure("", "htcondor", "-", "--where=a=b")).contains("for csv only");
    }

    @Test
    void aNameWithAControlCharacterIsRefused() {
        assertThat(Invocation.piping("name,cpu\nw\u001b[1m,1\n", "import", "csv", "-")
                        .exits(2)
                        .err())
                .contains("w?[1m has a control character");
    }

    @Test
    void nodesAndWorkloadsFromTwoSpreadsheetsJoinIntoOneFile() {
        String nodes =
                imported("", "csv", sample("nodes.csv"), "--amount=cpu=cores").out();
        String workloads = Invocation.piping(
                        "job,n,each,host\nw\u202e[1m,2,1.000,010\n",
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

        assertThat(workloads).contains("{name: \"w\\u202e[1m\", demand: {cpu: 2}, runningOn: [\"010\"]}");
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
    void misuseIsNamed() {
        assertThat(failure("", "pacemakr", "-")).contains("Did you mean \"pacemaker\"?");
        assertThat(failure("", "kubernetes", "-", "--name=x")).contains("for csv only");
        assertThat(failure("{\"kind\": ", "kubernetes", "-")).contains("line 1: not valid JSON", "-o json");
        assertThat(failure("", "csv", sample(""))).contains("it is a folder");
        assertThat(failure("", "pacemaker", "-", "--time-zone=Mars")).contains("Mars is no zone");
        assertThat(failure("", "csv", "absent.csv")).contains("cannot read absent.csv");
    }

    static String sample(String name) {
        return "../capacity-ingest/src/test/resources/imports/" + name;
    }

    private static Invocation imported(String input, String... arguments) {
        return run(input, arguments).exits(0);
    }

    private static String failure(String input, String... arguments) {
        Invocation run = run(input, arguments).exits(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).hasLineCount(1);
        return run.err();
    }

    private static Invocation run(String input, String... arguments) {
        return Invocation.piping(
                input, Stream.concat(Stream.of("import"), Stream.of(arguments)).toArray(String[]::new));
    }
}
