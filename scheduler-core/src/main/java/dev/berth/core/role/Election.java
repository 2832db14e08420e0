package dev.berth.core.role;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.expression.Value;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Role;
import dev.berth.core.placement.Ranking;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.PromotionNeeds;
import dev.berth.core.rule.Rules;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one workload's instances stand as candidates for promotion. It holds until the pool next changes. */
public final class Election {

    private final Pool pool;
    private final Workload workload;
    private final Promotion promote;
    private final List<Workload> followers;
    private final long firstRunningSeq;
    private final List<Contender> contenders;

    /** For a workload with roles. */
    public Election(Pool pool, Workload workload) {
        this.pool = pool;
        this.workload = workload;
        promote = requireNonNull(workload.spec().promote());
        followers = followersOf(workload);
        firstRunningSeq = Streams.stream(workload.placed())
                .filter(Election::runs)
                .mapToLong(Instance::startedSeq)
                .min()
                .orElse(Long.MAX_VALUE);
        Preferences liked = Preferences.forNodes(pool, followers);
        contenders = Streams.stream(workload.placed())
                .map(instance -> {
                    Value score = PromotionNeeds.scoreOf(pool, instance);
                    return new Contender(
                            instance,
                            score,
                            liked.at(instance.node().slot()),
                            followers.stream()
                                    .filter(follower -> !mayRun(follower, instance))
                                    .toList(),
                            barOf(instance, score));
                })
                .sorted(Comparator.comparing(Contender::isOnEvacuatingNode)
                        .thenComparingDouble(contender -> -standing(contender))
                        .thenComparing(contender -> !contender.isIncumbent()))
                .toList();
    }

    public int count() {
        return promote.count();
    }

    /** Every placed instance, the best first. Of equals, that is a primary, and then the lowest number. */
    public List<Contender> contenders() {
        return contenders;
    }

    /** Those that are not chosen, the best first. */
    public List<Contender> replicas() {
        return contenders.stream()
                .filter(contender -> !contender.instance().isChosen())
                .toList();
    }

    /** The services that go where a primary goes, however indirectly, and have a say in that. */
    public List<Workload> followers() {
        return followers;
    }

    public double stickiness() {
        return workload.stickiness(pool.policy());
    }

    /** A primary whose expression fails keeps its role, since a metric that goes missing says nothing against it. */
    private double standing(Contender contender) {
        return !contender.isIncumbent()
                ? contender.total()
                : contender.score().failure() != null ? Double.POSITIVE_INFINITY : contender.total() + stickiness();
    }

    public boolean beats(Contender challenger, Contender primary) {
        return challenger.total() - standing(primary) > Ranking.TIE;
    }

    /** Those that began to start with the ones that run, and whose hosts may yet report a better score. */
    public List<Instance> stillStarting() {
        return contenders.stream()
                .filter(contender -> !runs(contender.instance())
                        && isComing(contender.instance())
                        && contender.instance().node().health().isFine()
                        && !contender.instance().isFrozen()
                        && (promote.score() == null
                                || contender.bar() == Contender.Bar.NO_SCORE
                                || contender.bar() == Contender.Bar.NEGATIVE_SCORE))
                .map(Contender::instance)
                .toList();
    }

    public static boolean runs(Instance instance) {
        return instance.staysPut() && instance.runsThroughout();
    }

    /** So that the best of those that start together is promoted, and not the quickest. No failover waits for a start. */
    private boolean isComing(Instance instance) {
        InstanceState.Copy copy = instance.copy();
        if (instance.failures().inARow() > 0 || instance.isStuck()) {
            return false;
        }
        if (copy == null) {
            return firstRunningSeq == Long.MAX_VALUE && instance.stoppingCopy() == null;
        }
        return instance.staysPut()
                && instance.keepsCopy()
                && !copy.overdue()
                && (firstRunningSeq == Long.MAX_VALUE
                        || (copy.condition() == InstanceState.Condition.STARTING
                                && instance.state().seat().sinceSeq() < firstRunningSeq));
    }

    private Contender.@Nullable Bar barOf(Instance instance, Value score) {
        boolean incumbent = instance.role().step().isToldPromoted();
        if (!runs(instance) && !isComing(instance)) {
            return Contender.Bar.NOT_RUNNING;
        }
        if (incumbent && instance.isFixed()) {
            return null;
        }
        if (!incumbent && !instance.node().health().isFine()) {
            return Contender.Bar.OUT_OF_TOUCH;
        }
        if (instance.isFrozen()) {
            return Contender.Bar.FROZEN;
        }
        // A resource agent deletes its score to give the role up.
        if (score.failure() != null && !(incumbent && promote.score() != null)) {
            return Contender.Bar.NO_SCORE;
        }
        if (score.number() < 0) {
            return Contender.Bar.NEGATIVE_SCORE;
        }
        return PromotionNeeds.unmet(pool, instance, Instance::isToBe).isEmpty() ? null : Contender.Bar.NEEDS;
    }

    /** A cordon moves nothing that runs, so a node's mode counts only against a replica. */
    private boolean mayRun(Workload follower, Instance beside) {
        Node node = beside.node();
        boolean there = node.residents().stream().anyMatch(resident -> resident.workload() == follower);
        return follower.isFrozen()
                ? there || follower.placedCount() == 0
                : (there
                                || beside.role().step().isToldPromoted()
                                || pool.nodes().isActive(node.slot()))
                        && !follower.state().isBannedFrom(node.name())
                        && Rules.standing(pool, follower).allow(node.slot());
    }

    /** Whether its owner goes where its target does, and has a say in that. */
    static boolean pulls(Link link) {
        return link.isHard(Link.Kind.WITH)
                && link.rule().by() == null
                && link.rule().pulls();
    }

    private static List<Workload> followersOf(Workload workload) {
        Traverser<Workload> following = Traverser.forGraph(target -> Links.pointingAt(
                        target,
                        link -> pulls(link) && link.rule().role() == (target == workload ? Role.PROMOTED : null),
                        owner -> owner.wantsInstances() && !owner.isJob())
                .stream()
                .map(Link::owner)
                .toList());
        return Streams.stream(following.breadthFirst(workload)).skip(1).toList();
    }
}
