package dev.berth.core.admission;

import com.google.common.primitives.Primitives;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Run;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two copies of a record that differ from it in one field, however deep that is.
 *
 * @param ordinary has a value there that a user might give, and that is no field's default
 * @param extreme has one past any limit, and is null for a flag or a word
 */
public record FieldProbe(
        String path, Object ordinary, @Nullable Object extreme) {
    /** Both a name and an expression. */
    private static final String WORD = "true";

    /** One of each form, for the records that a plain workload lacks. */
    private static final List<Record> EXAMPLES = List.of(
            new InstanceCount.Fixed(1),
            new InstanceCount.All(),
            new InstanceCount.PerNode(Map.of()),
            new Preference("n", null, 1),
            new Preference(null, "false", 1),
            new Affinity("x", Map.of(), null, null),
            new Affinity(null, Map.of("k", "v"), null, null),
            Dependency.on("x"),
            new Run.Ocf("heartbeat:Dummy", Map.of()),
            new Run.Command(List.of("sleep")),
            new Run.Systemd("nginx"),
            new Promotion(1, null));

    /** Reflection finds the fields, so a new one is probed without being named. */
    public static List<FieldProbe> ofEveryField(Record record) {
        return ofRecord("", record);
    }

    private static List<FieldProbe> ofRecord(String path, Record record) {
        RecordComponent[] fields = record.getClass().getRecordComponents();
        if (fields.length == 0) {
            return List.of(new FieldProbe(path, record, null));
        }
        List<FieldProbe> probes = new ArrayList<>();
        for (RecordComponent field : fields) {
            of((path.isEmpty() ? "" : path + ".") + field.getName(), field.getGenericType(), read(record, field))
                    .forEach(probe -> probes.add(probe.inside(value -> with(record, field, value))));
        }
        return probes;
    }

    private static Stream<FieldProbe> of(String path, Type type, @Nullable Object present) {
        if (type instanceof ParameterizedType generic) {
            return ofContainer(path, generic);
        }
        Class<?> kind = Primitives.wrap((Class<?>) type);
        if (kind == String.class) {
            return Stream.of(new FieldProbe(
                    path,
                    path.endsWith(".cwd") ? "/" + WORD : path.endsWith(".score") ? "7" : WORD,
                    "x".repeat(100_000)));
        } else if (kind == Integer.class) {
            return Stream.of(new FieldProbe(path, 7, Integer.MIN_VALUE));
        } else if (kind == Long.class) {
            return Stream.of(new FieldProbe(path, 7L, Long.MIN_VALUE));
        } else if (kind == Double.class) {
            return Stream.of(new FieldProbe(path, 0.75, Double.NaN));
        } else if (kind == Duration.class) {
            return Stream.of(new FieldProbe(path, Duration.ofSeconds(7), Duration.ofDays(-1)));
        } else if (kind == Instant.class) {
            return Stream.of(new FieldProbe(path, Instant.ofEpochSecond(7), Instant.ofEpochSecond(-1)));
        } else if (kind == Boolean.class) {
            return Stream.of(true, false).map(flag -> new FieldProbe(path, flag, null));
        } else if (kind.isEnum()) {
            return Stream.of(kind.getEnumConstants()).map(word -> new FieldProbe(path, word, null));
        }
        return forms(kind, present).stream()
                .flatMap(form ->
                        ofRecord(kind.isSealed() ? path + "." + form.getClass().getSimpleName() : path, form).stream());
    }

    private static Stream<FieldProbe> ofContainer(String path, ParameterizedType type) {
        if (path.endsWith(".intervals")) {
            return Run.OcfAction.RECURRING.stream()
                    .flatMap(action -> of(path + ".value", Duration.class, null)
                            .map(probe -> probe.inside(value -> Map.of(action, value))));
        }

        Type[] arguments = type.getActualTypeArguments();
        if (type.getRawType() == List.class) {
            return of(path, arguments[0], null).map(probe -> probe.inside(item -> List.of(item)));
        }
        if (type.getRawType() != Map.class) {
            throw new AssertionError("Teach FieldProbe to fill " + type);
        }
        List<FieldProbe> values = of(path + ".value", arguments[1], null).toList();
        List<FieldProbe> keys = of(path + ".key", arguments[0], null).toList();
        return Stream.concat(
                keys.stream()
                        .map(probe ->
                                probe.inside(key -> Map.of(key, values.get(0).ordinary()))),
                values.stream()
                        .map(probe -> probe.inside(value -> Map.of(keys.get(0).ordinary(), value))));
    }

    private static List<Record> forms(Class<?> type, @Nullable Object present) {
        if (type.isSealed()) {
            return Stream.of(type.getPermittedSubclasses())
                    .flatMap(kind -> forms(kind, null).stream())
                    .toList();
        }
        List<Record> forms = present instanceof Record record
                ? List.of(record)
                : EXAMPLES.stream().filter(type::isInstance).toList();
        if (forms.isEmpty()) {
            throw new AssertionError("Add a " + type.getSimpleName() + " to FieldProbe.EXAMPLES");
        }
        return forms;
    }

    private FieldProbe inside(UnaryOperator<Object> container) {
        return new FieldProbe(path, container.apply(ordinary), extreme == null ? null : container.apply(extreme));
    }

    private static @Nullable Object read(Record record, RecordComponent field) {
        try {
            return field.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot read " + field, e);
        }
    }

    private static Object with(Record record, RecordComponent changed, Object value) {
        RecordComponent[] fields = record.getClass().getRecordComponents();
        try {
            return record.getClass()
                    .getConstructor(
                            Stream.of(fields).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(Stream.of(fields)
                            .map(field -> field.getName().equals(changed.getName()) ? value : read(record, field))
                            .toArray());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot set " + changed, e);
        }
    }
}
