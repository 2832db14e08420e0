package dev.berth.core.entity;

import dev.berth.core.model.InstanceId;
import java.util.List;

/** The pool's one hold. A node is listed once for each instance that it is held for. */
public record Hold(InstanceId holder, List<String> nodes) implements Entity {
    public Hold {
        nodes = List.copyOf(nodes);
    }
}
