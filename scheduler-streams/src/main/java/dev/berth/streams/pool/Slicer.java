package dev.berth.streams.pool;

import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.model.Input;

/** Decides the next slice of an input's pass, opening the pass if need be. */
@FunctionalInterface
public interface Slicer {
    Slice next(Engine engine, Input input, long nowMs);

    static Slicer ofWork(int work) {
        return (engine, input, nowMs) ->
                engine.head().open() == null ? engine.begin(input, nowMs, work) : engine.resume(input, work);
    }
}
