package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.PROMOTE;
import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.operation;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.ingest.Imported;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where health, tickets and room let a resource run. */
class EligibilityImportTest {
    private final Cib cib = new Cib();

    @ParameterizedTest
    @CsvSource({"custom, false, c", "progressive, false, b c", "progressive, true, a b c", "none, false, a b c"})
    void aNegativeSumOfHealthBansACloneHoweverSticky(String strategy, boolean exempt, String nodes) {
        cib.options += " node-health-base=50 node-health-yellow=-40 node-health-strategy=" + strategy;
        cib.resources.append("<clone id='c'>"
                + set("meta_attributes", "resource-stickiness=INFINITY allow-unhealthy-nodes=" + exempt)
                + primitive("r", "") + "</clone>");
        List.of("a", "b", "c").forEach(node -> cib.runs("r", node, START));
        cib.transients.putAll(Map.of("a", "#health-cpu=yellow #health-disk=-20", "b", "#health-cpu=yellow"));
        assertThat(nodes("r")).isEqualTo(nodes);
    }

    @Test
    void healthThatAnAgentHasYetToReportIsFollowed() {
        cib.options += " node-health-strategy=migrate-on-red";
        cib.resources.append(primitive("r", ""));
        cib.runs("r", "a", START);
        assertThat(cib.imported().warnings()).contains("node-health-strategy: no node has a #health attribute");

        cib.resources.append("<primitive id='cpu' class='ocf' provider='pacemaker' type='HealthCPU'/>");

        assertThat(cib.imported().nodesOf("r")).containsExactly("a");
        assertThat(cib.imported()
                        .then("attributes: [{node: a, name: '#health-cpu', value: red}]")
                        .nodesOf("r"))
                .singleElement()
                .isIn("b", "c");
    }

    @Test
    void redIsFollowedUnderTheProgressiveStrategyToo() {
        cib.options += " node-health-strategy=progressive";
        cib.resources.append("<clone id='c'>" + primitive("r", "") + "</clone>");
        cib.transients.put("a", "#health-disk=red");
        assertThat(nodes("r")).isEqualTo("b c");
        assertThat(cib.imported()
                        .then("attributes: [{node: a, name: '#health-disk', value: green}]")
                        .nodesOf("r"))
                .containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource({"11, a", "9, b"})
    void healthCountsOnceForAGroupAgainstAllItsStickiness(int stickiness, String node) {
        cib.options += " node-health-strategy=progressive";
        cib.resources.append("<group id='g'>" + set("meta_attributes", "resource-stickiness=" + stickiness)
                + primitive("one", "") + primitive("two", "") + "</group>");
        List.of("one", "two").forEach(id -> cib.runs(id, "a", START));
        cib.transients.put("a", "#health-cpu=-20");
        assertThat(nodes("two")).isEqualTo(node);
    }

    @ParameterizedTest
    @CsvSource({"stop, true, false, b", "stop, false, false, ''", "freeze, false, false, a", "freeze, true, true, ''"})
    void aTicketDecidesByItsLossPolicy(String policy, boolean granted, boolean standby, String node) {
        cib.resources.append(primitive("r", ""));
        cib.constraints.append("<rsc_location id='l' rsc='r' node='b' score='5'/>");
        ticket("rsc='r' loss-policy='" + policy + "'", granted, standby);
        cib.runs("r", "a", START);
        assertThat(nodes("r")).isEqualTo(node);
    }

    @Test
    void aTicketIsALabelThatANewNodeLacks() {
        cib.resources.append(primitive("r", ""));
        ticket("rsc='r'", true, false);
        Imported revoked = cib.imported().then("""
                nodes: [{name: d}, {name: a, labels: &no {ticket-site: revoked}}, {name: b, labels: *no}, {name: c, labels: *no}]""");
        assertThat(revoked.nodesOf("r")).isEmpty();
        assertThat(revoked.warnings()).contains("Booth does not renew or revoke");
    }

    @Test
    void withoutAStatusATicketIsNeitherGrantedNorRevoked() {
        cib.resources.append(primitive("r", ""));
        ticket("rsc='r'", true, false);
        List.of("a", "b", "c").forEach(node -> cib.states.put(node, ""));
        assertThat(nodes("r")).isEmpty();
        assertThat(cib.imported().steps()).doesNotContain("revoked");
    }

    @ParameterizedTest
    @CsvSource({"true, a", "false, ''"})
    void aTicketOfThePromotedRoleLeavesTheReplicas(boolean granted, String primary) {
        cib.resources.append("<master id='m'>" + primitive("db", "") + "</master>");
        ticket("rsc='m' rsc-role='Promoted'", granted, false);
        cib.runs("db", "a", START + PROMOTE);
        cib.transients.put("a", "master-db=10");
        assertThat(nodes("db")).isEqualTo("a b c");
        assertThat(String.join("", cib.imported().primariesOf("db"))).isEqualTo(primary);
    }

    @Test
    void aLostTicketCanCallForFencing() {
        cib.options = "have-watchdog=true";
        cib.resources.append(primitive("r", ""));
        ticket("rsc='r' loss-policy='fence'", false, false);
        cib.runs("r", "b", START);
        assertThat(cib.imported().inventory().lost()).containsExactly("b");
    }

    @Test
    void theHeadOfAChainGoesWhereItsDependentCloneHasRoomToo() {
        cib.resources.append(needing("head", 2) + "<clone id='c'>" + needing("r", 1) + "</clone>");
        cib.constraints.append("<rsc_colocation id='with' rsc='c' with-rsc='head' score='INFINITY'/>"
                + "<rsc_location id='l' rsc='head' node='a' score='50'/>");
        assertThat(withALargerLastNode().nodesOf("r")).containsExactly("c");
    }

    @Test
    void aChainThatFitsNowhereBeginsOnTheLargestNode() {
        cib.resources.append("<group id='g'>" + needing("one", 2) + needing("two", 2) + "</group>");
        assertThat(withALargerLastNode().nodesOf("one")).containsExactly("c");
    }

    @Test
    void anOrderOfStopsKeepsNothingFromRunning() {
        cib.resources.append(primitive("r", "") + primitive("off", "target-role=Stopped"));
        cib.constraints.append("<rsc_order id='o' first='r' first-action='stop' then='off' then-action='stop'/>");
        cib.runs("r", "b", START);
        assertThat(nodes("r")).isEqualTo("b");
    }

    @Test
    void aStoppedInstanceHasTheScoreOfAnyNumberThatItHadOnTheNode() {
        cib.resources.append("<master id='m'>" + primitive("db", "") + "</master>");
        List.of("db:0", "db:1").forEach(id -> cib.runs(id, "b", operation("stop", 2, 0)));
        cib.transients.put("b", "master-db:1=75");
        assertThat(cib.imported().primariesOf("db")).containsExactly("b");
    }

    private void ticket(String attributes, boolean granted, boolean standby) {
        cib.constraints.append("<rsc_ticket id='t' ticket='site' " + attributes + "/>");
        cib.moreStatus =
                "<tickets><ticket_state id='site' granted='%s' standby='%s'/></tickets>".formatted(granted, standby);
    }

    private static String needing(String id, int cpu) {
        return "<primitive id='" + id + "' class='lsb' type='x'>" + set("utilization", "cpu=" + cpu) + "</primitive>";
    }

    private Imported withALargerLastNode() {
        cib.options += " placement-strategy=utilization";
        String xml = cib.xml()
                .replace("value='2'/></utilization></node></nodes>", "value='3'/></utilization></node></nodes>");
        return Imported.of(
                new PacemakerImporter(Clock.systemUTC(), new PacemakerImporter.Choices(false, false, false)),
                Imported.piped(xml));
    }

    private String nodes(String id) {
        return String.join(" ", cib.imported().nodesOf(id));
    }
}
