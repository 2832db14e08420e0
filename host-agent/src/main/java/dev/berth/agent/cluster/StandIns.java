package dev.berth.agent.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.io.Resources;
import dev.berth.agent.state.StatePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Puts the stand-ins for Pacemaker's tools, which are one shell script, on resource agents' path. */
public final class StandIns {
    /** That of Pacemaker 2.1.5. Resource agents choose their tools' options by it. */
    public static final String FEATURE_SET = "3.16.2";

    private static final String SCRIPT = "stand-in.sh";
    private static final List<String> TOOLS = List.of(
            "attrd_updater",
            "cibadmin",
            "crm_attribute",
            "crm_master",
            "crm_mon",
            "crm_node",
            "crm_resource",
            "pacemakerd");

    private StandIns() {}

    /** It writes nothing if they are up to date, so that a full disk does not keep an agent from starting. */
    static void install(StatePaths paths) throws IOException {
        Path script = Files.createDirectories(paths.tools()).resolve(SCRIPT);
        replace(script, Resources.toString(Resources.getResource(StandIns.class, SCRIPT), UTF_8), "rwxr-xr-x");
        for (String tool : TOOLS) {
            if (!Files.exists(paths.tools().resolve(tool))) {
                Files.createSymbolicLink(paths.tools().resolve(tool), Path.of(SCRIPT));
            }
        }
        // Resource agents do not quote HA_SBIN_DIR.
        if (!Files.isExecutable(script) || CharMatcher.anyOf(": \t\n").matchesAnyOf(script.toString())) {
            throw new IOException("the state directory must allow programs, and have no space or colon in its path");
        }
    }

    /** Resource agents look for the tools on the PATH, or in HA_SBIN_DIR. */
    public static void addTo(Map<String, String> variables, StatePaths paths, String node, Path writes) {
        variables.put("PATH", paths.tools() + ":" + variables.getOrDefault("PATH", "/usr/sbin:/usr/bin:/sbin:/bin"));
        variables.put("HA_SBIN_DIR", paths.tools().toString());
        variables.put("BERTH_CLUSTER", paths.cluster().toString());
        variables.put("BERTH_UNAME", StatePaths.plain(node));
        variables.put("BERTH_WRITES", writes.toString());
    }

    /** A reader sees the old text or the new. */
    static void replace(Path file, String text, String permissions) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
            Path draft = Files.write(file.resolveSibling(file.getFileName() + ".new"), bytes);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(permissions));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
