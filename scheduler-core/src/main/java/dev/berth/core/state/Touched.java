package dev.berth.core.state;

import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A set in the order of adding that costs next to nothing while it is empty or small, as those of most commits are. */
public final class Touched<T> extends AbstractSet<T> {
    private static final int SEARCHED = 8;

    private final ArrayList<T> items = new ArrayList<>(0);
    private @Nullable Set<T> index;

    @Override
    public boolean add(T item) {
        if (index != null ? !index.add(item) : items.contains(item)) {
            return false;
        }
        items.add(item);
        if (index == null && items.size() > SEARCHED) {
            index = new HashSet<>(items);
        }
        return true;
    }

    @Override
    public boolean contains(@Nullable Object item) {
        return index != null ? index.contains(item) : items.contains(item);
    }

    public T get(int position) {
        return items.get(position);
    }

    @Override
    public int size() {
        return items.size();
    }

    @Override
    public boolean isEmpty() {
        return items.isEmpty();
    }

    @Override
    public Iterator<T> iterator() {
        return items.isEmpty() ? Collections.emptyIterator() : new Cursor();
    }

    @Override
    public void forEach(Consumer<? super T> action) {
        for (int i = 0; i < items.size(); i++) {
            action.accept(items.get(i));
        }
    }

    private final class Cursor implements Iterator<T> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < items.size();
        }

        @Override
        public T next() {
            return items.get(next++);
        }
    }
}
