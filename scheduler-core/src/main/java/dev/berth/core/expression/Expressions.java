package dev.berth.core.expression;

/** Compiles each expression once. CEL is loaded only when a pool first uses one. */
public final class Expressions {
    private static final int KEPT = 10_000;

    private record Key(String source, Usage usage) {}

    private final Recent<Key, Expression> compiled = new Recent<>();

    public Expression compile(String source, Usage usage) {
        return compiled.get(new Key(source, usage), KEPT, key -> CelCompiler.compile(source, usage));
    }
}
