package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file to which all copies of one instance append their output. */
public record OutputLog(Path file) {
    private static final int MOST_READ = 64 * 1024;

    public long length() {
        return file.toFile().length();
    }

    /** The end of what was written since it had that length. Empty if it cannot be read, which must fail no action. */
    public String since(long offset) {
        long length = length();
        // A log that is shorter than it was has been rotated.
        long from = Math.max(offset <= length ? offset : 0, length - MOST_READ);
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(from);
            return new String(in.readNBytes(MOST_READ), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }
}
