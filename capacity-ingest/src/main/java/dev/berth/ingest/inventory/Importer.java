package dev.berth.ingest.inventory;

import java.util.List;

/** Reads another system's output. */
public interface Importer {
    /** Throws {@link ImportException} for input that cannot be read, and warns of all that is dropped or changed. */
    ImportedInventory read(List<Source> sources, Warnings warnings);

    /** For capacity reports. An import's own warnings are about workloads and rules, which no report carries. */
    default List<ImportedNode> nodes(List<Source> sources, Warnings warnings) {
        return read(sources, new Warnings()).nodes();
    }
}
