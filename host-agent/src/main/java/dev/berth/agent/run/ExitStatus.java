package dev.berth.agent.run;

import java.util.List;
import java.util.Optional;

/** Words for an exit status. Java, like a shell, gives a death by signal as 128 plus the signal's number. */
final class ExitStatus {
    private static final int SIGNALLED = 128;

    /** From 1, as on x86 and ARM. */
    private static final List<String> SIGNALS = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF",
            "WINCH", "IO", "PWR", "SYS");

    private ExitStatus() {}

    static String words(int status) {
        return "exit code " + status + signal(status).map(it -> " (" + it + ")").orElse("");
    }

    static Optional<String> signal(int status) {
        int number = status - SIGNALLED;
        return number >= 1 && number <= SIGNALS.size()
                ? Optional.of("signal " + number + ", SIG" + SIGNALS.get(number - 1))
                : Optional.empty();
    }
}
