package dev.berth.streams.http;

import dev.berth.core.entity.Entity;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.entity.WorkloadState;
import dev.berth.core.report.NodeUse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The state stores, as any thread may read them, and which scheduler has which. Close each stream. While a pool is
 * being handed over, a read throws Kafka Streams' {@code InvalidStateStoreException}.
 */
public interface Stores {
    /** The names that begin with {@code prefix}, sort after {@code after}, and have each of the {@code words} in any case. */
    record Range(String prefix, String after, List<String> words) {
        static final Range ALL = new Range("", "", List.of());

        public boolean hasWords(String name) {
            return words.isEmpty() || words.stream().allMatch(name.toLowerCase(Locale.ROOT)::contains);
        }
    }

    /** The pool's head, policy, holds, reservations and brake, where it has them. */
    List<Entity> standing(String pool);

    long backlog(String pool);

    Stream<NodeUse> nodes(String pool, Range names);

    Optional<NodeState> node(String pool, String name);

    Stream<WorkloadState> workloads(String pool, Range names);

    Optional<WorkloadState> workload(String pool, String name);

    Stream<InstanceState> instances(String pool, String workload);

    /** Whether this process would decide a pool of this name. */
    boolean isHere(String pool);

    /** The HTTP address of the scheduler that would decide a pool of this name. */
    Optional<String> addressOf(String pool);

    /** The HTTP addresses of the other schedulers that may have pools. */
    Set<String> otherAddresses();

    /** This scheduler's, as the others know it. */
    String ownAddress();

    /** How many records of each input topic this process has yet to read. */
    Map<String, Double> lag();
}
