package dev.berth.client.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.core.model.FenceTry;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceFileTest {
    private static List<FenceDevice> read(String yaml) {
        return DeviceFile.read("devices.yaml", new ByteArrayInputStream(yaml.getBytes(UTF_8)));
    }

    @Test
    void devicesKeepTheirOrderAndParamsTheirSpelling() {
        List<FenceDevice> devices = read("""
                devices:
                  - {nodes: [a, b], agent: fence_ipmilan, params: {password: 0012, lanplus: yes}}
                  - {nodes: [a], agent: /opt/fence/pdu, action: off, timeout: 2m}
                """);

        assertThat(devices)
                .containsExactly(
                        new FenceDevice(
                                List.of("a", "b"),
                                "fence_ipmilan",
                                FenceTry.Action.REBOOT,
                                Map.of("password", "0012", "lanplus", "yes"),
                                Duration.ofMinutes(1)),
                        new FenceDevice(
                                List.of("a"), "/opt/fence/pdu", FenceTry.Action.OFF, Map.of(), Duration.ofMinutes(2)));
        assertThat(devices.toString()).doesNotContain("0012");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes: [a], agent: x, params: {password:hunter2}          | A colon needs a space
            nodes: [a], agent: x, params: {password: a,hunter2}       | Put quotes around
            nodes: [a], agent: x, params: {password: *hunter2}        | not valid YAML
            nodes: [a], agent: x, params: {password: !hunter2 }       | a param must be a single value
            nodes: [a], agent: x, params: {password: &hunter2 }       | has no value
            nodes: [a], agent: x, params: {password: "hunter2}        | not valid YAML
            nodes: [a], agent: x, params: {password: "hunter2\\nx=y"} | line break
            nodes: [a], agent: x, params: {password=hunter2: x}       | a param's name
            nodes: [a], agent: x, params: password=hunter2            | params must be a map
            nodes: [a], agent: x, params: {action: status}            | action cannot be a param
            nodes: [a], agent: x, params: {help: 1}                   | help cannot be a param
            nodes: [a], agent: x, hunter2: y                          | The keys are nodes, agent
            nodes: [a], agent: x, parms: {}                           | params
            nodes: [a], agent: x -p hunter2                           | with no arguments
            nodes: [a], agent: ../x                                   | an absolute path
            nodes: [a], agent: x, action: hunter2                     | reboot or off
            nodes: [a], agent: x, timeout: hunter2                    | such as 90s
            nodes: [a], agent: x, timeout: 0s                         | such as 90s
            nodes: ["a\\naction=on"], agent: x                        | no control character
            nodes: [], agent: x                                       | nodes is empty
            nodes: a, agent: x                                        | nodes must be a list
            nodes: [a]                                                | agent is missing
            """)
    void anErrorNamesItsLineAndCauseAndQuotesNothing(String device, String cause) {
        assertThatThrownBy(() -> read("devices:\n  - {" + device + "}"))
                .isInstanceOf(StepFileException.class)
                .hasMessageStartingWith("devices.yaml:2: ")
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aSecondDocumentIsNotPassedOver() {
        assertThatThrownBy(() -> read("devices: []\n---\ndevices: []")).hasMessageContaining("a second document");
    }
}
