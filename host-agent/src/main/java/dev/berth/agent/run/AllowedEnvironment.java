package dev.berth.agent.run;

import dev.berth.agent.error.AgentException;
import dev.berth.client.api.Run;
import dev.berth.core.model.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which variables and directories a request may give a command on this host. */
public final class AllowedEnvironment {
    private static final Pattern VARIABLES = Pattern.compile("[A-Za-z0-9_]+|[A-Za-z0-9_]*\\*");
    private static final String NONE = "none";
    private static final Path ROOT = Path.of("/");

    public static final AllowedEnvironment ANY = new AllowedEnvironment(List.of(), List.of());

    private final List<String> variables;
    private final List<Path> directories;

    /**
     * An empty list allows any, except for what {@link Variables} rules out.
     *
     * @param variables names, {@code PREFIX*}, or {@code none}
     * @throws AgentException if one is malformed, or a directory is missing
     */
    public AllowedEnvironment(List<String> variables, List<Path> directories) {
        variables.forEach(AllowedEnvironment::checkPattern);
        this.variables = variables.isEmpty()
                ? List.of("*")
                : variables.stream().filter(it -> !it.equals(NONE)).toList();
        this.directories = directories.isEmpty()
                ? List.of(ROOT)
                : directories.stream().map(AllowedEnvironment::listed).toList();
    }

    /** Whoever can write to the decisions topic gets past the scheduler's own check of the names. */
    void check(Run.Command command) throws Runner.Failure {
        for (String name : command.env().keySet()) {
            Optional<String> objection = Variables.objection(name);
            if (objection.isPresent()) {
                throw Runner.Failure.hard("not allowed on any host: env " + objection.get());
            }
            if (variables.stream()
                    .noneMatch(it -> it.endsWith("*") ? name.startsWith(it.replace("*", "")) : name.equals(it))) {
                throw Runner.Failure.hard(
                        "not allowed on this host: the variable " + name + ". Add it with --allow-env");
            }
        }
    }

    /** With its links followed, so that none leads out of what is allowed. */
    Path directory(Run.Command command) throws Runner.Failure {
        String asked = command.cwd();
        if (asked == null) {
            return ROOT;
        }
        Path real = realDirectory(asked)
                .orElseThrow(() -> Runner.Failure.hard("its cwd " + asked + " is no directory on this host"));
        if (directories.stream().noneMatch(real::startsWith)) {
            throw Runner.Failure.hard("not allowed on this host: the directory " + asked + ". Add it with --allow-cwd");
        }
        return real;
    }

    private static Optional<Path> realDirectory(String path) {
        try {
            return Optional.of(ROOT.resolve(path).toRealPath()).filter(Files::isDirectory);
        } catch (IOException | InvalidPathException e) {
            return Optional.empty();
        }
    }

    private static Path listed(Path directory) {
        return realDirectory(directory.toAbsolutePath().toString())
                .orElseThrow(() ->
                        AgentException.ofSettings("--allow-cwd: " + directory + " is no directory on this host."));
    }

    private static void checkPattern(String pattern) {
        if (!VARIABLES.matcher(pattern).matches()) {
            throw AgentException.ofSettings("--allow-env: \"" + pattern + "\" is not NAME, PREFIX* or none.");
        }
        Variables.objection(pattern).filter(any -> !pattern.endsWith("*")).ifPresent(objection -> {
            throw AgentException.ofSettings("--allow-env: a request's env " + objection + ".");
        });
    }
}
