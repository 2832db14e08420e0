package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The postmortem in the manual shows what the commands really print. */
class WalkThroughTest {
    private static final Pattern STEPS = Pattern.compile("(?ms)^```yaml\\n(.*?)^```");
    private static final Pattern COMMAND =
            Pattern.compile("(?ms)^\\$ berth ([^\\n]*) --journal (night|release).avro\\n(.*?)^```");

    @Test
    void everyCommandPrintsWhatThePageShows(@TempDir Path folder) throws IOException {
        String page = Files.readString(Path.of("../docs/postmortem.md"));
        List<String> files =
                STEPS.matcher(page).results().map(block -> block.group(1)).toList();
        Postmortem night = Postmortem.of(folder, files.get(0));
        Postmortem release = Postmortem.of(Files.createDirectory(folder.resolve("release")), files.get(2));
        String spare =
                Files.writeString(folder.resolve("spare.yaml"), files.get(1)).toString();

        assertThat(COMMAND.matcher(page).results()).hasSizeGreaterThan(4).allSatisfy(shown -> {
            String[] words = Stream.of(shown.group(1).split(" ", -1))
                    .map(word -> word.replace("spare.yaml", spare))
                    .toArray(String[]::new);
            Postmortem pool = shown.group(2).equals("night") ? night : release;
            assertThat(pool.ask(words).exits(0).out()).isEqualTo(shown.group(3));
        });
    }
}
