package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import dev.berth.client.topics.Connection;
import dev.berth.devstack.junit.KafkaExtension;
import dev.berth.devstack.junit.TestKafka;
import dev.berth.streams.SchedulerService;
import dev.berth.streams.SchedulerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guides, and a script of a day's work, on the guides' practice pool with real agents. */
@ExtendWith(KafkaExtension.class)
@EnabledOnOs(OS.LINUX)
class GuidesTest {
    private static final Path GUIDES = Path.of("../docs/guides");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\\n(.*?)^```");
    private static final Pattern COMMAND = Pattern.compile("(?m)^\\$ (.*(?:\\n> .*)*)\\n((?:(?!\\$ ).*\\n)*)");
    private static final String SEPARATOR = "-- next command --";

    private static Path directory = Path.of("");
    private static SchedulerService scheduler;
    private static Client client;
    private static Shell shell;

    private record Typed(String command, String shown) {}

    @BeforeAll
    static void startThePracticePool(TestKafka kafka, @TempDir Path folder) throws Exception {
        directory = folder;
        Connection connection = Connection.to(kafka.bootstrapServers(), kafka.registryUrl(), kafka.topicPrefix());
        scheduler = SchedulerService.start(new SchedulerSettings(connection, folder.resolve("scheduler"), 0));
        assertThat(scheduler.awaitReady()).isTrue();
        client = new Client(connection, "default");
        shell = new Shell(folder, client);
        shell.start(blocks("README.md", "sh").collect(Collectors.joining())).awaitExit();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(
                                client.run("get", "nodes", "-o", "name").out().lines())
                        .containsExactly("a", "b", "c"));
    }

    @AfterAll
    static void stop() throws IOException {
        try {
            client.run("verify").done();
        } finally {
            shell.close();
            scheduler.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run-a-service.md", "run-batch-jobs.md", "patch-a-cluster.md"})
    void eachCommandPrintsWhatItsGuideShows(String guide) throws Exception {
        writeFiles(guide, directory);
        follow(guide, shell);
    }

    @Test
    @Tag("long")
    void threeTeamsShareAGpuFarmAsItsGuideShows(@TempDir Path folder) throws Exception {
        writeFiles("set-up-a-gpu-farm.md", folder);
        Client farm = new Client(client.connection(), "farm");
        try (Shell own = new Shell(folder, farm)) {
            follow("set-up-a-gpu-farm.md", own);
        }
        farm.run("verify").done();
    }

    private static void writeFiles(String guide, Path folder) throws IOException {
        for (String block : blocks(guide, "yaml").toList()) {
            Path file = folder.resolve(block.lines().findFirst().orElseThrow().substring("# ".length()));
            MoreFiles.createParentDirectories(file);
            Files.writeString(file, block);
        }
    }

    @Test
    @Tag("long")
    void aPacemakerClusterIsTakenOverAsItsGuideShows(@TempDir Path folder) throws Exception {
        assumeTrue(
                Stream.of("/usr/lib/ocf/resource.d/pacemaker/Stateful", "/usr/sbin/fence_dummy")
                        .map(Path::of)
                        .allMatch(Files::isExecutable),
                "pacemaker-resource-agents or fence-agents is missing.");
        Files.copy(Path.of("../examples/pacemaker/cib.xml"), folder.resolve("cib.xml"));
        Client cluster = new Client(client.connection(), "cluster");

        try (Shell own = new Shell(folder, cluster)) {
            follow("move-from-pacemaker.md", own);
        }

        StringBuilder logs = new StringBuilder();
        for (String pid : Files.readAllLines(folder.resolve("agents"))) {
            logs.append(Files.readString(folder.resolve("agent-" + pid + ".log")));
        }
        assertThat(logs)
                .contains("db/0 adopted", "db/1 adopted", "address/0 adopted")
                .doesNotContain("db/0 started", "db/1 started");
        assertThat(folder.resolve("hosts/alder/power")).hasContent("on");
        assertThat(folder.resolve("hosts/birch/Stateful-db.state")).hasContent("Promoted");
    }

    private static void follow(String guide, Shell shell) throws Exception {
        List<Typed> typed = blocks(guide, "console")
                .flatMap(block -> COMMAND.matcher(block).results())
                .map(found -> new Typed(found.group(1).replace("\n> ", "\n"), found.group(2)))
                .toList();
        BerthProcess run = shell.start("exec 2>&1\n"
                + typed.stream()
                        .map(it ->
                                it.command + "\ncode=$?; echo \"exit $code\"; echo '" + SEPARATOR + "'; (exit $code)\n")
                        .collect(Collectors.joining()));
        try (run) {
            run.awaitExit();
        } catch (AssertionError e) {
            throw new AssertionError("The guide's commands never ended:\n" + run.out(), e);
        }

        List<String> printed = Splitter.on(SEPARATOR + "\n").omitEmptyStrings().splitToList(run.out());
        assertThat(printed).hasSameSizeAs(typed).hasSizeGreaterThan(3);
        for (int i = 0; i < typed.size(); i++) {
            boolean codeIsShown =
                    i + 1 < typed.size() && typed.get(i + 1).command.equals("echo $?");
            String wanted = typed.get(i).shown + "exit " + (codeIsShown ? typed.get(i + 1).shown : "0");
            assertThat(masked(printed.get(i)).lines())
                    .as("%s%n%s", typed.get(i).command, printed.get(i))
                    .containsSubsequence(masked(wanted).lines().toList());
        }
    }

    /** What differs from run to run: the end of a job's name, where a program is, and which of equal nodes is chosen. */
    private static String masked(String text) {
        return text.replaceAll("-[a-z2-7]{10}\\b", "-NAME")
                .replaceAll("/\\S*bin/", "")
                .replaceAll("(?<=to |on |,|     )[abc]\\b", "NODE");
    }

    @Test
    void aScriptPatchesEveryNodeUndoesABadVersionAndRunsAPipelineWithNoServiceDown() throws Exception {
        BerthProcess script = shell.start(Files.readString(Path.of("src/test/resources/everyday.sh")));
        int looks = 0;
        List<String> down = new ArrayList<>();
        while (script.isAlive()) {
            boolean before = Files.exists(directory.resolve("services-are-up"));
            List<String> missing =
                    Stream.of("901", "902").filter(GuidesTest::isDown).toList();
            if (before && Files.exists(directory.resolve("services-are-up"))) {
                looks++;
                down.addAll(missing);
            }
            Thread.sleep(50);
        }

        assertThat(script.awaitExit()).as("%s%s", script.out(), script.err()).isZero();
        assertThat(looks).isPositive();
        assertThat(down).as("the services that had no process at some look").isEmpty();
        assertThat(script.err()).contains("exit code 2", "/no/such/version");
        assertThat(script.out())
                .contains("cannot start", "/no/such/input", "| first")
                .doesNotContain("| third");
    }

    /** A look takes time, in which one process may come and another go. */
    private static boolean isDown(String seconds) {
        return IntStream.range(0, 2)
                .allMatch(look -> shell.work(seconds).findAny().isEmpty());
    }

    private static Stream<String> blocks(String guide, String language) throws IOException {
        return BLOCK.matcher(Files.readString(GUIDES.resolve(guide)))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2));
    }
}
