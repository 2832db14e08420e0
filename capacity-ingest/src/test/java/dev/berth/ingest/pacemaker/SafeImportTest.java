package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.berth.core.model.NodeMode;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.ImportedNode;
import dev.berth.ingest.inventory.PoolInUse;
import java.time.Clock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An import stops nothing by accident, and gives no secret away. */
class SafeImportTest {
    private static final PacemakerImporter.Choices WITH_SECRETS = new PacemakerImporter.Choices(false, false, true);

    private final Cib cib = new Cib();

    @ParameterizedTest
    @ValueSource(strings = {"", "<status/>"})
    void withoutAStatusNodesAreActiveAndAStaleQuorumIsIgnored(String status) {
        cib.options = "stonith-enabled=true";
        cib.quorum = false;
        cib.permanent.put("a", "standby=on");
        cib.resources.append(primitive("r", "")).append("<primitive id='f' class='stonith' type='fence_dummy'/>");

        Imported imported = Imported.of(
                new PacemakerImporter(Clock.systemUTC(), WITH_SECRETS),
                Imported.piped(cib.xml().replaceAll("(?s)<status>.*</status>", status)));

        assertThat(imported.inventory().nodes())
                .extracting(ImportedNode::mode)
                .containsExactly(NodeMode.DRAIN, NodeMode.ACTIVE, NodeMode.ACTIVE);
        assertThat(imported.inventory().lost()).isEmpty();
        assertThat(imported.nodesOf("r")).singleElement().isIn("b", "c");
        assertThat(imported.warnings()).contains("nothing is known to run", "started a second time");
    }

    @Test
    void whatItWouldDoToAPoolInUseIsNamed() {
        cib.permanent.put("a", "standby=on");
        cib.options = "stonith-enabled=true";
        cib.states.put("b", Cib.UNCLEAN);
        cib.resources.append(primitive("off", "target-role=Stopped")).append(primitive("on", ""));

        assertThat(PoolInUse.effects(cib.imported().inventory()))
                .get(STRING)
                .startsWith(
                        "this would drain a; mark as lost b; stop off; set its policy, with preemption; update each node")
                .contains("replace each workload", "thaw");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "test_passwd=s3same",
                "DB_PASS=s3same",
                "dbpass=s3same",
                "erlang_cookie=s3same",
                "apikey=s3same",
                "requirepass=s3same",
                "keystorePass=s3same",
                "masterauth=s3same",
                "psk=s3same",
                "args=--requirepass s3same",
                "args=--token s3same",
                "args=--secret-key=s3same",
                "args=-u root -ps3same",
                "env=AWS_SECRET_ACCESS_KEY=s3same",
                "conninfo=host=db password = s3same",
                "json={\"password\": \"s3same\"}",
                "header=Authorization: Bearer s3same",
                "url=https://me@corp:s3same/9@example.org/",
                "url=https://me:s3same@example.org/",
                "options=user=me,password=s3same",
                "extra=--password=s3same"
            })
    void aSecretIsLeftOutAndNamedUnlessAskedFor(String param) {
        String name = param.substring(0, param.indexOf('='));
        database(name, param.substring(name.length() + 1));

        Imported imported = cib.imported();

        assertThat(imported.steps()).contains("port").doesNotContain("s3same");
        assertThat(imported.warnings())
                .contains(name + " of db: it looks like a secret", "--with-secrets")
                .doesNotContain("s3same");
        assertThat(imported.nodesOf("db")).hasSize(1);
        assertThat(cib.imported(WITH_SECRETS).steps()).contains("s3same");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password_file", "check_passwd_use_empty", "bypass", "smb_passdb_backend", "keyfile"})
    void whatOnlySpeaksOfASecretStays(String name) {
        database(name, "plain");

        assertThat(cib.imported().steps()).contains(name + ": plain");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "credentials=/etc/cifs,ro",
                "--password-file /etc/p",
                "--skip-password --quick",
                "http://example.org:8080/a@b",
                "-u memcache -p11211"
            })
    void soDoesAValueThatOnlySpeaksOfOne(String value) {
        database("options", value);

        assertThat(cib.imported().steps()).contains(value);
    }

    @Test
    void aTicketOrAResourceMayBeNamedLikeASecret() {
        cib.resources.append(primitive("tokens", ""));
        cib.runs("tokens", "a", START);
        cib.constraints.append("<rsc_ticket id='t' rsc='tokens' ticket='community'/>");
        cib.moreStatus = "<tickets><ticket_state id='community' granted='true'/></tickets>";
        cib.properties = "tokens_REPL_INFO=a tokens_password=s3same";
        cib.transients.put("a", "master-tokens=5");

        Imported imported = cib.imported();

        assertThat(imported.nodesOf("tokens")).containsExactly("a");
        assertThat(imported.steps()).contains("tokens_REPL_INFO").doesNotContain("s3same");
        assertThat(imported.warnings()).doesNotContain("master-tokens");
    }

    @Test
    void whatRunsAndLacksItsSecretIsFrozenSoThatNoMonitorRestartsIt() {
        database("monitor_password", "s3same");
        cib.runs("db", "a", START);

        assertThat(cib.imported().then("nodes: [{name: a, mode: drain}]").stopsNothing())
                .isTrue();
        assertThat(cib.imported(WITH_SECRETS)
                        .then("nodes: [{name: a, mode: drain}]")
                        .stopsNothing())
                .isFalse();
    }

    @Test
    void theMarkOfASecretKeptElsewhereIsNeverAValue() {
        database("login", "lrm://");
        cib.resources.append("<primitive id='pdu' class='stonith' type='fence_apc'>"
                + set("instance_attributes", "ip=pdu passwd=lrm://") + "</primitive>");

        Imported imported = cib.imported(new PacemakerImporter.Choices(false, true, true));

        assertThat(imported.steps()).doesNotContain("lrm:");
        assertThat(imported.inventory().devices())
                .isNotEmpty()
                .allSatisfy(device -> assertThat(device.params()).containsOnlyKeys("ip"));
        assertThat(imported.warnings()).contains("login of db: it is a secret that is kept outside", "passwd of pdu");
    }

    @Test
    void aSecretAttributeIsLeftOutUnlessARuleReadsIt() {
        cib.resources.append(primitive("r", ""));
        cib.properties = "r_password=s3same";
        cib.permanent.put("c", "bmc_password=s3same token=held");
        cib.constraints.append(
                "<rsc_location id='l' rsc='r'><rule id='x' score='-INFINITY'><expression id='e' attribute='token' operation='not_defined'/></rule></rsc_location>");

        Imported imported = cib.imported();

        assertThat(imported.steps()).doesNotContain("s3same");
        assertThat(imported.nodesOf("r")).containsExactly("c");
        assertThat(imported.warnings()).contains("bmc_password of node c", "r_password of the cluster");
    }

    private void database(String name, String value) {
        cib.resources.append("""
            <primitive id='db' class='ocf' provider='heartbeat' type='mysql'><instance_attributes>
            <nvpair name='port' value='3306'/><nvpair name='%s' value='%s'/></instance_attributes></primitive>
            """.formatted(name, value));
    }
}
