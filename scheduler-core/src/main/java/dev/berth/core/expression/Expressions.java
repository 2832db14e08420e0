package dev.berth.core.expression;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;

/** Compiles each expression once, for all of a process's pools and restores. CEL is loaded only when a pool first uses one. */
public final class Expressions {
    private static final int KEPT = 10_000;

    private record Key(String source, Usage usage) {}

    private static final LoadingCache<Key, Expression> COMPILED = CacheBuilder.newBuilder()
            .maximumSize(KEPT)
            .build(CacheLoader.from(key -> CelCompiler.compile(key.source(), key.usage())));

    private final Recent<Key, Expression> compiled = new Recent<>();

    public Expression compile(String source, Usage usage) {
        return compiled.get(new Key(source, usage), KEPT, COMPILED::getUnchecked);
    }
}
