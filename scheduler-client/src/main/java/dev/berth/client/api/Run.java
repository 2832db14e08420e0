package dev.berth.client.api;

import java.util.List;
import java.util.Map;

/** What a workload runs. The scheduler has not checked it: it is whatever the request's writer put there. */
public sealed interface Run {
    /** An OCF resource agent, such as {@code heartbeat:Dummy}, with its parameters. */
    record Ocf(String agent, Map<String, String> params) implements Run {
        public Ocf {
            params = Map.copyOf(params);
        }
    }

    /** A program and its arguments. */
    record Command(List<String> argv) implements Run {
        public Command {
            argv = List.copyOf(argv);
        }
    }
}
