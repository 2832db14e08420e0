package dev.berth.ingest.kubernetes;

import dev.berth.core.model.Figures;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A folder as {@code cluster-info dump} or a support bundle leaves it, in which most files are of no use here. */
final class Bundle {
    private static final String EXTENSION = "\\.(json|ya?ml)(\\.gz)?$";
    private static final Pattern DATA = Pattern.compile("(?i)" + EXTENSION);

    /** As in {@code pods.json}, {@code pods/NAMESPACE.json} and {@code pods/NAME/NAME.yaml}. */
    private static final Pattern NAMED_FOR_ITEMS =
            Pattern.compile("(?i)/(nodes|pods|daemonsets)(/[^/]+|/([^/]+)/\\3)?" + EXTENSION);

    private static final Pattern NAMED_FOR_ERRORS = Pattern.compile("(?i)/(nodes|pods|daemonsets)-errors" + EXTENSION);

    /** What gives a broken file away, and is not also in the events about nodes and pods. */
    private static final Pattern SIGN_OF_ITEMS = Pattern.compile("(?m)\\b(allocatable|qosClass)\"?:"
            + "|\\bkind\"?: ?\"?(Node|Pod|DaemonSet)List\\b|^(- |  )?kind: (Node|Pod|DaemonSet)\\s"
            + "|\"v1\",\\s*\"kind\": ?\"(Node|Pod)\",\\s*\"metadata\"");

    private final Path root;
    private final Warnings warnings;
    private final List<Contents> found = new ArrayList<>();
    private int skipped;

    private Bundle(Path root, Warnings warnings) {
        this.root = root;
        this.warnings = warnings;
    }

    static List<Contents> read(Path root, Warnings warnings) {
        Bundle bundle = new Bundle(root, warnings);
        bundle.walk(root);
        if (bundle.skipped > 0) {
            warnings.add(
                    root.toString(),
                    "skipped " + Figures.count(bundle.skipped, "file")
                            + " with no Kubernetes object in JSON or YAML, such as logs");
        }
        return bundle.found;
    }

    private void walk(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                if (!Files.isDirectory(entry)) {
                    file(entry);
                } else if (!Files.isSymbolicLink(entry)) {
                    walk(entry);
                } else if (!entry.toRealPath().startsWith(root.toRealPath())) {
                    warnings.add(
                            entry.toString(),
                            "it links to a folder elsewhere, and is skipped; name it too to have it read");
                }
            }
        } catch (IOException | UncheckedIOException e) {
            throw new ImportException("cannot list the folder " + folder + ". Make it readable, or move it away.");
        }
    }

    private void file(Path file) {
        // With the root's own name, which may be "pods".
        String path = "/" + root.toAbsolutePath().normalize().getFileName() + "/" + root.relativize(file);
        if (!DATA.matcher(path).find()) {
            skipped++;
            return;
        }
        boolean needed = NAMED_FOR_ITEMS.matcher(path).find();
        Source source = null;
        try {
            // Opening a pipe would block.
            if (!Files.isRegularFile(file)) {
                throw new ImportException(file + ": it is no regular file, or a link to nothing.");
            }
            source = Source.of(file);
            if (!NAMED_FOR_ERRORS.matcher(path).find()) {
                add(file, new Contents(source), needed);
            } else if (Documents.of(source).values().stream().anyMatch(errors -> !errors.isEmpty())) {
                warnings.add(
                        file.toString(), "the bundle's collector reported errors, so nodes or pods may be missing");
            }
        } catch (ImportException e) {
            if (needed
                    || (source != null
                            && SIGN_OF_ITEMS.matcher(source.lossyText()).find())) {
                throw new ImportException(
                        e.getMessage() + " (To import without this file, move it out of the folder.)");
            }
            warnings.add(file.toString(), "it cannot be read as JSON or YAML, and is skipped");
        }
    }

    private void add(Path file, Contents contents, boolean needed) {
        if (needed && (contents.saysNothing() || contents.hasStrays())) {
            warnings.add(
                    file.toString(),
                    "it is empty or holds something else than its name says, so nodes or pods may be missing");
        } else if (contents.saysNothing()) {
            skipped++;
        }
        found.add(contents);
    }
}
