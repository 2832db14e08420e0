package dev.berth.streams;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.assignment.ApplicationState;
import org.apache.kafka.streams.processor.assignment.AssignmentConfigs;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment.AssignedTask;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsState;
import org.apache.kafka.streams.processor.assignment.ProcessId;
import org.apache.kafka.streams.processor.assignment.TaskAssignmentUtils;
import org.apache.kafka.streams.processor.assignment.TaskAssignor;
import org.apache.kafka.streams.processor.assignment.TaskInfo;
import org.apache.kafka.streams.processor.internals.assignment.DefaultKafkaStreamsState;
import org.apache.kafka.streams.processor.internals.assignment.DefaultTaskInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plays the cooperative protocol, with lags as Streams reports them. ChaosTest runs the real one. */
class SteadyAssignorTest {
    private static final int PARTITIONS = 6;
    private static final long FAR_BEHIND = 1_000_000;

    private final Map<TaskId, TaskInfo> tasks = IntStream.range(0, 2 * PARTITIONS)
            .mapToObj(i -> new TaskId(i / PARTITIONS, i % PARTITIONS))
            .collect(Collectors.toMap(
                    Function.identity(), id -> new DefaultTaskInfo(id, id.subtopology() == 1, Set.of(), Set.of())));
    private final List<Scheduler> schedulers = new ArrayList<>();
    private long started;
    private boolean probeAsked;

    private final class Scheduler {
        final ProcessId id = new ProcessId(new UUID(++started * 0x9E3779B97F4A7C15L, 0));
        final SortedSet<TaskId> active = new TreeSet<>();
        final SortedSet<TaskId> standby = new TreeSet<>();
        final Set<TaskId> caughtUp = new TreeSet<>();

        List<TaskId> deciding() {
            return active.stream().filter(task -> task.subtopology() == 1).toList();
        }

        KafkaStreamsState state() {
            Map<TaskId, Long> lags = new HashMap<>();
            tasks.keySet().forEach(task -> lags.put(task, caughtUp.contains(task) ? 0 : FAR_BEHIND));
            return new DefaultKafkaStreamsState(
                    id,
                    1,
                    Map.of(),
                    active,
                    standby,
                    new TreeMap<>(),
                    Optional.empty(),
                    Optional.of(lags),
                    Optional.empty());
        }
    }

    @Test
    void aNewSchedulerGetsItsPoolsOnlyOnceItsCopiesHaveCaughtUp() {
        Scheduler first = start();
        Scheduler second = start();

        assertThat(first.deciding()).hasSize(PARTITIONS);
        assertThat(second.active).as("its share of the decoding").hasSize(PARTITIONS / 2);
        assertThat(probeAsked).isTrue();

        catchUpAndProbe();

        assertThat(second.deciding()).hasSize(PARTITIONS / 2);
        assertThat(probeAsked).isFalse();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void poolsGoToTheirStandbysAndEvenOutWhateverComesAndGoes(long seed) {
        Random random = new Random(seed);
        start();
        for (int event = 0; event < 100; event++) {
            if (schedulers.size() == 1 || (schedulers.size() < 8 && random.nextBoolean())) {
                start();
            } else {
                loseOne(random);
            }
            for (int probes = 0; probeAsked && probes < PARTITIONS && random.nextInt(4) > 0; probes++) {
                catchUpAndProbe();
            }
        }
        for (int probes = 0; probeAsked && probes < PARTITIONS; probes++) {
            catchUpAndProbe();
        }

        assertThat(probeAsked).isFalse();
        var counts = schedulers.stream().mapToInt(it -> it.deciding().size()).summaryStatistics();
        assertThat(counts.getMax() - counts.getMin()).isLessThanOrEqualTo(1);
    }

    private void loseOne(Random random) {
        Scheduler lost = schedulers.remove(random.nextInt(schedulers.size()));
        Map<Scheduler, Set<TaskId>> had = new HashMap<>();
        schedulers.forEach(it -> had.put(it, Sets.union(it.active, it.standby).immutableCopy()));

        assertThat(rebalance()).isFalse();

        for (TaskId task : lost.deciding()) {
            assertThat(had).as("the heir of %s had a copy", task).anySatisfy((heir, copies) -> {
                assertThat(heir.active).contains(task);
                assertThat(copies).contains(task);
            });
        }
    }

    @CanIgnoreReturnValue
    private Scheduler start() {
        Scheduler added = new Scheduler();
        schedulers.add(added);
        settle();
        return added;
    }

    private void catchUpAndProbe() {
        schedulers.forEach(it -> it.caughtUp.addAll(it.standby));
        settle();
    }

    private void settle() {
        if (rebalance()) {
            assertThat(rebalance()).as("a third rebalance is needed").isFalse();
        }
        assertThat(schedulers).flatMap(it -> it.active).containsExactlyInAnyOrderElementsOf(tasks.keySet());
    }

    /** Says whether a task was revoked, so that another rebalance follows at once. */
    private boolean rebalance() {
        ApplicationState application = new Application(
                schedulers.stream().collect(Collectors.toMap(it -> it.id, Scheduler::state)),
                new AssignmentConfigs(10_000L, 2, 1, 60_000L, List.of()),
                tasks);
        TaskAssignor.TaskAssignment all = new SteadyAssignor().assign(application);
        assertThat(TaskAssignmentUtils.validateTaskAssignment(application, all))
                .isEqualTo(TaskAssignor.AssignmentError.NONE);
        probeAsked = all.assignment().stream()
                .anyMatch(it -> it.followupRebalanceDeadline().isPresent());

        Set<TaskId> owned =
                schedulers.stream().flatMap(it -> it.active.stream()).collect(Collectors.toSet());
        boolean revoked = false;
        for (KafkaStreamsAssignment given : all.assignment()) {
            Scheduler scheduler = schedulers.stream()
                    .filter(it -> it.id.equals(given.processId()))
                    .findAny()
                    .orElseThrow();
            Set<TaskId> ran = Set.copyOf(scheduler.active);
            scheduler.active.clear();
            scheduler.standby.clear();
            for (AssignedTask task : given.tasks().values()) {
                boolean active = task.type() == AssignedTask.Type.ACTIVE;
                boolean withheld = active && owned.contains(task.id()) && !ran.contains(task.id());
                revoked |= withheld;
                if (active && !withheld) {
                    scheduler.active.add(task.id());
                } else if (task.id().subtopology() == 1) {
                    scheduler.standby.add(task.id());
                }
            }
            // A copy that has changed its role seems far behind.
            scheduler.caughtUp.retainAll(scheduler.standby);
        }
        return revoked;
    }

    private record Application(
            Map<ProcessId, KafkaStreamsState> states,
            AssignmentConfigs assignmentConfigs,
            Map<TaskId, TaskInfo> allTasks)
            implements ApplicationState {
        @Override
        public Map<ProcessId, KafkaStreamsState> kafkaStreamsStates(boolean withLags) {
            return states;
        }
    }
}
