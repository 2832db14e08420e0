package dev.berth.ingest.pacemaker.crm;

import static dev.berth.ingest.pacemaker.crm.Texts.imported;
import static dev.berth.ingest.pacemaker.crm.Texts.pool;
import static dev.berth.ingest.pacemaker.crm.Texts.refusal;
import static dev.berth.ingest.pacemaker.crm.Texts.sample;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.FenceDevice;
import dev.berth.ingest.Imported;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrmTextTest {
    /** Six lines. */
    private static final String BASE = """
            node a attributes site=east
            node b attributes site=west
            primitive x Dummy
            primitive y Dummy
            primitive z Dummy
            property stonith-enabled=false
            """;

    @Test
    void aUnitsNameMayHaveAColon() {
        assertThat(Texts.imported("node a\nprimitive u systemd:ifup@eth0:1").steps())
                .contains("ifup@eth0:1.service");
    }

    @Test
    void noMessageShowsAStrayPartOfASecret() {
        String start = "node a\nprimitive db mysql params ";

        assertThat(Texts.imported(start + "password=open my s3same port=1 bare").warnings())
                .contains("a word after \"password=...\" has no value", "\"bare\" has no value")
                .doesNotContain("s3same");
        assertThat(List.of(
                        "password=open\ns3same",
                        "password s3same!",
                        "url= https://me:s3same@host/",
                        "https://me:s3same@host/"))
                .allSatisfy(rest -> assertThat(Texts.refusal(start + rest))
                        .contains("line ")
                        .doesNotContain("s3same"));
    }

    @Test
    void guestsFromAMailEachStartOnANode() {
        Imported pool = imported(sample("from-a-mail"));
        assertThat(List.of(pool.nodesOf("vm1"), pool.nodesOf("vm2")))
                .containsExactlyInAnyOrder(List.of("north"), List.of("south"));
        assertThat(pool.steps()).contains("cores: 2").doesNotContain("drain");
        assertThat(pool.warnings()).doesNotContain("line ");
    }

    @Test
    void anAddressFollowsTheOnePromotedReplica() {
        Imported pool = imported(sample("redis-replicas"));
        assertThat(pool.nodesOf("rd")).containsExactly("a", "b");
        assertThat(pool.primariesOf("rd")).isEmpty();
        Imported scored = pool.then("attributes: [{node: b, name: master-rd, value: '10'}]");
        assertThat(scored.primariesOf("rd")).containsExactly("b");
        assertThat(scored.nodesOf("rd-vip")).containsExactly("b");
    }

    @Test
    void aStackOnDrbdRunsOnlyWhereItMayBePromoted() {
        Imported pool = imported(sample("drbd-stack"));
        assertThat(pool.steps())
                .contains("start: 5m, stop: 5m, monitor: 1m", "start: 4m, stop: 100s")
                .doesNotContain("fence-a");
        assertThat(pool.inventory().devices())
                .extracting(FenceDevice::nodes)
                .containsExactly(List.of("a"), List.of("b"));

        String scores = """
                attributes:
                  - {node: a, name: master-drbd0, value: '10000'}
                  - {node: b, name: master-drbd0, value: '10'}
                  - {node: a, name: pingd, value: '1000'}
                """;
        assertThat(pool.then(scores).nodesOf("exporter")).isEmpty();
        Imported connected = pool.then(scores + "  - {node: b, name: pingd, value: '1000'}");
        assertThat(connected.primariesOf("drbd0")).containsExactly("b");
        assertThat(connected.nodesOf("exporter")).containsExactly("b");

        Imported drained = connected.then("nodes: [{name: b, mode: drain}]");
        assertThat(drained.primariesOf("drbd0")).isEmpty();
        assertThat(List.of("fs", "vip", "pg", "exporter"))
                .allMatch(member -> drained.nodesOf(member).isEmpty());
    }

    @Test
    void everyFormIsReadAndWarningsNameWhatWasWritten() {
        Imported pool = imported(sample("every-form"));
        assertThat(pool.steps())
                .contains(
                        "from: \"2031-01-01T00:00:00Z\", until: \"2031-01-03T00:00:00Z\"",
                        "params: {fake: guest, state: \"/run/vm 2\"}",
                        "params: {state: \"say \\\"hi\\\" \\\\ it's\"}",
                        "params: {fake: high, state: \"/run/mail\"}",
                        "apart: [{workload: vm2, by: site}]",
                        "after: [{workloads: [s1, s2]}]",
                        "after: [{workloads: [mail], startOnly: true}]",
                        "notBefore: \"2032-05-01T00:00:00Z\"",
                        "only: [b]",
                        "{workload: mail, name: mail_queue, value: \"3\"}")
                .doesNotContain("boxed");
        assertThat(pool.nodesOf("mail")).containsExactly("b");
        assertThat(pool.inventory().devices())
                .extracting(device -> device.nodes() + " " + device.params().get("status_file"))
                .containsExactly("[a] /run/disk", "[a] /run/power", "[b] /run/power", "[c] /run/disk");
        assertThat(pool.warnings())
                .contains(
                        "box: ",
                        "t-site: its ticket becomes the node label ticket-east",
                        "page: ",
                        "watcher, guest-user: ",
                        "o-hint: ",
                        "new-kernel",
                        "l-span-rule",
                        "fencing_topology attr:site=west power,disk: ");
    }

    @Test
    void aListOrAPairMayBeNamedAndReferredTo() {
        assertThat(pool(BASE + """
                primitive p Dummy params $id-ref=list
                primitive q Dummy params $id=list $one:a=1 $b=2
                primitive r Dummy @one @b:c
                """))
                .isEqualTo(
                        pool(BASE + "primitive p Dummy a=1 b=2\nprimitive q Dummy a=1 b=2\nprimitive r Dummy a=1 c=2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            colocation c INF: x y                     | <rsc_colocation id='c' score='INFINITY' rsc='x' with-rsc='y'/>
            collocation c Mandatory: _rsc_set_ x y    | <rsc_colocation id='c' score='INFINITY' rsc='y' with-rsc='x'/>
            colocation c -infinity: (x y sequential=true) | <rsc_colocation id='c' score='-INFINITY' rsc='y' with-rsc='x'/>
            order o inf: x y                          | <rsc_order id='o' first='x' then='y'/>
            order o : x:stop y:stop                   | <rsc_order id='o' first='y' then='x'/>
            order o 0: x y                            | <rsc_order id='o' kind='Optional' first='x' then='y'/>
            order o advisory: x y                     | <rsc_order id='o' kind='Optional' first='x' then='y'/>
            location l x +5: b role=started           | <rsc_location id='l' rsc='x' score='5' node='b'/>
            location l x rule $id="r" inf: #uname EQ b # why | <rsc_location id='l' rsc='x'><rule score='INFINITY'><expression attribute='#uname' operation='eq' value='b'/></rule></rsc_location>
            ms m x meta master-max=2                  | <master id='m'><meta_attributes><nvpair name='master-max' value='2'/></meta_attributes><primitive id='x'/></master>
            master m x                                | <master id='m'><primitive id='x'/></master>
            group g y x                               | <group id='g'><primitive id='y'/><primitive id='x'/></group>
            primitive p ping $host_list=h             | <primitive id='p' class='ocf' provider='pacemaker' type='ping'><instance_attributes><nvpair name='host_list' value='h'/></instance_attributes></primitive>
            rsc_defaults resource-stickiness=9        | <meta_attributes id='d'><nvpair name='resource-stickiness' value='9'/></meta_attributes>
            op_defaults timeout=9s                    | <meta_attributes id='d'><nvpair name='timeout' value='9s'/></meta_attributes>
            """)
    void anOldOrRareFormIsTheSameAsItsXml(String statement, String xml) {
        assertThat(pool(BASE + statement)).isEqualTo(pool(BASE + "xml " + xml));
        if (!xml.contains("Optional")) {
            assertThat(pool(BASE + statement)).isNotEqualTo(pool(BASE));
        }
    }

    @Test
    void aMonitorMayBeAStatementOfItsOwn() {
        assertThat(pool(BASE + "monitor x 7s:9s"))
                .isEqualTo(pool(BASE.replace("x Dummy", "x Dummy op monitor interval=7s timeout=9s")));
    }

    @Test
    void aTopologyWithNoTargetIsForEachNode() {
        Imported pool = imported("fencing_topology second first\n" + BASE
                + "primitive first stonith:fence_one\nprimitive second stonith:fence_two");
        assertThat(pool.inventory().devices())
                .extracting(device -> device.nodes() + " " + device.agent())
                .containsExactly("[a] fence_two", "[a] fence_one", "[b] fence_two", "[b] fence_one");
    }

    @Test
    void theLaterOfRepeatedPropertiesCountsAndTheOthersStay() {
        Imported pool = imported(BASE + "property symmetric-cluster=false\nproperty stonith-enabled=true");
        assertThat(pool.steps()).contains("ifNodeLost: wait");
        assertThat(pool.nodesOf("x")).isEmpty();
        assertThat(pool.warnings()).contains("line 8: \"stonith-enabled\" is set again");
    }

    @Test
    void withinOneListTheFirstCountsAsInPacemaker() {
        Imported pool = imported(BASE + "primitive p Dummy meta target-role=Stopped target-role=Started");
        assertThat(pool.nodesOf("p")).isEmpty();
        assertThat(pool.warnings()).contains("line 7: \"target-role\" has two values");
    }

    @Test
    void theVersionOfPacemakerDecidesADefault() {
        String clone = BASE + "clone c x meta clone-max=4 clone-node-max=2\nproperty dc-version=";
        assertThat(imported(clone + "2.1.5").nodesOf("x")).hasSize(2);
        assertThat(imported(clone + "3.0.0-1").nodesOf("x")).hasSize(4);
    }

    @Test
    void aPasswordThatCrmHidIsNotPassedOn() {
        Imported pool = imported(BASE + "primitive f stonith:fence_one params login=me passwd=\"******\"");
        assertThat(pool.inventory().devices())
                .isNotEmpty()
                .extracting(FenceDevice::params)
                .allSatisfy(params -> assertThat(params).containsOnlyKeys("login"));
        assertThat(pool.warnings()).contains("line 7: \"passwd\" is left out, since crm has hidden its value");
    }

    @Test
    void aTextThatLacksAnEndIsImportedWithAWarning() {
        assertThat(imported("primitive x Dummy").warnings()).contains("no node statement", "no property statement");
        assertThat(imported(BASE).warnings()).doesNotContain("cut off");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            colocation c inf: x w                   | "w" is not defined
            colocation c inf: x                     | too few resources
            colocation c x y                        | "x" stands where a score
            colocation c inf: x y:Boss              | "Boss" where one of Started
            colocaton c inf: x y                    | "colocaton" stands where NAME=VALUE should
            order o inf: ( x y                      | "(" is not closed
            order o inf: ( x ( y z ) )              | sets do not nest
            order o inf: ( x y ] z                  | "]" closes no set
            order o Sometimes: x y                  | "Sometimes:" stands where a score
            order o x y symmetrical=perhaps         | "perhaps" where one of true
            location l x 100:                       | ends where a node should follow
            location l x 100: a b                   | "b" has no meaning
            location l x colour=red 100: a          | no option of a location
            location l x rule \u2013inf: defined p  | neither a score nor
            location l x rule 1: p eq 1 and q eq 2 or r eq 3 | mixes and with or
            location l x rule 1: p == 1             | stands where a comparison
            location l x rule 1: date spec          | has no fields
            location l x rule $id-ref=none          | "none" is the id of nothing
            primitive x Dummy                       | already defined in line 3
            primitive p params a=1                  | stands where an agent
            primitive p ofc:heartbeat:Dummy         | "ofc" where one of ocf
            primitive p @none                       | "none" is not defined
            primitive p Dummy mta target-role=Stopped | "mta" has no meaning
            primitive p Dummy meta target-role = Stopped | "=" stands where NAME=VALUE
            primitive p Dummy meta target-role=     | has no value
            primitive p Dummy params a="b           | quotation mark is not closed
            primitive p Dummy params a=\u201db\u201d | changed a quotation mark
            primitive p Dummy params a=1 order o x y | "order" stands where NAME=VALUE
            primitive p Dummy \\                    | cut off
            primitive p Dummy params a=1 $id-ref=x  | must come first
            group g x x                             | already a member
            clone c c                               | is a clone, which cannot be in a clone
            node two is down                        | "is" has no meaning
            fencing_topology a:                     | has no devices
            fencing_topology a: none                | "none" is not defined
            xml <rsc_order id='o'                   | not valid XML
            xml <!DOCTYPE a><a/>                    | DOCTYPE
            xml <status/>                           | no element that an xml statement can give
            """)
    void whatIsAmbiguousOrCutOffIsRefusedWithItsLine(String statement, String cause) {
        assertThat(refusal(BASE + statement))
                .startsWith("standard input: line 7: ")
                .contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Cluster Summary:                        | a cluster's status
            Node a: standby                         | a cluster's status
            <crm_mon version='2'/>                  | a cluster's status
            Cluster Name: lab                       | pcs cluster cib
            pcs resource create x Dummy             | pcs cluster cib
            crm configure primitive x Dummy         | a shell script
            totem {                                 | corosync.conf
            > <cib epoch='1'>                       | Give the XML alone
            property a=3D"b"                        | transfer encoding
            a:~ # crm configure show type:primitive | only part of the configuration
            op monitor interval=10s                 | line 1: "op" begins no statement
            ``                                      | it has no configuration
            """)
    void otherTextIsToldForWhatItIs(String text, String cause) {
        assertThat(refusal(text)).contains(cause);
    }

    @Test
    void hugeOrDeepInputIsRefusedBriefly() {
        assertThat(refusal("# padding\n".repeat(500_000))).contains("4 MiB");
        assertThat(refusal("\n".repeat(100_001))).contains("100,000 lines");
        assertThat(refusal(BASE + "order o inf: " + "( ".repeat(100_000))).contains("do not nest");
        assertThat(refusal(BASE + "xml " + "<rule>".repeat(100_000))).contains("line 7: the xml statement");
        assertThat(refusal(">".repeat(100_000) + "x".repeat(100_000))).hasSizeLessThan(400);
        assertThat(refusal("node a\0")).contains("U+0000");
    }
}
