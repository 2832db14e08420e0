package dev.berth.benchmarks;

import org.openjdk.jmh.annotations.Fork;

/** The JVM for JMH's benchmarks. While a heap grows, page faults make iterations differ several times over. */
@Fork(
        value = 1,
        jvmArgsAppend = {
            "-XX:+UseParallelGC",
            "-Xms2g",
            "-XX:+AlwaysPreTouch",
            "-XX:+IgnoreUnrecognizedVMOptions",
            "-XX:+UseTransparentHugePages"
        })
public abstract class EngineBenchmark {}
