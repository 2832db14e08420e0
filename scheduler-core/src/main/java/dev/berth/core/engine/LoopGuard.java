package dev.berth.core.engine;

import dev.berth.core.entity.Head;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Figures;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.List;
import java.util.function.Predicate;

/**
 * The rules are meant to settle. If a pass does not, this gives it up and puts what went round and round in
 * quarantine, so that the rest of the pool is decided as usual and later passes do not loop again.
 */
record LoopGuard(Pool pool) {
    private static final long FACTS_EACH = 100;

    private static final long FACTS = 10_000;

    /** Whether the pass has recorded far more than the pool has instances, since it began to decide or was last given up. */
    boolean isLooping(Head.OpenPass pass) {
        int nodes = pool.nodes().inNameOrder().size();
        long size = pool.counts().declaredInstances(nodes) + pool.counts().instanceRecords() + nodes;
        return pool.seq() - countsFrom(pass) > FACTS_EACH * size + FACTS;
    }

    /** False if nothing is left to put in quarantine, so that deciding on would be of no use. */
    boolean giveUp(Head.OpenPass pass) {
        // Whatever had a reason to change has long done so.
        long late = (countsFrom(pass) + pool.seq()) / 2;
        List<String> names = suspects(instance -> instance.state().seat().sinceSeq() > late
                || (instance.copy() != null && instance.copy().generation() > late));
        names = names.isEmpty() ? suspects(instance -> pool.holds().keptFor(instance) != null) : names;
        pool.record(new PoolFact.PassGivenUp());
        pool.record(new PoolFact.Warned(
                "the pass did not settle, which is a fault in Berth; please report it with the journal"
                        + (names.isEmpty() ? "" : ". In quarantine until changed or cleared: " + Figures.some(names))));
        names.forEach(name -> pool.record(new WorkloadFact.Quarantined(name)));
        return !names.isEmpty();
    }

    private long countsFrom(Head.OpenPass pass) {
        return Math.max(pass.admittedSeq(), pool.givenUpSeq());
    }

    private List<String> suspects(Predicate<Instance> test) {
        return pool.workloads().stream()
                .filter(workload -> !workload.isFrozen() && workload.instances().anyMatch(test))
                .map(Workload::name)
                .toList();
    }
}
