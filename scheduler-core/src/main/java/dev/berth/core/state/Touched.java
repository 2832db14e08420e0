package dev.berth.core.state;

import static java.util.Objects.requireNonNull;

import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A set in the order of adding that costs next to nothing while it is empty or small, as those of most commits are. */
public final class Touched<T> extends AbstractSet<T> {
    private static final int SEARCHED = 8;

    private @Nullable T first;
    private @Nullable ArrayList<T> rest;
    private @Nullable Set<T> index;
    private int size;

    @Override
    public boolean add(T item) {
        if (index != null ? !index.add(item) : contains(item)) {
            return false;
        }
        if (size++ == 0) {
            first = item;
            return true;
        }
        rest = rest != null ? rest : new ArrayList<>(2);
        rest.add(item);
        if (index == null && size > SEARCHED) {
            index = new HashSet<>(this);
        }
        return true;
    }

    @Override
    public boolean contains(@Nullable Object item) {
        return index != null
                ? index.contains(item)
                : first != null && (first.equals(item) || (rest != null && rest.contains(item)));
    }

    @Override
    public void clear() {
        if (size > 0) {
            first = null;
            rest = null;
            index = null;
            size = 0;
        }
    }

    public T get(int position) {
        return position == 0 ? requireNonNull(first) : requireNonNull(rest).get(position - 1);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isEmpty() {
        return size == 0;
    }

    public boolean any(Predicate<T> test) {
        for (int i = 0; i < size; i++) {
            if (test.test(get(i))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Iterator<T> iterator() {
        return new Cursor();
    }

    @Override
    public void forEach(Consumer<? super T> action) {
        for (int i = 0; i < size; i++) {
            action.accept(get(i));
        }
    }

    private final class Cursor implements Iterator<T> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size;
        }

        @Override
        public T next() {
            return get(next++);
        }
    }
}
