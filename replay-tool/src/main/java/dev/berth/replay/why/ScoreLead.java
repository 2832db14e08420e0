package dev.berth.replay.why;

import static java.util.Objects.requireNonNull;

import dev.berth.replay.why.Explanation.Score;
import dev.berth.replay.why.Explanation.Scored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far the chosen node was ahead of the best other one, or of one that was asked about. The parts add up to the total, which is negative where
 * something other than the score chose.
 *
 * @param parts one for each weigher, and for the preference if either node has any; the largest in size first
 * @param largestPart the part that gave the winner most, or null if none gave it anything
 */
public record ScoreLead(
        String winner,
        String runnerUp,
        double total,
        List<Part> parts,
        @Nullable Part largestPart,
        List<BreakEven> breakEvens) {
    public static final String PREFERENCE = "preference";
    /** Scores this close count as equal. */
    public static final double TIE = 1e-9;

    public record Part(String name, boolean weigher, double lead) {}

    public enum Side {
        BELOW,
        ABOVE
    }

    /**
     * With this one multiplier just past this value, the runner-up would have overtaken the winner.
     *
     * @param wins false if a third node would by then be ahead of both
     */
    public record BreakEven(String weigher, Side side, double multiplier, boolean wins) {}

    /** Over the {@code rival} if that is another candidate, else over the second. Null with fewer than two. */
    static @Nullable ScoreLead of(List<Scored> ranked, @Nullable String rival) {
        if (ranked.size() < 2) {
            return null;
        }
        List<Scored> candidates = new ArrayList<>(ranked);
        candidates
                .subList(1, candidates.size())
                .sort(Comparator.comparing(it -> !it.node().equals(rival)));
        Scored winner = candidates.get(0);
        Scored runnerUp = candidates.get(1);
        List<Part> parts = new ArrayList<>();
        for (String name : winner.weighers().keySet()) {
            parts.add(new Part(
                    name,
                    true,
                    score(winner, name).score() - score(runnerUp, name).score()));
        }
        if (winner.preference() != 0 || runnerUp.preference() != 0) {
            parts.add(new Part(PREFERENCE, false, winner.preference() - runnerUp.preference()));
        }
        parts.sort(Comparator.comparingDouble(part -> -Math.abs(part.lead())));
        double total = winner.total() - runnerUp.total();
        return new ScoreLead(
                winner.node(),
                runnerUp.node(),
                total,
                parts,
                parts.stream().filter(part -> part.lead() > TIE).findFirst().orElse(null),
                total < -TIE
                        ? List.of()
                        : parts.stream()
                                .filter(Part::weigher)
                                .flatMap(part -> breakEven(part.name(), candidates).stream())
                                .toList());
    }

    /** Normalizing does not depend on multipliers, so each total is linear in each of them. */
    private static Optional<BreakEven> breakEven(String weigher, List<Scored> candidates) {
        Scored winner = candidates.get(0);
        Scored runnerUp = candidates.get(1);
        double slope =
                score(winner, weigher).normalized() - score(runnerUp, weigher).normalized();
        if (Math.abs(slope) <= TIE) {
            return Optional.empty();
        }
        double change = (runnerUp.total() - winner.total()) / slope;
        boolean wins = candidates.stream().skip(2).allMatch(third -> {
            double gains = score(third, weigher).normalized()
                    - score(runnerUp, weigher).normalized();
            double ahead = third.total() - runnerUp.total() + change * gains;
            return ahead < -TIE || (ahead <= TIE && gains * slope >= 0);
        });
        double multiplier = score(winner, weigher).multiplier() + change;
        return Optional.of(new BreakEven(weigher, slope > 0 ? Side.BELOW : Side.ABOVE, multiplier, wins));
    }

    private static Score score(Scored candidate, String weigher) {
        return requireNonNull(candidate.weighers().get(weigher));
    }
}
