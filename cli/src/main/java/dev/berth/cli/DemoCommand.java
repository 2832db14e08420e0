package dev.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.topics.Connection;
import dev.berth.streams.SchedulerSettings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        header = "See Berth place, drain, recover and explain, through a real Kafka.",
        description = "It runs on free ports in a temporary directory, and leaves nothing behind.")
final class DemoCommand extends Subcommand {
    /** A command with its introduction, and the step that it reads from standard input, if any. */
    private record Scene(String narration, List<String> command, String step) {
        static Scene apply(String narration, String step) {
            return new Scene(narration, List.of("apply", "-"), step);
        }

        static Scene ask(String narration, String... command) {
            return new Scene(narration, List.of(command), "");
        }
    }

    private static final List<Scene> OPENING = List.of(
            Scene.apply("Two hosts, a database and three web servers.", """
                    nodes:
                      - {name: alder, capacity: {cpu: 8, memory: 32Gi}}
                      - {name: birch, capacity: {cpu: 8, memory: 32Gi}}
                    workloads:
                      - {name: db, demand: {cpu: 6, memory: 24Gi}}
                      - {name: web, instances: 3, demand: {cpu: 2, memory: 4Gi}}
                    """),
            Scene.apply("A report needs four cores, and neither host has them. It waits.", """
                    workloads: [{name: report, demand: {cpu: 4, memory: 8Gi}}]
                    """),
            Scene.ask("What is it waiting for?", "why", "report"),
            Scene.apply("A third host arrives, and birch is drained. The report gets its turn.", """
                    by: ops
                    note: birch needs a new kernel
                    nodes:
                      - {name: cedar, capacity: {cpu: 12, memory: 48Gi}}
                      - {name: birch, mode: drain}
                    """),
            Scene.ask("Why did web move, and why to cedar?", "why", "web"));

    private static final Scene NEW_HOST =
            Scene.apply("A fourth host, dune, reports in by itself, on a lease. It gets a cache.", """
                    workloads: [{name: cache, demand: {cpu: 2, memory: 4Gi}}]
                    """);

    private static final List<Scene> ENDING = List.of(
            Scene.ask("Its lease has run out. What became of the cache?", "why", "cache"),
            Scene.ask("This is how the pool ends up.", "status"),
            Scene.ask("All of it is in the journal, which can be decided again and compared.", "verify"));

    @Override
    ExitCode run(Terminal terminal) {
        terminal.note("berth: starting Kafka, a schema registry and the scheduler, which takes some seconds");
        Lifetime.of(lifetime -> {
            Path data = lifetime.start(DemoCommand::temporaryDirectory, directory -> delete(terminal, directory));
            Connection connection = LocalStack.startKafka(lifetime, data, 0, 0);
            LocalStack.startScheduler(lifetime, new SchedulerSettings(connection, data.resolve("scheduler"), 0));
            OPENING.forEach(scene -> play(lifetime, terminal, scene, connection));
            try (DemoHost dune = new DemoHost(lifetime, connection, "dune")) {
                dune.awaitJoined();
                play(lifetime, terminal, NEW_HOST, connection);
                dune.confirmStarts();
                if (!json) {
                    terminal.blankLine();
                    narrate(terminal, "Then dune loses power, and says nothing more.");
                    terminal.flush();
                }
                dune.failAndAwaitLoss();
            }
            ENDING.forEach(scene -> play(lifetime, terminal, scene, connection));
            if (!json) {
                terminal.blankLine();
                narrate(terminal, "Your turn: leave berth dev running in one terminal, and type these commands");
                narrate(terminal, "in another. berth --help lists the rest.");
            }
            terminal.flush();
        });
        return ExitCode.DONE;
    }

    private void play(Lifetime lifetime, Terminal terminal, Scene scene, Connection connection) {
        lifetime.check();
        List<String> arguments = new ArrayList<>(scene.command());
        // Every setting is given, so that no BERTH_ variable sends the story to a real installation.
        arguments.addAll(List.of(
                "--bootstrap-server=" + connection.bootstrapServers(),
                "--schema-registry=" + connection.registryUrl(),
                "--topic-prefix=" + connection.topics().prefix(),
                "--pool=" + PoolOption.DEFAULT,
                "--command-config="));
        if (json) {
            arguments.add("--json");
        } else {
            showAsTyped(terminal, scene);
        }
        terminal.flush();
        Terminal reading =
                terminal.reading(new ByteArrayInputStream(scene.step().getBytes(UTF_8)));
        int code = Berth.run(reading, arguments.toArray(String[]::new));
        if (code != ExitCode.DONE.code()) {
            terminal.flush();
            throw new CommandFailure(
                    code == ExitCode.UNAVAILABLE.code() ? ExitCode.UNAVAILABLE : ExitCode.FINDING,
                    "the demo stops here, since berth " + scene.command().get(0) + " failed.");
        }
    }

    private static void showAsTyped(Terminal terminal, Scene scene) {
        terminal.blankLine();
        narrate(terminal, scene.narration());
        boolean reads = !scene.step().isEmpty();
        terminal.print(
                StyledLine.of(Style.STRONG, "$ berth " + String.join(" ", scene.command()) + (reads ? " <<EOF" : "")));
        if (reads) {
            scene.step().lines().forEach(line -> terminal.print(StyledLine.of(line)));
            terminal.print(StyledLine.of(Style.STRONG, "EOF"));
        }
    }

    private static void narrate(Terminal terminal, String text) {
        terminal.print(StyledLine.of(Style.WARNING, "# " + text));
    }

    private static Path temporaryDirectory() {
        try {
            return Files.createTempDirectory("berth-demo-");
        } catch (IOException e) {
            throw new CommandFailure(
                    ExitCode.USAGE,
                    "cannot make a directory in " + System.getProperty("java.io.tmpdir")
                            + ". Name another with BERTH_JAVA_OPTS=-Djava.io.tmpdir=DIR.");
        }
    }

    private static void delete(Terminal terminal, Path directory) {
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            terminal.note("berth: cannot delete all of " + directory + ". Nothing in it is needed.");
        }
    }
}
