package dev.berth.core.duty;

import dev.berth.core.state.Touched;
import dev.berth.core.state.Workload;
import java.util.Collection;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Things to look at, in an order that does not change while they wait. */
public final class Agenda<T> {
    /** A map, so that a new object takes the place of a gone one that sorts the same. */
    private final NavigableMap<T, T> items;

    public Agenda(Comparator<T> order) {
        items = new TreeMap<>(order);
    }

    public static Agenda<Workload> ofWorkloads() {
        return new Agenda<>(Workload.STABLE_ORDER);
    }

    public void add(T item) {
        items.put(item, item);
    }

    public void addIf(Touched<T> candidates, Predicate<T> test) {
        for (int i = 0; i < candidates.size(); i++) {
            if (test.test(candidates.get(i))) {
                add(candidates.get(i));
            }
        }
    }

    public void addIf(Collection<T> candidates, Predicate<T> test) {
        if (!candidates.isEmpty()) {
            for (T item : candidates) {
                if (test.test(item)) {
                    add(item);
                }
            }
        }
    }

    /** Works on the first item, which stays on the agenda for as long as the work says that it did something. */
    public boolean step(Predicate<T> work) {
        if (items.isEmpty()) {
            return false;
        }
        if (!work.test(items.firstEntry().getValue())) {
            items.pollFirstEntry();
        }
        return true;
    }
}
