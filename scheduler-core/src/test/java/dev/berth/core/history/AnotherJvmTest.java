package dev.berth.core.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Share;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hash order, the locale and the platform's maths all differ between two JVMs, and must decide nothing. */
final class AnotherJvmTest {
    @Test
    void anotherJvmComesToTheSameEntriesAndFairShares(@TempDir Path folder) throws IOException, InterruptedException {
        Path theirs = folder.resolve("replay.txt");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.language=tr",
                        "-Duser.country=TR",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Replay.class.getName(),
                        theirs.toString())
                .redirectErrorStream(true)
                .start();
        List<String> ours = Replay.lines();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);

        assertThat(child.waitFor()).as(output).isZero();
        assertThat(ours).anyMatch(line -> line.startsWith("Share["));
        assertThat(Files.readAllLines(theirs)).isEqualTo(ours);
    }

    static final class Replay {
        private Replay() {}

        public static void main(String[] args) throws IOException {
            Files.write(Path.of(args[0]), lines());
        }

        static List<String> lines() {
            List<String> lines = new ArrayList<>();
            for (Profile profile : List.of(Profile.GROUPS, Profile.MIXED)) {
                for (long seed = 0; seed < 10; seed++) {
                    Player player = new Player();
                    player.play(RandomHistory.of(profile, seed));
                    player.passes().forEach(pass -> pass.entries().forEach(entry -> lines.add(entry.toString())));
                    player.passes().get(player.passes().size() - 1).after().stream()
                            .filter(Share.class::isInstance)
                            .map(Entity::toString)
                            .sorted()
                            .forEach(lines::add);
                }
            }
            return lines;
        }
    }
}
