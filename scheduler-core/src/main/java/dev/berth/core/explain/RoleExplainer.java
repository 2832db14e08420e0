package dev.berth.core.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.explain.RoleFindings.PassedOver;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.NodeMode;
import dev.berth.core.model.Role;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Ranking;
import dev.berth.core.report.Finding;
import dev.berth.core.role.Contender;
import dev.berth.core.role.Election;
import dev.berth.core.role.Switchovers;
import dev.berth.core.rule.Preferences;
import dev.berth.core.rule.PromotionNeeds;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why an instance is a primary or is none, and what roles had to do with their followers. */
public record RoleExplainer(Pool pool) {
    /** Each may take a trial. */
    private static final int MOST_PASSED_OVER = 3;

    /** On the state just before the fact. */
    public List<Finding> explain(InstanceFact.RoleChosen fact) {
        Instance instance = requireNonNull(pool.instance(fact.instance()));
        Workload workload = instance.workload();
        int chosen = (int) workload.instances().filter(Instance::isChosen).count();
        if (!workload.hasRoles()) {
            return List.of(new RoleFindings.TooMany(0, chosen));
        }
        Election election = new Election(pool, workload);
        Contender own = election.contenders().stream()
                .filter(it -> it.instance() == instance)
                .findFirst()
                .orElseThrow();
        List<Finding> findings = new ArrayList<>();
        if (fact.role() == Role.PROMOTED) {
            if (fact.reason() == Reason.MANUAL && workload.instances().anyMatch(this::wasJustSwitchedFrom)) {
                findings.add(new RoleFindings.Pinned());
            }
        } else if (own.bar() != null && (fact.reason() != Reason.MANUAL || !Election.runs(instance))) {
            findings.add(new RoleFindings.Unfit(instance.toString(), own.bar(), lacks(own)));
        } else if (fact.reason() == Reason.REQUESTED && chosen > election.count()) {
            findings.add(new RoleFindings.TooMany(election.count(), chosen));
        } else if (fact.reason() == Reason.REQUESTED && own.sharesNodeWithPrimary()) {
            findings.add(new RoleFindings.TwoOnANode(instance.node().name()));
        } else if (fact.reason() == Reason.DRAINED && own.isOnEvacuatingNode()) {
            findings.add(new DepartureFindings.Emptied(instance.node().name(), NodeMode.EVACUATE, false));
        } else if (fact.reason() == Reason.TOGETHER) {
            String node = instance.node().name();
            own.shutOut().stream()
                    .filter(follower -> follower.state().isBannedFrom(node))
                    .forEach(follower -> findings.add(new RoleFindings.FollowerBanned(follower.name(), node)));
        }
        findings.addAll(standings(election));
        return findings;
    }

    /** On the state just before the promotion. */
    public List<Finding> explain(Decision.RoleChange promotion) {
        return standings(new Election(pool, requireNonNull(pool.workload(promotion.workload()))));
    }

    private boolean wasJustSwitchedFrom(Instance other) {
        InstanceState.Cause cause = other.role().cause();
        return cause != null && cause.seq() == pool.seq();
    }

    /** Why it lacks primaries, or has not the best. */
    List<Finding> outstanding(Workload workload) {
        if (!workload.hasRoles() || !workload.wantsInstances()) {
            return List.of();
        }
        Election election = new Election(pool, workload);
        List<Finding> findings = new ArrayList<>(vacancy(workload, election));
        List<Contender> primaries = Lists.reverse(election.contenders()).stream()
                .filter(it -> it.instance().isChosen())
                .toList();
        if (primaries.size() >= election.count() && !primaries.isEmpty()) {
            Contender weakest = primaries.stream()
                    .min(Comparator.comparing((Contender it) -> it.instance().isFixed())
                            .thenComparing(Contender::isPinned))
                    .orElseThrow();
            election.contenders().stream()
                    .filter(it -> weakest.isIncumbent()
                            && !it.instance().isChosen()
                            && !it.sharesNodeWithPrimary()
                            && it.score().failure() == null
                            && (weakest.isOnEvacuatingNode() || it.total() - weakest.total() > Ranking.TIE))
                    .limit(MOST_PASSED_OVER)
                    .forEach(it -> findings.addAll(passedOver(election, weakest, it)));
        }
        return findings;
    }

    /** Nothing while one could be chosen, as in a paused pool. */
    private List<Finding> vacancy(Workload workload, Election election) {
        List<Contender> replicas = election.replicas();
        int chosen = election.contenders().size() - replicas.size();
        return chosen >= election.count()
                        || replicas.stream().anyMatch(it -> it.bar() == null && !it.sharesNodeWithPrimary())
                ? List.of()
                : Stream.concat(
                                Stream.of(new RoleFindings.Vacant(
                                        workload.name(), election.count(), chosen, replicas.size())),
                                standings(election).stream())
                        .toList();
    }

    private List<Finding> passedOver(Election election, Contender primary, Contender other) {
        PassedOver.Ground ground = groundAgainst(election, primary, other);
        String obstacle = other.bar() != null ? RoleFindings.words(other.bar(), lacks(other)) : null;
        if (ground == PassedOver.Ground.FOLLOWER) {
            Trial supposed = pool.trial();
            try (supposed) {
                obstacle = new Switchovers(pool, new Chooser(pool))
                        .attempt(election, primary.instance(), other.instance(), primary.reasonToGiveWay());
            }
            if (obstacle == null) {
                return List.of();
            }
        }
        return List.of(new PassedOver(
                other.instance().toString(),
                primary.instance().toString(),
                other.total() - primary.total(),
                election.stickiness(),
                ground,
                obstacle));
    }

    private static PassedOver.Ground groundAgainst(Election election, Contender primary, Contender other) {
        if (other.bar() != null) {
            return PassedOver.Ground.BARRED;
        }
        if (primary.instance().isFixed()) {
            return PassedOver.Ground.FIXED;
        }
        if (other.isOnEvacuatingNode()) {
            return PassedOver.Ground.EVACUATING;
        }
        if (!primary.isOnEvacuatingNode() && primary.isPinned()) {
            return PassedOver.Ground.PINNED;
        }
        if (!primary.isOnEvacuatingNode() && !election.beats(other, primary)) {
            return primary.score().failure() != null ? PassedOver.Ground.UNSCORED : PassedOver.Ground.STICKINESS;
        }
        if (!Election.runs(other.instance())) {
            return PassedOver.Ground.STARTING;
        }
        return (primary.isOnEvacuatingNode() ? other.isUp() : other.isProven())
                ? PassedOver.Ground.FOLLOWER
                : PassedOver.Ground.FAILED;
    }

    private List<Finding> standings(Election election) {
        Preferences liked = Preferences.forNodes(pool, election.followers());
        return election.contenders().stream()
                .<Finding>map(it -> {
                    Node node = it.instance().node();
                    double stickiness = it.isIncumbent() ? election.stickiness() : 0;
                    return new RoleFindings.Standing(
                            it.instance().toString(),
                            node.name(),
                            it.total() + stickiness,
                            it.score().number(),
                            it.score().failure(),
                            liked.explain(node.slot()).stream()
                                    .filter(liking -> liking.score() != 0)
                                    .toList(),
                            it.shutOut().stream().map(Workload::name).toList(),
                            stickiness,
                            it.instance().isChosen(),
                            it.isOnEvacuatingNode(),
                            it.sharesNodeWithPrimary(),
                            it.bar(),
                            lacks(it));
                })
                .toList();
    }

    List<String> lacks(Contender contender) {
        return contender.bar() == Contender.Bar.NEEDS
                ? PromotionNeeds.unmet(pool, contender.instance(), Instance::isToBe).stream()
                        .distinct()
                        .toList()
                : List.of();
    }

    /** For a workload that waits: what is wrong with the primaries that it runs with or after. */
    List<Finding> awaitedBy(Workload follower) {
        List<Finding> findings = new ArrayList<>();
        follower.after().stream()
                .filter(entry -> entry.role() == Role.PROMOTED)
                .flatMap(entry -> entry.workloads().stream())
                .distinct()
                .flatMap(name -> Stream.ofNullable(pool.workload(name)))
                .filter(target -> target.hasRoles() && target.wantsInstances())
                .forEach(target -> {
                    findings.addAll(vacancy(target, new Election(pool, target)));
                    target.instances()
                            .filter(it ->
                                    it.mayBePrimary() && it.host().health().isLost())
                            .forEach(it -> findings.add(new RoleFindings.LostPrimary(
                                    it.toString(), it.host().name())));
                });
        return findings;
    }

    /** What a workload that goes to the node follows there. */
    List<Finding> followedTo(Workload follower, Node node) {
        List<Finding> findings = new ArrayList<>();
        for (Link link : follower.links()) {
            Role role = link.rule().role();
            if (role != null && link.isHard(Link.Kind.WITH)) {
                Streams.stream(link.targets())
                        .flatMap(target -> Streams.stream(target.placed()))
                        .filter(it -> it.isToBe(role)
                                && pool.nodes().share(link.rule().by(), it.node(), node))
                        .min(Instance.STABLE_ORDER)
                        .ifPresent(it -> findings.add(new RoleFindings.Beside(
                                it.workload().name(),
                                role,
                                it.toString(),
                                it.node().name())));
            }
        }
        return findings;
    }

    /** The hard rule of that kind on a role of the target that the placed instance breaks. A rule on labels names no target. */
    List<Finding> brokenRule(Instance instance, Link.Kind kind, @Nullable Workload target) {
        for (Link link : instance.workload().links()) {
            Role role = link.rule().role();
            if (role != null && link.isHard(kind) && (target == null ? !link.isByName() : link.targets(target))) {
                List<Node> nodes = Streams.stream(link.targets())
                        .flatMap(each -> Streams.stream(each.placed()))
                        .filter(it -> it.isToBe(role))
                        .map(Instance::node)
                        .distinct()
                        .toList();
                boolean beside = nodes.stream()
                        .anyMatch(node -> pool.nodes().share(link.rule().by(), node, instance.node()));
                if (beside == (kind == Link.Kind.APART)) {
                    return List.of(new RoleFindings.RuleOnRole(
                            beside,
                            requireNonNullElse(
                                    link.rule().workload(),
                                    "a workload with " + link.rule().labels()),
                            role,
                            nodes.stream().map(Node::name).toList()));
                }
            }
        }
        return List.of();
    }
}
