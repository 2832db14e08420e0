package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.PROMOTE;
import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.operation;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.json.DecisionView;
import dev.berth.ingest.Imported;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromotableImportTest {
    private final Cib cib = new Cib();

    @Test
    void aRunningPairIsAdoptedAndThenFollowsItsScores() {
        pair("db", "clone-max=2", 10, 5);
        follower("vip", "");

        Imported imported = cib.imported();

        assertThat(imported.decisions()).allMatch(each -> each.reason().equals("adopted"));
        assertThat(imported.steps()).contains("promotedOn: [a]").doesNotContain("score:");
        Imported later = imported.then("attributes: [{node: b, name: master-db, value: '20'}]");
        assertThat(later.primariesOf("db")).containsExactly("b");
        assertThat(later.nodesOf("vip")).containsExactly("b");
    }

    @Test
    void oldWordsAndNumberedScoresAreRead() {
        cib.resources.append(
                "<master id='ms'>" + set("meta_attributes", "master-max=2") + primitive("db", "") + "</master>");
        cib.runs("db:1", "a", START);
        cib.runs("db:0", "b", START);
        cib.transients.put("a", "master-db:0=50 master-db:1=-1");
        cib.transients.put("b", "master-db:0=5");
        cib.permanent.put("c", "master-db=1");
        cib.resources.append(primitive("reader", ""));
        colocate("reader", "", "INFINITY", "ms", "Slave");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).containsExactly("b", "c");
        assertThat(imported.nodesOf("reader")).containsExactly("a");
        assertThat(imported.steps()).contains("{node: c, name: master-db, value: \"1\", forever: true}");
    }

    @ParameterizedTest
    @CsvSource({
        "5, b, 100, Promoted, b",
        "5, a, -INFINITY, Master, b",
        "5, c, 1, Promoted, a",
        "5, c, 50, Promoted, c",
        "5, b, 100, Started, b",
        "5, c, 100, Started, a",
        "-INFINITY, b, INFINITY, Promoted, a"
    })
    void locationsAddToTheScore(String scoreOfB, String node, String score, String role, String primary) {
        pair("db", "", 10, 5);
        cib.transients.put("b", "master-db=" + scoreOfB);
        cib.constraints.append(
                "<rsc_location id='l' rsc='db-c' node='%s' score='%s' role='%s'/>".formatted(node, score, role));

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).containsExactly(primary);
        assertThat(imported.nodesOf("db")).containsExactly("a", "b", "c");
    }

    @Test
    void aRuleOnThePromotedRoleFollowsItsAttribute() {
        pair("db", "", 10, 5);
        cib.transients.replaceAll((node, given) -> given + " pingd=100");
        cib.constraints.append("""
                <rsc_location id='l' rsc='db-c'><rule id='r' role='Promoted' score='-INFINITY' boolean-op='or'>
                <expression attribute='pingd' operation='not_defined'/><expression attribute='pingd' operation='lte' value='0'/>
                </rule></rsc_location>""");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).containsExactly("a");
        assertThat(imported.then("attributes: [{node: a, name: pingd, value: '0'}]")
                        .primariesOf("db"))
                .containsExactly("b");
    }

    @Test
    void aPrimaryWithoutAScoreIsDemotedBeforeAnotherIsPromoted() {
        pair("db", "", 10, 5);
        cib.transients.remove("a");

        assertThat(cib.imported().decisions())
                .filteredOn(each -> each.action() != DecisionView.Action.START
                        && !each.reason().equals("adopted"))
                .map(each -> each.action() + " " + each.node())
                .containsExactly("DEMOTE a", "PROMOTE b");
    }

    @ParameterizedTest
    @CsvSource({"demote, 0, false", "demote, 1, true", "monitor, 9, true", "monitor, 7, false", "monitor, 1, true"})
    void aCopyThatMayStillBeAPrimaryIsAdoptedAsOne(String action, int code, boolean promoted) {
        cib.resources.append(promotable("db", ""));
        cib.runs("db", "a", PROMOTE + operation(action, 4, code));

        assertThat(cib.imported().steps().contains("promotedOn: [a]")).isEqualTo(promoted);
    }

    @Test
    void anInstanceWhosePromotionFailedIsPassedOver() {
        pair("db", "", 5, 1);
        cib.runs("db", "c", START + operation("promote", 3, 1));
        cib.transients.put("c", "master-db=10");

        assertThat(cib.imported().primariesOf("db")).containsExactly("a");
    }

    @Test
    void aCloneOfFewInstancesStartsWhereItHasAScore() {
        cib.resources.append(promotable("db", "clone-max=1"));
        cib.permanent.put("c", "master-db=10");

        assertThat(cib.imported().primariesOf("db")).containsExactly("c");
    }

    @Test
    void besideWhatItMustBeWithAnInstanceNeedsNoScore() {
        cib.resources.append(promotable("db", "") + primitive("x", ""));
        cib.runs("x", "b", START);
        colocate("db-c", "Promoted", "INFINITY", "x", "");

        assertThat(cib.imported().primariesOf("db")).containsExactly("b");
    }

    @Test
    void ofTwoPrimariesOneIsLeft() {
        cib.resources.append(promotable("db", ""));
        cib.runs("db", "a", PROMOTE);
        cib.runs("db", "b", operation("monitor", 1, 8));
        cib.transients.put("a", "master-db=1");
        cib.transients.put("b", "master-db=2");

        assertThat(cib.imported().primariesOf("db")).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource({
        "target-role=Unpromoted, ''",
        "promoted-max=0, ''",
        "is-managed=false, a",
        "resource-stickiness=INFINITY, b"
    })
    void metaAttributesGovernTheRole(String meta, String primary) {
        pair("db", meta, 5, 10);

        assertThat(String.join(" ", cib.imported().primariesOf("db"))).isEqualTo(primary);
    }

    @Test
    void aFollowersStickinessHoldsThePrimaryUnlessItCannotRunThere() {
        pair("db", "", 5, 1000);
        follower("vip", "resource-stickiness=INFINITY");
        cib.constraints.append("<rsc_location id='likes' rsc='vip' node='b' score='50'/>");
        assertThat(cib.imported().primariesOf("db")).containsExactly("a");

        cib.constraints.append("<rsc_location id='l' rsc='vip' node='a' score='-INFINITY'/>");
        assertThat(cib.imported().primariesOf("db")).containsExactly("b");
    }

    @Test
    void aFollowerThatIsNotCriticalDoesNotMoveThePrimary() {
        pair("db", "", 10, 5);
        follower("report", "critical=false");
        cib.constraints.append("<rsc_location id='l' rsc='report' node='a' score='-INFINITY'/>");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).containsExactly("a");
        assertThat(imported.nodesOf("report")).isEmpty();
    }

    @Test
    void aGroupIsPromotedWholeByTheSumOfItsScores() {
        cib.resources.append("<clone id='db-c'>" + set("meta_attributes", "promotable=true") + "<group id='g'>"
                + primitive("first", "") + primitive("second", "") + "</group></clone>" + primitive("vip", ""));
        colocate("vip", "", "INFINITY", "db-c", "Promoted");
        cib.permanent.put("a", "master-first=10");
        cib.permanent.put("b", "master-first=6 master-second=6");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("first"))
                .isEqualTo(imported.primariesOf("second"))
                .isEqualTo(imported.nodesOf("vip"))
                .containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource({"Promoted, INFINITY, b", "Promoted, 50, b", "Promoted, -INFINITY, a", "Unpromoted, INFINITY, a"})
    void aRoleCanBeColocatedWithAResource(String role, String score, String primary) {
        boolean together = primary.equals("b");
        pair("db", "", together ? 10 : 5, together ? 5 : 10);
        cib.resources.append(primitive("x", ""));
        cib.runs("x", "b", START);
        colocate("db-c", role, score, "x", "");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).containsExactly(primary);
        assertThat(imported.nodesOf("x")).containsExactly("b");
    }

    @ParameterizedTest
    @CsvSource({"INFINITY, 5, 10, a", "-INFINITY, 10, 5, b"})
    void onePrimaryCanBeWithAnotherOrApartFromIt(String score, int onA, int onB, String primary) {
        pair("db", "", 10, 5);
        pair("log", "", onA, onB);
        colocate("log-c", "Promoted", score, "db-c", "Promoted");

        assertThat(cib.imported().primariesOf("log")).containsExactly(primary);
    }

    @Test
    void aPromotionWaitsForWhatIsOrderedBeforeIt() {
        pair("db", "", 10, 5);
        cib.resources.append(primitive("x", "target-role=Stopped"));
        cib.constraints.append("<rsc_order id='o' first='x' then='db-c' then-action='promote'/>");

        Imported imported = cib.imported();

        assertThat(imported.primariesOf("db")).isEmpty();
        assertThat(imported.then("start: [x]").primariesOf("db")).containsExactly("a");
    }

    @Test
    void anOrderOfDemotionThenStopIsReadBackwards() {
        pair("db", "", 10, 5);
        cib.resources.append(primitive("x", ""));
        cib.constraints.append("<rsc_order id='o' first='db-c' first-action='demote' then='x' then-action='stop'/>");

        assertThat(cib.imported().primariesOf("db")).containsExactly("a");
        assertThat(cib.imported().then("stop: [x]").primariesOf("db")).isEmpty();
    }

    @Test
    void aPrimaryThatMustBeWithWhatWaitsForItIsFollowedInstead() {
        pair("db", "", 10, 5);
        cib.resources.append(primitive("x", ""));
        colocate("db-c", "Promoted", "INFINITY", "x", "");
        cib.constraints.append("<rsc_order id='o' first='db-c' first-action='promote' then='x' then-action='start'/>");

        Imported imported = cib.imported();

        assertThat(imported.nodesOf("x")).isEqualTo(imported.primariesOf("db")).containsExactly("a");
        assertThat(imported.warnings()).contains("turned round");
    }

    @ParameterizedTest
    @CsvSource({"ignore, a b c, b", "stop, '', ''", "demote, a b, ''", "freeze, a b, a"})
    void withoutQuorumThePolicyIsApplied(String policy, String nodes, String primary) {
        pair("db", "", 5, 10);
        cib.quorum = false;
        cib.options += " no-quorum-policy=" + policy;

        Imported imported = cib.imported();

        assertThat(String.join(" ", imported.nodesOf("db"))).isEqualTo(nodes);
        assertThat(String.join(" ", imported.primariesOf("db"))).isEqualTo(primary);
    }

    @Test
    void monitorsByRoleAndMetaAttributesReachTheRun() {
        cib.properties = "db_REPL_INFO=a";
        cib.resources.append("<clone id='c'>" + set("meta_attributes", "promotable=true globally-unique=true") + """
                <primitive id='db' class='ocf' provider='heartbeat' type='redis'><operations>
                <op id='1' name='monitor' interval='0' timeout='3s'/><op id='2' name='monitor' interval='11s' timeout='21s' role='Slave'/>
                <op id='3' name='monitor' interval='10s' timeout='20s' role='Master'/><op id='4' name='promote' interval='0' timeout='2m'/>
                </operations></primitive></clone>""");

        assertThat(cib.imported().steps())
                .contains(
                        "params: {CRM_meta_globally_unique: \"true\", CRM_meta_notify: \"false\"}",
                        "timeouts: {monitor: 21s, promote: 2m, monitor_promoted: 20s}",
                        "intervals: {monitor: 11s, monitor_promoted: 10s}",
                        "{workload: db, name: db_REPL_INFO, value: a}");
    }

    /** A primary on a and a replica on b, with these scores. */
    private void pair(String id, String meta, int onA, int onB) {
        cib.resources.append(promotable(id, meta));
        cib.runs(id, "a", PROMOTE);
        cib.runs(id, "b", START);
        cib.transients.merge("a", " master-" + id + "=" + onA, String::concat);
        cib.transients.merge("b", " master-" + id + "=" + onB, String::concat);
    }

    private void follower(String id, String meta) {
        cib.resources.append(primitive(id, meta));
        cib.runs(id, "a", START);
        colocate(id, "", "INFINITY", "db-c", "Promoted");
        cib.constraints.append(
                "<rsc_order id='o' first='db-c' first-action='promote' then='" + id + "' then-action='start'/>");
    }

    private void colocate(String dependent, String ownRole, String score, String primary, String role) {
        cib.constraints.append(
                "<rsc_colocation id='c' rsc='%s' rsc-role='%s' score='%s' with-rsc='%s' with-rsc-role='%s'/>"
                        .formatted(dependent, ownRole, score, primary, role));
    }

    private static String promotable(String id, String meta) {
        return "<clone id='" + id + "-c'>" + set("meta_attributes", "promotable=true " + meta) + primitive(id, "")
                + "</clone>";
    }
}
