package dev.berth.ingest.host;

import java.util.Map;
import java.util.TreeMap;

/** Repeats each metric's last value until it has moved by a step, since every changed report is journaled. */
public final class SteadyMetrics {
    private final double step;
    private Map<String, Double> given = Map.of();

    public SteadyMetrics(double step) {
        this.step = step;
    }

    public Map<String, Double> steady(Map<String, Double> measured) {
        Map<String, Double> next = new TreeMap<>();
        measured.forEach((name, value) -> {
            double last = given.getOrDefault(name, value);
            // Without the allowance, 0.3 would not be a whole step of 0.1 from 0.2.
            next.put(name, Math.abs(value - last) >= step * (1 - 1e-9) ? value : last);
        });
        given = Map.copyOf(next);
        return next;
    }
}
