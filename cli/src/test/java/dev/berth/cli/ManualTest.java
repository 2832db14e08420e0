package dev.berth.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.model.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every {@code yaml} block of the manual is a step file that holds. Fence YAML of any other kind as {@code yml}. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern EXAMPLE = Pattern.compile("(?ms)^ *```yaml *\\R(.*?)^ *```");

    static List<Arguments> examples() throws IOException {
        List<Path> pages;
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            pages = Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
                    .toList();
        }
        List<Arguments> examples = new ArrayList<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            Matcher block = EXAMPLE.matcher(text);
            while (block.find()) {
                long line = text.substring(0, block.start(1)).lines().count();
                examples.add(Arguments.of(
                        ROOT.relativize(page) + ":" + line,
                        block.group(1).stripTrailing().stripIndent()));
            }
        }
        return examples;
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void holds(String place, String steps) {
        Invocation run = Invocation.piping(steps, "simulate", "-");
        assertThat(run.exitCode()).as("%s%n%s%s", place, run.out(), run.err()).isZero();
    }

    @Test
    void theLimitsAreThoseOfTheCode() throws IOException {
        List<String> rows = Files.readAllLines(ROOT.resolve("docs/step-files.md"));
        Map<String, Integer> limits = Map.ofEntries(
                entry("Nodes in a pool", Limits.NODES),
                entry("Devices on a node, and their labels in all", Limits.DEVICES),
                entry("Instances in a pool", Limits.INSTANCES),
                entry("Reservations in a pool", Limits.RESERVATIONS),
                entry("Instances in a gang", Limits.GANG_INSTANCES),
                entry("`maxSurge`", Limits.SURGE),
                entry("Primaries of a workload", Limits.PEERS),
                entry("Attributes of a node or a workload", Limits.LABELS),
                entry("Patches of one workload in a step", Limits.PATCHES_OF_A_WORKLOAD),
                entry("Dimensions", Limits.DIMENSIONS),
                entry("Labels", Limits.LABELS),
                entry("Weighers", Limits.WEIGHERS),
                entry("Groups, user factors or counters in a policy", Limits.POLICY_ENTRIES),
                entry("Levels of groups", Limits.GROUP_LEVELS),
                entry("A name", Limits.NAME_LENGTH),
                entry("An expression, or a label's value", Limits.EXPRESSION_LENGTH),
                entry("A `run`", Limits.RUN_LENGTH));

        limits.forEach((what, limit) -> assertThat(rows)
                .as(what)
                .anyMatch(row -> row.matches(
                        Pattern.quote(String.format(Locale.ROOT, "| %s | %,d", what, limit)) + ",?[ .].*")));
    }
}
