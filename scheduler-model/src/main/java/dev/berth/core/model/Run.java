package dev.berth.core.model;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a host runs. The engine passes it on, and only notices that it changed. */
public sealed interface Run {
    String EITHER_KIND = "run takes either ocf, with its params and timeouts, or command, with its env and cwd";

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

    /** Without a {@code cwd}, the host chooses. */
    record Command(
            List<String> argv,
            Map<String, String> env,
            @Nullable String cwd) implements Run {
        public Command {
            argv = List.copyOf(argv);
            env = ImmutableSortedMap.copyOf(env);
        }

        public Command(List<String> argv) {
            this(argv, Map.of(), null);
        }

        public boolean hasEnvironment() {
            return !env.isEmpty() || cwd != null;
        }

        @Override
        public List<String> parts() {
            List<String> parts = new ArrayList<>(List.of(hasEnvironment() ? "process" : "command"));
            if (hasEnvironment()) {
                parts.addAll(List.of(requireNonNullElse(cwd, ""), Integer.toString(env.size())));
                env.forEach((name, value) -> parts.addAll(List.of(name, value)));
            }
            parts.addAll(argv);
            return parts;
        }
    }
}
