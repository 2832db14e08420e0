package dev.berth.core.expression;

import com.google.common.collect.ImmutableList;
import java.util.List;

/** What an expression can read. */
public enum Variable {
    NODE("name", "labels", "capacity", "metrics"),
    WORKLOAD("name", "labels", "demand", "group", "user", "priority"),
    DEVICE("id", "labels", "capacity"),
    GROUP("name", "quota", "inUse", "waiting");

    private final ImmutableList<String> fields;

    Variable(String... fields) {
        this.fields = ImmutableList.copyOf(fields);
    }

    List<String> fields() {
        return fields;
    }
}
