package dev.berth.agent.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a copy's processes are found by again. Unlike a process id, it is saved before they start and is never reused.
 * It needs no privilege, and is passed on in three ways, since a daemon may lose any one:
 *
 * <ul>
 *   <li>a variable, which those overwrite that set their title, as nginx and redis do;
 *   <li>the soft limit on file locks, which Linux does not enforce and shows to everyone, and which PAM resets;
 *   <li>an open file with a lock on it, which some close.
 * </ul>
 *
 * {@link CommandShim} uses this class, so it needs only the JDK.
 */
record ProcessMarker(String token) {
    static final String VARIABLE = "BERTH_MARK";
    static final String FILE = ".mark";

    private static final String LIMIT = "Max file locks";

    /** The first that is free when {@code flock} opens the file. */
    private static final String DESCRIPTOR = "3";

    private static final Duration DYING_TIME = Duration.ofSeconds(5);

    private record Entry(ProcessHandle process, long parent, long session) {}

    static boolean canSetLimit() {
        return lockLimits(ProcessHandle.current().pid()).endsWith(" unlimited locks");
    }

    /** The token's FNV-1a hash, with a high bit set so that it is no limit that anyone would choose. */
    long limit() {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < token.length(); i++) {
            hash = (hash ^ token.charAt(i)) * 0x100000001b3L;
        }
        return (hash >>> 2) | (1L << 61);
    }

    String fileName() {
        return token + FILE;
    }

    /** Whether it has the variable. False also for a zombie, whose environment is empty. */
    boolean isOn(long pid) {
        return ("\0" + read(pid, "environ")).contains("\0" + VARIABLE + "=" + token + "\0");
    }

    /**
     * The live processes that carry it, all others in their sessions, and the descendants of these, but never the
     * caller. So a process is missed only if it has left its parent and its session, and lost all three marks.
     */
    List<ProcessHandle> processes() {
        long self = ProcessHandle.current().pid();
        List<Entry> others = new ArrayList<>(ProcessHandle.allProcesses()
                .flatMap(process -> entry(process).stream())
                .toList());
        Set<Long> pids = new HashSet<>();
        Set<Long> sessions = new HashSet<>();
        for (Entry entry : others) {
            if (isAnyOn(entry.process().pid())) {
                pids.add(entry.process().pid());
                sessions.add(entry.session());
            }
        }
        if (!pids.contains(self)) {
            // For a moment after its start, a child is still in the agent's session.
            entry(ProcessHandle.current()).ifPresent(own -> sessions.remove(own.session()));
        }
        List<ProcessHandle> found = new ArrayList<>();
        for (int before = -1; before < found.size(); ) {
            before = found.size();
            for (Entry entry : List.copyOf(others)) {
                long pid = entry.process().pid();
                if (pids.contains(pid) || pids.contains(entry.parent()) || sessions.contains(entry.session())) {
                    pids.add(pid);
                    found.add(entry.process());
                    others.remove(entry);
                }
            }
        }
        found.removeIf(process -> process.pid() == self);
        return found;
    }

    /** Sends SIGKILL until none is left. Returns false if some outlast that, as in a hung system call. */
    boolean killAll() throws InterruptedException {
        long began = System.nanoTime();
        Set<ProcessHandle> left = new HashSet<>();
        while (true) {
            // A dying process loses its environment before it lets go of its files and ports.
            left.removeIf(process -> !isAlive(process));
            left.addAll(processes());
            if (left.isEmpty() || System.nanoTime() - began > DYING_TIME.toNanos()) {
                return left.isEmpty();
            }
            left.forEach(ProcessHandle::destroyForcibly);
            Thread.sleep(10);
        }
    }

    /** Java counts a zombie as alive. */
    static boolean isAlive(ProcessHandle process) {
        return process.isAlive() && entry(process).isPresent();
    }

    boolean isAnyOn(long pid) {
        return lockLimits(pid).startsWith(limit() + " ") || holdsFile(pid) || isOn(pid);
    }

    /** The lock tells the inherited file from the same one opened by another program, such as a backup. */
    private boolean holdsFile(long pid) {
        try {
            Path file = Files.readSymbolicLink(Path.of("/proc", Long.toString(pid), "fd", DESCRIPTOR));
            return file.toString().contains(fileName())
                    && read(pid, "fdinfo/" + DESCRIPTOR).contains("FLOCK");
        } catch (IOException closedOrAnotherUsers) {
            return false;
        }
    }

    /** The soft limit, the hard limit and the unit, with a space between them. */
    private static String lockLimits(long pid) {
        String limits = read(pid, "limits");
        int from = limits.indexOf(LIMIT);
        int to = limits.indexOf('\n', from);
        return from < 0 || to < 0
                ? ""
                : limits.substring(from + LIMIT.length(), to).strip().replaceAll(" +", " ");
    }

    private static Optional<Entry> entry(ProcessHandle process) {
        String stat = read(process.pid(), "stat");
        // After the name, which may hold anything: state, parent, group, session.
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5);
        return fields.length < 5 || fields[0].equals("Z") || fields[0].equals("X")
                ? Optional.empty()
                : Optional.of(new Entry(process, Long.parseLong(fields[1]), Long.parseLong(fields[3])));
    }

    private static String read(long pid, String file) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(pid), file), ISO_8859_1);
        } catch (IOException goneOrAnotherUsers) {
            return "";
        }
    }
}
