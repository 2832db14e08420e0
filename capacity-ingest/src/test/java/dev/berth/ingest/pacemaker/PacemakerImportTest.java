package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacemakerImportTest {
    private final PacemakerImporter importer =
            new PacemakerImporter(Clock.systemUTC(), new PacemakerImporter.Choices(false, false, false));
    private final Cib cib = new Cib();

    @Test
    void whatRunsWithinItsRulesStays() {
        cib.resources.append("<group id='g'>" + primitive("ip", "") + primitive("web", "") + "</group><clone id='cl'>"
                + primitive("ping", "") + "</clone>");
        cib.constraints.append("<rsc_order id='o' first='cl' then='g'/>");
        List.of("ip", "web").forEach(id -> cib.runs(id, "c", START));
        List.of("a", "b", "c").forEach(node -> cib.runs("ping:0", node, START));

        Imported imported = imported();

        assertThat(imported.decisions())
                .hasSize(5)
                .allMatch(each -> each.reason().equals("adopted"));
        assertThat(imported.steps()).contains("after: [ping]", "with: [{workload: ip}]", "ifNodeLost: fence");
    }

    @Test
    void timeoutsComeFromTheOperationThenItsTemplateThenTheDefaults() {
        cib.resources.append("""
                <template id='t' class='ocf' provider='x' type='Y'><operations>
                  <op id='t1' name='start' timeout='1'/><op id='t2' name='stop' timeout='2min'/></operations></template>
                <primitive id='r' template='t'><operations><op id='r1' name='start' timeout='90'/>
                  <op id='r2' name='monitor' role='Promoted' timeout='5s'/><op id='r3' name='monitor' timeout='7s'/>
                  <op id='r4' name='migrate_to' timeout='9s' enabled='false'/></operations></primitive>
                """);
        String xml = cib.xml()
                .replace(
                        "</configuration>",
                        "<op_defaults>" + set("meta_attributes", "timeout=40s") + "</op_defaults></configuration>");

        assertThat(Imported.of(importer, Imported.piped(xml)).steps())
                .containsPattern("start: (90s|1m30s)")
                .contains("stop: 2m", "monitor: 7s", "migrate_to: 40s", "migrate_from: 40s");
    }

    @Test
    void aFailedStartIsFatalUnlessTheClusterSaysOtherwise() {
        cib.resources.append(primitive("r", "target-role=Stopped"));
        cib.constraints.append("<rsc_location id='l' rsc='r' node='a' score='10'/>");
        String failure = "acks: [{workload: r, instance: 0, outcome: failed}]";
        assertThat(confirming().then(failure).nodesOf("r")).containsExactly("b");

        cib.options += " start-failure-is-fatal=false";
        assertThat(confirming().then(failure).nodesOf("r")).doesNotContain("b", "c");
    }

    /** The start on a is published, and its host has yet to answer. */
    private Imported confirming() {
        return imported().then("{nodes: [{name: a, confirms: true}], start: [r]}");
    }

    @Test
    void defaultTimeoutsCanDependOnTheOperation() {
        cib.resources.append(primitive("r", ""));
        cib.moreConfiguration = """
                <op_defaults><meta_attributes><rule><op_expression name='stop'/></rule>
                <nvpair name='timeout' value='77s'/></meta_attributes></op_defaults>""";

        assertThat(imported().steps()).contains("timeouts: {stop: 77s}");
    }

    @ParameterizedTest
    @CsvSource({"systemd, nginx, nginx.service", "systemd, srv.mount, srv.mount", "service, cron, cron.service"})
    void aServiceBecomesASystemdUnit(String standard, String type, String unit) {
        cib.resources.append("<primitive id='r' class='" + standard + "' type='" + type + "'/>");

        assertThat(imported().steps()).contains("run: {systemd: " + unit + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true  | score='-INFINITY'       | operation='lt' value='200'
            true  | score='-10'             | operation='lt' value='200'
            true  | score-attribute='pingd' | operation='defined'
            false | score='0'               | operation='gte' value='200'
            """)
    void aRuleOnWhatAnAgentSetsStaysLive(boolean symmetric, String score, String test) {
        cib.options += " symmetric-cluster=" + symmetric;
        cib.resources.append(primitive("r", ""));
        cib.constraints.append("<rsc_location id='l' rsc='r'><rule id='x' " + score + "><expression attribute='pingd' "
                + test + "/></rule></rsc_location>");
        cib.transients.putAll(Map.of("a", "pingd=100", "b", "pingd=200", "c", "pingd=0"));

        Imported imported = imported();

        assertThat(imported.nodesOf("r")).containsExactly("b");
        assertThat(imported.then(
                                "attributes: [{node: b, name: pingd, value: '100'}, {node: c, name: pingd, value: '200'}]")
                        .nodesOf("r"))
                .containsExactly("c");
    }

    @Test
    void aNodeIsEmptiedWhileItsHealthIsRed() {
        cib.options += " node-health-strategy=migrate-on-red";
        cib.resources.append("<clone id='c'>" + primitive("r", "") + "</clone>");
        cib.transients.putAll(Map.of("a", "#health-disk=red", "b", "#health-disk=yellow"));

        Imported imported = imported();

        assertThat(imported.nodesOf("r")).containsExactly("b", "c");
        assertThat(imported.then("attributes: [{node: a, name: '#health-disk', value: green}]")
                        .nodesOf("r"))
                .containsExactly("a", "b", "c");
    }

    @Test
    void onlyWhatAgentsKeepOfThePermanentAttributesStaysLive() {
        cib.permanent.put("a", "pgsql-data-status=LATEST");

        assertThat(imported().steps())
                .contains(
                        "{name: a, labels: {ping: \"100\", site: east}}",
                        "{node: a, name: pgsql-data-status, value: LATEST, forever: true}");
    }

    @ParameterizedTest
    @CsvSource({"true, c", "false, a"})
    void aDependentWithoutInfluenceLeavesItsPrimaryWhereItIs(String influence, String node) {
        cib.resources.append(primitive("base", "") + primitive("r", ""));
        cib.constraints.append("<rsc_colocation id='with' rsc='r' with-rsc='base' score='INFINITY' influence='"
                + influence + "'/>" + "<rsc_location id='l' rsc='r' node='c' score='50'/>");
        List.of("base", "r").forEach(id -> cib.runs(id, "a", START));

        assertThat(imported().nodesOf("base")).containsExactly(node);
    }

    @Test
    void whatCannotBeCarriedOverSafelyIsFrozen() {
        List.of("bundled", "remote", "free").forEach(id -> cib.resources.append(primitive(id, "")));
        cib.resources.append("""
                <bundle id='box'/><primitive id='varied' class='ocf' provider='x' type='Y'><instance_attributes>
                <rule><expression attribute='#uname' operation='eq' value='a'/></rule><nvpair name='nic' value='eth1'/>
                </instance_attributes></primitive>""");
        cib.constraints.append("<rsc_order id='o' first='box' then='bundled'/>");
        cib.moreStatus = "<node_state id='far' remote_node='true'><lrm><lrm_resources><lrm_resource id='remote'>"
                + START + "</lrm_resource></lrm_resources></lrm></node_state>";

        assertThat(imported().inventory().workloads())
                .filteredOn(each -> each.spec().frozen())
                .map(each -> each.spec().name())
                .containsExactlyInAnyOrder("bundled", "remote", "varied");
    }

    @Test
    void historyIsReplayedByCallIdAndAFinishedMigrationCountsAtItsTarget() {
        cib.resources.append(primitive("vm", "") + primitive("off", "is-managed=false"));
        cib.runs("vm", "a", START + "<lrm_rsc_op operation='migrate_to' migrate_target='c' call-id='3' rc-code='0'/>");
        cib.runs("vm", "c", "<lrm_rsc_op operation='migrate_from' call-id='1' rc-code='0'/>");
        cib.runs("off", "b", "<lrm_rsc_op operation='stop' call-id='10' rc-code='0'/>" + START);
        cib.runs("gone", "b", START);

        Imported imported = imported();

        assertThat(imported.nodesOf("vm")).containsExactly("c");
        assertThat(imported.nodesOf("off")).isEmpty();
        assertThat(imported.nodesOf("gone")).isEmpty();
        assertThat(imported.warnings()).contains("gone: it runs but is no longer configured");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -INFINITY | <expression attribute='ping' operation='gt' value='50'/>               | c | require:
            -INFINITY | <expression attribute='site' operation='eq' value='EAST'/>             | c | never: [a, b]
            -5        | <expression attribute='site' operation='ne' value='west'/>             | c | never: [a, b]
            5         | <expression attribute='site' operation='eq' value='west'/>             | c | where:
            5         | <expression attribute='#uname' operation='eq' value='b'/>              | b | node: b
            -INFINITY | <expression attribute='absent' operation='lt' value='1'/>              | a | require:
            -INFINITY | <date_expression operation='lt' end='2023-11-14 23:00:00 +01:00'/>     | a | name: r
            """)
    void aRuleBecomesCelWhereCelAgrees(String score, String expression, String node, String written) {
        cib.resources.append(primitive("r", ""));
        cib.constraints.append("<rsc_location id='l' rsc-pattern='^[[:alpha:]]$'><rule id='x' score='" + score + "'>"
                + expression + "</rule></rsc_location>");

        Imported imported = imported();

        assertThat(imported.nodesOf("r")).containsExactly(node);
        assertThat(imported.steps()).contains(written);
    }

    @ParameterizedTest
    @CsvSource({"100, b", "99, a"})
    void stickinessCancelsAFiniteBan(int stickiness, String node) {
        cib.resources.append(primitive("r", "resource-stickiness=" + stickiness));
        cib.constraints.append("<rsc_location id='l' rsc='r' node='b' score='-100'/>");
        cib.runs("r", "b", START);

        assertThat(imported().nodesOf("r")).containsExactly(node);
    }

    @Test
    void theDependentOfAnAntiColocationGivesWayWhateverItsPriority() {
        cib.options += " symmetric-cluster=false";
        cib.resources.append(
                "<template id='t' class='ocf' provider='x' type='Y'/><primitive id='primary' template='t'/>"
                        + primitive("dependent", "priority=9"));
        cib.constraints.append("""
                <rsc_location id='l' node='b' score='0'><resource_set id='s'><resource_ref id='t'/><resource_ref id='dependent'/></resource_set></rsc_location>
                <rsc_colocation id='c' rsc='dependent' with-rsc='primary' score='-INFINITY'/>""");
        cib.runs("dependent", "b", START);

        Imported imported = imported();

        assertThat(imported.nodesOf("primary")).containsExactly("b");
        assertThat(imported.nodesOf("dependent")).isEmpty();
    }

    @Test
    void aColocationAgainstAnOrderIsTurnedRoundAndACycleIsCut() {
        cib.resources.append(primitive("x", "") + primitive("y", ""));
        cib.constraints.append("""
                <rsc_order id='forth' first='x' then='y'/><rsc_order id='back' first='y' then='x'/>
                <rsc_colocation id='tie' rsc='x' with-rsc='y' score='INFINITY'/><rsc_location id='l' rsc='y' node='c' score='1'/>""");

        Imported imported = imported();

        assertThat(imported.nodesOf("x")).isEqualTo(imported.nodesOf("y")).containsExactly("c");
        assertThat(imported.warnings()).contains("back: it closes a cycle", "tie: it runs against an order");
    }

    @Test
    void aPrimaryGoesToTheSiteWhereItsDependentMayRun() {
        cib.resources.append(primitive("x", "") + primitive("y", ""));
        cib.constraints.append("""
                <rsc_colocation id='tie' rsc='y' with-rsc='x' node-attribute='site' score='INFINITY'/>
                <rsc_location id='l' rsc='y'><rule id='r' score='-INFINITY'><expression attribute='site' operation='eq' value='east'/></rule></rsc_location>""");

        assertThat(imported().nodesOf("y")).containsExactly("c");
    }

    @ParameterizedTest
    @CsvSource({"10min, b", "1min, a"})
    void aFailCountBansUntilItExpires(String timeout, String node) {
        cib.resources.append(primitive("r", "migration-threshold=2 failure-timeout=" + timeout));
        cib.runs("r", "a", START);
        cib.transients.put(
                "a", "fail-count-r#monitor_10000=1 fail-count-r#start_0=1 last-failure-r#start_0=1699999900");

        assertThat(imported().nodesOf("r")).containsExactly(node);
    }

    @ParameterizedTest
    @CsvSource({"default, 3", "balanced, 0"})
    void utilizationCountsOnlyUnderAStrategy(String strategy, int running) {
        cib.options += " placement-strategy=" + strategy;
        cib.resources.append("<clone id='c'><primitive id='r' class='lsb' type='x'>" + set("utilization", "cpu=3")
                + "</primitive></clone>");

        assertThat(imported().nodesOf("r")).hasSize(running);
    }

    @Test
    void aUniqueCloneWithoutStickinessIsEvenedOut() {
        cib.resources.append("<clone id='c'>"
                + set("meta_attributes", "globally-unique=true clone-max=2 clone-node-max=2 resource-stickiness=0")
                + primitive("r", "") + "</clone>");
        List.of("r:0", "r:1").forEach(id -> cib.runs(id, "a", START));
        cib.transients.put("b", "standby=on");

        assertThat(imported().nodesOf("r")).containsExactly("a", "c");
    }

    @ParameterizedTest
    @CsvSource({"INFINITY, c, c", "20, c, c", "-INFINITY, a, b"})
    void aPrimaryWeighsTheLocationsOfADependentClone(String score, String liked, String node) {
        cib.resources.append(primitive("base", "") + "<clone id='c'>" + primitive("r", "") + "</clone>");
        cib.constraints.append("<rsc_colocation id='with' rsc='c' with-rsc='base' score='" + score + "'/>"
                + "<rsc_location id='l' rsc='c' node='" + liked + "' score='100'/>");

        assertThat(imported().nodesOf("base")).containsExactly(node);
    }

    @Test
    void aDependentThatCannotRunDragsEvenAStickyPrimary() {
        cib.resources.append(primitive("base", "resource-stickiness=INFINITY") + primitive("r", ""));
        cib.constraints.append("<rsc_colocation id='with' rsc='r' with-rsc='base' score='INFINITY'/>"
                + "<rsc_location id='off-a' rsc='r' node='a' score='-INFINITY'/>"
                + "<rsc_location id='off-b' rsc='r' node='b' score='-INFINITY'/>");
        cib.runs("base", "a", START);

        assertThat(imported().nodesOf("r")).containsExactly("c");
    }

    @Test
    void anUnmanagedMemberKeepsThoseBeforeItFromStopping() {
        cib.resources.append("<group id='g'>" + primitive("first", "target-role=Stopped")
                + primitive("second", "is-managed=false") + "</group>");
        List.of("first", "second").forEach(id -> cib.runs(id, "b", START));

        assertThat(imported().nodesOf("first")).containsExactly("b");
    }

    @Test
    void aColocationThatIsTurnedRoundStillNeedsItsPrimary() {
        cib.resources.append(primitive("base", "target-role=Stopped") + primitive("r", ""));
        cib.constraints.append("<rsc_colocation id='with' rsc='r' with-rsc='base' score='INFINITY'/>"
                + "<rsc_order id='o' first='r' then='base'/>");

        assertThat(imported().nodesOf("r")).isEmpty();
    }

    @Test
    void aCloneIsNotConfinedToTheNodeOfItsDependent() {
        cib.resources.append(primitive("early", "") + "<clone id='c'>" + primitive("r", "") + "</clone>");
        cib.constraints.append("<rsc_colocation id='with' rsc='early' with-rsc='c' score='INFINITY'/>"
                + "<rsc_order id='o' first='early' then='c'/>");

        assertThat(imported().nodesOf("r")).containsExactly("a", "b", "c");
    }

    @Test
    void aUniqueCloneFillsItsBestNodeFirst() {
        cib.resources.append(
                "<clone id='c'>" + set("meta_attributes", "globally-unique=true clone-max=2 clone-node-max=2")
                        + primitive("r", "") + "</clone>");
        cib.constraints.append("<rsc_location id='l' rsc='c' node='b' score='50'/>");

        assertThat(imported().nodesOf("r")).containsExactly("b", "b");
    }

    @Test
    void scarceRoomGoesToTheResourceThatScoresHigherThere() {
        cib.options += " placement-strategy=utilization";
        List.of("b", "c").forEach(node -> cib.transients.put(node, "standby=on"));
        for (String id : List.of("first", "keen")) {
            cib.resources.append(
                    "<primitive id='" + id + "' class='lsb' type='x'>" + set("utilization", "cpu=2") + "</primitive>");
        }
        cib.constraints.append("<rsc_location id='l' rsc='keen' node='a' score='50'/>");

        assertThat(imported().nodesOf("keen")).containsExactly("a");
    }

    @Test
    void aCompressedFileGivesTheSame(@TempDir Path directory) throws IOException {
        cib.resources.append(primitive("r", ""));
        Path file = directory.resolve("pe-input-1.bz2");
        try (OutputStream out = new BZip2CompressorOutputStream(Files.newOutputStream(file))) {
            out.write(cib.xml().getBytes(StandardCharsets.UTF_8));
        }

        assertThat(Imported.of(importer, Source.of(file))).isEqualTo(imported());
    }

    @Test
    void noEntityIsRead(@TempDir Path directory) throws IOException {
        Path other = Files.writeString(directory.resolve("other.txt"), "elsewhere");
        String xml = "<!DOCTYPE cib [<!ENTITY e SYSTEM '" + other.toUri()
                + "'>]><cib><configuration>&e;</configuration></cib>";

        assertThat(Imported.failure(importer, Imported.piped(xml)))
                .contains("line 1: a CIB has no DOCTYPE")
                .hasLineCount(1);
    }

    private Imported imported() {
        return cib.imported();
    }
}
