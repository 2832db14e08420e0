package dev.berth.streams.http;

import dev.berth.client.json.Json;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.net.http.HttpResponse;

/** The forms that an answer takes. */
final class Replies {
    private static final String JSON = "application/json; charset=utf-8";

    record Failure(String error) {}

    private Replies() {}

    static void json(Context call, HttpStatus status, Object value) {
        begin(call, status.getCode()).result(Json.of(value) + "\n");
    }

    static void error(Context call, HttpStatus status, String message) {
        json(call, status, new Failure(message));
    }

    static void relay(Context call, HttpResponse<byte[]> answer) {
        begin(call, answer.statusCode()).result(answer.body());
    }

    private static Context begin(Context call, int status) {
        if (status == HttpStatus.SERVICE_UNAVAILABLE.getCode()) {
            call.header(Header.RETRY_AFTER, "1");
        }
        return call.status(status).contentType(JSON);
    }
}
