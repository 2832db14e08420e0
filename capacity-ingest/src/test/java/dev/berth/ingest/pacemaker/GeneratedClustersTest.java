package dev.berth.ingest.pacemaker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Collections2;
import dev.berth.ingest.Imported;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares Berth with {@code crm_simulate} on seeded clusters. {@code berth.pacemaker.seed} is the first seed, and
 * {@code berth.pacemaker.clusters} how many are compared for each subject that matches
 * {@code berth.pacemaker.subjects}. {@code berth.pacemaker.keep} names a folder
 * that gets them, in the form that {@link PacemakerScoreTest} reads.
 */
class GeneratedClustersTest {
    private static final PacemakerImporter IMPORTER =
            new PacemakerImporter(Clock.systemUTC(), new PacemakerImporter.Choices(true, false, false));

    private final Map<String, Placement> expected = new TreeMap<>();

    @TempDir
    Path folder;

    @BeforeEach
    void needsPacemaker() {
        assumeTrue(CrmSimulate.program().isPresent(), "crm_simulate is not installed");
    }

    @Test
    void aFewClustersEndAsInPacemaker() throws Exception {
        assertThat(compare(Incidents.Subject.ON_FAIL, 1, 3, folder)).isEqualTo(3);
    }

    @Test
    @Tag("long")
    void mostClustersEndAsInPacemaker() throws Exception {
        Path kept = Path.of(System.getProperty("berth.pacemaker.keep", folder.toString()));
        long firstSeed = Long.getLong("berth.pacemaker.seed", 100_000);
        int clusters = Integer.getInteger("berth.pacemaker.clusters", 100);
        Files.createDirectories(kept);
        int agreed = 0;
        for (Incidents.Subject subject : Incidents.Subject.values()) {
            if (subject.name().matches(System.getProperty("berth.pacemaker.subjects", ".*"))) {
                agreed += compare(subject, firstSeed, clusters, kept);
            }
        }
        new ObjectMapper().writeValue(kept.resolve("expected.json").toFile(), expected);
        assertThat((double) agreed / expected.size()).isGreaterThanOrEqualTo(0.9);
    }

    private int compare(Incidents.Subject subject, long firstSeed, int clusters, Path kept) throws Exception {
        CrmSimulate pacemaker = new CrmSimulate(folder);
        int agreed = 0;
        long seed = firstSeed;
        for (int compared = 0; compared < clusters; seed++) {
            assertThat(seed - firstSeed).as("seeds drawn for %s", subject).isLessThan(20L * clusters);
            DraftCluster cluster = Incidents.draw(subject, seed, pacemaker);
            Placement answer = underEveryNaming(cluster, pacemaker).orElse(null);
            if (answer != null) {
                compared++;
                String name = subject + "-" + seed;
                expected.put(name, answer);
                Files.writeString(kept.resolve(name + ".xml"), cluster.xml());
                List<String> differences = answer.differences(Imported.of(IMPORTER, Imported.piped(cluster.xml())));
                if (differences.isEmpty()) {
                    agreed++;
                } else {
                    System.out.printf("  %s, seed %d: %s%n", subject, seed, String.join("; ", differences));
                }
            }
        }
        System.out.printf("%s: %d of %d agree, seeds %d to %d%n", subject, agreed, clusters, firstSeed, seed - 1);
        return agreed;
    }

    /** Pacemaker's answer, unless it hangs on the nodes' names or order. Of four nodes' 24 orders, six are tried. */
    private static Optional<Placement> underEveryNaming(DraftCluster cluster, CrmSimulate pacemaker) throws Exception {
        List<String> names = cluster.nodes.stream().map(node -> node.name).toList();
        List<List<String>> orders = List.copyOf(Collections2.orderedPermutations(names));
        Optional<Placement> answer = pacemaker.run(cluster.xml());
        for (int i = orders.size() - 1; i > 0 && answer.isPresent(); i -= orders.size() > 6 ? 5 : 1) {
            List<String> order = orders.get(i);
            Optional<Placement> renamed = pacemaker.run(cluster.xml(name -> order.get(names.indexOf(name))));
            if (!answer.equals(renamed.map(it -> it.renamed(name -> names.get(order.indexOf(name)))))) {
                return Optional.empty();
            }
        }
        return answer;
    }
}
