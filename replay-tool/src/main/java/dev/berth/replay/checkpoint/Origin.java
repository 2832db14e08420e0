package dev.berth.replay.checkpoint;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import dev.berth.client.wire.EntityWire;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.replay.cause.TraceReader;
import dev.berth.replay.journal.Checkpoint;
import dev.berth.replay.journal.Packed;
import dev.berth.replay.line.WaitWatch;
import dev.berth.schemas.avro.PartKind;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.StoredCarried;
import dev.berth.schemas.avro.StoredEntity;
import dev.berth.schemas.avro.StoredLink;
import dev.berth.schemas.avro.StoredPoolTrace;
import dev.berth.schemas.avro.StoredTrace;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where the reading of a pool's history begins: at a checkpoint, or before its first entry. */
public final class Origin {
    private static final StoredCarried NOTHING_CARRIED = new StoredCarried(
            new StoredPoolTrace(Map.of(), Map.of(), Map.of(), 0, Map.of(), Map.of(), Map.of()),
            List.of(),
            List.of(),
            List.of(),
            WaitWatch.FULL_CREDIT,
            0L,
            List.of());

    /** What is wanted of a checkpoint. Only that is fetched. */
    public enum Need {
        PLACE,
        POOL(PartKind.ENTITIES, PartKind.CARRIED),
        CAUSES(PartKind.CARRIED, PartKind.LINKS, PartKind.TRACES),
        ALL(PartKind.ENTITIES, PartKind.CARRIED, PartKind.LINKS, PartKind.TRACES);

        private final ImmutableList<PartKind> kinds;

        Need(PartKind... kinds) {
            this.kinds = ImmutableList.copyOf(kinds);
        }
    }

    private final @Nullable Checkpoint checkpoint;
    private final Map<PartKind, List<byte[]>> parts = new EnumMap<>(PartKind.class);
    private final Supplier<List<Entity>> entities = Suppliers.memoize(this::decodeEntities);

    /** @throws Checkpoint.Damaged here, if at all */
    Origin(@Nullable Checkpoint checkpoint, Need need) {
        this.checkpoint = checkpoint;
        need.kinds.forEach(kind -> parts.put(kind, checkpoint == null ? List.of() : checkpoint.read(kind)));
    }

    public static Origin beginning() {
        return new Origin(null, Need.ALL);
    }

    /** The last entry that it includes, or 0. */
    public long seq() {
        return checkpoint == null ? 0 : checkpoint.seq();
    }

    public long timeMs() {
        return checkpoint == null ? 0 : checkpoint.timeMs();
    }

    Optional<Checkpoint> checkpoint() {
        return Optional.ofNullable(checkpoint);
    }

    long entityCount() {
        return checkpoint == null ? 0 : checkpoint.header().getEntities();
    }

    public List<Entity> entities() {
        return entities.get();
    }

    /** A new one at each call. */
    public Engine engine() {
        return Engine.restore(entities());
    }

    /** The last input from each partition of each topic. */
    public List<Source> sources() {
        return carried().getSources();
    }

    /** A new one at each call. It has an engine if the pool was fetched. */
    public Chronicle chronicle() {
        StoredCarried carried = carried();
        List<Supplier<Packed<StoredLink>>> links = Lists.newArrayList(Lists.transform(
                fetched(PartKind.LINKS), part -> Suppliers.memoize(() -> new Packed<>(StoredLink.class, part))));
        TraceReader traces = new TraceReader(
                carried.getCauses(),
                number ->
                        links.get((number - 1) / Parts.RECORDS_A_PART).get().get((number - 1) % Parts.RECORDS_A_PART));
        for (byte[] part : fetched(PartKind.TRACES)) {
            Packed<StoredTrace> some = new Packed<>(StoredTrace.class, part);
            for (int i = 0; i < some.size(); i++) {
                int index = i;
                traces.add(some.keys().get(i), () -> some.get(index));
            }
        }
        return new Chronicle(parts.containsKey(PartKind.ENTITIES) ? engine() : null, traces.tracker(), carried);
    }

    private StoredCarried carried() {
        return checkpoint == null
                ? NOTHING_CARRIED
                : new Packed<>(StoredCarried.class, fetched(PartKind.CARRIED).get(0)).get(0);
    }

    private List<Entity> decodeEntities() {
        return fetched(PartKind.ENTITIES).parallelStream()
                .flatMap(part -> new Packed<>(StoredEntity.class, part).stream())
                .map(EntityWire::entity)
                .toList();
    }

    private List<byte[]> fetched(PartKind kind) {
        return requireNonNull(parts.get(kind));
    }
}
