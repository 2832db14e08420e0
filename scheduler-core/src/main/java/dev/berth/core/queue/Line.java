package dev.berth.core.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.quota.Charge;
import dev.berth.core.rule.JobSize;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Waiting instances that differ only in their arrival. If the first cannot start, none can. */
public final class Line {
    /** The order in a lane. */
    static final Comparator<Line> ORDER = (a, b) -> {
        int order = Integer.compare(b.key.priority, a.key.priority);
        order = order != 0 ? order : Integer.compare(b.urgency(), a.urgency());
        order = order != 0 ? order : Double.compare(a.size, b.size);
        return order != 0 ? order : Ticket.ORDER.compare(a.head(), b.head());
    };

    /** Besides the shape, everything that the queue's order, quotas and holds see of an instance. */
    record Key(
            Shape shape,
            Charge charge,
            int priority,
            boolean displaced,
            boolean displacedService,
            boolean capsWaived,
            boolean mayDisplaceOthers,
            boolean holder,
            long limitMs,
            boolean bySize) {}

    /** An instance's place in line, as it was when it was filed. */
    record Ticket(Line line, Instance instance, long arrival, long sinceMs) {
        static final Comparator<Ticket> ORDER = (a, b) -> {
            int byUrgency = Integer.compare(b.line.urgency(), a.line.urgency());
            int byArrival = byUrgency != 0 ? byUrgency : Long.compare(a.arrival, b.arrival);
            return byArrival != 0 ? byArrival : Integer.compare(a.instance.number(), b.instance.number());
        };

        /** Of two of one user, whatever their sizes. */
        boolean isSeniorTo(Ticket other) {
            int byPriority = Integer.compare(line.key.priority, other.line.key.priority);
            return byPriority != 0 ? byPriority > 0 : ORDER.compare(this, other) < 0;
        }
    }

    final Key key;
    private final double size;

    private final NavigableSet<Ticket> tickets = new TreeSet<>(Ticket.ORDER);
    private final WaitingTimes times = new WaitingTimes();
    private @Nullable Ticket head;

    Line(Key key, Workload first) {
        this.key = key;
        this.size = !key.bySize ? 0 : key.holder ? -1 : JobSize.of(first);
    }

    public Instance first() {
        return head().instance;
    }

    public boolean isEmpty() {
        return head == null;
    }

    Ticket head() {
        return requireNonNull(head);
    }

    /** One that is tied to a node goes first, as its equals could go elsewhere; then one that just lost its place. */
    private int urgency() {
        return (key.shape.key.home() != null ? 2 : 0) + (key.displaced ? 1 : 0);
    }

    Shape shape() {
        return key.shape;
    }

    /** The least that a start from this line counts against a cap. */
    double cappedAmount(int dimension) {
        return key.capsWaived ? 0 : key.charge.portion().in(dimension);
    }

    long earliestMs() {
        return times.earliest();
    }

    /** The first in line that began to wait no later than this. */
    @Nullable
    Ticket firstWaitingSince(long timeMs) {
        return times.anySince(timeMs) ? Iterables.find(tickets, ticket -> ticket.sinceMs <= timeMs) : null;
    }

    void add(Ticket ticket) {
        tickets.add(ticket);
        times.add(ticket.sinceMs);
        head = tickets.first();
    }

    void remove(Ticket ticket) {
        tickets.remove(ticket);
        times.remove(ticket.sinceMs);
        head = tickets.isEmpty() ? null : tickets.first();
    }
}
