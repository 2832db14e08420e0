package dev.berth.cli;

import dev.berth.cli.fencer.FenceAgent;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.DeviceFile;
import dev.berth.client.steps.FenceDevice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** The file of {@code --devices}. */
final class DeviceOption {
    private static final Set<PosixFilePermission> SHARED = Set.of(
            PosixFilePermission.GROUP_READ,
            PosixFilePermission.GROUP_WRITE,
            PosixFilePermission.OTHERS_READ,
            PosixFilePermission.OTHERS_WRITE);

    private DeviceOption() {}

    /** An agent that is missing only warns, so that it does not keep the other devices from working. */
    static List<FenceDevice> read(Path file, Terminal terminal) {
        List<FenceDevice> devices;
        try (InputStream in = Files.newInputStream(file)) {
            devices = DeviceFile.read(file.toString(), in);
            if (!Collections.disjoint(Files.getPosixFilePermissions(file), SHARED)) {
                terminal.note("berth: warning: others can read or change " + file + ". Run chmod 600 on it.");
            }
        } catch (NoSuchFileException e) {
            throw unreadable(file, "no such file");
        } catch (AccessDeniedException e) {
            throw unreadable(file, "permission denied");
        } catch (IOException e) {
            throw unreadable(file, String.valueOf(e.getMessage()));
        }
        devices.stream()
                .filter(device -> new FenceAgent(device).program().isEmpty())
                .map(FenceDevice::agent)
                .distinct()
                .forEach(agent -> terminal.note(
                        "berth: warning: the fence agent " + agent + " is not installed, so its tries will fail."));
        return devices;
    }

    private static CommandFailure unreadable(Path file, String problem) {
        return new CommandFailure(ExitCode.USAGE, "cannot read " + file + ": " + problem);
    }
}
