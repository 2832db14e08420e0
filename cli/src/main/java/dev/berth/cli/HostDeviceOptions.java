package dev.berth.cli;

import dev.berth.client.steps.StepFileException;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Field;
import dev.berth.core.model.RefusedException;
import dev.berth.ingest.host.CardFinder;
import dev.berth.ingest.host.HostDevices;
import dev.berth.ingest.host.NumaCells;
import dev.berth.ingest.inventory.Cards;
import dev.berth.ingest.inventory.ImportException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that give this host devices. */
final class HostDeviceOptions {
    private static final Pattern SHORT = Pattern.compile("([^\\s{:=]+)=(.*)");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    enum Sought {
        GPU,
        NUMA
    }

    @Option(
            names = "--discover",
            paramLabel = "WHAT",
            split = ",",
            description =
                    "Report devices: gpu for the cards that nvidia-smi lists, numa for the cells. Default: neither.")
    private List<String> discover = new ArrayList<>();

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description =
                    "Devices to report: NAME=COUNT, as in vf=8, or as in a step: '{id: fpga, count: 2, capacity: {slots: 4}}'. Repeatable.")
    private List<String> given = new ArrayList<>();

    boolean isGiven() {
        return !discover.isEmpty() || !given.isEmpty();
    }

    /** {@code pooled} has the dimensions that {@code --capacity} gives. */
    HostDevices devices(@Nullable Path stateDirectory, Set<String> pooled) {
        List<Sought> sought = discover.stream()
                .map(word -> Choices.of("--discover", word, Sought.class))
                .toList();
        List<DeviceSpec> devices =
                new ArrayList<>(given.stream().map(HostDeviceOptions::parse).toList());
        check(devices);
        Map<String, String> sources = new HashMap<>();
        pooled.forEach(dimension -> sources.put(dimension, "--capacity"));
        devices.forEach(device -> claim(sources, "--device", device.capacity().dimensions()));
        try {
            if (sought.contains(Sought.NUMA)) {
                claim(sources, "--discover numa", List.of("cpu", "memory"));
                devices.addAll(NumaCells.in(NumaCells.SYSFS));
                check(devices);
            }
            if (!sought.contains(Sought.GPU)) {
                return new HostDevices(devices, null);
            }
            // A pooled amount may stand until cards are found.
            sources.remove(Cards.COUNT, "--capacity");
            claim(sources, "--discover gpu", List.of(Cards.COUNT, Cards.MEMORY));
            if (devices.stream()
                    .flatMap(device -> device.ids().stream())
                    .anyMatch(id -> id.matches("gpu\\d+(-mig-.*)?"))) {
                throw misuse("--discover gpu names the cards gpu0, gpu1 and so on. Give --device another id.");
            }
            if (stateDirectory == null) {
                throw misuse("--discover gpu needs --state-dir, where it keeps which card has which id.");
            }
            return new HostDevices(devices, new CardFinder(stateDirectory, "nvidia-smi", PATIENCE));
        } catch (ImportException e) {
            throw misuse(String.valueOf(e.getMessage()));
        }
    }

    private static DeviceSpec parse(String text) {
        Matcher count = SHORT.matcher(text);
        if (count.matches() && count.group(2).matches("\\d{1,9}")) {
            return new DeviceSpec(
                    count.group(1),
                    Integer.valueOf(count.group(2)),
                    new Amounts(Map.of(count.group(1), 1000L)),
                    Map.of(),
                    false);
        }
        if (!text.strip().startsWith("{")) {
            throw misuse(
                    "--device " + text
                            + " is neither NAME=COUNT, as in gpu=8, nor a device in braces, as in '{id: gpu, count: 8, capacity: {gpu: 1}}'.");
        }
        try {
            return StepFiles.device("--device", text);
        } catch (StepFileException e) {
            throw misuse(String.valueOf(e.getMessage()));
        }
    }

    /** No host hears that its report was refused. */
    private static void check(List<DeviceSpec> devices) {
        try {
            DeviceSpec.check(Field.named("option", "--device"), devices);
        } catch (RefusedException e) {
            throw misuse("cannot report this host: " + e.getMessage() + ".");
        }
    }

    private static void claim(Map<String, String> sources, String option, Collection<String> dimensions) {
        for (String dimension : dimensions) {
            String other = sources.put(dimension, option);
            if (other != null && !other.equals(option)) {
                throw misuse(other + " and " + option + " both give " + dimension + ". Leave one out.");
            }
        }
    }

    private static CommandFailure misuse(String message) {
        return new CommandFailure(ExitCode.USAGE, message);
    }
}
