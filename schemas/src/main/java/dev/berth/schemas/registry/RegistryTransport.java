package dev.berth.schemas.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.berth.schemas.registry.RegistrySettings.Endpoint;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Makes one REST call, and tells a registry's verdict on a schema from a failure to get one. */
final class RegistryTransport {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<Endpoint> endpoints;
    private final Duration timeout;
    private final HttpClient http;

    RegistryTransport(RegistrySettings settings) {
        endpoints = settings.endpoints();
        timeout = settings.readTimeout();
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(settings.connectTimeout());
        settings.tls().ifPresent(builder::sslContext);
        http = builder.build();
    }

    /** Posts the body, or gets if there is none. The reply is certain to have the wanted field. */
    JsonNode call(String purpose, String path, @Nullable JsonNode body, String wantedField) {
        for (int i = 0; ; i++) {
            Endpoint endpoint = endpoints.get(i);
            try {
                return interpret(purpose, endpoint, send(endpoint, path, body), wantedField);
            } catch (RegistryException e) {
                if (!e.isRetriable() || i == endpoints.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private HttpResponse<String> send(Endpoint endpoint, String path, @Nullable JsonNode body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(endpoint.address() + path)).header("Accept", MEDIA_TYPE);
        endpoint.authorization().ifPresent(value -> request.header("Authorization", value));
        if (body != null) {
            request.header("Content-Type", MEDIA_TYPE).POST(BodyPublishers.ofString(body.toString()));
        }
        // A request's own timeout ends at the headers; waiting on the future bounds the body too.
        Future<HttpResponse<String>> reply = http.sendAsync(request.build(), BodyHandlers.ofString());
        try {
            return reply.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw unreachable(endpoint, Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            throw unavailable(endpoint, "did not answer in " + timeout.toMillis() + " ms. Check that it is up.", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable(endpoint, "had not answered when the call was interrupted.", e);
        } finally {
            reply.cancel(true);
        }
    }

    private static JsonNode interpret(String purpose, Endpoint endpoint, HttpResponse<String> reply, String wanted) {
        int status = reply.statusCode();
        JsonNode json = parse(reply.body());
        if (status == 200 && json.hasNonNull(wanted)) {
            return json;
        }
        if (status == 401 || status == 403) {
            throw unavailable(
                    endpoint,
                    "denied access (HTTP " + status + "). Check basic.auth.user.info and that user's rights.",
                    null);
        }
        int code = json.path("error_code").asInt();
        // A bare 404 comes from a proxy or a wrong URL, and must not pass for "no such schema".
        if ((status == 404 && code >= 40401 && code <= 40403) || ((status == 409 || status == 422) && code != 0)) {
            String message = json.path("message").asText().replaceAll("[\\p{Cc}\\p{Cf}]", " ");
            throw RegistryException.refused(
                    "The schema registry at %s could not %s: %.500s (error %s)."
                            .formatted(endpoint, purpose, message, code),
                    null);
        }
        throw unavailable(
                endpoint,
                "gave no usable answer (HTTP " + status + "). Check the address, and that the registry is healthy.",
                null);
    }

    private static JsonNode parse(String body) {
        try {
            return JSON.readTree(body);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    private static RegistryException unreachable(Endpoint endpoint, Throwable cause) {
        if (cause instanceof SSLException) {
            return unavailable(
                    endpoint,
                    "failed the TLS handshake (" + cause.getMessage() + "). Check schema.registry.ssl.*.",
                    cause);
        }
        String problem = cause instanceof ConnectException ? "cannot be reached" : "dropped the call";
        return unavailable(endpoint, problem + ". Check the address, and that the registry is running.", cause);
    }

    private static RegistryException unavailable(Endpoint endpoint, String problem, @Nullable Throwable cause) {
        return RegistryException.unavailable("The schema registry at " + endpoint + " " + problem, cause);
    }
}
