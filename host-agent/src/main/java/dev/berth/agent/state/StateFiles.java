package dev.berth.agent.state;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.base.Strings;
import dev.berth.agent.error.AgentException;
import dev.berth.client.api.AckDetail;
import dev.berth.client.api.Run;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and writes a state directory's JSON. Each file has one writer, and is replaced whole or not at all. */
final class StateFiles {
    static final String COPY = "copy.json";

    /** What a guard made of the copy. */
    static final String FENCED = "fenced.json";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .addMixIn(Run.class, RunKinds.class)
            .addModule(new SimpleModule()
                    .addSerializer(Duration.class, ToStringSerializer.instance)
                    .addDeserializer(Duration.class, new DurationReader()))
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** The fields of a copy that its file may lack. */
    private static final ObjectNode DEFAULTS = JSON.valueToTree(Map.of(
            "after",
            List.of(),
            "frozen",
            false,
            "logStart",
            0,
            "endedBy",
            AckDetail.NONE,
            "stuckBy",
            AckDetail.NONE,
            "reported",
            false,
            "promotion",
            Copy.Promotion.UNPROMOTED,
            "peers",
            List.of(),
            "grant",
            Grant.NONE));

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Run.Ocf.class, name = "ocf"),
        @JsonSubTypes.Type(value = Run.Command.class, name = "command"),
        @JsonSubTypes.Type(value = Run.Systemd.class, name = "systemd")
    })
    private interface RunKinds {}

    private static final class DurationReader extends JsonDeserializer<Duration> {
        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            return Duration.parse(parser.getText());
        }
    }

    private StateFiles() {}

    /** The copy in an instance's folder, with whatever a guard has done to it. */
    static Optional<Copy> copy(Path folder) throws IOException {
        return readCopy(folder.resolve(COPY)).map(copy -> withGuardsStop(folder, copy));
    }

    static Copy withGuardsStop(Path folder, Copy copy) {
        try {
            return readCopy(folder.resolve(FENCED)).map(copy::withStopOf).orElse(copy);
        } catch (IOException | AgentException e) {
            // It is then stopped once more.
            return copy;
        }
    }

    /** Empty if there is none from this boot. */
    static Optional<SavedLease> lease(StatePaths paths) {
        try {
            SavedLease saved = JSON.readerFor(SavedLease.class)
                    .without(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(paths.lease().toFile());
            return Optional.ofNullable(saved).filter(lease -> BootClock.id().equals(lease.boot()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static <T> Optional<T> read(Path file, Class<T> type) throws IOException {
        try {
            return Files.exists(file) ? Optional.of(JSON.readValue(file.toFile(), type)) : Optional.empty();
        } catch (JacksonException e) {
            throw damaged(file);
        }
    }

    static void write(Path file, Object value) throws IOException {
        Files.move(draft(file, value), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * For a small file whose reader keeps the last value if it cannot read one. Work that fills the disk with its output
     * must not have the guard fence all the rest, and overwriting a block takes no new one.
     */
    static void writeEvenIfFull(Path file, Object value) throws IOException {
        try {
            write(file, value);
        } catch (IOException e) {
            String text = Strings.padEnd(JSON.writeValueAsString(value), (int) Files.size(file), ' ');
            Files.writeString(file, text, WRITE);
        }
    }

    static void writeDurably(Path file, Object value) throws IOException {
        Path draft = draft(file, value);
        sync(draft);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.resolveSibling("."));
    }

    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            channel.force(true);
        }
    }

    private static Optional<Copy> readCopy(Path file) throws IOException {
        ObjectNode fields = read(file, ObjectNode.class).orElse(null);
        if (fields == null) {
            return Optional.empty();
        }
        if (fields.get("run") instanceof ObjectNode run) {
            run.putIfAbsent("timeouts", JSON.createObjectNode());
            run.putIfAbsent("intervals", JSON.createObjectNode());
            run.putIfAbsent("env", JSON.createObjectNode());
            run.putIfAbsent("cwd", JSON.nullNode());
        }
        // Release 0.1.0 numbered every instance but the first.
        int number = fields.path("instance").path("number").asInt();
        fields.putIfAbsent("suffix", number == 0 ? JSON.nullNode() : fields.numberNode(number));
        fields.putIfAbsent("copies", JSON.nullNode());
        try {
            return Optional.of(JSON.treeToValue(DEFAULTS.deepCopy().setAll(fields), Copy.class));
        } catch (JacksonException e) {
            throw damaged(file);
        }
    }

    private static AgentException damaged(Path file) {
        return AgentException.ofSettings(
                file + " is damaged. Stop by hand whatever it stood for, delete it, and start again.");
    }

    private static Path draft(Path file, Object value) throws IOException {
        return Files.write(file.resolveSibling(file.getFileName() + ".new"), JSON.writeValueAsBytes(value));
    }
}
