package dev.berth.agent.run;

import dev.berth.agent.error.AgentException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Starts processes apart from the agent, and puts a {@link ProcessMarker} on them. Each tool execs the next. */
public final class Launcher {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The rest of the agent's environment may hold its credentials. */
    private static final Set<String> INHERITED = Set.of(
            "PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "HA_RSCTMP", "HA_VARRUN");

    private final String setsid = tool("setsid");
    private final String prlimit = tool("prlimit");
    private final String flock = tool("flock");

    public Launcher() {
        if (!ProcessMarker.canSetLimit()) {
            throw AgentException.ofSettings(
                    "the agent needs Linux's /proc, and no hard limit on file locks (ulimit -Hx unlimited).");
        }
    }

    /** In a session of its own, so that no signal meant for the agent reaches it. */
    public ProcessBuilder detached(List<String> argv, Path log) {
        ProcessBuilder builder = new ProcessBuilder(join(List.of(setsid), argv))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().keySet().retainAll(INHERITED);
        return builder;
    }

    ProcessBuilder marked(ProcessMarker mark, List<String> argv, Path log) {
        ProcessBuilder builder = detached(join(List.of(prlimit, "--locks=" + mark.limit() + ":"), argv), log);
        builder.environment().put(ProcessMarker.VARIABLE, mark.token());
        return builder;
    }

    /** For what may leave a daemon. It is apart from the other marks, since Java passes no open file on to a child. */
    List<String> holdingFile(ProcessMarker mark, Path folder, List<String> argv) throws IOException {
        Path file = Files.write(folder.resolve(mark.fileName()), new byte[0]);
        return join(List.of(flock, "--shared", "--no-fork", file.toString()), argv);
    }

    private static List<String> join(List<String> first, List<String> rest) {
        return Stream.concat(first.stream(), rest.stream()).toList();
    }

    private static String tool(String name) {
        return AllowList.onPath(name)
                .orElseThrow(() -> AgentException.ofSettings(
                        "the agent needs Linux, and " + name + " (from util-linux) on the PATH."))
                .toString();
    }
}
