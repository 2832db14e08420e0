package dev.berth.client.steps;

import com.google.common.collect.ImmutableMap;
import dev.berth.core.model.FenceTry;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** One entry of a fencer's file. {@code agent} is a program's name or its absolute path. */
public record FenceDevice(
        List<String> nodes, String agent, FenceTry.Action action, Map<String, String> params, Duration timeout) {
    public static final Duration USUAL_TIMEOUT = Duration.ofSeconds(60);
    public static final Duration LONGEST_TIMEOUT = Duration.ofHours(1);

    public FenceDevice {
        nodes = List.copyOf(nodes);
        params = ImmutableMap.copyOf(params);
    }

    /** Without the params, which hold credentials. */
    @Override
    public String toString() {
        return agent + " for " + String.join(", ", nodes);
    }
}
