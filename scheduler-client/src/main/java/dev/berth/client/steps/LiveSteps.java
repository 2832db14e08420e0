package dev.berth.client.steps;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.client.wire.InputWire;
import dev.berth.client.wire.Names;
import dev.berth.core.model.Limits;
import dev.berth.core.model.RefusedException;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which steps may be sent to a running scheduler. */
public final class LiveSteps {
    private LiveSteps() {}

    /** Why the step is refused without being sent. If there is no cause, its body is {@link Step.Valid}. */
    public static Optional<String> refusal(Step step) {
        return step.body() instanceof Step.Malformed malformed
                ? Optional.of(malformed.refusal())
                : simulationOnly(step).map(cause -> cause + ". Take the key out to apply this step");
    }

    /** The {@code pool} is null unless the step names one. */
    public record Parsed(@Nullable String pool, dev.berth.schemas.avro.Request request) {}

    /** For a program's text of one step. Like the checks below, it throws {@link IllegalArgumentException} with the cause. */
    public static Parsed parse(String text, String madeUpId) {
        List<Step> steps;
        try {
            steps = StepFiles.read("the step", new ByteArrayInputStream(text.getBytes(UTF_8)), number -> madeUpId);
        } catch (StepFileException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        checkArgument(steps.size() == 1, "the text has %s steps, and must have one", steps.size());
        Step step = steps.get(0);
        refusal(step).ifPresent(cause -> {
            throw new IllegalArgumentException(cause);
        });
        return new Parsed(step.pool(), InputWire.toAvro(Names.DEFAULT_POOL, ((Step.Valid) step.body()).request()));
    }

    /** For what would keep a request from getting any result. */
    public static void check(dev.berth.schemas.avro.Request request) {
        checkName(Names::checkId, request.getId());
        checkArgument(
                RequestSize.of(request) <= Limits.REQUEST_BYTES,
                "the step is past the limit of %s MiB for one request",
                Limits.REQUEST_BYTES >> 20);
    }

    public static void checkPool(String pool) {
        checkName(Names::checkPool, pool);
    }

    private static void checkName(Consumer<String> check, String name) {
        try {
            check.accept(name);
        } catch (RefusedException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static Optional<String> simulationOnly(Step step) {
        if (step.advance() != null) {
            return Optional.of("advance: only berth simulate can make time pass");
        }
        if (!step.silence().isEmpty()) {
            return Optional.of("silence: only berth simulate can stop a node's reports");
        }
        return step.resume().isEmpty()
                ? Optional.empty()
                : Optional.of("resume: only berth simulate can make a node report");
    }
}
