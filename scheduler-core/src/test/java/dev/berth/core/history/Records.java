package dev.berth.core.history;

import dev.berth.core.example.Specs;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Request;
import dev.berth.core.model.WorkloadSpec;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes records apart and puts them together, so that renaming, shrinking and printing know no single field. */
final class Records {
    private static final ClassValue<List<RecordComponent>> COMPONENTS = new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
            return List.of(type.getRecordComponents());
        }
    };

    private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredConstructors())
                    .filter(constructor -> constructor.getParameterCount()
                            == COMPONENTS.get(type).size())
                    .findFirst()
                    .orElseThrow();
        }
    };

    private Records() {}

    static Map<String, @Nullable Object> fields(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        try {
            for (RecordComponent component : COMPONENTS.get(record.getClass())) {
                fields.put(component.getName(), component.getAccessor().invoke(record));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(record.getClass().getName(), e);
        }
        return fields;
    }

    static Record with(Record record, String field, @Nullable Object value) {
        Map<String, @Nullable Object> fields = fields(record);
        fields.put(field, value);
        return rebuild(record, fields);
    }

    private static Record rebuild(Record like, Map<String, @Nullable Object> fields) {
        try {
            return (Record) CONSTRUCTORS
                    .get(like.getClass())
                    .newInstance(fields.values().toArray());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(like.getClass().getName(), e);
        }
    }

    /** A copy in which every string, however deep, is replaced. Maps are left alone. */
    static Object withStrings(Object value, UnaryOperator<String> replacement) {
        if (value instanceof String text) {
            return replacement.apply(text);
        } else if (value instanceof List<?> list) {
            return list.stream().map(item -> withStrings(item, replacement)).toList();
        } else if (value instanceof Record record) {
            Map<String, @Nullable Object> before = fields(record);
            Map<String, @Nullable Object> after = new LinkedHashMap<>(before);
            after.replaceAll((name, field) -> field == null ? null : withStrings(field, replacement));
            return after.equals(before) ? record : rebuild(record, after);
        }
        return value;
    }

    /** The fields that say something: for the large records, those that differ from a blank one's. */
    static Map<String, @Nullable Object> given(Record record) {
        Map<String, @Nullable Object> blank = blankFields(record);
        Map<String, @Nullable Object> fields = fields(record);
        fields.entrySet().removeIf(field -> Objects.equals(field.getValue(), blank.get(field.getKey())));
        return fields;
    }

    static Map<String, @Nullable Object> blankFields(Record like) {
        Map<String, @Nullable Object> blank = new HashMap<>();
        Stream.<Record>of(
                        WorkloadSpec.named("").build(),
                        Policy.DEFAULT,
                        Recovery.DEFAULT,
                        Request.withId("").build(),
                        Specs.node("").build())
                .filter(record -> record.getClass() == like.getClass())
                .forEach(record -> blank.putAll(fields(record)));
        blank.remove("name");
        return blank;
    }
}
