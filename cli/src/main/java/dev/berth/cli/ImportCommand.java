package dev.berth.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.FenceDevice;
import dev.berth.ingest.inventory.ImportedDevices;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedSteps;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.PoolInUse;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        header = "Turn another system's inventory or log into a step file.",
        description =
                "Prints the steps, for simulate or apply. Whatever is dropped or changes meaning gets a warning on standard error."
                        + " For pacemaker, give the output of cibadmin --query or of crm configure show.")
final class ImportCommand extends Subcommand {
    static final int NAMED_IN_A_WARNING = 10;

    @Parameters(index = "0", paramLabel = "KIND", description = ImportOptions.KINDS + "; or swf, for a log of jobs.")
    private String kind = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "That system's own output. - is standard input.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private ImportOptions options = new ImportOptions();

    @Mixin
    private ImportOptions.ForSteps forSteps = new ImportOptions.ForSteps();

    @Option(
            names = "--without-capacity",
            description =
                    "Leave the nodes' capacity to berth ingest or the agents. What a step sets overrides their reports.")
    boolean withoutCapacity;

    @Option(names = "--all", description = "Name everything that a warning applies to, not only the first ten.")
    boolean all;

    @Override
    ExitCode run(Terminal terminal) {
        Warnings warnings = new Warnings();
        List<ObjectNode> steps = options.kind(kind, forSteps) == ImportOptions.Kind.SWF
                ? replay(terminal, warnings)
                : inventory(terminal, warnings);
        warnings.lines(all ? Integer.MAX_VALUE : NAMED_IN_A_WARNING)
                .forEach(line -> terminal.note("berth: warning: " + line));
        StepOutput.print(terminal, json, steps);
        return ExitCode.DONE;
    }

    private List<ObjectNode> replay(Terminal terminal, Warnings warnings) {
        if (files.size() > 1) {
            throw new CommandFailure(
                    ExitCode.USAGE, "swf takes one file, since each log counts time from its own beginning.");
        }
        if (withoutCapacity) {
            throw new CommandFailure(
                    ExitCode.USAGE, "--without-capacity is not for swf, whose machine is only simulated.");
        }
        return forSteps.log.importer().steps(source(files.get(0), terminal), warnings);
    }

    private static Source source(String file, Terminal terminal) {
        return file.equals("-") ? Source.of("standard input", terminal.in()) : Source.of(Path.of(file));
    }

    private List<ObjectNode> inventory(Terminal terminal, Warnings warnings) {
        Importer importer = options.importer(kind, forSteps);
        if (Collections.frequency(files, "-") > 1) {
            throw new CommandFailure(ExitCode.USAGE, "- is given twice, and standard input can be read only once.");
        }
        ImportedInventory inventory =
                importer.read(files.stream().map(file -> source(file, terminal)).toList(), warnings);
        List<ObjectNode> steps = ImportedSteps.of(
                withoutCapacity ? inventory.withoutCapacity() : inventory,
                "imported from " + kind.toLowerCase(Locale.ROOT));
        if (forSteps.devices != null) {
            writeDevices(forSteps.devices, inventory.devices());
        }
        PoolInUse.effects(inventory).ifPresent(effects -> warnings.add("applied to a pool in use", effects));
        return steps;
    }

    /** A temporary file is its owner's alone from the start, and whoever has the old one open never sees the new. */
    private void writeDevices(Path file, List<FenceDevice> devices) {
        try {
            if (Files.exists(file)) {
                for (String source : files) {
                    if (!source.equals("-") && Files.isSameFile(file, Path.of(source))) {
                        throw new CommandFailure(ExitCode.USAGE, "--devices " + file + " would overwrite the CIB.");
                    }
                }
                if (!Files.isRegularFile(file)) {
                    throw new CommandFailure(ExitCode.USAGE, "--devices " + file + " is not a regular file.");
                }
            }
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path draft = Files.createTempFile(target.getParent(), ".devices", null);
            try {
                Files.write(draft, ImportedDevices.lines(devices));
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException
                    ? "its directory does not exist"
                    : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new CommandFailure(ExitCode.USAGE, "--devices " + file + " cannot be written: " + cause + ".");
        }
    }
}
