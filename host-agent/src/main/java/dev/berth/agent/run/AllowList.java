package dev.berth.agent.run;

import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Run;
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
    private static final Pattern UNIT = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.:@\\\\-]{0,254}");
    private static final Pattern UNIT_TYPE =
            Pattern.compile(".*\\.(service|socket|target|mount|automount|swap|timer|path|slice|scope|device)");

    private final List<Path> programs;
    private final List<String> units;
    private final Path ocfRoot;
    private final List<String> agents;
    private final AllowedEnvironment environment;

    record ResourceAgent(String provider, String type, Path file) {}

    /**
     * Checks the operator's lists.
     *
     * @param programs paths, or names to look up on the PATH now
     * @param agents {@code PROVIDER:TYPE}, {@code PROVIDER:*} or {@code *}
     * @param units systemd units, or {@code PREFIX*}
     * @throws AgentException if one is malformed, or a program is missing
     */
    public AllowList(
            List<String> programs,
            Path ocfRoot,
            List<String> agents,
            List<String> units,
            AllowedEnvironment environment) {
        this.units = units.stream().map(AllowList::unitPattern).toList();
        this.environment = environment;
        this.programs = programs.stream().map(AllowList::listed).toList();
        this.ocfRoot = ocfRoot.toAbsolutePath();
        this.agents = agents.stream().map(AllowList::agentPattern).toList();
    }

    /** With no unit. */
    public AllowList(List<String> programs, Path ocfRoot, List<String> agents, AllowedEnvironment environment) {
        this(programs, ocfRoot, agents, List.of(), environment);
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

    void requireAllowed(Run.Systemd run) throws Runner.Failure {
        String unit = unit(run);
        if (units.stream()
                .noneMatch(
                        it -> it.endsWith("*") ? unit.startsWith(it.substring(0, it.length() - 1)) : it.equals(unit))) {
            throw Runner.Failure.hard("not allowed on this host: the unit " + unit + ". Add it with --allow-systemd");
        }
    }

    /** Its full name. systemctl would take anything else for a pattern, a path or an option. */
    static String unit(Run.Systemd run) throws Runner.Failure {
        if (!UNIT.matcher(run.unit()).matches()) {
            throw Runner.Failure.hard("\"" + run.unit() + "\" is not a unit's name, such as nginx.service");
        }
        return withType(run.unit());
    }

    private static String withType(String unit) {
        return UNIT_TYPE.matcher(unit).matches() ? unit : unit + ".service";
    }

    private static String unitPattern(String pattern) {
        boolean prefix = pattern.endsWith("*");
        if (!UNIT.matcher(prefix ? pattern.substring(0, pattern.length() - 1) + "x" : pattern)
                .matches()) {
            throw AgentException.ofSettings(
                    "--allow-systemd: \"" + pattern + "\" is not a unit's name or PREFIX*, as in nginx.service.");
        }
        return prefix ? pattern : withType(pattern);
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
