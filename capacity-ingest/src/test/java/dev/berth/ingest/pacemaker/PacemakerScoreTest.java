package dev.berth.ingest.pacemaker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.ingest.Imported;
import dev.berth.ingest.inventory.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Compares Berth's placement with Pacemaker's. The property names a folder of {@code CASE.xml} files and an
 * {@code expected.json} of the form {@code {CASE: {after: {PRIMITIVE: [NODE..]}}}}.
 */
@EnabledIfSystemProperty(named = PacemakerScoreTest.CASES, matches = ".+")
class PacemakerScoreTest {
    static final String CASES = "berth.pacemaker.cases";

    @Test
    void refusesNoneAndAgreesOnNineteenInTwenty() throws IOException {
        Path folder = Path.of(System.getProperty(CASES));
        JsonNode cases =
                new ObjectMapper().readTree(folder.resolve("expected.json").toFile());
        List<String> different = new ArrayList<>();
        cases.forEachEntry((name, expected) -> {
            Imported imported =
                    Imported.of(new PacemakerImporter(Clock.systemUTC()), Source.of(folder.resolve(name + ".xml")));
            if (!expected.path("after")
                    .propertyStream()
                    .allMatch(primitive -> imported.nodesOf(primitive.getKey())
                            .equals(primitive
                                    .getValue()
                                    .valueStream()
                                    .map(JsonNode::asText)
                                    .sorted()
                                    .toList()))) {
                different.add(name);
            }
        });
        int same = cases.size() - different.size();
        System.out.printf(
                "Pacemaker score: %d of %d cases end with its placement. Different: %s%n",
                same, cases.size(), different);

        assertThat((double) same / cases.size()).isGreaterThanOrEqualTo(0.95);
    }
}
