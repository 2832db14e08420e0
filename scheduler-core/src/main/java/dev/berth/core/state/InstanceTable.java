package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.entity.InstanceState.Stage;
import dev.berth.core.entity.RoleState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload's instances by number, with the counts and indexes that spare a walk over them. A {@link Workload} is one
 * rather than has one, since a pool may have a million workloads.
 */
public abstract sealed class InstanceTable permits Workload {
    private final List<@Nullable Instance> instances = new ArrayList<>(1);
    private final Numbers placed = new Numbers();
    private final Numbers waiting = new Numbers();
    /** The numbers that a new instance may not take. */
    private final Numbers taken = new Numbers();

    private final Numbers lingering = new Numbers();
    private final Numbers stopping = new Numbers();
    private int records;
    private int placedCount;
    private int waitingCount;
    private int finishedCount;
    private int displacedCount;
    private int givenUpCount;
    private int unavailableCount;
    private int trialCount;
    private int trialOrUnavailableCount;
    private int unsettledCount;
    private int retryCount;
    private int hostedCount;
    private int strandedCount;
    private @Nullable Map<Node, Integer> placedOn;
    private @Nullable Map<String, NavigableSet<Instance>> byHome;

    /** Under {@code maxSurge}, by the number of the instance that each replaces. */
    private @Nullable NavigableMap<Integer, Instance> successors;

    abstract boolean isJob();

    abstract boolean isTied();

    public @Nullable Instance instance(int number) {
        return number >= 0 && number < instances.size() ? instances.get(number) : null;
    }

    public Stream<Instance> instances() {
        return instances.stream().filter(Objects::nonNull);
    }

    /** As {@link #instances}, without the cost of a stream. */
    void forEachInstance(Consumer<Instance> action) {
        for (int number = 0; number < instances.size(); number++) {
            Instance instance = instances.get(number);
            if (instance != null) {
                action.accept(instance);
            }
        }
    }

    public boolean hasInstances() {
        return records > 0;
    }

    /** In the order of their numbers. */
    public Iterable<Instance> placed() {
        return placedCount == 0 ? List.of() : () -> new Numbered(placed);
    }

    public Iterable<Instance> waiting() {
        return () -> new Numbered(waiting);
    }

    /** The placed or the waiting instances, from the highest number down. */
    public Iterator<Instance> highestFirst(Stage stage) {
        Numbers numbers = stage == Stage.PLACED ? placed : waiting;
        return new AbstractIterator<>() {
            private int below = Integer.MAX_VALUE;

            @Override
            protected @Nullable Instance computeNext() {
                below = numbers.highestBelow(below);
                return below < 0 ? endOfData() : instances.get(below);
            }
        };
    }

    public int placedCount() {
        return placedCount;
    }

    public int waitingCount() {
        return waitingCount;
    }

    public int displacedCount() {
        return displacedCount;
    }

    public int finishedCount() {
        return isJob() ? finishedCount : 0;
    }

    /** With those that timed out or were cancelled. */
    public int givenUpCount() {
        return isJob() ? givenUpCount : 0;
    }

    public int unavailableCount() {
        return unavailableCount;
    }

    public int trialCount() {
        return trialCount;
    }

    public int trialOrUnavailableCount() {
        return trialOrUnavailableCount;
    }

    /** Whether any instance {@link Instance#isUnsettled}. */
    public boolean anyUnsettled() {
        return unsettledCount > 0;
    }

    public boolean anyAwaitsRetry() {
        return retryCount > 0;
    }

    /** Those that count against its group and its counters. */
    int chargedCount() {
        return placedCount + strandedCount;
    }

    int hostedCount() {
        return hostedCount;
    }

    public Iterable<Instance> lingering() {
        return lingering.isEmpty() ? List.of() : () -> new Numbered(lingering);
    }

    public boolean anyStopping() {
        return !stopping.isEmpty();
    }

    public @Nullable Instance lastStopping() {
        return instance(stopping.highestBelow(Integer.MAX_VALUE));
    }

    public int wanted() {
        return placedCount + waitingCount;
    }

    public int lowestFreeNumber() {
        return taken.lowestAbsent();
    }

    /** Passes over those that a copy may still have. */
    public int lowestUnusedNumber() {
        int number = taken.lowestAbsent();
        while (taken.lowestFrom(number) == number || lingering.lowestFrom(number) == number) {
            number++;
        }
        return number;
    }

    public Collection<Instance> successors() {
        return successors == null ? List.of() : successors.values();
    }

    public int successorCount() {
        return successors == null ? 0 : successors.size();
    }

    @Nullable
    Instance successorOf(int number) {
        return successors == null ? null : successors.get(number);
    }

    /** How many instances each node has, in no order that may be relied on. Kept up only once asked for. */
    public Map<Node, Integer> placedOn() {
        if (placedOn == null) {
            Map<Node, Integer> counts = new LinkedHashMap<>();
            placed().forEach(instance -> counts.merge(instance.node(), 1, Integer::sum));
            placedOn = counts;
        }
        return placedOn;
    }

    /** The instances that wait, are placed or have finished, by their node's name or else the empty one. Kept up only once asked for. */
    public Map<String, NavigableSet<Instance>> byHome() {
        if (byHome == null) {
            Map<String, NavigableSet<Instance>> homes = new HashMap<>();
            instances().forEach(instance -> file(homes, instance, 1));
            byHome = homes;
        }
        return byHome;
    }

    private static void file(Map<String, NavigableSet<Instance>> homes, Instance instance, int sign) {
        if (instance.state.seat().stage() != Stage.IDLE) {
            NavigableSet<Instance> there =
                    homes.computeIfAbsent(instance.home(), home -> new TreeSet<>(Instance.STABLE_ORDER));
            if (sign > 0) {
                there.add(instance);
            } else if (there.remove(instance) && there.isEmpty()) {
                homes.remove(instance.home());
            }
        }
    }

    /** Counts the instance as it is now, or with a {@code sign} of -1 stops counting it. */
    void count(Instance instance, int sign) {
        int number = instance.number();
        while (instances.size() <= number) {
            instances.add(null);
        }
        instances.set(number, sign > 0 ? instance : null);
        records += sign;
        lingering.set(number, sign > 0 && instance.lingers());
        stopping.set(number, sign > 0 && instance.isStopping());
        boolean unavailable = instance.isUnavailable();
        unavailableCount += unavailable ? sign : 0;
        boolean onTrial = instance.holdsUpRollout();
        trialCount += onTrial ? sign : 0;
        trialOrUnavailableCount += unavailable || onTrial ? sign : 0;
        unsettledCount += instance.isUnsettled() ? sign : 0;
        retryCount += instance.awaitsRetry() ? sign : 0;
        hostedCount += instance.occupiesHost() ? sign : 0;
        strandedCount += instance.isStranded() ? sign : 0;
        if (byHome != null) {
            file(byHome, instance, sign);
        }
        if (instance.isSuccessor()) {
            successors = successors == null ? new TreeMap<>() : successors;
            successors.compute(
                    requireNonNull(instance.state.past().replaces()), (old, known) -> sign > 0 ? instance : null);
        }
        taken.set(number, sign > 0 && keepsNumber(instance.state));
        switch (instance.state.seat().stage()) {
            case PLACED -> {
                placed.set(number, sign > 0);
                placedCount += sign;
                if (placedOn != null) {
                    placedOn.merge(instance.node(), sign, (a, b) -> a + b == 0 ? null : a + b);
                }
            }
            case WAITING -> {
                waiting.set(number, sign > 0);
                waitingCount += sign;
                displacedCount += instance.state.copy() != null ? sign : 0;
            }
            case FINISHED -> finishedCount += sign;
            case GIVEN_UP, TIMED_OUT, CANCELLED -> givenUpCount += sign;
            case IDLE -> {}
        }
    }

    /** After a change of the workload's kind, or of how it counts its instances. */
    void recountNumbers() {
        instances().forEach(instance -> taken.set(instance.number(), keepsNumber(instance.state)));
    }

    /** A number that is asked for again while its old copy stops waits for that. A tied one would seem to move, so it is not reused. */
    private boolean keepsNumber(InstanceState instance) {
        Stage stage = instance.seat().stage();
        return stage == Stage.PLACED
                || stage == Stage.WAITING
                || instance.role().step() == RoleState.Step.STRAY
                || (stage != Stage.IDLE && isJob())
                || (isTied() && (instance.copy() != null || instance.stoppingCopy() != null));
    }

    private final class Numbered implements Iterator<Instance> {
        private final Numbers numbers;
        private int from;

        Numbered(Numbers numbers) {
            this.numbers = numbers;
        }

        @Override
        public boolean hasNext() {
            int next = numbers.lowestFrom(from);
            from = Math.max(from, next);
            return next >= 0;
        }

        @Override
        public Instance next() {
            int number = numbers.lowestFrom(from);
            from = number + 1;
            return requireNonNull(instances.get(number));
        }
    }
}
