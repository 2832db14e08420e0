package dev.berth.devstack;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The embedded broker or the local registry cannot run. The message gives the cause and the next step. */
public sealed class DevStackException extends RuntimeException {
    DevStackException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Something else listens on the port. */
    public static final class PortInUse extends DevStackException {
        private final int port;

        PortInUse(String service, int port, Throwable cause) {
            super(
                    "Port " + port + " is in use, so the " + service
                            + " cannot start. Stop what listens there, or choose another port.",
                    cause);
            this.port = port;
        }

        public int port() {
            return port;
        }
    }

    /** Another broker or registry runs on the directory. */
    public static final class DirectoryInUse extends DevStackException {
        DirectoryInUse(String service, Path directory) {
            super(
                    "The directory " + directory + " is in use by another " + service
                            + ". Stop that process, or choose another data directory.",
                    null);
        }
    }
}
