package dev.berth.schemas.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The schemas and samples of a release stand for what its users have stored, so they never change. */
class ReleasedFilesTest {
    @Test
    void eachIsAsItsReleaseWroteIt() throws IOException, NoSuchAlgorithmException {
        List<String> found = new ArrayList<>();
        for (Path file : releasedFiles()) {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file));
            found.add(HexFormat.of().formatHex(digest) + "  " + file.toString().replace(File.separatorChar, '/'));
        }

        assertThat(found)
                .as("Restore what has changed. For a new release, run in schemas:"
                        + " sha256sum avsc/VERSION/* samples/VERSION/* >> released.sha256")
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of("released.sha256")));
    }

    private static List<Path> releasedFiles() throws IOException {
        try (Stream<Path> schemas = Files.walk(Path.of("avsc"));
                Stream<Path> samples = Files.walk(Path.of("samples"))) {
            return Stream.concat(schemas, samples)
                    .filter(file -> Files.isRegularFile(file) && !file.startsWith(Path.of("avsc", "next")))
                    .toList();
        }
    }
}
