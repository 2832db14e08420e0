package dev.berth.client.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.core.model.Limits;
import java.util.ArrayList;
import java.util.List;

/** Lays entries out over as many steps as it takes for each to stay below the request limit. */
public final class StepCutter {
    /** Half the limit, since an entry's size on the wire is only estimated from its JSON. */
    private static final int STEP_BYTES = Limits.REQUEST_BYTES / 2;

    /** The wire also has the fields that are at their defaults. */
    private static final int ENTRY_OVERHEAD = 64;

    private final List<ObjectNode> steps = new ArrayList<>();
    private long bytes;

    /** Every step gets the first one's note. */
    public StepCutter(ObjectNode first) {
        steps.add(first);
        bytes = size(first);
    }

    public void add(String key, ObjectNode entry) {
        long size = size(entry);
        ObjectNode step = bytes + size > STEP_BYTES ? begin() : steps.get(steps.size() - 1);
        step.withArrayProperty(key).add(entry);
        bytes += size;
    }

    public List<ObjectNode> steps() {
        return steps;
    }

    /** If there are several, the pool is paused until the last. */
    public List<ObjectNode> decidedTogether() {
        if (steps.size() > 1 && !steps.get(0).path("policy").path("paused").asBoolean()) {
            steps.get(0).withObjectProperty("policy").put("paused", true);
            begin().putObject("policy").put("paused", false);
        }
        return steps;
    }

    private ObjectNode begin() {
        ObjectNode step = steps.get(0).objectNode();
        steps.get(0).optional("note").ifPresent(note -> step.set("note", note));
        steps.add(step);
        bytes = 0;
        return step;
    }

    private static long size(ObjectNode entry) {
        return entry.toString().getBytes(UTF_8).length + (long) ENTRY_OVERHEAD;
    }
}
