package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One run of the command in this process, with what it printed. */
record Invocation(int exitCode, String out, String err) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Invocation berth(String... args) {
        return piping("", args);
    }

    static Invocation piping(String input, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        InputStream in = new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8));
        int exitCode = Berth.run(new Terminal(in, out, err, false, false), args);
        return new Invocation(exitCode, out.toString(), err.toString());
    }

    /** What a part of a command prints. */
    static Invocation printing(Consumer<Terminal> part) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        part.accept(new Terminal(InputStream.nullInputStream(), out, err, false, false));
        return new Invocation(0, out.toString(), err.toString());
    }

    @CanIgnoreReturnValue
    Invocation exits(int wanted) {
        assertThat(exitCode).as("the exit code after:%n%s%s", out, err).isEqualTo(wanted);
        return this;
    }

    @CanIgnoreReturnValue
    Invocation fitsATerminal() {
        assertThat(out.lines())
                .isNotEmpty()
                .allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(Terminal.WIDTH));
        return this;
    }

    /** The output as one line, so that a test need not know where it wraps. */
    String words() {
        return out.replaceAll("\\s+", " ");
    }

    List<JsonNode> jsonLines() {
        List<JsonNode> values = new ArrayList<>();
        for (String line : out.lines().toList()) {
            try {
                values.add(JSON.readTree(line));
            } catch (IOException e) {
                throw new AssertionError("not JSON: " + line, e);
            }
        }
        return values;
    }

    JsonNode json() {
        assertThat(out.lines()).hasSize(1);
        return jsonLines().get(0);
    }
}
