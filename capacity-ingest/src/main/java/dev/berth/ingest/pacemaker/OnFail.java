package dev.berth.ingest.pacemaker;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** Pacemaker's responses to a failed operation. Of several, it takes the last in this order. */
enum OnFail {
    IGNORE,
    RESTART,
    BLOCK,
    STOP,
    STANDBY,
    FENCE;

    static OnFail of(Cluster cluster, CibResource primitive, Operation operation) {
        boolean stop = operation.is("stop");
        Settings defaults = cluster.operationDefaults(
                primitive, operation.action(), operation.interval().toMillis() + "ms");
        String given = configured(
                        primitive,
                        op -> op.get("name", "").equals(operation.action())
                                && CibValues.interval(op.get("interval", "")).equals(operation.interval()))
                .or(() -> Optional.ofNullable(defaults.values().get("on-fail")))
                // A demotion takes after the primary's monitor.
                .or(() -> configured(
                        primitive,
                        op -> operation.is("demote")
                                && op.get("name", "").equals("monitor")
                                && CibValues.isPromoted(op.get("role", ""))))
                .orElse("");
        OnFail usual = !stop ? RESTART : cluster.fencing() ? FENCE : BLOCK;
        return switch (given.toLowerCase(Locale.ROOT)) {
            case "ignore" -> IGNORE;
            case "restart" -> RESTART;
            case "block" -> BLOCK;
            case "stop" -> stop ? usual : STOP;
            case "standby" -> stop ? usual : STANDBY;
            case "fence" -> cluster.fencing() ? FENCE : STOP;
            default -> usual;
        };
    }

    /** The others are forgotten once the resource has been stopped or started again. */
    boolean outlastsRecovery() {
        return compareTo(STOP) >= 0;
    }

    OnFail orWorse(OnFail other) {
        return compareTo(other) >= 0 ? this : other;
    }

    private static Optional<String> configured(CibResource primitive, Predicate<Xml> which) {
        return primitive.operations().stream()
                .filter(op -> op.flag("enabled", true) && which.test(op))
                .map(op -> op.get(
                        "on-fail",
                        Settings.of(op.all("meta_attributes"), rule -> false).get("on-fail", "")))
                .filter(given -> !given.isEmpty())
                .findFirst();
    }
}
