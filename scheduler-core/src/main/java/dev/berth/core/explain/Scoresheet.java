package dev.berth.core.explain;

import dev.berth.core.placement.Ranking;
import dev.berth.core.placement.Recorder;
import dev.berth.core.placement.Weigher;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Finding;
import dev.berth.core.report.Rejected;
import dev.berth.core.report.Rejection;
import dev.berth.core.rule.FreeNowRule;
import dev.berth.core.rule.NodeList;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.RetryRule;
import dev.berth.core.rule.SpareDevicesRule;
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.rule.SuspectRule;
import dev.berth.core.rule.UnitRule;
import dev.berth.core.rule.WholeFitRule;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes down every step of one search. */
final class Scoresheet implements Recorder {
    private final Pool pool;
    private final @Nullable Rejection[] rejections;
    private final List<Weighed> weighed = new ArrayList<>();
    private final List<Finding> bases = new ArrayList<>();
    private @Nullable Preferences preferences;

    private static final class Weighed {
        private final Weigher weigher;
        private final double[] raw;
        private final double largest;

        Weighed(Weigher weigher, double[] raw, double largest) {
            this.weigher = weigher;
            this.raw = raw;
            this.largest = largest;
        }

        Candidate.Weighing of(int index, int slot) {
            double normalized = largest > 0 ? raw[index] / largest : 0;
            // Adding 0 turns -0 into 0.
            return new Candidate.Weighing(
                    weigher.name(),
                    raw[index],
                    normalized,
                    weigher.multiplier(),
                    weigher.multiplier() * normalized + 0.0,
                    weigher.measure().failure(slot));
        }
    }

    Scoresheet(Pool pool) {
        this.pool = pool;
        this.rejections = new Rejection[pool.nodes().slots()];
    }

    @Override
    public void rejected(int slot, Rejection rejection) {
        rejections[slot] = Objects.requireNonNullElse(rejections[slot], rejection);
    }

    @Override
    public void weighed(Weigher weigher, NodeList candidates, double[] raw, double largest) {
        weigher.measure().basis().ifPresent(bases::add);
        weighed.add(new Weighed(weigher, Arrays.copyOf(raw, candidates.size()), largest));
    }

    @Override
    public void preferred(Preferences liked) {
        preferences = liked;
    }

    /** The indexes of the ranking, by score and then name. */
    List<Integer> inOrder(Ranking ranking) {
        return IntStream.range(0, ranking.size())
                .boxed()
                .sorted((a, b) -> ranking.total(a) != ranking.total(b)
                        ? Double.compare(ranking.total(b), ranking.total(a))
                        : Node.BY_NAME.compare(ranking.node(a), ranking.node(b)))
                .toList();
    }

    Candidate candidate(Ranking ranking, int index) {
        int slot = ranking.node(index).slot();
        return new Candidate(
                ranking.node(index).name(),
                ranking.total(index),
                ranking.preference(index),
                preferences == null ? List.of() : preferences.explain(slot),
                weighed.stream().map(it -> it.of(index, slot)).toList());
    }

    List<Finding> bases() {
        return bases;
    }

    List<Rejected> rejected() {
        List<Rejected> rejected = new ArrayList<>();
        for (Node node : pool.nodes().inNameOrder()) {
            Rejection rejection = rejections[node.slot()];
            if (rejection != null) {
                rejected.add(new Rejected(node.name(), rejection));
            }
        }
        return rejected;
    }

    /** Whether a hard rule forbids the node. A spread, a unit, a better fit, spared devices or past failures only choose among those that are allowed. */
    boolean rulesOut(String node) {
        Rejection rejection = rejections[pool.nodes().get(node).slot()];
        return rejection != null
                && !(rejection instanceof RetryRule.FailedThere
                        || rejection instanceof SuspectRule.Suspect
                        || rejection instanceof SpreadRule.Crowded
                        || rejection instanceof UnitRule.FewerFit
                        || rejection instanceof WholeFitRule.WorseFit
                        || rejection instanceof SpareDevicesRule.DevicesSpared
                        || rejection instanceof FreeNowRule.StillStopping);
    }

    /** The rejected nodes that it {@link #rulesOut}. */
    List<Rejected> ruledOut() {
        return rejected().stream().filter(one -> rulesOut(one.node())).toList();
    }
}
