package dev.berth.client.api;

import com.google.auto.value.AutoBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether one instance is to run on this node. It is always a start or a stop: any other kind of order has its own
 * accessor in {@link Orders}, so that no host takes it for one of these.
 */
public sealed interface Order {
    Instance instance();

    /** Names one life of the instance. It only grows, and a stop has that of the start that it ends. */
    long generation();

    /**
     * The instance is to run. A higher generation than the one that runs means restart, unless it is adopted.
     *
     * @param run null if there is nothing to run, so that the start needs only its acknowledgement
     * @param demand by dimension, in thousandths
     * @param adopted whether a copy that already runs the same {@code run} is to be kept
     * @param migrateFrom the node that it is migrating from, if this start completes a live move
     * @param fenceEpoch 0, unless this is {@code fence} work: see {@link Lease}
     * @param after for {@code fence} work, every workload that it runs after. At a lease's end, stop it before those
     * @param frozen whether to leave the copy alone until a later order: do not check, begin or stop it, and
     *     acknowledge {@code STARTED} if it is known as running
     * @param role what the copy is to be. A promotion or a demotion comes as an adopted start of the same generation
     * @param roleSeq 0, or the generation with which to acknowledge {@code PROMOTED} or {@code DEMOTED}
     * @param roleEpoch the only {@link Lease#epoch() epoch} in which a promotion may begin. Demote in any
     * @param copies null unless it is a resource that may have several
     * @param devices the ids of those that its demand comes from. An adopted start may have others than the copy began with, and
     *     that is no reason to restart it
     * @param cards the value of {@code CUDA_VISIBLE_DEVICES}, which may be empty. Null on a node without cards
     * @param gang null unless the workload is one
     */
    record Start(
            Instance instance,
            long generation,
            @Nullable Run run,
            Map<String, Long> demand,
            boolean adopted,
            @Nullable String migrateFrom,
            long fenceEpoch,
            List<String> after,
            boolean frozen,
            Role role,
            long roleSeq,
            long roleEpoch,
            @Nullable Clone copies,
            List<String> devices,
            @Nullable List<String> cards,
            @Nullable Gang gang)
            implements Order {
        public Start {
            demand = Map.copyOf(demand);
            after = List.copyOf(after);
            devices = List.copyOf(devices);
            cards = cards == null ? null : List.copyOf(cards);
        }

        /** Of work without roles, devices or a gang. */
        public Start(
                Instance instance,
                long generation,
                @Nullable Run run,
                Map<String, Long> demand,
                boolean adopted,
                @Nullable String migrateFrom,
                long fenceEpoch,
                List<String> after,
                boolean frozen) {
            this(
                    instance,
                    generation,
                    run,
                    demand,
                    adopted,
                    migrateFrom,
                    fenceEpoch,
                    after,
                    frozen,
                    Role.UNPROMOTED,
                    0,
                    0,
                    null,
                    List.of(),
                    null,
                    null);
        }

        /** Of work that runs after nothing, and is not frozen. */
        public Start(
                Instance instance,
                long generation,
                @Nullable Run run,
                Map<String, Long> demand,
                boolean adopted,
                @Nullable String migrateFrom,
                long fenceEpoch) {
            this(instance, generation, run, demand, adopted, migrateFrom, fenceEpoch, List.of(), false);
        }

        public Amount demand(String dimension) {
            return Amount.ofThousandths(demand.getOrDefault(dimension, 0L));
        }

        /** Starts from a plain start that runs and demands nothing. */
        public static Builder builder(Instance instance, long generation) {
            return new AutoBuilder_Order_Start_Builder(new Start(instance, generation, null, Map.of(), false, null, 0));
        }

        @AutoBuilder
        public abstract static class Builder {
            Builder() {}

            abstract Builder instance(Instance value);

            abstract Builder generation(long value);

            public abstract Builder run(@Nullable Run value);

            public abstract Builder demand(Map<String, Long> value);

            public abstract Builder adopted(boolean value);

            public abstract Builder migrateFrom(@Nullable String value);

            public abstract Builder fenceEpoch(long value);

            public abstract Builder after(List<String> value);

            public abstract Builder frozen(boolean value);

            public abstract Builder role(Role value);

            public abstract Builder roleSeq(long value);

            public abstract Builder roleEpoch(long value);

            public abstract Builder copies(@Nullable Clone value);

            public abstract Builder devices(List<String> value);

            public abstract Builder cards(@Nullable List<String> value);

            public abstract Builder gang(@Nullable Gang value);

            public abstract Start build();
        }
    }

    /**
     * The instance is not to run.
     *
     * @param migrateTo the node to migrate it to, if this stop begins a live move
     * @param awaited whether the scheduler waits for an acknowledgement
     * @param adoptable whether it was given up for lost and had nowhere to go. If it still has none, an adopted start
     *     follows moments after the node's return, so a host may wait for that
     * @param ends the start that it ends, unless compaction has removed that. For a copy that the host was never told
     *     to start, it is an adopted one
     * @param stray whether it answers {@link Outcome#STRAY}, so that the instance's number says nothing of the copy
     */
    record Stop(
            Instance instance,
            long generation,
            @Nullable String migrateTo,
            boolean awaited,
            boolean adoptable,
            @Nullable Start ends,
            boolean stray)
            implements Order {
        /** Of a copy that is no stray. */
        public Stop(
                Instance instance,
                long generation,
                @Nullable String migrateTo,
                boolean awaited,
                boolean adoptable,
                @Nullable Start ends) {
            this(instance, generation, migrateTo, awaited, adoptable, ends, false);
        }

        /** Starts from a plain stop that is not awaited. */
        public static Builder builder(Instance instance, long generation) {
            return new AutoBuilder_Order_Stop_Builder(new Stop(instance, generation, null, false, false, null));
        }

        @AutoBuilder
        public abstract static class Builder {
            Builder() {}

            abstract Builder instance(Instance value);

            abstract Builder generation(long value);

            public abstract Builder migrateTo(@Nullable String value);

            public abstract Builder awaited(boolean value);

            public abstract Builder adoptable(boolean value);

            public abstract Builder ends(@Nullable Start value);

            public abstract Builder stray(boolean value);

            public abstract Stop build();
        }
    }
}
