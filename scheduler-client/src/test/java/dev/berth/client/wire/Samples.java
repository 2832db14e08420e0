package dev.berth.client.wire;

import com.google.common.collect.Maps;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills any of the engine's records with random values, so that a field which a mapper forgets shows up. */
final class Samples {
    private final Random random;

    Samples(long seed) {
        random = new Random(seed);
    }

    /** The records that a sealed type can be. */
    static <T> List<Class<? extends T>> leavesOf(Class<T> type) {
        if (!type.isSealed()) {
            return List.of(type);
        }
        List<Class<? extends T>> leaves = new ArrayList<>();
        for (Class<?> permitted : type.getPermittedSubclasses()) {
            leaves.addAll(leavesOf(permitted.asSubclass(type)));
        }
        return leaves;
    }

    <T> T of(Class<T> type) {
        return type.cast(value(type, Object.class));
    }

    /** {@code variable} is what the enclosing record's one type variable stands for. */
    private Object value(Type type, Type variable) {
        if (type instanceof TypeVariable<?>) {
            return value(variable, Object.class);
        }
        if (!(type instanceof ParameterizedType generic)) {
            return plain((Class<?>) type);
        }
        Type[] arguments = generic.getActualTypeArguments();
        if (generic.getRawType() == Map.class && arguments[1] == Attribute.class) {
            return Maps.uniqueIndex(
                    some(Attribute.class, variable).map(Attribute.class::cast).toList(), Attribute::name);
        } else if (generic.getRawType() == Map.class) {
            return some(arguments[0], variable)
                    .distinct()
                    .collect(Collectors.toMap(key -> key, key -> value(arguments[1], variable)));
        } else if (generic.getRawType() == List.class) {
            return some(arguments[0], variable).toList();
        } else if (generic.getRawType() == Set.class) {
            return some(arguments[0], variable).collect(Collectors.toSet());
        }
        return record((Class<?>) generic.getRawType(), arguments[0]);
    }

    private Stream<Object> some(Type element, Type variable) {
        return Stream.generate(() -> value(element, variable)).limit(random.nextInt(4));
    }

    private Object plain(Class<?> type) {
        if (type == String.class) {
            return "é/" + Long.toHexString(random.nextLong());
        } else if (type == int.class || type == Integer.class) {
            return random.nextInt();
        } else if (type == long.class || type == Long.class) {
            return random.nextLong();
        } else if (type == double.class || type == Double.class) {
            return random.nextInt(10) == 0 ? Double.POSITIVE_INFINITY : random.nextGaussian();
        } else if (type == boolean.class || type == Boolean.class) {
            return random.nextBoolean();
        } else if (type == Duration.class) {
            return Duration.ofMillis(random.nextInt());
        } else if (type == Instant.class) {
            return Instant.ofEpochMilli(random.nextLong());
        } else if (type.isEnum()) {
            return pick(List.of(type.getEnumConstants()));
        } else if (type.isSealed()) {
            return plain(pick(leavesOf(type)));
        } else if (type == RequestOutcome.class) {
            // Only a reader leaves decisions out.
            RequestOutcome it = (RequestOutcome) record(type, Object.class);
            return new RequestOutcome(
                    it.pool(),
                    it.id(),
                    it.verdict(),
                    it.refusal(),
                    it.repeat(),
                    it.warnings(),
                    it.decisions(),
                    0,
                    it.groups(),
                    it.journal());
        } else if (type == NodeFact.NodeAttributeSet.class) {
            return new NodeFact.NodeAttributeSet(
                    new Attribute(of(String.class), null, of(String.class), of(String.class), random.nextBoolean()));
        } else if (type == WorkloadFact.WorkloadAttributeSet.class) {
            return new WorkloadFact.WorkloadAttributeSet(
                    new Attribute(null, of(String.class), of(String.class), null, false));
        } else if (type == PolicyChange.class) {
            // The values of the keys that a change does not name mean nothing, and do not travel.
            PolicyChange change = (PolicyChange) record(type, Object.class);
            return new PolicyChange(change.keys(), change.applyTo(Policy.DEFAULT));
        }
        return record(type, Object.class);
    }

    private Object record(Class<?> type, Type variable) {
        RecordComponent[] components = type.getRecordComponents();
        List<@Nullable Object> values = new ArrayList<>();
        for (RecordComponent component : components) {
            boolean absent = component.getAnnotatedType().isAnnotationPresent(Nullable.class) && random.nextInt(4) == 0;
            values.add(absent ? null : value(component.getGenericType(), variable));
        }
        try {
            return type.getDeclaredConstructor(
                            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot make a " + type, e);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
