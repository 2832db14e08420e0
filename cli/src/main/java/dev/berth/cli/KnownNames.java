package dev.berth.cli;

import dev.berth.client.steps.Spelling;
import dev.berth.core.model.InstanceId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the names on a command line against a pool, where the scheduler would only warn, or would make a node. */
final class KnownNames {
    private static final Pattern INSTANCE = Pattern.compile("(.+)/(\\d{1,9})");

    private KnownNames() {}

    static <T> T require(String noun, String name, String pool, Map<String, T> known, ExitCode otherwise) {
        T found = known.get(name);
        if (found == null) {
            throw unknown(noun, name, pool, known.keySet(), otherwise);
        }
        return found;
    }

    static CommandFailure unknown(String noun, String name, String pool, Set<String> known, ExitCode code) {
        return new CommandFailure(
                code,
                "pool " + pool + " has no " + noun + " \"" + name + "\". "
                        + Spelling.suggest(name, known)
                                .orElse("berth get " + (noun.equals("node") ? "nodes" : "workloads")
                                        + " lists those that it has."));
    }

    /** What a word such as {@code web/1} names, as Berth prints instances. A workload may have just that name, so ask the pool first. */
    static Optional<InstanceId> instance(String word) {
        Matcher parts = INSTANCE.matcher(word);
        return parts.matches()
                ? Optional.of(new InstanceId(parts.group(1), Integer.parseInt(parts.group(2))))
                : Optional.empty();
    }
}
