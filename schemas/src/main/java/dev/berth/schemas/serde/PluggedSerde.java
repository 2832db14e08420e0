package dev.berth.schemas.serde;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Sets up the serde that {@link BerthSerdes#VALUE_SERDE} names. */
final class PluggedSerde {
    private PluggedSerde() {}

    static <T> Serde<T> load(String className, Class<T> type, Map<String, ?> settings) {
        Serde<T> serde = instantiate(className);
        Map<String, Object> withDefaults = new HashMap<>(settings);
        // With these, Confluent's serdes return generated classes and register the same text as ours.
        withDefaults.putIfAbsent("specific.avro.reader", "true");
        withDefaults.putIfAbsent("avro.remove.java.properties", "true");
        serde.configure(withDefaults, false);
        return Serdes.serdeFrom(serde.serializer(), new TypeChecked<>(serde.deserializer(), type));
    }

    private static <T> Serde<T> instantiate(String className) {
        String setting = BerthSerdes.VALUE_SERDE + " names " + className;
        try {
            return Utils.newParameterizedInstance(className);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new ConfigException(setting + ", but " + e.getMessage()
                    + " cannot be loaded. Put the serde's jar and its dependencies on BERTH_CLASSPATH.");
        } catch (ClassCastException e) {
            throw new ConfigException(setting + ", which does not implement " + Serde.class.getName() + ".");
        } catch (KafkaException e) {
            throw new ConfigException(setting + ", whose constructor failed: " + e.getCause());
        }
    }

    /** Another serde returns whatever class the writer's schema names, which would fail far from here. */
    private record TypeChecked<T>(Deserializer<?> delegate, Class<T> type) implements Deserializer<T> {
        @Override
        public @Nullable T deserialize(String topic, byte @Nullable [] value) {
            return checked(delegate.deserialize(topic, value));
        }

        @Override
        public @Nullable T deserialize(String topic, Headers headers, byte @Nullable [] value) {
            return checked(delegate.deserialize(topic, headers, value));
        }

        @Override
        public void close() {
            delegate.close();
        }

        private @Nullable T checked(@Nullable Object value) {
            if (value != null && !type.isInstance(value)) {
                throw UndecodableRecordException.wrongType(value.getClass().getName(), type.getName());
            }
            return type.cast(value);
        }
    }
}
