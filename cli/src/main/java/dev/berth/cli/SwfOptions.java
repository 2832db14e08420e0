package dev.berth.cli;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.model.Limits;
import dev.berth.ingest.swf.SwfImporter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to replay a log in the Standard Workload Format. */
final class SwfOptions {
    @Option(names = "--processors", paramLabel = "N", description = "swf: the machine's size. Default: the header's.")
    private @Nullable Integer processors;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            description = "swf: share the processors among this many nodes, and make the jobs gangs. Default: 1.")
    private @Nullable Integer nodes;

    @Option(names = "--without-users", description = "swf: leave the users out, and so fair share.")
    private boolean withoutUsers;

    @Option(names = "--with-groups", description = "swf: keep the groups, with no quotas.")
    private boolean withGroups;

    boolean isGiven() {
        return processors != null || nodes != null || withoutUsers || withGroups;
    }

    SwfImporter importer() {
        if (processors != null && processors < 1) {
            throw new CommandFailure(ExitCode.USAGE, "--processors must be at least 1.");
        }
        if (nodes != null && (nodes < 1 || nodes > Limits.NODES)) {
            throw new CommandFailure(ExitCode.USAGE, "--nodes must be from 1 to " + Limits.NODES + ".");
        }
        return new SwfImporter(processors, requireNonNullElse(nodes, 1), !withoutUsers, withGroups);
    }
}
