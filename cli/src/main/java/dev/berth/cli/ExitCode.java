package dev.berth.cli;

enum ExitCode {
    DONE(0),
    /** An expectation failed, a step was refused unexpectedly, or a replay differs. */
    FINDING(1),
    /** Bad usage or an unreadable file. */
    USAGE(2),
    /** Kafka, the registry or the scheduler failed. */
    UNAVAILABLE(3);

    private final int code;

    ExitCode(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }
}
