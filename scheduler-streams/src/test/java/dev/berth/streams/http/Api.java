package dev.berth.streams.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.UrlEscapers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import org.jspecify.annotations.Nullable;

/** Calls one scheduler's HTTP port. */
record Api(int port, @Nullable String token) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, String body) {
        @CanIgnoreReturnValue
        JsonNode json(int expectedStatus) throws IOException {
            assertThat(status).as(body).isEqualTo(expectedStatus);
            return JSON.readTree(body);
        }

        String error(int expectedStatus) throws IOException {
            return json(expectedStatus).get("error").asText();
        }
    }

    static String pool(String name) {
        return "/v1/pools/" + UrlEscapers.urlPathSegmentEscaper().escape(name);
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    HttpRequest.Builder to(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url(path)));
        return token == null ? request : request.header("Authorization", "Bearer " + token);
    }

    Answer get(String path) throws IOException, InterruptedException {
        return send(to(path));
    }

    JsonNode read(String path) throws IOException, InterruptedException {
        return get(path).json(200);
    }

    HttpRequest.Builder step(String pool, String yaml) {
        return to("/v1/steps?pool=" + UrlEscapers.urlFormParameterEscaper().escape(pool))
                .header("Content-Type", "application/yaml")
                .POST(BodyPublishers.ofString(yaml));
    }

    @CanIgnoreReturnValue
    JsonNode submit(String pool, String yaml) throws IOException, InterruptedException {
        return send(step(pool, yaml)).json(200);
    }

    static Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Answer(reply.statusCode(), reply.body());
    }

    /** The whole reply to a request without a body, for headers that Java's client will not send. */
    String raw(String... lines) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write((String.join("\r\n", lines) + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
