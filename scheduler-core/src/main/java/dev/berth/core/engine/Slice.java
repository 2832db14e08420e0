package dev.berth.core.engine;

import dev.berth.core.entity.Entity;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Launch;
import dev.berth.core.report.NodeUse;
import dev.berth.core.report.OcfResource;
import java.util.List;
import java.util.Map;

/**
 * What a bounded amount of work gave. Its entries and its changes to the entities belong in one transaction.
 *
 * @param launches by {@code seq}, for each start and change of role, and each stop of a copy whose start was never published
 * @param resources those that may have changed, as they now are
 * @param formerResources the names of the workloads that have ceased to be one
 * @param written each entity that changed, once, as it now is
 * @param deleted each entity that is gone, as it last was
 * @param nodeUse the present nodes whose utilization may have changed
 * @param done whether the pass is closed
 */
public record Slice(
        List<Entry> entries,
        Map<Long, Launch> launches,
        List<OcfResource> resources,
        List<String> formerResources,
        List<Entity> written,
        List<Entity> deleted,
        List<NodeUse> nodeUse,
        boolean done) {}
