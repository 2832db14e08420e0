package dev.berth.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumbersTest {
    @ParameterizedTest(name = "seed and bound {0}")
    @ValueSource(ints = {1, 63, 64, 65, 200})
    void answersAsABitSetDoes(int bound) {
        SplittableRandom random = new SplittableRandom(bound);
        Numbers numbers = new Numbers();
        BitSet plain = new BitSet();
        for (int i = 0; i < 2_000; i++) {
            int number = random.nextInt(bound);
            boolean in = i < 1_000;
            numbers.set(number, in);
            plain.set(number, in);

            int asked = random.nextInt(bound + 2);
            assertThat(List.of(
                            numbers.isEmpty(),
                            numbers.lowestAbsent(),
                            numbers.lowestFrom(asked),
                            numbers.highestBelow(asked)))
                    .isEqualTo(List.of(
                            plain.isEmpty(),
                            plain.nextClearBit(0),
                            plain.nextSetBit(asked),
                            plain.previousSetBit(asked - 1)));
        }
    }
}
