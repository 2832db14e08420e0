package dev.berth.core.history;

import dev.berth.core.fact.Entry;
import java.util.List;
import java.util.stream.Stream;

/** Opens the engine's random histories to other modules' tests. */
public final class Histories {
    private Histories() {}

    public static List<String> profiles() {
        return Stream.of(Profile.values()).map(Profile::name).toList();
    }

    public static List<Entry> play(String profile, long seed) {
        Player player = new Player();
        player.play(RandomHistory.of(Profile.valueOf(profile), seed));
        return player.passes().stream().flatMap(pass -> pass.entries().stream()).toList();
    }
}
