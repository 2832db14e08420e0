package dev.berth.agent.state;

import dev.berth.client.api.Gang;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a copy was given at its start, beside its run. Its processes cannot be told otherwise, so no later order changes it. */
public record Grant(
        List<String> devices,
        @Nullable List<String> cards,
        @Nullable Gang gang) {
    static final Grant NONE = new Grant(List.of(), null, null);
}
