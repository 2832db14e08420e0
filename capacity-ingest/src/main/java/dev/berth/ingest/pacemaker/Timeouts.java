package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Limits;
import dev.berth.core.model.Run;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How long each of a primitive's actions may take, as far as the CIB says. */
final class Timeouts {
    /** Berth runs a resource in neither of these roles. */
    private static final Set<String> OTHER_ROLES = Set.of("master", "promoted", "stopped");

    private Timeouts() {}

    static Map<Run.OcfAction, Duration> of(Cluster cluster, Resource primitive) {
        Settings defaults =
                Settings.of(cluster.cib().all("configuration", "op_defaults", "meta_attributes"), rule -> false);
        Map<Run.OcfAction, Duration> timeouts = new EnumMap<>(Run.OcfAction.class);
        for (Run.OcfAction action : Run.OcfAction.values()) {
            Stream<String> own = primitive.operations().stream()
                    .filter(op -> op.get("name", "").equals(action.word()) && op.flag("enabled", true))
                    .filter(op -> !OTHER_ROLES.contains(op.word("role", "")))
                    .map(op -> op.get(
                            "timeout",
                            Settings.of(op.all("meta_attributes"), rule -> false)
                                    .get("timeout", "")));
            first(Stream.concat(own, Stream.of(defaults.get("timeout", ""))))
                    .ifPresent(timeout -> timeouts.put(action, timeout));
        }
        return timeouts;
    }

    private static Optional<Duration> first(Stream<String> texts) {
        return texts.map(CibValues::interval)
                .filter(time -> time.compareTo(Duration.ofMillis(1)) >= 0 && time.compareTo(Limits.DURATION) <= 0)
                .findFirst();
    }
}
