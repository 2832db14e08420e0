package dev.berth.replay.minimize;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.RequestTree;
import dev.berth.core.engine.Engine;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.NodeState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.model.Ack;
import dev.berth.core.model.Input;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Request;
import dev.berth.replay.checkpoint.Origin;
import dev.berth.replay.definitions.NodeDefinitions;
import dev.berth.replay.journal.Pass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Tells the history before a decision as steps, from several points: what the pool was there, and each input since. */
final class InitialDrafts {
    /** How many entries before the decision each point is. The last bounds what is held in memory. */
    private static final long[] REACHES =
            LongStream.iterate(1, reach -> reach <= 1 << 20, reach -> reach * 4).toArray();

    private record Told(long seq, long timeMs, ObjectNode tree) {}

    private record Point(long seq, long timeMs, List<Entity> entities) {}

    private final long decisionSeq;
    private final NodeDefinitions definitions;
    private final long firstSeq;
    private final List<Told> told = new ArrayList<>();
    private final List<Point> points = new ArrayList<>();
    private long longestSilenceMs;

    InitialDrafts(long decisionSeq, Origin origin) {
        this.definitions = new NodeDefinitions(origin.entities());
        this.firstSeq = origin.seq() + 1;
        this.decisionSeq = decisionSeq;
    }

    /** The engine is as it was before the pass. */
    void see(Pass pass, Engine engine) {
        long lastSeq = pass.seq() + pass.entries().size() - 1;
        if (LongStream.of(REACHES)
                .map(reach -> Math.max(firstSeq, decisionSeq - reach))
                .anyMatch(seq -> seq >= pass.seq() && seq <= lastSeq)) {
            points.add(new Point(pass.seq(), pass.timeMs(), engine.entities()));
        }
        boolean changed = false;
        for (Entry entry : pass.entries()) {
            changed |= entry.event() instanceof Fact && !(entry.event() instanceof PoolFact.Warned);
            if (entry.event() instanceof NodeFact fact) {
                NodeState before = definitions.node(fact.node());
                definitions.apply(fact);
                NodeState after = requireNonNull(definitions.node(fact.node()));
                if (fact instanceof NodeFact.NodeReported && after.presence() == NodeState.Presence.PRESENT) {
                    reported(pass, before == null ? NodeSpec.blank(fact.node()) : SetupSteps.definition(before), after);
                } else if (fact instanceof NodeFact.LivenessSet && before != null) {
                    livenessSet(pass, before.health().liveness(), after);
                }
            }
        }
        // This drops refusals, and the stale acks that would count once they have lost their generation.
        if (changed) {
            tell(pass, pass.timeMs(), tree(pass.opened().input()));
        }
    }

    /** The shortest first. Each is worked out only when it is asked for. */
    List<List<DraftStep>> versions() {
        return Lists.transform(Lists.reverse(points), this::from);
    }

    private List<DraftStep> from(Point point) {
        List<DraftStep> steps = new ArrayList<>();
        TimeShift shift = TimeShift.from(point.timeMs());
        new SetupSteps(point.entities()).steps().forEach(tree -> steps.add(new DraftStep(0, shift.applyTo(tree))));
        long nowMs = point.timeMs();
        List<Told> since = told.stream()
                .filter(it -> it.seq() >= point.seq())
                .sorted(Comparator.comparingLong(Told::timeMs))
                .toList();
        for (Told each : since) {
            steps.add(new DraftStep(Math.max(0, each.timeMs() - nowMs), shift.applyTo(each.tree())));
            nowMs = Math.max(nowMs, each.timeMs());
        }
        // A silence that began before the point has to run its course from there.
        steps.add(new DraftStep(2 * longestSilenceMs, new Mapping().build()));
        return steps;
    }

    private void reported(Pass pass, NodeSpec before, NodeState after) {
        tell(
                pass,
                pass.timeMs(),
                RequestTree.of(Request.withId("report")
                        .nodes(List.of(SetupSteps.change(before, SetupSteps.definition(after))))
                        .build()));
    }

    /** A step file says when the reports stopped, and the journal when that was noticed. */
    private void livenessSet(Pass pass, Liveness before, NodeState node) {
        Duration lease = node.effective().lease();
        Liveness now = node.health().liveness();
        List<String> name = List.of(node.spec().name());
        if (lease != null && now == Liveness.LIVE) {
            tell(pass, pass.timeMs(), new Mapping().put("resume", name).build());
        } else if (lease != null && before == Liveness.LIVE) {
            long silentMs = now == Liveness.LOST ? lease.toMillis() : lease.toMillis() / 2;
            tell(
                    pass,
                    pass.timeMs() - silentMs,
                    new Mapping().put("silence", name).build());
            longestSilenceMs = Math.max(longestSilenceMs, lease.toMillis());
        }
    }

    private static ObjectNode tree(Input input) {
        if (input instanceof Ack ack) {
            return RequestTree.of(Request.withId("ack").acks(List.of(ack)).build());
        }
        return input instanceof Request request ? RequestTree.of(request) : new Mapping().build();
    }

    private void tell(Pass pass, long timeMs, ObjectNode tree) {
        if (!points.isEmpty()) {
            told.add(new Told(pass.seq(), timeMs, tree));
        }
    }
}
