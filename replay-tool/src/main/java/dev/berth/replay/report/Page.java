package dev.berth.replay.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import dev.berth.core.model.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/** The report as one HTML file. Users' text is only ever in its JSON, and its policy lets it load nothing. */
public final class Page {
    private static final List<String> SCRIPTS = List.of("model.js", "plot.js", "panel.js", "main.js");
    private static final ObjectMapper JSON = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addSerializer(Enum.class, new Word()))
            .build();

    private Page() {}

    public static String of(Timeline timeline) {
        try {
            StringBuilder scripts = new StringBuilder("'use strict';\n");
            for (String name : SCRIPTS) {
                scripts.append(resource(name));
            }
            String script = scripts.toString();
            String style = resource("page.css");
            // The data goes in last, so that nothing in it is taken for a placeholder.
            return resource("page.html")
                    .replace(
                            "{{policy}}",
                            "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script))
                    .replace("{{style}}", style)
                    .replace("{{script}}", script)
                    .replace("{{data}}", JSON.writeValueAsString(timeline).replace("<", "\\u003c"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A browser hashes the text with its line ends made plain, however the sources were checked out. */
    private static String resource(String name) throws IOException {
        return Resources.toString(Resources.getResource(Page.class, name), UTF_8)
                .replace("\r\n", "\n");
    }

    private static String hash(String text) {
        byte[] digest = Hashing.sha256().hashString(text, UTF_8).asBytes();
        return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    }

    private static final class Word extends JsonSerializer<Object> {
        @Override
        public void serialize(Object constant, JsonGenerator out, SerializerProvider provider) throws IOException {
            out.writeString(Words.of((Enum<?>) constant));
        }
    }
}
