package dev.berth.ingest.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.CharStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** The whole of one file, or of one command's output. A folder has no content: an importer that takes one opens its files. */
public final class Source {
    private static final int MAX_BYTES = 1 << 30;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final String name;
    private final byte @Nullable [] bytes;

    private Source(String name, byte @Nullable [] bytes) {
        this.name = name;
        this.bytes = bytes;
    }

    public static Source of(Path file) {
        if (file.toFile().isDirectory()) {
            return new Source(file.toString(), null);
        }
        if (file.toFile().length() > MAX_BYTES) {
            throw tooLarge(file.toString());
        }
        try (InputStream in = new FileInputStream(file.toFile())) {
            return of(file.toString(), in);
        } catch (IOException e) {
            throw new ImportException("cannot read " + e.getMessage());
        }
    }

    public static Source of(String name, InputStream in) {
        try {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw tooLarge(name);
            }
            return new Source(name, bytes);
        } catch (IOException e) {
            throw new ImportException("cannot read " + name + ": " + e.getMessage());
        }
    }

    /** What it unpacks to, or itself if it is not gzipped. */
    public Source gunzipped() {
        if (!isGzipped()) {
            return this;
        }
        try (InputStream in = new GZIPInputStream(open())) {
            return of(name, in);
        } catch (IOException e) {
            throw error("it is not a whole gzip file.");
        }
    }

    private boolean isGzipped() {
        byte[] packed = bytes();
        return packed.length >= 2 && Shorts.fromBytes(packed[1], packed[0]) == (short) GZIPInputStream.GZIP_MAGIC;
    }

    public String name() {
        return name;
    }

    public boolean isFolder() {
        return bytes == null;
    }

    public int size() {
        return bytes().length;
    }

    /** In UTF-16, a zero may follow the line feed. */
    public boolean endsItsLine() {
        return Bytes.contains(Arrays.copyOfRange(bytes(), Math.max(0, size() - 2), size()), (byte) '\n');
    }

    public InputStream open() {
        return new ByteArrayInputStream(bytes());
    }

    /** Under the same name, for errors. */
    public Source withText(String text) {
        return new Source(name, text.getBytes(UTF_8));
    }

    /** As UTF-8, with U+FFFD for what is not. */
    public String lossyText() {
        return new String(bytes(), UTF_8);
    }

    /** Decoded as step files are: UTF-8, or what a byte-order mark says. */
    public String text() {
        try (Reader reader = new YamlUnicodeReader(open())) {
            return CharStreams.toString(reader);
        } catch (IOException e) {
            throw error(
                    isGzipped()
                            ? "it is gzipped. Unpack it first."
                            : "it is not UTF-8 text. Save it as UTF-8, or if it is a spreadsheet, as \"CSV UTF-8\".");
        }
    }

    /** Hands over each of the JSON values that follow one another in it. {@code advice} says how to get a good file. */
    public void forEachJson(String advice, Consumer<JsonNode> action) {
        try (var parser = JSON.createParser(bytes())) {
            while (parser.nextToken() != null) {
                JsonNode value = JSON.readTree(parser);
                action.accept(value);
            }
        } catch (JsonProcessingException e) {
            JsonLocation place = e.getLocation();
            String cause = e.getOriginalMessage().replaceFirst("(?s)(: | \\(start marker| \\(for ).*", "");
            throw error((place == null ? "" : "line " + place.getLineNr() + ": ") + "not valid JSON: " + cause + ". "
                    + advice);
        } catch (IOException e) {
            throw error("it is not JSON text. " + advice);
        }
    }

    public ImportException error(String cause) {
        return new ImportException(name + ": " + cause);
    }

    private byte[] bytes() {
        if (bytes == null) {
            throw error("it is a folder, which only the kind kubernetes reads. Name the files in it.");
        }
        return bytes;
    }

    private static ImportException tooLarge(String name) {
        return new ImportException(name + " is past the limit of 1 GiB. Split it into several files.");
    }
}
