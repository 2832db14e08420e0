package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
}
