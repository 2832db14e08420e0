package dev.berth.replay.journal;

import dev.berth.core.engine.Engine;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pool as its journal leaves it, with what its reader should be told about that journal. */
public record FoldedPool(String name, Engine engine, List<String> notes) {
    public static FoldedPool of(Journal journal, @Nullable String pool) {
        return at(journal, pool, Moment.END);
    }

    /**
     * Folds the whole history, and shows the observer each pass.
     *
     * @param pool as for {@link Reading}
     */
    public static FoldedPool of(Journal journal, @Nullable String pool, Consumer<Pass> observer) {
        return fold(journal, pool, Moment.END, observer);
    }

    public static FoldedPool at(Journal journal, @Nullable String pool, Moment moment) {
        return fold(journal, pool, moment, pass -> {});
    }

    private static FoldedPool fold(Journal journal, @Nullable String pool, Moment until, Consumer<Pass> observer) {
        Engine engine = Engine.empty();
        Reading reading = Reading.of(journal, pool, until, pass -> {
            pass.foldInto(engine);
            observer.accept(pass);
        });
        return new FoldedPool(reading.pool(), engine, reading.notes());
    }
}
