package dev.berth.ingest.pacemaker.crm;

import static java.util.stream.Collectors.joining;

import dev.berth.ingest.Imported;
import dev.berth.ingest.pacemaker.PacemakerImporter;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Imports of crm's text, or of XML, at a fixed time and with the fence devices apart. */
final class Texts {
    static final PacemakerImporter IMPORTER = new PacemakerImporter(
            Clock.fixed(Instant.parse("2030-01-01T00:00:00Z"), ZoneOffset.UTC),
            new PacemakerImporter.Choices(false, true, false));

    private Texts() {}

    static String sample(String name) {
        return Imported.sample("crm/" + name + ".crm").text();
    }

    static Imported imported(String text) {
        return Imported.of(IMPORTER, Imported.piped(text));
    }

    static String refusal(String text) {
        return Imported.failure(IMPORTER, Imported.piped(text));
    }

    /** The steps with their lists sorted, as crm sorts what it shows, and the devices. */
    static String pool(String text) {
        Imported imported = imported(text);
        StringBuilder pool = new StringBuilder();
        new Load(LoadSettings.builder().build())
                .loadAllFromString(imported.steps())
                .forEach(step -> pool.append(sorted(step)));
        return pool.append(imported.inventory().devices().stream()
                        .sorted(Comparator.comparing(device -> device.nodes().toString()))
                        .map(device -> List.of(
                                device.nodes(), device.agent(), device.action(), device.params(), device.timeout()))
                        .toList())
                .toString();
    }

    private static String sorted(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + sorted(entry.getValue()))
                    .sorted()
                    .collect(joining(", ", "{", "}\n"));
        }
        return value instanceof List<?> list
                ? list.stream().map(Texts::sorted).sorted().collect(joining(", ", "[", "]"))
                : String.valueOf(value);
    }
}
