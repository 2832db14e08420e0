package dev.berth.cli;

import com.google.common.collect.Streams;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;

/** The step files on a command line. */
final class StepArguments {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "Step files, in YAML or JSON. - is standard input. For apply, a folder stands for all such files below it.")
    private List<String> files = new ArrayList<>();

    StepArguments() {}

    /** For files that an option names. */
    StepArguments(List<String> files) {
        this.files = files;
    }

    /** The steps of each file. All are read first, so that a bad file stops the command before it does anything. */
    List<List<Step>> read(Terminal terminal, IntFunction<String> madeUpId) {
        if (Collections.frequency(files, "-") > 1) {
            throw new CommandFailure(ExitCode.USAGE, "- is given twice, and standard input can be read only once.");
        }
        List<List<Step>> steps = new ArrayList<>();
        for (String file : files) {
            List<Step> read = file.equals("-") ? StepFiles.read(file, terminal.in(), madeUpId) : read(file, madeUpId);
            if (read.isEmpty()) {
                terminal.note("berth: " + (file.equals("-") ? "standard input" : file) + " has no steps.");
            }
            steps.add(read);
        }
        return steps;
    }

    /** The first file without a step, given what {@link #read} returned. */
    Optional<String> firstEmpty(List<List<Step>> read) {
        int index = read.indexOf(List.of());
        return index < 0 ? Optional.empty() : Optional.of(files.get(index));
    }

    /** With each folder's step files in its place: those in its subfolders too, in the order of their paths. */
    StepArguments withFolders() {
        return new StepArguments(files.stream()
                .flatMap(file -> Files.isDirectory(Path.of(file)) && !file.equals("-")
                        ? filesIn(Path.of(file))
                        : Stream.of(file))
                .toList());
    }

    private static Stream<String> filesIn(Path folder) {
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<String> found = all.filter(
                            path -> path.toString().matches("(?is).*\\.(ya?ml|json)") && !Files.isDirectory(path))
                    .filter(path -> Streams.stream(folder.relativize(path))
                            .noneMatch(part -> part.toString().startsWith(".")))
                    .map(Path::toString)
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new CommandFailure(ExitCode.USAGE, folder + " has no .yaml, .yml or .json file.");
            }
            return found.stream();
        } catch (IOException | UncheckedIOException e) {
            throw new CommandFailure(ExitCode.USAGE, "cannot read all of " + folder + ": " + e.getMessage());
        }
    }

    List<String> names() {
        return files;
    }

    private static List<Step> read(String file, IntFunction<String> madeUpId) {
        if (Files.isDirectory(Path.of(file))) {
            throw new CommandFailure(
                    ExitCode.USAGE, file + " is a directory. Name its files, as in " + Path.of(file, "*.yaml") + ".");
        }
        try (InputStream in = new FileInputStream(file)) {
            return StepFiles.read(file, in, madeUpId);
        } catch (IOException e) {
            throw new CommandFailure(ExitCode.USAGE, "cannot read " + e.getMessage());
        }
    }
}
