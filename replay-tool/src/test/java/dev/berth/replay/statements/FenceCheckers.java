package dev.berth.replay.statements;

import static java.util.Objects.requireNonNullElse;

import dev.berth.core.entity.Brake;
import dev.berth.core.entity.FenceState;
import dev.berth.core.entity.NodeState;
import dev.berth.core.explain.FenceFindings;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.FenceTry.Stage;
import dev.berth.core.report.FenceNeed;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;

/** What is said of tries to switch a node off. */
final class FenceCheckers {
    private static final Sentences<FenceTry> TRIES = new Sentences<FenceTry>()
            .add("fencing of (_) was asked for", (it, tried) -> is(tried, Stage.ASKED, it.group(1)))
            .add("fencing of (_) was called off", (it, tried) -> is(tried, Stage.CALLED_OFF, it.group(1)))
            .add("fencer (_) began to fence (_) with (_) .*", (it, tried) -> is(tried, Stage.BEGUN, it))
            .add("fencer (_) failed to fence (_) with (_) .*", (it, tried) -> is(tried, Stage.FAILED, it))
            .add(
                    "fencer (_) failed to fence (_): (.*)",
                    (it, tried) -> is(tried, Stage.FAILED, it.group(2))
                            && tried.device() == null
                            && it.group(3).equals(tried.cause()))
            .add("fencer (_) switched (_) off with (_) \\([^)]*\\)", (it, tried) -> is(tried, Stage.SUCCEEDED, it))
            .add("fencer (_) switched (_) off with (_) .* too late .*", (it, tried) -> is(tried, Stage.LATE, it))
            .add("fencer (_) switched (_) off with (_) .* come back .*", (it, tried) -> is(tried, Stage.RETURNED, it));

    private FenceCheckers() {}

    static boolean isHeldBack(String node, FenceNeed.Obstacle obstacle, State state) {
        return switch (obstacle) {
            case PAUSED -> state.policy().paused();
            case BRAKE -> state.all(Brake.class).anyMatch(Brake::on);
            case ALL_OUT_OF_TOUCH ->
                state.nodes().size() > 1
                        && state.nodes().stream().noneMatch(it -> it.health().isFine());
            case OTHERS_JUST_BACK -> {
                Duration lease = requireNonNullElse(state.node(node).effective().lease(), Duration.ZERO);
                long leaseAgoMs = state.nowMs() - lease.toMillis();
                yield state.all(Brake.class).anyMatch(it -> it.sinceMs() > leaseAgoMs)
                        || state.nodes().stream()
                                .anyMatch(it ->
                                        it.health().isFine() && it.health().sinceMs() > leaseAgoMs);
            }
            case JUST_FENCED -> state.nowMs() < state.node(node).fencing().restsUntilMs();
        };
    }

    static void addTo(Checkers checkers) {
        checkers.add(FenceFindings.HeldBack.class, (it, at) -> isHeldBack(it.node(), it.obstacle(), at.state()));
        checkers.add(FenceFindings.Tried.class, (it, at) -> {
            NodeState node = at.state().node(it.last().node());
            FenceState state = node.fencing();
            return it.last().equals(state.last())
                    && it.at().toEpochMilli() == state.lastMs()
                    && it.failing() == state.failing()
                    && !node.health().fenced()
                    && at.state().instances(at.workload()).stream()
                            .anyMatch(one -> it.last().node().equals(State.host(one)));
        });
    }

    static boolean isTrue(String sentence, List<FenceTry> tries) {
        return tries.stream().anyMatch(tried -> TRIES.isTrue(sentence, tried));
    }

    private static boolean is(FenceTry tried, Stage stage, String node) {
        return tried.stage() == stage && tried.node().equals(node);
    }

    private static boolean is(FenceTry tried, Stage stage, Matcher it) {
        return is(tried, stage, it.group(2))
                && it.group(1).equals(tried.fencer())
                && tried.device() != null
                && it.group(3).equals(tried.device().agent());
    }
}
