package dev.berth.devstack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The local registry's one file, which a crash leaves either as it was or as it was meant to be. */
final class SchemaFile {
    /** Schema id n is at index n - 1, and so is version n in a subject's list of ids. */
    record Contents(List<String> schemas, SortedMap<String, List<Integer>> subjects) {}

    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private final Path directory;
    private final Path file;

    SchemaFile(Path directory) {
        this.directory = directory;
        this.file = directory.resolve("schemas.json");
    }

    Contents read() {
        try {
            return Files.notExists(file)
                    ? new Contents(List.of(), new TreeMap<>())
                    : JSON.readValue(file.toFile(), Contents.class);
        } catch (IOException e) {
            throw new DevStackException(
                    "The schema registry cannot read " + file
                            + ". Restore that file, or choose another data directory.",
                    e);
        }
    }

    void write(Contents contents) throws IOException {
        Path draft = directory.resolve("schemas.json.new");
        Files.write(draft, JSON.writeValueAsBytes(contents), CREATE, WRITE, TRUNCATE_EXISTING, SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel entries = FileChannel.open(directory, READ)) {
            entries.force(true);
        }
    }
}
