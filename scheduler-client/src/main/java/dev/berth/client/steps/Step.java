package dev.berth.client.steps;

import dev.berth.core.model.Request;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One document of a step file. A malformed step still has its pool, its simulation keys and its expectation.
 *
 * @param number counts from 1 in its file, and skips empty documents
 * @param line where it begins
 * @param pool null leaves the pool to the command
 * @param advance how much simulated time passes first
 * @param untilIdle whether that time ends early, once nothing runs or waits, or no timer is left
 * @param silence the simulated nodes that then stop reporting
 * @param resume those that then go back to it
 */
public record Step(
        String file,
        int number,
        int line,
        @Nullable String pool,
        @Nullable Duration advance,
        boolean untilIdle,
        List<String> silence,
        List<String> resume,
        @Nullable Expectation expect,
        Body body) {

    /** One that a program made. Its {@code source} stands where a file's name would. */
    public static Step of(String source, int number, @Nullable String pool, Request request) {
        return new Step(source, number, 1, pool, null, false, List.of(), List.of(), null, new Valid(request, true));
    }

    public sealed interface Body {}

    /** Well-formed, though the engine may yet refuse its meaning. Unless {@code idGiven}, its id is made up. */
    public record Valid(Request request, boolean idGiven) implements Body {}

    /** Refused for its form, so it never reaches a pool. */
    public record Malformed(String refusal) implements Body {}
}
