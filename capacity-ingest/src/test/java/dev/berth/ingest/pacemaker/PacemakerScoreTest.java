package dev.berth.ingest.pacemaker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Compares Berth's placement and primaries with Pacemaker's. Each property names a folder of {@code CASE.xml} files and
 * an {@code expected.json} of the form {@code {CASE: {after: {PRIMITIVE: [NODE..]}, promoted: {PRIMITIVE: [NODE..]}}}}.
 */
class PacemakerScoreTest {
    private static final String CASES = "berth.pacemaker.cases";
    private static final String ROLE_CASES = "berth.pacemaker.roleCases";

    @Test
    @EnabledIfSystemProperty(named = CASES, matches = ".+")
    void refusesNoneAndAgreesOnNineteenInTwenty() throws IOException {
        assertThat(score(CASES)).isGreaterThanOrEqualTo(0.95);
    }

    @Test
    @EnabledIfSystemProperty(named = ROLE_CASES, matches = ".+")
    void withRolesRefusesNoneAndAgreesOnNineInTen() throws IOException {
        assertThat(score(ROLE_CASES)).isGreaterThanOrEqualTo(0.9);
    }

    private static double score(String property) throws IOException {
        Path folder = Path.of(System.getProperty(property));
        Map<String, Placement> cases = new ObjectMapper()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(folder.resolve("expected.json").toFile(), new TypeReference<>() {});
        PacemakerImporter importer =
                new PacemakerImporter(Clock.systemUTC(), new PacemakerImporter.Choices(true, false, false));
        List<String> different = new ArrayList<>();
        cases.forEach((name, expected) -> {
            List<String> differences =
                    expected.differences(Imported.of(importer, Source.of(folder.resolve(name + ".xml"))));
            if (!differences.isEmpty()) {
                different.add(name + ": " + String.join("; ", differences));
            }
        });
        int same = cases.size() - different.size();
        System.out.printf("Pacemaker score in %s: %d of %d cases end as it does.%n", folder, same, cases.size());
        different.forEach(line -> System.out.println("  differs in " + line));
        return (double) same / cases.size();
    }
}
