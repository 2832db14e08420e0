package dev.berth.ingest.pacemaker;

import static dev.berth.ingest.pacemaker.Cib.PROMOTE;
import static dev.berth.ingest.pacemaker.Cib.START;
import static dev.berth.ingest.pacemaker.Cib.primitive;
import static dev.berth.ingest.pacemaker.Cib.set;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.client.steps.DeviceFile;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.ImportedDevices;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StonithImportTest {
    private static final PacemakerImporter.Choices APART = new PacemakerImporter.Choices(false, true, false);

    private final Cib cib = new Cib();

    @BeforeEach
    void turnStonithOn() {
        cib.options = "stonith-enabled=true";
    }

    @Test
    void aDeviceIsAWorkloadOnlyUnlessItGoesToTheFile() {
        device("ipmi", "fence_ipmilan", "pcmk_host_list=a ip=192.0.2.1 password=s3same");
        cib.resources.append(primitive("r", ""));
        cib.runs("ipmi", "b", START);
        cib.constraints.append("<rsc_location id='l' rsc='ipmi' node='a' score='-INFINITY'/>");

        Imported kept = cib.imported();
        Imported apart = cib.imported(APART);

        assertThat(kept.nodesOf("ipmi")).containsExactly("b");
        assertThat(kept.warnings()).contains("--devices");
        assertThat(apart.steps()).contains("ifNodeLost: wait").doesNotContain("ipmi", "frozen");
        assertThat(apart.warnings()).contains("b, c: no device fences it").doesNotContain("ipmi");
        assertThat(kept.steps() + kept.warnings() + apart).doesNotContain("s3same");
        assertThat(file(apart))
                .containsExactly(
                        "devices:",
                        "  - {nodes: [a], agent: fence_ipmilan, action: reboot, params: {ip: \"192.0.2.1\", password: s3same}, timeout: 1m}");
    }

    @Test
    void aHostMapGivesEachNodeItsPlug() {
        cib.options += " stonith-action=poweroff stonith-timeout=90s";
        device("pdu", "fence_apc", "pcmk_host_map=a:1;B:2,3 pcmk_delay_max=5 option=status");

        assertThat(file(cib.imported(APART)))
                .containsExactly(
                        "devices:",
                        "  - {nodes: [a], agent: fence_apc, action: \"off\", params: {plug: \"1\"}, timeout: 90s}",
                        "  - {nodes: [b], agent: fence_apc, action: \"off\", params: {plug: \"2,3\"}, timeout: 90s}");
    }

    @Test
    void theTopologyOrdersANodesDevicesAndALevelOfTwoIsLeftOut() {
        List.of("apc", "virsh", "xvm").forEach(id -> device(id, "fence_" + id, ""));
        cib.moreConfiguration = """
                <fencing-topology><fencing-level id='1' target='a' index='2' devices='apc'/>
                <fencing-level id='2' target='a' index='1' devices='xvm'/><fencing-level id='3' target-pattern='^[ab]' index='1' devices='virsh'/>
                <fencing-level id='both' target-attribute='site' target-value='west' index='1' devices='apc,xvm'/></fencing-topology>""";

        Imported imported = cib.imported(APART);

        assertThat(imported.inventory().devices())
                .map(device -> device.agent() + " for " + device.nodes())
                .containsExactly("fence_xvm for [a]", "fence_apc for [a]", "fence_virsh for [b]");
        assertThat(imported.warnings()).contains("both: the level needs several devices", "c: no device fences it");
    }

    @Test
    void aDeviceThatCouldSwitchTheWrongMachineIsLeftOut() {
        device("ipmi", "fence_ipmilan", "ip=192.0.2.1");
        device("pdu", "fence_apc", "port=3");
        device("ssh", "external/ssh", "hostlist=a");

        Imported imported = cib.imported(APART);

        assertThat(file(imported)).containsExactly("devices: []");
        assertThat(imported.warnings()).contains("ipmi, pdu: it switches one machine", "ssh: the fencer runs only");
    }

    @ParameterizedTest
    @ValueSource(strings = {Cib.UNCLEAN, "in_ccm='0' crmd='0' join='down' expected='down'"})
    void theWorkOfAnUncleanNodeWaitsForFenced(String state) {
        device("xvm", "fence_xvm", "");
        cib.resources.append("<master id='ms'>" + primitive("db", "") + "</master>" + primitive("r", ""));
        cib.runs("db", "a", PROMOTE);
        cib.runs("r", "a", START);
        cib.runs("db", "b", START);
        cib.transients.put("a", "master-db=10");
        cib.transients.put("b", "master-db=5");
        cib.states.put("a", state);

        Imported waiting = cib.imported(APART);

        assertThat(waiting.nodesOf("r")).isEqualTo(waiting.primariesOf("db")).containsExactly("a");
        for (Imported released :
                List.of(waiting.then("fenced: [a]"), cib.imported(new PacemakerImporter.Choices(true, true, false)))) {
            assertThat(released.primariesOf("db")).containsExactly("b");
            assertThat(released.nodesOf("r")).hasSize(1).doesNotContain("a");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "in_ccm='1' crmd='1' join='pending' expected='down'"})
    void nothingStartsThatMayRunOnANodeThatWasNotProbed(String state) {
        device("xvm", "fence_xvm", "");
        cib.resources.append(primitive("r", ""));
        cib.states.put("c", state);

        Imported imported = cib.imported(APART);

        assertThat(imported.nodesOf("r")).isEmpty();
        assertThat(imported.warnings()).containsPattern("r: it may run on a node .* frozen");
    }

    private void device(String id, String agent, String params) {
        cib.resources.append("<primitive id='%s' class='stonith' type='%s'>%s</primitive>"
                .formatted(id, agent, set("instance_attributes", params)));
    }

    private static List<String> file(Imported imported) {
        List<String> lines = ImportedDevices.lines(imported.inventory().devices());
        assertThat(DeviceFile.read(
                        "devices", Imported.piped(String.join("\n", lines)).open()))
                .isEqualTo(imported.inventory().devices());
        return lines;
    }
}
