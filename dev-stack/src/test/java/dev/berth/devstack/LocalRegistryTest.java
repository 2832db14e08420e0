package dev.berth.devstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalRegistryTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String FIRST = schema("{'name':'a','type':'int'}");
    private static final String SECOND = schema("{'name':'a','type':'int'},{'name':'b','type':'int','default':0}");

    private record Reply(int status, JsonNode body) {
        String error() {
            return status + " " + body.path("error_code");
        }

        String field(String name) {
            return body.required(name).asText();
        }
    }

    private final Path directory;
    private LocalRegistry registry;

    LocalRegistryTest(@TempDir Path directory) {
        this.directory = directory;
        this.registry = LocalRegistry.start(directory, 0);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    @Test
    void schemasKeepTheirIdsAcrossSubjectsAndRestarts() throws Exception {
        assertThat(post("/subjects/s/versions?normalize=False", FIRST).field("id"))
                .isEqualTo("1");
        String guid = post("/subjects/s/versions", SECOND).field("guid");
        registry.close();
        registry = LocalRegistry.start(directory, 0);

        assertThat(post("/subjects/s/versions", FIRST).field("id")).isEqualTo("1");
        assertThat(post("/subjects/a%2Fb+c/versions", SECOND).field("id")).isEqualTo("2");
        assertThat(get("/subjects").body()).hasToString("[\"a/b+c\",\"s\"]");
        assertThat(get("/subjects/s/versions").body()).hasToString("[1,2]");
        assertThat(get("/subjects/s/versions/1").field("id")).isEqualTo("1");
        assertThat(get("/subjects/s/versions/latest").field("version")).isEqualTo("2");
        assertThat(post("/subjects/s?normalize=False&deleted=False", SECOND).field("version"))
                .isEqualTo("2");
        assertThat(get("/schemas/guids/" + guid).field("schema"))
                .contains("\"b\"")
                .isEqualTo(get("/schemas/ids/2?subject=s").field("schema"));
    }

    @Test
    void aSchemaMustReadEveryEarlierVersionAndNotOnlyTheLast() throws Exception {
        post("/subjects/s/versions", FIRST);
        post("/subjects/s/versions", SECOND);

        Reply reply = post("/subjects/s/versions", schema("{'name':'a','type':'int'},{'name':'b','type':'int'}"));

        assertThat(reply.error()).isEqualTo("409 409");
        assertThat(reply.field("message")).contains("version 1");
        assertThat(get("/schemas/ids/3").error()).isEqualTo("404 40403");
    }

    @Test
    void errorsHaveConfluentsCodes() throws Exception {
        post("/subjects/s/versions", FIRST);

        assertThat(get("/subjects/other/versions").error()).isEqualTo("404 40401");
        assertThat(get("/subjects/s/versions/2").error()).isEqualTo("404 40402");
        assertThat(get("/subjects/s/versions/0").error()).isEqualTo("422 42202");
        assertThat(post("/subjects/s", SECOND).error()).isEqualTo("404 40403");
        assertThat(get("/schemas/guids/none").error()).isEqualTo("404 40403");
        assertThat(get("/associations/resources/-/t?resourceType=topic").error())
                .isEqualTo("404 404");
        assertThat(post("/subjects/s/versions", schema("{'name':'a','type':'Unknown'}"))
                        .error())
                .isEqualTo("422 42201");
        assertThat(post("/subjects/s/versions", "").error()).isEqualTo("422 42201");
        assertThat(post("/subjects/s/versions", "{").error()).isEqualTo("400 400");
        assertThat(post("/subjects/s/versions", " ".repeat(RegistryRoutes.MAX_BODY_BYTES + 1))
                        .error())
                .isEqualTo("413 413");
        assertThat(send(request("/subjects/s").DELETE()).error()).isEqualTo("405 405");
    }

    @Test
    void aWebPageCannotWrite() throws Exception {
        HttpRequest.Builder write = request("/subjects/s/versions").POST(BodyPublishers.ofString(FIRST));

        assertThat(send(write.copy().header("Content-Type", "text/plain")).status())
                .isEqualTo(415);
        assertThat(send(write.header("Content-Type", "application/json").header("Origin", "http://page.example"))
                        .status())
                .isEqualTo(403);
        try (Socket socket = new Socket()) {
            socket.connect(Loopback.address("test", registry.port()));
            socket.getOutputStream()
                    .write("GET /subjects HTTP/1.1\r\nHost: page.example\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            assertThat(socket.getInputStream().readAllBytes()).asString(UTF_8).startsWith("HTTP/1.1 403");
        }
        assertThat(get("/subjects").body()).isEmpty();
    }

    @Test
    void aSchemaThatCouldNotBeSavedGetsNoId() throws Exception {
        Files.createDirectory(directory.resolve("schemas.json.new"));

        assertThat(post("/subjects/s/versions", FIRST).error()).isEqualTo("500 50001");
        assertThat(get("/schemas/ids/1").error()).isEqualTo("404 40403");
    }

    @Test
    void aTakenPortOrDirectoryOrADamagedFileIsNamed(@TempDir Path other) throws Exception {
        assertThatThrownBy(() -> LocalRegistry.start(other, registry.port()))
                .isInstanceOf(DevStackException.PortInUse.class)
                .hasMessageContaining("Port " + registry.port());
        assertThatThrownBy(() -> LocalRegistry.start(directory, 0))
                .isInstanceOf(DevStackException.DirectoryInUse.class)
                .hasMessageContaining(directory.toString());

        Path damaged = Files.writeString(other.resolve("schemas.json"), "{\"schemas\":[");
        assertThatThrownBy(() -> LocalRegistry.start(other, 0))
                .isExactlyInstanceOf(DevStackException.class)
                .hasMessageContaining(damaged.toString());
    }

    private static String schema(String fields) {
        String text = ("{'type':'record','name':'R','fields':[" + fields + "]}").replace('\'', '"');
        ObjectNode body = JSON.createObjectNode().put("schema", text).put("schemaType", "AVRO");
        body.putArray("references");
        return body.toString();
    }

    private Reply get(String path) throws Exception {
        return send(request(path));
    }

    private Reply post(String path, String body) throws Exception {
        return send(request(path)
                .header("Content-Type", "application/vnd.schemaregistry.v1+json")
                .POST(BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(registry.url() + path));
    }

    private static Reply send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = HTTP.send(request.build(), BodyHandlers.ofString());
        return new Reply(response.statusCode(), JSON.readTree(response.body()));
    }
}
