package dev.berth.core.expression;

import com.google.common.collect.Maps;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.WorkloadSpec;
import java.util.Map;
import java.util.Objects;

/** The value of one variable. Every number is a double in whole units, so that division does not round. */
@FunctionalInterface
public interface Subject {
    Object field(String name);

    static Subject of(NodeSpec node) {
        return field -> switch (field) {
            case "name" -> node.name();
            case "labels" -> node.labels();
            case "capacity" -> units(node.capacity());
            case "metrics" -> node.metrics();
            default -> throw new IllegalArgumentException(field);
        };
    }

    static Subject of(DeviceSpec device) {
        return field -> switch (field) {
            case "id" -> device.id();
            case "labels" -> device.labels();
            case "capacity" -> units(device.capacity());
            default -> throw new IllegalArgumentException(field);
        };
    }

    static Subject of(WorkloadSpec workload) {
        return field -> switch (field) {
            case "name" -> workload.name();
            case "labels" -> workload.labels();
            case "demand" -> units(workload.demand());
            case "group" -> Objects.requireNonNullElse(workload.group(), "");
            case "user" -> Objects.requireNonNullElse(workload.user(), "");
            case "priority" -> (double) workload.priority();
            default -> throw new IllegalArgumentException(field);
        };
    }

    static Subject ofGroup(String name, double quota, double inUse, double waiting) {
        return field -> switch (field) {
            case "name" -> name;
            case "quota" -> quota;
            case "inUse" -> inUse;
            case "waiting" -> waiting;
            default -> throw new IllegalArgumentException(field);
        };
    }

    private static Map<String, Double> units(Amounts amounts) {
        return Maps.transformValues(amounts.thousandths(), thousandths -> thousandths / 1000.0);
    }
}
