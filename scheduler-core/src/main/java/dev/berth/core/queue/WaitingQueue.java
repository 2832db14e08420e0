package dev.berth.core.queue;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultimap;
import com.google.common.collect.TreeMultiset;
import dev.berth.core.duty.Duty;
import dev.berth.core.model.InstanceId;
import dev.berth.core.placement.RoomFinder;
import dev.berth.core.rule.JobSize;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Neighbours;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The waiting instances in lines and shapes. A shape sleeps until a change could help it, and its lines are parked meanwhile. */
final class WaitingQueue {
    private final Pool pool;
    private final Map<Instance, Line.Ticket> tickets = new HashMap<>();
    private final Map<Shape.Key, Shape> shapes = new LinkedHashMap<>();
    private final Map<Line.Key, Line> lines = new HashMap<>();
    private final SetMultimap<Workload, Shape> ownShapes = LinkedHashMultimap.create();
    private final FarReaching farReaching = new FarReaching();

    private final Sleepers sleepers = new Sleepers();
    private final Set<Shape> unsettled = new LinkedHashSet<>();
    private final SortedMultiset<Integer> priorities = TreeMultiset.create();
    private final WaitingTimes times = new WaitingTimes();

    /** Those that go by size, by when they began to wait. */
    private final TreeMultimap<Long, Instance> ageing =
            TreeMultimap.create(Comparator.naturalOrder(), Instance.STABLE_ORDER);

    private final NeedsFirst needsFirst;
    private final Dependents dependents;
    private final Lanes lanes = new Lanes();
    private final Lanes parked = new Lanes();
    private final RoomFinder rooms;

    /** The only one that waits, while it is not filed. Most start at once, and never need a line. */
    private @Nullable Instance lone;

    WaitingQueue(Pool pool, RoomFinder rooms) {
        this.pool = pool;
        this.rooms = rooms;
        this.needsFirst = new NeedsFirst(pool);
        this.dependents = new Dependents(pool, times, needsFirst);
    }

    /** The lines that are worth a try. */
    Lanes lanes() {
        return lanes;
    }

    /** Those that no node takes for now. */
    Lanes parked() {
        return parked;
    }

    WaitingTimes times() {
        return times;
    }

    boolean isEmpty() {
        return tickets.isEmpty();
    }

    int highestPriority() {
        return priorities.isEmpty()
                ? Integer.MIN_VALUE
                : priorities.elementSet().last();
    }

    Line.@Nullable Ticket ticket(Instance instance) {
        return tickets.get(instance);
    }

    /** For a workload that {@link Shape#standsAlone}. */
    List<Line> linesOf(Workload workload) {
        List<Line> own = new ArrayList<>(1);
        ownShapes.get(workload).forEach(shape -> own.addAll(shape.lines));
        own.sort(Line.ORDER);
        return own;
    }

    /** The only one that waits, if nothing but a node can stand in its way. Until {@link #fileLone} the queue counts as empty. */
    @Nullable
    Instance lone() {
        return lone;
    }

    void fileLone() {
        if (lone != null && isQueued(lone)) {
            file(lone);
        }
        lone = null;
    }

    NeedsFirst needsFirst() {
        return needsFirst;
    }

    /** Put off until the queue is served, so that a graph is walked once and not for each of its jobs. */
    void catchUp() {
        for (Workload leader : needsFirst.catchUp()) {
            refile(ImmutableList.copyOf(leader.waiting()));
        }
    }

    void notice(Changes changes) {
        needsFirst.notice(changes);
        if (tickets.isEmpty()
                && !changes.hold()
                && !changes.neighbours().any()
                && changes.instances().size() <= 1) {
            Instance touched =
                    changes.instances().isEmpty() ? null : changes.instances().get(0);
            Instance queued = touched != null && isQueued(touched) ? touched : null;
            boolean othersWait = lone != null && lone != touched;
            if (queued == null || (!othersWait && needsOnlyNode(queued))) {
                lone = othersWait ? lone : queued;
                return;
            }
        }
        Set<Instance> refiled = changes.instances();
        if (lone != null) {
            refiled = new LinkedHashSet<>(refiled);
            refiled.add(lone);
            lone = null;
        }
        if (changes.hold() || changes.neighbours().any()) {
            refiled = new LinkedHashSet<>(refiled);
            noticeHold(changes, refiled);
            noticeNeighbours(changes, refiled);
        }
        refile(refiled);
        for (Workload workload : changes.shifted()) {
            // Another value of the label may be open to it now.
            if (workload.spec().within() != null) {
                ownShapes.get(workload).forEach(this::forgetNodes);
            }
        }
        if (!changes.freed().isEmpty()) {
            sleepers.helpedBy(changes).forEach(this::unpark);
        }
    }

    /** All out before any goes back in, so that a redefined workload's old shapes are gone by then. */
    private void refile(Collection<Instance> instances) {
        instances.forEach(this::unfile);
        for (Instance instance : instances) {
            if (isQueued(instance) && (isHolder(instance) || !dependents.add(instance))) {
                file(instance);
            }
        }
    }

    private static boolean isQueued(Instance instance) {
        return instance.isWaiting() && instance.workload().isQueued();
    }

    private boolean needsOnlyNode(Instance instance) {
        return pool.holds().isEmpty()
                && pool.policy().groups().isEmpty()
                && !Shape.standsAlone(pool, instance.workload())
                && instance.workload().spec().counters().thousandths().isEmpty();
    }

    private void noticeHold(Changes changes, Set<Instance> refiled) {
        for (InstanceId id : changes.holders()) {
            Workload workload = pool.workload(id.workload());
            Instance holder = pool.instance(id);
            if (workload != null && workload.spec().gang()) {
                Iterables.addAll(refiled, workload.waiting());
            } else if (holder != null) {
                refiled.add(holder);
            }
        }
    }

    private boolean isHolder(Instance instance) {
        return pool.holds().keptFor(instance) != null;
    }

    private void noticeNeighbours(Changes changes, Set<Instance> refiled) {
        dependents.wake(changes, refiled);
        Neighbours neighbours = changes.neighbours();
        for (Workload neighbour :
                Iterables.concat(neighbours.relinked(), neighbours.dependents(), neighbours.rivals())) {
            if (neighbour.waitingCount() > 0) {
                if (neighbours.relinked().contains(neighbour)
                        && ownShapes.containsKey(neighbour) != Shape.standsAlone(pool, neighbour)) {
                    neighbour.waiting().forEach(refiled::add);
                }
                ownShapes.get(neighbour).forEach(this::forgetNodes);
                ownShapes.get(neighbour).forEach(shape -> farReaching.addIfItIs(shape, neighbour));
            }
        }
        farReaching.toReconsider().forEach(this::forgetNodes);
    }

    private void forgetNodes(Shape shape) {
        shape.open.reset();
        shape.onceJobsEnd.reset();
        unsettled.add(shape);
        unpark(shape);
    }

    private void unpark(Shape shape) {
        if (!shape.parked.isEmpty()) {
            for (Line line : shape.parked) {
                parked.remove(line);
                lanes.add(line);
            }
            shape.parked.clear();
            sleepers.remove(shape);
        }
    }

    private void leaveLanes(Line line) {
        (line.shape().parked.remove(line) ? parked : lanes).remove(line);
    }

    void unparkAll() {
        shapes.values().forEach(this::unpark);
    }

    void park(Line line) {
        if (line.shape().parked.add(line)) {
            lanes.remove(line);
            parked.add(line);
            sleepers.add(line.shape());
        }
    }

    /** Files some that have waited too long to go by size anew. False if there are none. */
    boolean ageSome() {
        if (ageing.isEmpty() || ageing.keySet().first() > JobSize.agedSinceMs(pool)) {
            return false;
        }
        refile(ImmutableList.copyOf(Iterables.limit(ageing.get(ageing.keySet().first()), Duty.BATCH)));
        return true;
    }

    /** Scans the nodes for one shape that has not done so yet, so that no single step has to do it for all. */
    boolean settleOne() {
        if (unsettled.isEmpty()) {
            return false;
        }
        Shape shape = unsettled.iterator().next();
        unsettled.remove(shape);
        shape.fits(pool.holds().slots());
        return true;
    }

    private void file(Instance instance) {
        Workload workload = instance.workload();
        Shape shape = shapes.computeIfAbsent(Shape.Key.of(pool, instance), key -> newShape(key, workload));
        boolean displaced = instance.isDisplaced();
        Line line = lines.computeIfAbsent(
                new Line.Key(
                        shape,
                        workload.charge(),
                        workload.priority(),
                        displaced,
                        displaced && !workload.isJob(),
                        instance.capsWaived(),
                        instance.mayDisplaceOthers(),
                        isHolder(instance),
                        workload.limitMs(),
                        JobSize.orders(pool, instance)),
                key -> new Line(key, workload));
        Line.Ticket ticket = new Line.Ticket(line, instance, instance.arrival(), instance.waitsSinceMs());
        tickets.put(instance, ticket);
        times.add(ticket.sinceMs());
        if (line.key.bySize()) {
            ageing.put(ticket.sinceMs(), instance);
        }
        if (line.isEmpty()) {
            count(line, 1);
            shape.lines.add(line);
        } else {
            leaveLanes(line);
        }
        line.add(ticket);
        lanes.add(line);
    }

    private Shape newShape(Shape.Key key, Workload workload) {
        Shape shape = new Shape(pool, rooms, key, workload.demand());
        if (key.owner() != null) {
            ownShapes.put(workload, shape);
        }
        farReaching.addIfItIs(shape, workload);
        unsettled.add(shape);
        return shape;
    }

    private void unfile(Instance instance) {
        Line.Ticket ticket = tickets.remove(instance);
        if (ticket == null) {
            dependents.remove(instance);
            return;
        }
        Line line = ticket.line();
        Shape shape = line.shape();
        leaveLanes(line);
        if (shape.parked.isEmpty()) {
            sleepers.remove(shape);
        }
        times.remove(ticket.sinceMs());
        if (line.key.bySize()) {
            ageing.remove(ticket.sinceMs(), instance);
        }
        line.remove(ticket);
        if (!line.isEmpty()) {
            lanes.add(line);
            return;
        }
        count(line, -1);
        lines.remove(line.key);
        shape.lines.remove(line);
        if (shape.lines.isEmpty()) {
            shapes.remove(shape.key);
            ownShapes.remove(shape.key.owner(), shape);

            unsettled.remove(shape);
            farReaching.remove(shape);
        }
    }

    private void count(Line line, int sign) {
        priorities.setCount(line.key.priority(), priorities.count(line.key.priority()) + sign);
    }
}
