package dev.berth.agent.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import dev.berth.client.api.Instance;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file to which the stand-ins add a line for each write of one action. They read it too, so it stays until the action
 * is over. What a guard or a killed agent has left in it is passed on first.
 */
public final class WriteFile implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriteFile.class);
    private static final int LONGEST = 1 << 20;

    private final Path file;
    private final Instance writer;
    private final @Nullable SharedAttributes attributes;
    private int passed;

    /** Without {@code attributes}, the file is left as it is. */
    public WriteFile(Path file, Instance writer, @Nullable SharedAttributes attributes) {
        this.file = file;
        this.writer = writer;
        this.attributes = attributes;
    }

    /** Passes on the lines that are new and whole. */
    public void pass() {
        if (attributes == null || Math.min(file.toFile().length(), LONGEST) <= passed) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(passed);
            byte[] bytes = in.readNBytes(LONGEST - passed);
            int whole = Bytes.lastIndexOf(bytes, (byte) '\n') + 1;
            passed += whole;
            attributes.write(
                    writer, Splitter.on('\n').omitEmptyStrings().splitToList(new String(bytes, 0, whole, UTF_8)));
        } catch (IOException e) {
            LOG.warn("Cannot read {}: {}", file, e.getMessage());
        }
    }

    @Override
    public void close() {
        pass();
        if (attributes != null && file.toFile().length() > LONGEST) {
            LOG.warn("{} wrote more than 1 MiB of attributes in one action, and the rest is dropped", writer);
        }
        if (attributes != null && Files.exists(file) && !file.toFile().delete()) {
            LOG.warn("Cannot delete {}", file);
        }
    }
}
