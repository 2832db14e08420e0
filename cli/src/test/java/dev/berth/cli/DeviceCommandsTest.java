package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the commands that only read show of devices. */
class DeviceCommandsTest {
    private static final String FARM = """
            nodes:
              - name: alder
                labels: {hall: north}
                devices: [{id: card, count: 3, capacity: {gpu: 1}, labels: {model: Hopper}}]
              - {name: birch, capacity: {cpu: 4}}
            workloads:
              - {name: train, within: hall, demand: {gpu: 1}, requireDevice: {gpu: "device.labels.model == 'Hopper' && device.id != 'card1'"}}
              - {name: notebook, instances: 2, demand: {gpu: 0.5}}
              - {name: web, demand: {cpu: 1}}
            ---
            nodes: [{name: alder, brokenDevices: [card0]}]
            """;

    @TempDir
    Path folder;

    private Postmortem pool;

    @BeforeEach
    void simulate() {
        pool = Postmortem.of(folder, FARM);
    }

    private Invocation ask(String line) {
        return pool.ask(line.split(" ", -1));
    }

    @Test
    void getListsWhoHasWhat() {
        String devices = """
                node   device  state   used     labels        instances
                alder  card0   broken  gpu=0/1  model=Hopper  -
                alder  card1   used    gpu=1/1  model=Hopper  notebook/0 (0.5 gpu), notebook/1 (0.5 gpu)
                alder  card2   used    gpu=1/1  model=Hopper  train/0
                """;
        assertThat(ask("get devices").exits(0).out()).isEqualTo(devices);
        assertThat(ask("get node alder -o table").exits(0).out())
                .contains("2 used, 1 broken")
                .endsWith(devices);
        assertThat(ask("get instances --node alder").exits(0).out()).isEqualTo("""
                name        state    node   devices
                notebook/0  running  alder  card1
                notebook/1  running  alder  card1
                train/0     running  alder  card2
                """);
        assertThat(ask("get workloads").exits(0).words()).contains("train service running 1/1 - - alder card2");
        assertThat(ask("get devices --state broken -l model=Hopper -o name")
                        .exits(0)
                        .out())
                .isEqualTo("alder card0\n");
        assertThat(ask("get devices -o yaml").exits(2).err()).contains("has no --output yaml");
        assertThat(ask("status").exits(0).out())
                .contains("Broken devices: card0 of alder", "devices: 2 used, 1 broken");
    }

    @Test
    void aDeviceOfANodeThatTakesNoWorkSaysSo() {
        pool = Postmortem.of(folder, """
                nodes:
                  - {name: a, devices: [{id: card, capacity: {gpu: 1}}]}
                  - {name: b, devices: [{id: card, capacity: {gpu: 1}}], mode: cordon}
                  - {name: c, devices: [{id: card, capacity: {gpu: 1}}]}
                ---
                lost: [c]
                """);

        assertThat(ask("get devices").exits(0).words())
                .contains("a card unused gpu=0/1", "b card unused (node: cordon)", "c card unused (node: lost)");
    }

    @Test
    void whatGetPrintsSetsTheDevicesUpAgain() {
        assertThat(Invocation.piping(ask("get all").exits(0).out(), "simulate", "-")
                        .exits(0)
                        .out())
                .contains("train/0 on alder [card2]")
                .doesNotContain("warning");
    }

    @Test
    void noWarningIsGivenOfWorkThatOnlyWaitsItsTurnOrOfCardsThatSpellOutAPooledAmount() {
        String steps = """
         nodes: [{name: a, capacity: {gpu: 2}}]
         ---
         nodes: [{name: a, devices: [{id: gpu, count: 2, capacity: {gpu: 1}}]}]
         workloads: [{name: many, instances: 9, within: node, demand: {gpu: 2}}]
         """;

        assertThat(Invocation.piping(steps, "simulate", "-").exits(0).out())
                .contains("wait")
                .doesNotContain("warning");
    }

    @Test
    void historyAndDiffShowAChangeOfCard() {
        assertThat(ask("history train").exits(0).words())
                .contains(
                        "set node alder with card0 marked broken",
                        "restart train/0 from alder [card0] to alder [card2] (ineligible)");
        long before =
                ask("history train --json").jsonLines().get(1).at("/cause/seq").asLong() - 1;
        assertThat(ask("diff " + before).exits(0).words())
                .contains("brokenDevices [] -> [card0]", "train/0: on alder [card0] -> on alder [card2]");
    }

    @Test
    void historyShowsWorkThatIsBookedOnNewDevices() throws IOException {
        pool = Postmortem.of(
                folder,
                Files.readString(Postmortem.SCENARIOS.resolve("devices/work-that-runs-is-booked-on-new-devices.yaml")));

        assertThat(ask("history notebook").exits(0).words()).contains("assign notebook/1 on a [gpu1] (no restart)");
    }

    @Test
    void whatIfSetsTheKeysOfDevices() {
        assertThat(ask("what-if --set nodes.alder.brokenDevices=[]").exits(0).words())
                .contains("stops 1 0");
        assertThat(ask("what-if --set workloads.train.within=rack").exits(0).words())
                .contains("wait train (no-node)");
        assertThat(pool.ask("what-if", "--set", "workloads.train.requireDevice={gpu: \"device.id == 'card2'\"}")
                        .exits(0)
                        .words())
                .contains("start train/0 on alder [card2]");
        assertThat(pool.ask("what-if", "--set", "nodes.alder.devices=[{id: card, count: 2, capacity: {gpu: 1}}]")
                        .exits(0)
                        .words())
                .contains("wait train (no-node)");
    }

    @Test
    void usageCountsARestartOnAnotherCardOnce() {
        pool = Postmortem.of(folder, FARM + "---\nadvance: 2h\nstop: [web]\n");

        assertThat(ask("usage --by workload").exits(0).words())
                .contains("gpu hours starts", "notebook 0 2 2", "train 0 2 2");
    }

    @Test
    void anAnonymousFileNamesNoDeviceAndStillHolds() {
        String file = ask("minimize train --anonymize").exits(0).out();

        assertThat(file)
                .contains("brokenDevices: [device1]")
                .doesNotContain("card", "Hopper", "model", "hall", "north");
        Invocation.piping(file, "simulate", "-").exits(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a-share-fits-in-one-card          | notebook | count: 2
            an-expression-narrows-the-devices | train    | device.labels.label1
            a-gang-takes-the-tightest-rack    | four     | within: label1
            """)
    void anAnonymousFileKeepsWhatAWaitTurnsOn(String scenario, String workload, String kept) throws IOException {
        pool = Postmortem.of(folder, Files.readString(Postmortem.SCENARIOS.resolve("devices/" + scenario + ".yaml")));
        String file = ask("minimize " + workload + " --anonymize").exits(0).out();

        assertThat(file).contains(kept).doesNotContain("A100", "model", "rack");
        Invocation.piping(file, "simulate", "-").exits(0);
    }
}
