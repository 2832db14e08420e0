package dev.berth.agent.run;

import dev.berth.agent.error.AgentException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a request may have this host run. A request only ever chooses among paths that the operator gave. */
public final class AllowList {
    private static final String WORD = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}";
    private static final Pattern AGENT = Pattern.compile("(?:ocf:)?(" + WORD + "):(" + WORD + ")");
    private static final Pattern AGENTS = Pattern.compile("\\*|(?:ocf:)?(" + WORD + ":(?:\\*|" + WORD + "))");

    private final List<Path> programs;
    private final Path ocfRoot;
    private final List<String> agents;
    private final AllowedEnvironment environment;

    record ResourceAgent(String provider, String type, Path file) {}

    /**
     * Checks the operator's lists.
     *
     * @param programs paths, or names to look up on the PATH now
     * @param agents {@code PROVIDER:TYPE}, {@code PROVIDER:*} or {@code *}
     * @throws AgentException if one is malformed, or a program is missing
     */
    public AllowList(List<String> programs, Path ocfRoot, List<String> agents, AllowedEnvironment environment) {
        this.environment = environment;
        this.programs = programs.stream().map(AllowList::listed).toList();
        this.ocfRoot = ocfRoot.toAbsolutePath();
        this.agents = agents.stream().map(AllowList::agentPattern).toList();
    }

    AllowedEnvironment environment() {
        return environment;
    }

    public Path ocfRoot() {
        return ocfRoot;
    }

    Path program(String asked) throws Runner.Failure {
        return programs.stream()
                .filter(program -> isNameOf(program, asked))
                .findFirst()
                .orElseThrow(() -> Runner.Failure.hard(
                        "not allowed on this host: the program \"" + asked + "\". Add it with --allow-command"));
    }

    void requireAllowed(ResourceAgent agent) throws Runner.Failure {
        String name = agent.provider() + ":" + agent.type();
        if (Stream.of("*", agent.provider() + ":*", name).noneMatch(agents::contains)) {
            throw Runner.Failure.hard(
                    "not allowed on this host: the resource agent " + name + ". Add it with --allow-ocf");
        }
        if (!isProgram(agent.file())) {
            throw Runner.Failure.hard("there is no resource agent " + agent.file() + ". Install it, or see --ocf-root");
        }
    }

    /** Where an agent of this name would be, allowed or not: what was started under an older list must still stop. */
    ResourceAgent locate(String name) throws Runner.Failure {
        Matcher parts = AGENT.matcher(name);
        if (!parts.matches()) {
            throw Runner.Failure.hard("\"" + name + "\" is not a resource agent's name, such as heartbeat:Dummy");
        }
        Path file = ocfRoot.resolve("resource.d").resolve(parts.group(1)).resolve(parts.group(2));
        return new ResourceAgent(parts.group(1), parts.group(2), file);
    }

    /** Finds a program as a shell would, except that no relative entry of the PATH counts. */
    public static Optional<Path> onPath(String name) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin");
        return Arrays.stream(path.split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && isProgram(file))
                .findFirst();
    }

    /** The file's name must match too, since one file may be many programs, as BusyBox is. */
    private static boolean isNameOf(Path program, String asked) {
        String name = program.getFileName().toString();
        try {
            return asked.equals(name)
                    || (asked.startsWith("/")
                            && asked.endsWith("/" + name)
                            && Files.isSameFile(program, Path.of(asked)));
        } catch (IOException | InvalidPathException e) {
            return false;
        }
    }

    private static Path listed(String program) {
        Optional<Path> file = program.contains("/")
                ? Optional.of(Path.of(program).toAbsolutePath()).filter(AllowList::isProgram)
                : onPath(program);
        return file.orElseThrow(() -> AgentException.ofSettings("--allow-command: \"" + program
                + "\" is not a program on this host. Give the path of an executable file, without arguments."));
    }

    private static String agentPattern(String pattern) {
        Matcher parts = AGENTS.matcher(pattern);
        if (!parts.matches()) {
            throw AgentException.ofSettings(
                    "--allow-ocf: \"" + pattern + "\" is not PROVIDER:TYPE, PROVIDER:* or *, as in heartbeat:IPaddr2.");
        }
        return Objects.requireNonNullElse(parts.group(1), "*");
    }

    private static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
