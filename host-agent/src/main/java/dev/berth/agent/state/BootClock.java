package dev.berth.agent.state;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;

/** A monotonic clock that, unlike Java's, one process can compare with another's. */
final class BootClock {
    private BootClock() {}

    static String id() {
        return read("/proc/sys/kernel/random/boot_id");
    }

    static long uptimeMs() {
        return new BigDecimal(read("/proc/uptime").split(" ", 2)[0])
                .movePointRight(3)
                .longValue();
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
