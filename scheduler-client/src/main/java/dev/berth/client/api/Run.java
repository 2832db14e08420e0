package dev.berth.client.api;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a workload runs. The scheduler has not checked it: it is whatever the request's writer put there. */
public sealed interface Run {
    /** Whether a copy that runs this may be kept for the other. New timeouts and intervals take no restart. */
    default boolean isSameWorkAs(@Nullable Run other) {
        if (this instanceof Ocf own && other instanceof Ocf ocf) {
            return own.agent.equals(ocf.agent) && own.params.equals(ocf.params);
        }
        return equals(other);
    }

    /**
     * An OCF resource agent, such as {@code heartbeat:Dummy}, with its parameters.
     *
     * @param timeouts for those actions that the workload gives one, by OCF's name, such as {@code migrate_to}
     * @param intervals between two of {@code monitor}, and of {@code monitor_promoted}, where the workload gives one
     */
    record Ocf(
            String agent, Map<String, String> params, Map<String, Duration> timeouts, Map<String, Duration> intervals)
            implements Run {
        public Ocf {
            params = Map.copyOf(params);
            timeouts = Map.copyOf(timeouts);
            intervals = Map.copyOf(intervals);
        }

        public Ocf(String agent, Map<String, String> params, Map<String, Duration> timeouts) {
            this(agent, params, timeouts, Map.of());
        }

        public Ocf(String agent, Map<String, String> params) {
            this(agent, params, Map.of());
        }
    }

    /** A systemd unit, such as {@code nginx.service}. Only a host with {@link Ability#SYSTEMD} is given one. */
    record Systemd(String unit) implements Run {}

    /**
     * A program and its arguments. Only a host with {@link Ability#ENV} is given the rest.
     *
     * @param env variables to set for it
     * @param cwd the directory that it runs in, or null for the host's choice
     */
    record Command(
            List<String> argv,
            Map<String, String> env,
            @Nullable String cwd) implements Run {
        public Command {
            argv = List.copyOf(argv);
            env = Map.copyOf(env);
        }

        public Command(List<String> argv) {
            this(argv, Map.of(), null);
        }
    }
}
