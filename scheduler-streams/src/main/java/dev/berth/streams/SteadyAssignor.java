package dev.berth.streams;

import static java.util.Comparator.comparing;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.assignment.ApplicationState;
import org.apache.kafka.streams.processor.assignment.AssignmentConfigs;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsAssignment.AssignedTask;
import org.apache.kafka.streams.processor.assignment.KafkaStreamsState;
import org.apache.kafka.streams.processor.assignment.TaskAssignor;
import org.apache.kafka.streams.processor.assignment.TaskInfo;

/**
 * Leaves each task where it is, unless its scheduler is gone or a move to a copy that has caught up evens the load.
 *
 * <p>Kafka's own assignor deals all tasks anew by their reported lags. A task that has just changed its role reports no
 * offsets for its in-memory stores, so it seems far behind and is sent back, in rebalance after rebalance.
 */
public final class SteadyAssignor implements TaskAssignor {
    @Override
    public TaskAssignment assign(ApplicationState application) {
        return new Deal(application).assignment();
    }

    private enum Readiness {
        CAUGHT_UP,
        HAS_A_COPY,
        COLD
    }

    private static final class Member {
        final KafkaStreamsState before;
        final List<TaskInfo> active = new ArrayList<>();
        final Set<TaskId> standby = new HashSet<>();

        Member(KafkaStreamsState before) {
            this.before = before;
        }

        /** Decoding and deciding are shared out apart. */
        List<TaskInfo> running(boolean stateful) {
            return active.stream().filter(task -> task.isStateful() == stateful).toList();
        }

        double load(boolean stateful, int more) {
            return (double) (running(stateful).size() + more) / before.numProcessingThreads();
        }

        KafkaStreamsAssignment assignment() {
            Set<AssignedTask> tasks = new HashSet<>();
            active.forEach(task -> tasks.add(new AssignedTask(task.id(), AssignedTask.Type.ACTIVE)));
            standby.forEach(id -> tasks.add(new AssignedTask(id, AssignedTask.Type.STANDBY)));
            return KafkaStreamsAssignment.of(before.processId(), tasks);
        }
    }

    private static final class Deal {
        private final AssignmentConfigs configs;
        private final List<Member> members;
        private final List<TaskInfo> tasks;
        private boolean uneven;

        Deal(ApplicationState application) {
            configs = application.assignmentConfigs();
            members = application.kafkaStreamsStates(true).values().stream()
                    .sorted(comparing(KafkaStreamsState::processId))
                    .map(Member::new)
                    .toList();
            tasks = application.allTasks().values().stream()
                    .sorted(comparing(TaskInfo::id))
                    .toList();
        }

        TaskAssignment assignment() {
            // A move takes two rebalances, and its task has no owner in the second. That one moves nothing, so it is
            // the last.
            boolean mayMove = !keepAndAdopt();
            even(false, mayMove);
            even(true, mayMove);
            tasks.stream().filter(TaskInfo::isStateful).forEach(this::addStandbys);

            List<KafkaStreamsAssignment> all =
                    new ArrayList<>(members.stream().map(Member::assignment).toList());
            if (uneven) {
                all.set(
                        0,
                        all.get(0)
                                .withFollowupRebalance(Instant.now().plusMillis(configs.probingRebalanceIntervalMs())));
            }
            return new TaskAssignment(all);
        }

        /** Says whether any task had no owner. */
        private boolean keepAndAdopt() {
            List<TaskInfo> orphans = new ArrayList<>();
            for (TaskInfo task : tasks) {
                members.stream()
                        .filter(member -> member.before.previousActiveTasks().contains(task.id()))
                        .findFirst()
                        .ifPresentOrElse(owner -> owner.active.add(task), () -> orphans.add(task));
            }
            // Those that few are ready for go first, while these few still have room.
            orphans.sort(comparing(task -> members.stream()
                    .filter(member -> readiness(member, task) == Readiness.CAUGHT_UP)
                    .count()));
            for (TaskInfo task : orphans) {
                Collections.min(
                                members,
                                readiestFor(task).thenComparingDouble(member -> member.load(task.isStateful(), 1)))
                        .active
                        .add(task);
            }
            return !orphans.isEmpty();
        }

        /** What cannot move yet is counted as moved while the rest is planned, and its new home warms a copy up. */
        private void even(boolean stateful, boolean mayMove) {
            List<Runnable> takenBack = new ArrayList<>();
            int warmUpsLeft = configs.maxWarmupReplicas();
            while (true) {
                Member from = Collections.max(members, comparing(member -> member.load(stateful, 0)));
                Member to = Collections.min(members, comparing(member -> member.load(stateful, 1)));
                if (from.load(stateful, 0) <= to.load(stateful, 1)) {
                    break;
                }
                TaskInfo task = Collections.min(from.running(stateful), comparing(it -> readiness(to, it)));
                move(task, from, to);
                if (!mayMove || readiness(to, task) != Readiness.CAUGHT_UP) {
                    takenBack.add(0, () -> move(task, to, from));
                    if (stateful && warmUpsLeft-- > 0) {
                        to.standby.add(task.id());
                    }
                }
            }
            takenBack.forEach(Runnable::run);
            uneven |= !takenBack.isEmpty();
        }

        private static void move(TaskInfo task, Member from, Member to) {
            from.active.remove(task);
            to.active.add(task);
        }

        /** A copy that warms up does not count, or the one that could take over would be dropped for it. */
        private void addStandbys(TaskInfo task) {
            members.stream()
                    .filter(member -> !member.active.contains(task))
                    .sorted(comparing((Member member) -> !hadCopy(member, task))
                            .thenComparing(readiestFor(task))
                            .thenComparingInt(member -> member.standby.size()))
                    .limit(configs.numStandbyReplicas())
                    .forEach(member -> member.standby.add(task.id()));
        }

        private Comparator<Member> readiestFor(TaskInfo task) {
            return comparing(member -> readiness(member, task));
        }

        private Readiness readiness(Member member, TaskInfo task) {
            // A lag below 0 is one that is not known, or that of the owner.
            long lag = task.isStateful() ? member.before.lagFor(task.id()) : 0;
            if (lag >= 0 && lag <= configs.acceptableRecoveryLag()) {
                return Readiness.CAUGHT_UP;
            }
            return hadCopy(member, task) ? Readiness.HAS_A_COPY : Readiness.COLD;
        }

        private static boolean hadCopy(Member member, TaskInfo task) {
            return member.before.previousStandbyTasks().contains(task.id())
                    || member.before.previousActiveTasks().contains(task.id());
        }
    }
}
