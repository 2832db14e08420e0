package dev.berth.core.seating;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.entity.InstanceState;
import dev.berth.core.eviction.Eviction;
import dev.berth.core.eviction.Victims;
import dev.berth.core.fact.Choice;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.fact.Round;
import dev.berth.core.fact.WaitReason;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Role;
import dev.berth.core.placement.Chooser;
import dev.berth.core.placement.Placement;
import dev.berth.core.placement.Search;
import dev.berth.core.rule.Candidacy;
import dev.berth.core.rule.DependencyCount;
import dev.berth.core.rule.HoldRule;
import dev.berth.core.rule.LocalAfterRule;
import dev.berth.core.rule.PromotionNeeds;
import dev.berth.core.rule.RoleApartRule;
import dev.berth.core.rule.WithRule;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Invariant;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.NodeDevices;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Trial;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one transaction that gives instances their seats and takes them away. It is undone on closing unless it has been
 * committed, and unless something forces the change, it commits only if whatever was placed is still placed or is the
 * victim of a claim.
 */
public final class Reseating implements AutoCloseable {
    private static final Set<Reason> FORCING = EnumSet.range(Reason.REQUESTED, Reason.TOGETHER);

    private record Bond(Instance follower, Link with) {}

    private record Newcomer(Instance instance, boolean capsWaived) {}

    private final Pool pool;
    private final Chooser chooser;
    private final Change change;
    private final Trial trial;
    private final List<Instance> lifted = new ArrayList<>();
    private final Set<Instance> followers = new LinkedHashSet<>();
    private final List<Bond> fixedFollowers = new ArrayList<>();
    private final List<Newcomer> newcomers = new ArrayList<>();
    /** The workloads that run with a mover, whether or not any of their instances was lifted. */
    private final Set<Workload> beside = new LinkedHashSet<>();

    private @Nullable Workload interruptedJob;
    private @Nullable Instance fixedRival;
    private List<Instance> demoted = List.of();

    public Reseating(Pool pool, Chooser chooser, Change change) {
        this.pool = pool;
        this.chooser = chooser;
        this.change = change;
        this.trial = pool.trial();
    }

    /** Takes off an instance that may not stay. The {@code cause} is the other workload that is involved. */
    public static void force(Pool pool, Instance instance, Reason reason, @Nullable String cause) {
        Invariant.check(FORCING.contains(reason), "nothing forces an instance off for this reason", reason);
        unseat(pool, instance, reason, cause);
    }

    /** Places a waiting instance at nobody's cost. */
    public static void start(Pool pool, Instance instance, Placement placement) {
        Invariant.check(Candidacy.lacksOnlyNode(pool, instance), "an instance is placed that may not start", instance);
        seat(pool, instance, placement);
    }

    /** Takes it that the instance runs there already. The rules judge it afterwards, like any other. */
    public static void adopt(Pool pool, InstanceId instance, Node node) {
        pool.record(new InstanceFact.Adopted(instance, node.name()));
    }

    /** Gives a role that nobody has, or takes one that may not be kept. The rules then judge those that follow it. */
    public static void choose(Pool pool, Instance instance, Role role, Reason reason) {
        pool.record(new InstanceFact.RoleChosen(instance.id(), role, reason));
    }

    /** Starts the newcomer at the cost of its best victims, looking only {@code among} some nodes if those are given. */
    public static boolean evict(
            Pool pool, Chooser chooser, Eviction eviction, @Nullable Collection<Node> among, @Nullable Round round) {
        Victims victims = eviction.best(among);
        if (victims == null) {
            return false;
        }
        Instance newcomer = eviction.newcomer();
        boolean onlyForCap = eviction.isOnlyForCap(victims.node());
        Invariant.check(Iterables.all(victims.instances(), eviction::mayTake), "no claim covers a victim", victims);
        try (Reseating reseating = new Reseating(pool, chooser, Change.OPTIONAL)) {
            victims.instances()
                    .forEach(victim -> unseat(
                            pool,
                            victim,
                            eviction.claim().reason(),
                            newcomer.workload().name()));
            Placement chosen = onlyForCap ? chooser.choose(Search.start(newcomer, null)) : null;
            Placement placement = chosen != null ? chosen : Placement.unscored(victims.node(), Choice.Basis.EVICTION);
            return reseating.place(newcomer, placement.servedIn(round)) && reseating.commit();
        }
    }

    private static void seat(Pool pool, Instance instance, Placement placement) {
        NodeDevices devices = placement.node().devices();
        HoldRule hold = devices == null ? null : HoldRule.prepare(pool, instance, placement.isByChoice());
        List<String> ids = devices == null
                ? idsKept(instance, placement.node())
                : hold == null ? devices.choice().pick(instance) : hold.devicesOn(placement.node());
        seat(pool, instance, placement, requireNonNull(ids, "a candidate has devices with room"));
    }

    /** A copy stays on the devices that it has, whatever has become of them. */
    private static List<String> idsKept(Instance instance, Node node) {
        return instance.copy() != null && instance.host() == node
                ? instance.hosted().devices()
                : List.of();
    }

    private static void seat(Pool pool, Instance instance, Placement placement, List<String> devices) {
        Node node = placement.node();
        InstanceState.Cause departure = instance.state().departure();
        pool.record(new InstanceFact.Placed(instance.id(), node.name(), placement.choice(), devices));
        if (instance.changesDevices() && instance.keepsCopy()) {
            pool.record(
                    requireNonNull(node.devices()).choice().needNoRestart(instance, devices)
                            ? new InstanceFact.Assigned(instance.id(), devices, true)
                            : new InstanceFact.RestartDue(
                                    instance.id(), requireNonNull(departure).reason(), departure.workload()));
        }
        // There may be room for its new demand only, and so none for its earlier run.
        if ((instance.hasSurplus()
                        && Iterables.any(
                                pool.nodes().dimensions().all(),
                                column -> instance.heldOn(node, column) > 0 && column.free(node.slot()) < 0))
                || (node.devices() != null && !node.devices().excess().takeSurplusOf(instance))) {
            if (instance.keepsEarlierRun()) {
                pool.record(new InstanceFact.Updated(instance.id()));
            }
            if (instance.staysPut() && instance.keepsCopy()) {
                pool.record(new InstanceFact.RestartDue(instance.id(), Reason.REQUESTED, null));
            }
        }
    }

    private static void unseat(Pool pool, Instance instance, Reason reason, @Nullable String cause) {
        pool.record(new InstanceFact.Unplaced(instance.id(), instance.node().name(), reason, cause));
    }

    /** Takes the movers off their nodes, and as {@code together} the followers that this leaves without a target. */
    public void lift(List<Instance> movers, Reason reason, @Nullable String cause) {
        int from = lifted.size();
        movers.forEach(mover -> unseat(pool, mover, reason, cause));
        lifted.addAll(movers);
        liftFollowersFrom(from);
        // Asked now, as the targets count again once they are placed.
        interruptedJob = findInterruptedJob(lifted);
    }

    /** Hands a primary's role to another instance, and lifts whatever may then not stay where it is. */
    public void switchOver(Instance from, Instance to, Reason reason) {
        choose(pool, from, Role.UNPROMOTED, reason);
        demoted = List.of(from);
        Workload job = findInterruptedJob(demoted);
        choose(pool, to, Role.PROMOTED, reason);
        for (Instance changed : List.of(from, to)) {
            for (Link with : Links.pointingAt(
                    changed.workload(),
                    link -> link.isHard(Link.Kind.WITH)
                            && !changed.isToBe(link.rule().role()))) {
                liftFollowers(with, changed);
            }
            for (Instance rival : RoleApartRule.drivenOutBy(pool, changed)) {
                if (rival.isFixed()) {
                    fixedRival = rival;
                } else {
                    liftFollower(rival, Reason.INELIGIBLE, changed);
                }
            }
        }
        liftFollowersFrom(0);
        interruptedJob = job != null ? job : findInterruptedJob(lifted);
    }

    private void liftFollowersFrom(int from) {
        for (int i = from; i < lifted.size(); i++) {
            Instance target = lifted.get(i);
            for (Link with : Links.pointingAt(
                    target.workload(), link -> link.isHard(Link.Kind.WITH), owner -> owner.placedCount() > 0)) {
                beside.add(with.owner());
                liftFollowers(with, target);
            }
        }
    }

    private void liftFollowers(Link with, Instance target) {
        Domains domains = pool.nodes().domains(with.rule().by());
        int domain = domains.of(pool.nodes().get(target.home()).slot());
        if (domain == Domains.NONE || with.occupiedByTargets(domains).get(domain)) {
            return;
        }
        for (Instance follower : ImmutableList.copyOf(Iterables.filter(
                with.owner().placed(), placed -> domains.of(placed.node().slot()) == domain))) {
            if (follower.isFixed()) {
                fixedFollowers.add(new Bond(follower, with));
            } else {
                liftFollower(follower, Reason.TOGETHER, target);
            }
        }
    }

    private void liftFollower(Instance follower, Reason reason, Instance target) {
        unseat(pool, follower, reason, target.workload().name());
        lifted.add(follower);
        followers.add(follower);
    }

    private @Nullable Workload findInterruptedJob(List<Instance> leaving) {
        for (Instance instance : change.mayCost(Change.Cost.JOB_RESTARTS) ? List.<Instance>of() : leaving) {
            for (Link link :
                    Links.pointingAt(instance.workload(), other -> other.kind() == Link.Kind.AFTER, Workload::isJob)) {
                Workload job = link.owner();
                boolean runs = job.placedCount() > 0 || lifted.stream().anyMatch(other -> other.workload() == job);
                if (runs
                        && job.after().stream()
                                .anyMatch(entry -> !entry.startOnly()
                                        && entry.workloads()
                                                .contains(instance.workload().name())
                                        && new DependencyCount(pool, job, entry, DependencyCount.Counting.PLACED)
                                                        .total()
                                                < entry.count())) {
                    return job;
                }
            }
        }
        return null;
    }

    /** The movers and their followers, in the order in which they were taken off. */
    public List<Instance> lifted() {
        return lifted;
    }

    /** False if the instance may not start, or not there. One that is moved by choice keeps its counters and quota. */
    @CanIgnoreReturnValue
    public boolean place(Instance instance, @Nullable Placement placement) {
        boolean keepsShare = change == Change.FORCED ? followers.contains(instance) : lifted.contains(instance);
        if (placement == null
                || !Candidacy.of(pool, instance, placement.isByChoice())
                        .fitsOn(placement.node().slot())
                || (!keepsShare && Candidacy.quotaObstacle(pool, instance, 1) != null)) {
            return false;
        }
        if (!keepsShare) {
            newcomers.add(new Newcomer(instance, instance.capsWaived()));
        }
        seat(pool, instance, placement);
        return true;
    }

    /** Gives an instance back a seat that it had, whatever the node says now. */
    public void putBack(Instance instance, Node node) {
        Invariant.check(change == Change.FORCED, "only a forced change places unchecked", instance);
        NodeDevices devices = node.devices();
        boolean runsThere = instance.copy() != null && instance.host() == node;
        seat(
                pool,
                instance,
                Placement.unscored(node, Choice.Basis.RETURN),
                devices == null || runsThere
                        ? idsKept(instance, node)
                        : requireNonNullElse(devices.choice().pick(instance), List.of()));
    }

    /** Places the followers where they can go, and says whether all of them could. */
    @CanIgnoreReturnValue
    public boolean placeFollowers() {
        List<Instance> left = new ArrayList<>(followers);
        // One may need another that comes later in the list.
        for (boolean progress = true; progress && !left.isEmpty(); ) {
            progress = false;
            for (Iterator<Instance> next = left.iterator(); next.hasNext(); ) {
                Instance follower = next.next();
                if (follow(follower)) {
                    next.remove();
                    progress = true;
                }
            }
        }
        return left.isEmpty();
    }

    private boolean follow(Instance follower) {
        Placement placement = chooser.choose(Search.move(follower));
        return placement != null
                && (placement.choice().basis() == Choice.Basis.RETURN
                        || DependencyCount.mayStart(pool, follower.workload()))
                && place(follower, placement);
    }

    /** What the lifting has cost that this kind of change may not. Asked before any placing, it spares a search. */
    public @Nullable String forbiddenCost() {
        if (interruptedJob != null) {
            return "the job " + interruptedJob + " runs after it";
        }
        if (fixedRival != null) {
            return fixedRival + " must be apart from that role, and cannot be moved";
        }
        for (Bond bond : change.mayCost(Change.Cost.FOLLOWER_LEFT_BEHIND) ? List.<Bond>of() : fixedFollowers) {
            WithRule with = WithRule.over(pool, bond.follower.workload(), bond.with::equals);
            if (with != null && !with.allows(bond.follower.node().slot())) {
                return bond.follower + " must run with it, and "
                        + (bond.follower.isFrozen()
                                ? "is frozen"
                                : bond.follower.isMigrating() ? "is migrating" : "is on a lost node");
            }
        }
        return null;
    }

    /** Why it may not be committed as it stands, or null. */
    public @Nullable String objection() {
        if (change == Change.FORCED) {
            return null;
        }
        boolean followersMayWait = change.mayCost(Change.Cost.FOLLOWER_WAITS);
        for (Instance instance : lifted) {
            if (followersMayWait && followers.contains(instance)) {
                continue;
            }
            if (!instance.isPlaced()) {
                return instance + " would have no place";
            }
            List<Instance> rivals = instance.staysPut() ? List.of() : RoleApartRule.drivenOutBy(pool, instance);
            if (!rivals.isEmpty()) {
                return Figures.some(rivals) + " must be apart from it";
            }
            if ((!instance.staysPut() || instance.changesDevices())
                    && !DependencyCount.mayStart(pool, instance.workload())) {
                return (instance.workload().state().deferred()
                                ? "the notBefore of " + instance + " has yet to come"
                                : "what " + instance + " runs after is not running")
                        + ", so it could not start again";
            }
        }
        for (Workload follower : followersMayWait ? Set.<Workload>of() : beside) {
            if (LocalAfterRule.wouldStop(pool, follower)) {
                return follower + " would have too few beside it of what it runs after";
            }
        }
        for (Instance instance : change == Change.OPTIONAL ? Iterables.concat(demoted, lifted) : List.<Instance>of()) {
            Instance primary = primaryThatNeeds(instance);
            if (primary != null) {
                return primary + " would lose its role without " + instance;
            }
        }
        for (Newcomer newcomer : newcomers) {
            if (!mayStay(newcomer)) {
                return newcomer.instance + " would lack what it needs";
            }
        }
        return forbiddenCost();
    }

    private @Nullable Instance primaryThatNeeds(Instance moved) {
        return Links.pointingAt(moved.workload(), link -> link.kind() == Link.Kind.PROMOTE).stream()
                .flatMap(link -> Streams.stream(link.owner().placed()))
                .filter(other -> other.isChosen() && losesRole(other))
                .findFirst()
                .orElse(null);
    }

    /** A role is not sent after its needs to make room: the newcomer may follow that role, and they would chase each other. */
    private boolean losesRole(Instance primary) {
        return newcomers.isEmpty()
                ? PromotionNeeds.isStranded(pool, primary)
                : !PromotionNeeds.unmet(pool, primary, Instance::isToBe).isEmpty();
    }

    /** It was placed while others were off their nodes, which may have left it counters, quota or a target that are gone. */
    private boolean mayStay(Newcomer newcomer) {
        Workload workload = newcomer.instance.workload();
        WithRule with = WithRule.prepare(pool, workload);
        WaitReason passed = lifted.isEmpty() ? null : Candidacy.quotaObstacle(pool, newcomer.instance, 0);
        return DependencyCount.mayStart(pool, workload)
                && (with == null || with.allows(newcomer.instance.node().slot()))
                && (passed == null || (passed == WaitReason.QUOTA && newcomer.capsWaived));
    }

    /** Keeps the change, unless there is an {@link #objection}. */
    @CanIgnoreReturnValue
    public boolean commit() {
        return trial.keepIf(objection() == null);
    }

    @Override
    public void close() {
        trial.close();
    }
}
