package dev.berth.agent.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.berth.client.api.Instance;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Where things are in a state directory. */
public record StatePaths(Path root) {
    private static final Pattern PLAIN = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}");

    public StatePaths {
        root = root.toAbsolutePath();
    }

    /** A name that is safe in a path and in a careless script: the name itself if it is plain, and else one for it. */
    public static String plain(String name) {
        if (PLAIN.matcher(name).matches()) {
            return name;
        }
        String readable = name.substring(0, Math.min(name.length(), 60)).replaceAll("[^A-Za-z0-9]", "_");
        // No plain name has a plus sign, so none can be chosen to collide.
        return readable + "+"
                + Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 16);
    }

    public Path instances() {
        return root.resolve("instances");
    }

    /** What is known of the instance's latest copy. */
    public Path folder(Instance instance) {
        return instances().resolve(fileName(instance));
    }

    public Path logs() {
        return root.resolve("logs");
    }

    public Path log(Instance instance) {
        return logs().resolve(fileName(instance) + ".log");
    }

    Path lease() {
        return root.resolve("lease.json");
    }

    /** Names the guard that is on duty. */
    public Path guard() {
        return root.resolve("guard");
    }

    public Path guardLog() {
        return logs().resolve("guard.log");
    }

    /** For resource agents' own files, which must not outlast a reboot. */
    public Path ocfScratch() {
        return root.resolve("ocf").resolve(BootClock.id());
    }

    /** For the files of a probe, which has no copy. */
    public Path probe(String workload) {
        return root.resolve("probes").resolve(plain(workload));
    }

    /** For the unit to name as its {@code EnvironmentFile}. */
    public Path unitVariables(String unit) {
        return root.resolve("units").resolve(unit + ".env");
    }

    /** The stand-ins for Pacemaker's tools. */
    public Path tools() {
        return root.resolve("bin");
    }

    /** What the stand-ins read, and what the agent keeps of it. */
    public Path cluster() {
        return root.resolve("cluster");
    }

    /** Where the stand-ins leave what the instance's resource agent writes. */
    public Path writes(Instance instance) {
        return folder(instance).resolve("writes");
    }

    private static String fileName(Instance instance) {
        return plain(instance.workload()) + "." + instance.number();
    }
}
