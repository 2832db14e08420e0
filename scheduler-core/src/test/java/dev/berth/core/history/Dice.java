package dev.berth.core.history;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The chances of one history. */
final class Dice {
    static final List<String> NODES = List.of("a", "b", "c", "d", "e");

    private final Random random;
    private final Set<Feature> features;
    private final List<String> nodes;
    private Instant now = Instant.EPOCH;

    Dice(Profile profile, long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        features = profile.draw(random);
        nodes = NODES.subList(0, between(2, has(Feature.CROWDED) ? 3 : NODES.size()));
    }

    void advance(Duration time) {
        now = now.plus(time);
    }

    /** Mostly within the next steps, and sometimes past. */
    Instant soon() {
        return now.plus(Duration.ofMinutes(between(now.equals(Instant.EPOCH) ? 0 : -1, 25)));
    }

    List<String> nodes() {
        return nodes;
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    boolean percent(int chance, Feature feature) {
        return has(feature) && percent(chance);
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    <T> T oneOf(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    <T> @Nullable T maybe(int chance, List<T> options) {
        return percent(chance) ? oneOf(options) : null;
    }

    <T> List<T> someOf(List<T> options) {
        return options.stream().filter(option -> random.nextBoolean()).toList();
    }

    /** Mostly none or one, and sometimes two. */
    <T> List<T> few(int chance, Feature feature, Supplier<T> item) {
        return Stream.generate(item)
                .limit(percent(chance, feature) ? (percent(20) ? 2 : 1) : 0)
                .toList();
    }
}
