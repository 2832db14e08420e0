package dev.berth.core.expression;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A cache that forgets what was used longest ago. */
public final class Recent<K, V> {
    private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);

    public V get(K key, int kept, Function<K, V> compute) {
        V value = values.get(key);
        if (value == null) {
            value = compute.apply(key);
            for (Iterator<K> oldest = values.keySet().iterator(); values.size() >= kept && oldest.hasNext(); ) {
                oldest.next();
                oldest.remove();
            }
            values.put(key, value);
        }
        return value;
    }
}
