package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** What a host runs. The engine passes it on, and only notices that it changed. */
public sealed interface Run {
    /** Every part whose change takes a restart, in an order that tells two runs apart. Timeouts are not among them. */
    List<String> parts();

    enum OcfAction {
        START,
        STOP,
        MONITOR,
        MIGRATE_TO,
        MIGRATE_FROM;

        /** As OCF spells it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public static OcfAction named(String word) {
            return Stream.of(values())
                    .filter(action -> action.word().equals(word))
                    .findFirst()
                    .orElseThrow(() ->
                            new RefusedException("timeouts are for start, stop, monitor, migrate_to and migrate_from"));
        }
    }

    record Ocf(String agent, Map<String, String> params, Map<OcfAction, Duration> timeouts) implements Run {

        public Ocf {
            params = ImmutableSortedMap.copyOf(params);
            timeouts = ImmutableSortedMap.copyOf(timeouts);
        }

        public Ocf(String agent, Map<String, String> params) {
            this(agent, params, Map.of());
        }

        @Override
        public List<String> parts() {
            List<String> parts = new ArrayList<>(List.of("ocf", agent));
            params.forEach((key, value) -> parts.addAll(List.of(key, value)));

            return parts;
        }
    }

    record Command(List<String> argv) implements Run {
        public Command {
            argv = List.copyOf(argv);
        }

        @Override
        public List<String> parts() {
            return Stream.concat(Stream.of("command"), argv.stream()).toList();
        }
    }
}
