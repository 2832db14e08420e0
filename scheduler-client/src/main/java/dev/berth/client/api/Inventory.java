package dev.berth.client.api;

import com.google.auto.value.AutoBuilder;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a node says of itself. Each change is journaled, so keep metrics steady between real changes.
 *
 * @param capacity by dimension, in thousandths: two cores are {@code cpu: 2000}. The builder takes each as an {@link Amount}
 * @param abilities what the host can do
 * @param devices the node's capacity in their dimensions is their sum
 */
public record Inventory(
        Map<String, Long> capacity,
        Map<String, String> labels,
        Map<String, Double> metrics,
        Set<Ability> abilities,
        List<Device> devices) {
    /** It never grows, so that an upgrade of this library makes no promise on a host's behalf. */
    private static final Set<Ability> BASELINE = Set.of(Ability.COMMAND, Ability.FENCE, Ability.MIGRATE, Ability.OCF);

    public Inventory {
        capacity = Map.copyOf(capacity);
        labels = Map.copyOf(labels);
        metrics = Map.copyOf(metrics);
        abilities = Set.copyOf(abilities);
        devices = List.copyOf(devices);
    }

    /** Of a host without devices. */
    public Inventory(
            Map<String, Long> capacity,
            Map<String, String> labels,
            Map<String, Double> metrics,
            Set<Ability> abilities) {
        this(capacity, labels, metrics, abilities, List.of());
    }

    /** Of a host that runs commands and resource agents, fences and migrates. */
    public Inventory(Map<String, Long> capacity, Map<String, String> labels, Map<String, Double> metrics) {
        this(capacity, labels, metrics, BASELINE);
    }

    /** Starts from no capacity, label, metric or device, and from the abilities of the shorter constructor. */
    public static Builder builder() {
        return new AutoBuilder_Inventory_Builder(new Inventory(Map.of(), Map.of(), Map.of()));
    }

    @AutoBuilder
    public abstract static class Builder {
        Builder() {}

        abstract Builder capacity(Map<String, Long> value);

        abstract Map<String, Long> capacity();

        /** Sets one dimension. */
        @CanIgnoreReturnValue
        public Builder capacity(String dimension, Amount amount) {
            Map<String, Long> all = new HashMap<>(capacity());
            all.put(dimension, amount.thousandths());
            return capacity(all);
        }

        public abstract Builder labels(Map<String, String> value);

        public abstract Builder metrics(Map<String, Double> value);

        public abstract Builder abilities(Set<Ability> value);

        public abstract Builder devices(List<Device> value);

        public abstract Inventory build();
    }
}
