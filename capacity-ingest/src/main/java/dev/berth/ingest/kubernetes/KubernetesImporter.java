package dev.berth.ingest.kubernetes;

import dev.berth.core.model.Amounts;
import dev.berth.core.model.Strategy;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.ImportedInventory;
import dev.berth.ingest.inventory.ImportedPolicy;
import dev.berth.ingest.inventory.Importer;
import dev.berth.ingest.inventory.Source;
import dev.berth.ingest.inventory.Warnings;
import java.util.List;
import java.util.Map;

/** Imports the nodes, pods and DaemonSets that {@code kubectl} prints, or that a folder holds, as JSON or YAML. */
public final class KubernetesImporter implements Importer {
    private static final ImportedPolicy POLICY =
            new ImportedPolicy(Strategy.SPREAD, Map.of(), true, true, Amounts.NONE, List.of(), Amounts.NONE);

    @Override
    public ImportedInventory read(List<Source> sources, Warnings warnings) {
        Snapshot snapshot = new Snapshot(sources, warnings);
        if (snapshot.all(Item.Kind.NODE).isEmpty()) {
            throw new ImportException("no file lists a node. " + Documents.ADVICE);
        }
        ClusterObjects cluster = new ClusterObjects(snapshot, warnings);
        return new ImportedInventory(POLICY, cluster.nodes(), cluster.workloads());
    }
}
