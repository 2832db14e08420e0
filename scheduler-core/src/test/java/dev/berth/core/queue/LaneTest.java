package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Demand;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The random histories' lanes are too short for a walk to pass over much. */
class LaneTest {
    private final Pool pool = new Pool();
    private final WaitingQueue queue = new WaitingQueue(pool, new RoomFinder(pool.nodes()));
    private final List<Instance> waiting = new ArrayList<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {0, 1, 2, 3})
    void aWalkGivesEveryLineThatIsSmallEnoughInOrderAndFewOthers(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < 600; i++) {
            // With an even seed, few demands are within another, and so sizes are merged.
            long cpu = random.nextLong(1, 10_000);
            arrive("w" + i, cpu, seed % 2 == 0 ? 10_000 - cpu : random.nextLong(10_000), random.nextInt(3));
            if (i > 10 && random.nextInt(3) == 0) {
                Instance leaving = waiting.remove(random.nextInt(waiting.size()));
                pool.record(new InstanceFact.Withdrawn(leaving.id()));
            }
            queue.notice(Changes.of(pool.commit(), pool));
            queue.fileLone();

            Demand room = waiting.get(random.nextInt(waiting.size())).workload().demand();
            Predicate<Line> fits = line -> line.shape().demand.isWithin(room);
            List<Line> plain = waiting.stream()
                    .map(instance -> requireNonNull(queue.ticket(instance)).line())
                    .distinct()
                    .filter(fits)
                    .sorted(Line.ORDER)
                    .toList();
            Stretch.Era era = Stretch.Era.of(null, i + 1);
            for (int again = 0; again < 2; again++) {
                List<Line> given = new ArrayList<>();
                requireNonNull(Iterables.getOnlyElement(
                                queue.lanes().of(pool.ledger().tree().root())))
                        .byArrival()
                        .walk(
                                stretch -> stretch.anySize(size -> size.demand().isWithin(room)),
                                era,
                                line -> !given.add(line));
                assertThat(given.stream().filter(fits).toList())
                        .as("seed %d, step %d", seed, i)
                        .isEqualTo(plain);
                assertThat(given.size()).as("seed %d, step %d", seed, i).isLessThanOrEqualTo(plain.size() + 1);
            }
        }
    }

    private void arrive(String name, long cpu, long memory, int priority) {
        WorkloadSpec spec = WorkloadSpec.named(name)
                .demand(new Amounts(Map.of("cpu", cpu, "memory", memory)))
                .priority(priority)
                .build();
        pool.record(new WorkloadFact.WorkloadSet(spec, WorkloadStatus.ACTIVE));
        pool.record(new InstanceFact.Asked(new InstanceId(name, 0), null));
        waiting.add(requireNonNull(pool.instance(new InstanceId(name, 0))));
    }
}
