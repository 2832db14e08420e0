package dev.berth.core.entity;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an instance is given on a node.
 *
 * @param demand null for what version 1 of the rules placed or started, which takes whatever its workload demands
 * @param revision a digest of the workload's {@code run}
 * @param devices the ids of those that its demand comes from
 */
public record Allocation(@Nullable Amounts demand, long revision, List<String> devices) {
    public static final Allocation NONE = new Allocation(null, 0, List.of());

    public Allocation {
        devices = List.copyOf(devices);
    }

    public Allocation on(List<String> others) {
        return others.equals(devices) ? this : new Allocation(demand, revision, others);
    }

    /** What an instance of the workload is given, but for its devices. */
    public static Allocation of(WorkloadSpec spec) {
        return new Allocation(spec.demand(), spec.run() == null ? 0 : revisionOf(spec.run()), List.of());
    }

    /** The digest is stored, so it must never change. */
    public static long revisionOf(Run run) {
        Hasher hasher = Hashing.sha256().newHasher();
        run.parts().forEach(part -> hasher.putInt(part.length()).putUnencodedChars(part));
        return hasher.hash().asLong();
    }
}
