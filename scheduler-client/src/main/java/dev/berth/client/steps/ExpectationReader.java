package dev.berth.client.steps;

import dev.berth.client.steps.Expectation.DecisionField;
import dev.berth.client.steps.Expectation.GroupField;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Words;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code expect}. */
final class ExpectationReader {
    private static final List<String> KEYS =
            List.of("running", "promoted", "starts", "stops", "waits", "includes", "groups", "warnings", "refused");
    private static final List<String> DECISION_KEYS =
            Arrays.stream(DecisionField.values()).map(Words::key).toList();
    private static final List<String> GROUP_KEYS = Stream.concat(
                    Stream.of("name"), Arrays.stream(GroupField.values()).map(Words::key))
            .toList();
    private static final List<String> REASONS = Stream.concat(
                    Arrays.stream(Reason.values()).map(Words::of),
                    Arrays.stream(WaitReason.values()).map(Words::of))
            .distinct()
            .toList();

    private ExpectationReader() {}

    static Expectation read(YamlValue value) {
        YamlFields expect = value.fields(KEYS);
        return new Expectation(
                expect.or("running", ExpectationReader::running, Map.of()),
                expect.or("promoted", ExpectationReader::running, Map.of()),
                expect.optional("starts", YamlValue::count),
                expect.optional("stops", YamlValue::count),
                expect.optional("waits", YamlValue::count),
                expect.list("includes", ExpectationReader::decision),
                expect.list("groups", ExpectationReader::group),
                expect.texts("warnings"),
                expect.text("refused"));
    }

    private static Map<String, Expectation.Running> running(YamlValue value) {
        Map<String, Expectation.Running> running = new LinkedHashMap<>();
        value.members().forEach((workload, where) -> {
            List<String> nodes = where.isList() ? where.texts() : null;
            running.put(workload, new Expectation.Running(nodes == null ? where.count() : nodes.size(), nodes));
        });
        return running;
    }

    private static Expectation.DecisionPattern decision(YamlValue value) {
        YamlFields decision = value.fields(DECISION_KEYS);
        Map<DecisionField, Optional<String>> fields = new EnumMap<>(DecisionField.class);
        for (DecisionField field : DecisionField.values()) {
            YamlValue wanted = decision.written(Words.key(field));
            if (wanted != null) {
                fields.put(
                        field,
                        wanted.isNull()
                                        || (field == DecisionField.DEVICES
                                                && wanted.texts().isEmpty())
                                ? Optional.empty()
                                : Optional.of(printed(field, wanted)));
            }
        }
        return new Expectation.DecisionPattern(fields);
    }

    private static String printed(DecisionField field, YamlValue value) {
        return switch (field) {
            case SEQ, INSTANCE -> Long.toString(value.sequenceNumber());
            case DEVICES -> Expectation.devices(value.texts());
            case ACTION -> value.oneOf(List.of("start", "stop", "wait", "promote", "demote"));
            case REASON -> value.oneOf(REASONS);
            case LIVE -> Boolean.toString(value.flag());
            case WORKLOAD, NODE, FROM, TO, FOR -> value.text();
        };
    }

    private static Expectation.GroupPattern group(YamlValue value) {
        YamlFields group = value.fields(GROUP_KEYS);
        Map<GroupField, Double> figures = new EnumMap<>(GroupField.class);
        for (GroupField field : GroupField.values()) {
            if (group.has(Words.key(field))) {
                figures.put(field, group.required(Words.key(field)).measurement());
            }
        }
        return new Expectation.GroupPattern(group.text("name"), figures);
    }
}
