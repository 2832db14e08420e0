package dev.berth.core.model;

import java.util.Map;

/** A resource agent's {@code CRM_meta_} parameters, which the scheduler and the host must read alike. */
public final class MetaParameters {
    private MetaParameters() {}

    /** With the words that Pacemaker takes for true. */
    public static boolean flag(Map<String, String> params, String name, boolean otherwise) {
        String value = params.get("CRM_meta_" + name);
        return value == null ? otherwise : value.matches("(?i)true|yes|on|y|1");
    }
}
