package dev.berth.core.contract;

import dev.berth.core.fact.Entry;
import dev.berth.core.model.Input;
import dev.berth.core.report.GroupUse;
import dev.berth.core.report.Lease;
import dev.berth.core.report.PoolStatus;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What the simulator asks of the engine. With this between them, the engine's own tests can use the simulator. */
public interface PoolEngine {
    List<Entry> decide(Input input, long timeMs);

    OptionalLong nextTimerMs();

    Optional<Lease> lease(String node);

    PoolStatus status();

    List<GroupUse> groups();
}
