package dev.berth.core.expression;

import com.google.common.collect.ImmutableList;
import java.util.List;

/** Where an expression stands, which sets what it may read and must give. */
public enum Usage {
    CONDITION(true, Variable.NODE, Variable.WORKLOAD),
    NUMBER(false, Variable.NODE, Variable.WORKLOAD),
    NODE_CONDITION(true, Variable.NODE),
    DEVICE_CONDITION(true, Variable.DEVICE),
    GROUP_KEY(false, Variable.GROUP);

    private final boolean condition;
    private final ImmutableList<Variable> variables;

    Usage(boolean condition, Variable... variables) {
        this.condition = condition;
        this.variables = ImmutableList.copyOf(variables);
    }

    boolean isCondition() {
        return condition;
    }

    List<Variable> variables() {
        return variables;
    }
}
