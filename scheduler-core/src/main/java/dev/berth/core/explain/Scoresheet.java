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
import dev.berth.core.rule.SpreadRule;
import dev.berth.core.rule.UnitRule;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes down every step of one search. */
final class Scoresheet implements Recorder {
    private final Pool pool;
    private final @Nullable Rejection[] rejections;
    private final Map<Integer, List<Candidate.Weighing>> weighings = new HashMap<>();
    private final List<Finding> bases = new ArrayList<>();
    private @Nullable Preferences preferences;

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
        for (int i = 0; i < candidates.size(); i++) {
            int slot = candidates.get(i);
            double normalized = largest > 0 ? raw[i] / largest : 0;
            // Adding 0 turns -0 into 0.
            weighings
                    .computeIfAbsent(slot, key -> new ArrayList<>())
                    .add(new Candidate.Weighing(
                            weigher.name(),
                            raw[i],
                            normalized,
                            weigher.multiplier(),
                            weigher.multiplier() * normalized + 0.0,
                            weigher.measure().failure(slot)));
        }
    }

    @Override
    public void preferred(Preferences liked) {
        preferences = liked;
    }

    /** By score, then name. */
    List<Candidate> candidates(Ranking ranking) {
        return IntStream.range(0, ranking.size())
                .boxed()
                .sorted(Comparator.comparingDouble((Integer i) -> -ranking.total(i))
                        .thenComparingInt(
                                i -> pool.nodes().nameRank(ranking.node(i).slot())))
                .map(i -> {
                    int slot = ranking.node(i).slot();
                    return new Candidate(
                            ranking.node(i).name(),
                            ranking.total(i),
                            ranking.preference(i),
                            preferences == null ? List.of() : preferences.explain(slot),
                            weighings.getOrDefault(slot, List.of()));
                })
                .toList();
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

    /** Whether a hard rule forbids the node. A spread or a unit only chooses among those that are allowed. */
    boolean rulesOut(String node) {
        Rejection rejection = rejections[pool.nodes().get(node).slot()];
        return rejection != null
                && !(rejection instanceof SpreadRule.Crowded
                        || rejection instanceof UnitRule.FewerFit
                        || rejection instanceof FreeNowRule.StillStopping);
    }
}
