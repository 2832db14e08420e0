package dev.berth.replay.diff;

import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Run;
import dev.berth.core.model.Words;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the parts of a definition much as a step file does. Reflection keeps a field that is added from being missed. */
final class Notation {
    private static final Map<String, String> RUN_KEYS = Map.of("argv", "command", "agent", "ocf", "unit", "systemd");

    private Notation() {}

    /** Those that are set, in their order. */
    static Map<String, String> fields(Record record) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Object value;
            try {
                value = component.getAccessor().invoke(record);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot read " + component, e);
            }
            if (value != null) {
                fields.put(
                        record instanceof Run
                                ? RUN_KEYS.getOrDefault(component.getName(), component.getName())
                                : component.getName(),
                        of(value));
            }
        }
        return fields;
    }

    private static String of(Object value) {
        if (value instanceof Amounts amounts) {
            return of(amounts.thousandths());
        } else if (value instanceof Long thousandths) {
            return Figures.amount(thousandths.longValue());
        } else if (value instanceof Double number) {
            return Double.isFinite(number)
                    ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                    : Figures.number(number);
        } else if (value instanceof Duration duration) {
            return duration(duration);
        } else if (value instanceof Enum<?> constant) {
            return Words.of(constant);
        } else if (value instanceof InstanceCount.Fixed fixed) {
            return Integer.toString(fixed.count());
        } else if (value instanceof InstanceCount.All) {
            return "all";
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> (entry.getKey() instanceof Run.OcfAction action ? action.word() : entry.getKey())
                            + ": " + of(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof List<?> list) {
            return list.stream().map(Notation::of).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof Record record) {
            Map<String, String> fields = fields(record);
            fields.values().removeAll(List.of("false", "{}", "[]"));
            // It is the one switch that is on unless a step file says otherwise.
            if (record instanceof Affinity rule) {
                fields.compute("pulls", (key, on) -> rule.pulls() ? null : "false");
            }
            return of(fields);
        }
        return value.toString();
    }

    /** In the largest unit that is exact, so that no change is rounded away. */
    private static String duration(Duration duration) {
        long millis = duration.toMillis();
        if (millis % 1000 != 0) {
            return millis + "ms";
        }
        if (millis == 0 || millis % 60_000 != 0) {
            return duration.toSeconds() + "s";
        }
        return millis % 3_600_000 != 0 ? duration.toMinutes() + "m" : duration.toHours() + "h";
    }
}
