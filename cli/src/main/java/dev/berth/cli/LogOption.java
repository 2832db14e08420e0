package dev.berth.cli;

import picocli.CommandLine.Option;

/** The log of a command that runs for long. It goes to standard error. */
final class LogOption {
    private static final String SETTING = "org.slf4j.simpleLogger.";

    @Option(
            names = {"-v", "--verbose"},
            order = 90,
            description = "Log what Kafka and the other libraries say too.")
    boolean verbose;

    /** Call this before anything logs, since a logger reads its level once. A level set with -D stays. */
    void turnOn() {
        System.getProperties().putIfAbsent(SETTING + "log.dev.berth", "info");
        if (verbose) {
            System.getProperties().putIfAbsent(SETTING + "defaultLogLevel", "info");
        }
    }
}
