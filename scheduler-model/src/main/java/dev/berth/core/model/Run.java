package dev.berth.core.model;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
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
    String EITHER_KIND =
            "run takes either ocf, with its params, timeouts and intervals, or command, with its env and cwd, or systemd";

    /** Every part whose change takes a restart, in an order that tells two runs apart. Timeouts and intervals are not among them. */
    List<String> parts();

    enum OcfAction {
        START,
        STOP,
        MONITOR,
        MIGRATE_TO,
        MIGRATE_FROM,
        PROMOTE,
        DEMOTE,
        NOTIFY,
        /** A primary's monitor. */
        MONITOR_PROMOTED;

        /** Those that have an interval. */
        public static final ImmutableList<OcfAction> RECURRING = ImmutableList.of(MONITOR, MONITOR_PROMOTED);

        /** As OCF spells it. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }

        public static OcfAction named(String word) {
            return Stream.of(values())
                    .filter(action -> action.word().equals(word))
                    .findFirst()
                    .orElseThrow(
                            () -> new RefusedException(
                                    "a resource agent's actions are start, stop, monitor, monitor_promoted, promote, demote, notify, migrate_to and migrate_from"));
        }
    }

    record Ocf(
            String agent,
            Map<String, String> params,
            Map<OcfAction, Duration> timeouts,
            Map<OcfAction, Duration> intervals)
            implements Run {

        public Ocf {
            params = ImmutableSortedMap.copyOf(params);
            timeouts = ImmutableSortedMap.copyOf(timeouts);
            intervals = ImmutableSortedMap.copyOf(intervals);
        }

        public Ocf(String agent, Map<String, String> params) {
            this(agent, params, Map.of());
        }

        public Ocf(String agent, Map<String, String> params, Map<OcfAction, Duration> timeouts) {
            this(agent, params, timeouts, Map.of());
        }

        /** Whether it asks to hear of its peers, as it does by default with roles. */
        public boolean asksToBeNotified() {
            return MetaParameters.flag(params, "notify", false);
        }

        @Override
        public List<String> parts() {
            List<String> parts = new ArrayList<>(List.of("ocf", agent));
            params.forEach((key, value) -> parts.addAll(List.of(key, value)));

            return parts;
        }
    }

    record Systemd(String unit) implements Run {
        @Override
        public List<String> parts() {
            return List.of("systemd", unit);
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
