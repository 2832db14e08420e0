package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.symbol;

import dev.berth.core.model.Patch;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all the mappers do with single fields. A value that makes no sense is a {@link RefusedException}. */
final class WireFields {
    private WireFields() {}

    static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw new RefusedException(field + " is missing");
        }
        return value;
    }

    static <A, B> @Nullable B ifPresent(@Nullable A value, Function<A, B> mapper) {
        return value == null ? null : mapper.apply(value);
    }

    static <A, B> List<B> each(List<A> values, Function<A, B> mapper) {
        if (values.isEmpty()) {
            return List.of();
        }
        List<B> mapped = new ArrayList<>(values.size());
        for (A value : values) {
            mapped.add(mapper.apply(value));
        }
        return mapped;
    }

    static <A, B> Map<String, B> eachValue(Map<String, A> values, Function<A, B> mapper) {
        Map<String, B> mapped = new TreeMap<>();
        values.forEach((key, value) -> mapped.put(key, mapper.apply(value)));
        return mapped;
    }

    /** The constant of the same name. Avro reads a symbol that it does not know as UNKNOWN, which the engine lacks. */
    static <E extends Enum<E>> E symbol(Enum<?> constant, Class<E> type) {
        try {
            return Enum.valueOf(type, constant.name());
        } catch (IllegalArgumentException e) {
            throw unknown(constant);
        }
    }

    static dev.berth.schemas.avro.@Nullable Role roleToAvro(@Nullable Role role) {
        return role == null ? null : symbol(role, dev.berth.schemas.avro.Role.class);
    }

    static @Nullable Role role(dev.berth.schemas.avro.@Nullable Role avro) {
        return avro == null ? null : symbol(avro, Role.class);
    }

    static RefusedException unknown(Enum<?> constant) {
        return new RefusedException("a " + constant.getDeclaringClass().getSimpleName()
                + " has a symbol that this release of Berth does not know there");
    }

    static <V> Map<String, V> withNulls(Patch<V> patch) {
        if (patch.deleted().isEmpty()) {
            return patch.set();
        }
        Map<String, V> merged = new TreeMap<>();
        patch.deleted().forEach(key -> merged.put(key, null));
        merged.putAll(patch.set());
        return merged;
    }

    static <V> Patch<V> patch(Map<String, V> withNulls) {
        Map<String, V> set = new HashMap<>();
        Set<String> deleted = new HashSet<>();
        withNulls.forEach((key, value) -> {
            if (value == null) {
                deleted.add(key);
            } else {
                set.put(key, value);
            }
        });
        return new Patch<>(set, deleted);
    }
}
