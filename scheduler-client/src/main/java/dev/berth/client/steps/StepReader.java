package dev.berth.client.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.client.wire.Names;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Limits;
import dev.berth.core.model.Move;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Request;
import dev.berth.core.model.Reservation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads one document as a step. It checks form, and leaves meaning to the engine. */
final class StepReader {
    static final String TOO_LARGE = "the step is past the limit of " + (Limits.REQUEST_BYTES >> 20)
            + " MiB for one request. Split its nodes and workloads over several steps, with a line of --- between"
            + " them. To have them decided together, pause the pool in the first (policy: {paused: true}) and resume"
            + " it in the last";

    /** More than any value takes on the wire, so that only a step near the limit has to be encoded and measured. */
    private static final int MAX_BYTES_PER_WEIGHT = 8;

    private static final int DEFAULT_REBALANCE_MOVES = 10;
    private static final List<String> KEYS = List.of(
            "pool",
            "id",
            "by",
            "note",
            "advance",
            "untilIdle",
            "silence",
            "resume",
            "policy",
            "nodes",
            "reservations",
            "workloads",
            "patch",
            "remove",
            "stop",
            "start",
            "cancel",
            "attributes",
            "move",
            "clear",
            "lost",
            "fencing",
            "fenced",
            "acks",
            "rebalance",
            "expect");

    private final Tree document;
    private final YamlValue root;
    private @Nullable String refusal;

    StepReader(Tree document) {
        this.document = document;
        this.root = YamlValue.root(document);
    }

    Step read(String file, int number, IntFunction<String> madeUpId) {
        YamlFields unchecked = new YamlFields(root, document instanceof Tree.Mapping map ? map.members() : Map.of());
        String pool = apart(unchecked, "pool", value -> name(value, Names::checkPool));
        Duration advance = apart(unchecked, "advance", YamlValue::duration);
        boolean untilIdle = Boolean.TRUE.equals(apart(unchecked, "untilIdle", value -> {
            if (advance == null) {
                throw value.refusal("it needs an advance, which says how much time may pass at most");
            }
            return unchecked.flag("untilIdle");
        }));
        List<String> silence = names(unchecked, "silence");
        List<String> resume = names(unchecked, "resume");
        Expectation expect = apart(unchecked, "expect", ExpectationReader::read);
        Step.Body body;
        try {
            body = refusal != null ? new Step.Malformed(refusal) : withinLimit(request(number, madeUpId), pool);
        } catch (RefusedException e) {
            body = new Step.Malformed(requireNonNull(e.getMessage()));
        }
        return new Step(file, number, document.line(), pool, advance, untilIdle, silence, resume, expect, body);
    }

    /** Reads a key that counts however malformed the rest of the step is. */
    private <T> @Nullable T apart(YamlFields step, String key, Function<YamlValue, T> read) {
        try {
            return step.optional(key, value -> read.apply(value.withinWeight()));
        } catch (RefusedException e) {
            refusal = refusal == null ? e.getMessage() : refusal;
            return null;
        }
    }

    private List<String> names(YamlFields step, String key) {
        return requireNonNullElse(apart(step, key, value -> step.texts(key)), List.of());
    }

    private Step.Valid request(int number, IntFunction<String> madeUpId) {
        YamlFields step = root.withinWeight().fields(KEYS);
        String id = step.optional("id", value -> name(value, Names::checkId));
        YamlValue rebalance = step.written("rebalance");
        Request.Builder request = Request.withId(id != null ? id : madeUpId.apply(number))
                .by(step.text("by"))
                .note(step.text("note"))
                .policy(step.optional("policy", PolicyReader::read))
                .nodes(step.list("nodes", NodeReader::read))
                .reservations(step.list("reservations", StepReader::reservation))
                .workloads(step.list("workloads", WorkloadReader::read))
                .patches(step.list("patch", PatchReader::read))
                .cancel(step.list("cancel", StepReader::cancel))
                .attributes(step.list("attributes", StepReader::attribute))
                .stop(step.texts("stop"))
                .start(step.texts("start"))
                .moves(step.list("move", StepReader::move))
                .clear(step.texts("clear"))
                .lost(step.texts("lost"))
                .fencing(step.list("fencing", StepReader::fenceTry))
                .fenced(step.texts("fenced"))
                .acks(step.list("acks", StepReader::ack))
                .rebalanceMaxMoves(rebalance == null ? null : maxMoves(rebalance));
        if (step.has("remove")) {
            YamlFields remove = step.required("remove").fields(List.of("workloads", "nodes", "reservations", "pool"));
            request.removeWorkloads(remove.texts("workloads"))
                    .removeNodes(remove.texts("nodes"))
                    .removeReservations(remove.texts("reservations"))
                    .removePool(remove.flag("pool"));
        }
        return new Step.Valid(request.build(), id != null);
    }

    private Step.Valid withinLimit(Step.Valid step, @Nullable String pool) {
        if (document.weight() > Limits.REQUEST_BYTES / MAX_BYTES_PER_WEIGHT
                && RequestSize.of(pool == null ? Names.DEFAULT_POOL : pool, step.request()) > Limits.REQUEST_BYTES) {
            throw root.refusal(TOO_LARGE);
        }
        return step;
    }

    private static String name(YamlValue value, Consumer<String> check) {
        String name = value.text();
        try {
            check.accept(name);
        } catch (RefusedException e) {
            throw value.refusal(requireNonNull(e.getMessage()));
        }
        return name;
    }

    private static int maxMoves(YamlValue rebalance) {
        return rebalance.fields(List.of("maxMoves")).or("maxMoves", YamlValue::integer, DEFAULT_REBALANCE_MOVES);
    }

    private static Reservation reservation(YamlValue value) {
        YamlFields it = value.fields(List.of("name", "nodes", "from", "until", "every", "for"));
        YamlValue nodes = it.required("nodes");
        return new Reservation(
                it.required("name").text(),
                nodes.isList() ? nodes.texts() : List.of(),
                nodes.isList() ? null : nodes.text(),
                it.required("from").time(),
                it.required("until").time(),
                it.optional("every", YamlValue::duration),
                it.text("for"));
    }

    private static InstanceId cancel(YamlValue value) {
        YamlFields cancel = value.fields(List.of("workload", "instance"));
        return new InstanceId(
                cancel.required("workload").text(), cancel.required("instance").count());
    }

    private static Move move(YamlValue value) {
        YamlFields move = value.fields(List.of("workload", "instance", "to", "role"));
        return new Move(
                move.required("workload").text(),
                move.optional("instance", YamlValue::integer),
                move.text("to"),
                WorkloadReader.role(move));
    }

    private static Attribute attribute(YamlValue value) {
        YamlFields it = value.fields(List.of("node", "workload", "name", "value", "forever"));
        it.requireOneOf("node", "workload");
        return new Attribute(
                it.text("node"), it.text("workload"), it.required("name").text(), it.text("value"), it.flag("forever"));
    }

    private static FenceTry fenceTry(YamlValue value) {
        YamlFields it = value.fields(List.of("node", "stage", "fencer", "device", "timeout", "cause"));
        return new FenceTry(
                it.required("node").text(),
                it.required("stage").word(FenceTry.Stage.class),
                it.text("fencer"),
                it.optional("device", StepReader::device),
                it.optional("timeout", YamlValue::duration),
                it.text("cause"));
    }

    private static FenceTry.Device device(YamlValue value) {
        YamlFields it = value.fields(List.of("agent", "action", "number", "of"));
        int number = it.or("number", YamlValue::integer, 1);
        return new FenceTry.Device(
                it.required("agent").text(),
                it.or("action", word -> word.word(FenceTry.Action.class), FenceTry.Action.REBOOT),
                number,
                it.or("of", YamlValue::integer, number));
    }

    private static Ack ack(YamlValue value) {
        YamlFields ack = value.fields(List.of(
                "workload", "instance", "outcome", "generation", "node", "cause", "output", "hard", "attributes"));
        return new Ack(
                new InstanceId(
                        ack.required("workload").text(),
                        ack.required("instance").integer()),
                ack.required("outcome").word(Ack.Outcome.class),
                ack.optional("generation", YamlValue::sequenceNumber),
                ack.text("node"),
                new Diagnosis(ack.text("cause"), ack.text("output")),
                ack.flag("hard"),
                ack.list("attributes", StepReader::attribute));
    }
}
