package dev.berth.cli;

import static dev.berth.cli.Invocation.piping;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GetCommandTest {
    private static final String POOL = """
            nodes:
              - {name: a, capacity: {cpu: 2, memory: 4Gi}, labels: {rack: r1}}
              - {name: b, capacity: {cpu: 2}, mode: cordon, confirms: false}
            workloads:
              - {name: web, instances: 3, demand: {cpu: 1}, labels: {app: shop, tier: front}, user: ada}
              - {name: "no", labels: {app: shop, "<<": "1.10", "a b": "", "é\\u2066": "~"}, stopped: true, group: lab.x}
              - {name: done, kind: job, duration: 1s}
            ---
            advance: 1s
            """;

    @TempDir
    Path folder;

    private Postmortem pool;

    @BeforeEach
    void simulate() {
        pool = Postmortem.of(folder, POOL);
    }

    @Test
    void aTableHasALineForEach() {
        assertThat(pool.ask("get", "workloads").exits(0).out()).isEqualTo("""
                name  kind     state            running  finished  user  nodes
                done  job      finished         0/1      1/1       -     -
                no    service  stopped          0/0      -         -     -
                web   service  waiting:no-room  2/3      -         ada   a
                """);
        assertThat(pool.ask("get", "nodes").exits(0).out()).isEqualTo("""
                name  state   instances  cpu  memory
                a     active  2          2/2  0/4Gi
                b     cordon  0          0/2  -
                """);
        assertThat(pool.json("get", "pools").at("/states/waiting").asInt()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workloads -l app=shop             | no web
            workloads -l app=shop,tier!=front | no
            workloads -l tier                 | web
            workloads --state running         | web
            workloads --state stopped,finished | done no
            workloads --node a --user ada     | web
            workloads --kind job              | done
            workloads --group LAB             | no
            nodes --state cordon              | b
            nodes -l rack==r1                 | a
            """)
    void filtersNarrowIt(String arguments, String names) {
        assertThat(pool.ask(("get " + arguments + " -o name").split(" "))
                        .exits(0)
                        .words()
                        .strip())
                .isEqualTo(names);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "all",
                "all --json",
                "policy",
                "workload no",
                "workload web --json",
                "node b",
                "nodes -o yaml",
                "workloads -o yaml"
            })
    void applyingWhatItPrintsChangesNothing(String arguments) {
        String steps = pool.ask(("get " + arguments).split(" ")).exits(0).out();

        JsonNode step =
                pool.give(steps, "apply", "-", "--dry-run", "--json").exits(0).json();

        assertThat(step.has("changes")).isFalse();
        assertThat(step.get("decisions")).isEmpty();
    }

    @Test
    void aDryRunNamesTheFieldsThatChange() {
        assertThat(pool.give(
                                "{patch: [{name: web, priority: 2, labels: {tier: null}}], nodes: [{name: b, mode: active}], policy: {repack: true}}",
                                "apply",
                                "-",
                                "--dry-run")
                        .exits(0)
                        .words())
                .contains(
                        "~ policy: repack false -> true",
                        "~ node b: mode cordon -> active",
                        "~ workload web: priority 0 -> 2",
                        "labels {app: shop, tier: front} -> {app: shop}");
    }

    @Test
    void aSlipIsNamed() {
        assertThat(pool.ask("get", "workload", "wbe").exits(2).err()).contains("Did you mean \"web\"?");
        assertThat(pool.ask("get", "workloads", "--state", "runing").exits(2).err())
                .contains("Did you mean \"running\"?");
        assertThat(pool.ask("get", "nodes", "--user", "ada").exits(2).err()).contains("for berth get workloads");
    }

    @Test
    void completionOffersLiveNamesAndExpandsNone() throws Exception {
        Path berth = Files.writeString(
                folder.resolve("berth"), "#!/bin/sh\necho \"$@\" > asked\nprintf '%s\\n' web 'w $(touch oops)' db\n");
        assertThat(berth.toFile().setExecutable(true)).isTrue();
        Files.writeString(
                folder.resolve("completion"), piping("", "completion").exits(0).out());

        BerthProcess bash = new BerthProcess(folder, new ProcessBuilder("bash", "-c", """
                source completion
                COMP_WORDS=(./berth stop --bootstrap-server kafka : 9092 --pool = lab w) COMP_CWORD=9
                _complete_berth_live
                printf '%s\\n' "${COMPREPLY[@]}"
                """).directory(folder.toFile()));

        assertThat(bash.awaitExit()).isZero();
        assertThat(bash.out().lines()).containsExactly("web", "w\\ \\$\\(touch\\ oops\\)");
        assertThat(folder.resolve("asked"))
                .hasContent("get workloads --output name --bootstrap-server kafka:9092 --pool lab");
        assertThat(folder.resolve("oops")).doesNotExist();
    }
}
