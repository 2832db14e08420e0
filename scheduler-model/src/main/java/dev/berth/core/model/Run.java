package dev.berth.core.model;

import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a host runs. The engine passes it on, and only notices that it changed. */
public sealed interface Run {
    /** Every part, in an order that tells two runs apart. */
    List<String> parts();

    record Ocf(String agent, Map<String, String> params) implements Run {
        public Ocf {
            params = ImmutableSortedMap.copyOf(params);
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
