package dev.berth.ingest.pacemaker;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.berth.core.model.NodeMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the status section says of each resource: where it runs, and what its failures have led to. */
final class OperationHistory {
    private static final Pattern NUMBERED = Pattern.compile("(.+):(\\d{1,9})");

    /** One active copy. Only an instance of a unique clone has a number that means anything. */
    record Copy(ClusterNode member, int number, @Nullable Operation failure, boolean foundDown, boolean promoted) {}

    private final Cluster cluster;
    private final Resources resources;
    private final Map<String, List<Copy>> copies = new LinkedHashMap<>();
    private final Map<String, Set<String>> bans = new HashMap<>();
    private final SetMultimap<String, String> blocked = HashMultimap.create();
    private final Set<String> halted = new HashSet<>();
    private final Set<String> emptiedNodes = new HashSet<>();
    private final Set<String> fencedNodes = new HashSet<>();
    private final List<ClusterNode> members;

    OperationHistory(Cluster cluster, List<ClusterNode> members, Resources resources) {
        this.cluster = cluster;
        this.members = members;
        this.resources = resources;
        for (ClusterNode member : members) {
            member.history().forEach(entry -> replay(member, entry));
            resources.primitives().forEach(primitive -> countFailures(member, primitive));
        }
    }

    List<Copy> copies(String id) {
        return copies.getOrDefault(id, List.of());
    }

    /** Active, but no longer configured. */
    List<String> orphans() {
        return copies.keySet().stream()
                .filter(id -> resources.primitive(id).isEmpty() && !resources.isLeftOut(id))
                .toList();
    }

    boolean isBanned(CibResource primitive, ClusterNode member) {
        return bans.getOrDefault(primitive.id(), Set.of()).contains(member.name());
    }

    /** A failure has left it for the operator to sort out. */
    boolean isBlocked(CibResource primitive) {
        return blocked.containsKey(primitive.id());
    }

    boolean isBlocked(CibResource primitive, ClusterNode member) {
        return blocked.containsEntry(primitive.id(), member.name());
    }

    /** A failure has stopped it for good. */
    boolean isHalted(CibResource primitive) {
        return halted.contains(primitive.id());
    }

    /** A failure has put it in standby, or will have it fenced. */
    boolean isEmptied(ClusterNode member) {
        return emptiedNodes.contains(member.name());
    }

    /** The operator vouches for the fencing that Pacemaker would do. */
    boolean isOff(ClusterNode member) {
        return cluster.choices().assumeFenced() && isToBeFenced(member);
    }

    /** It is in another partition, which may have quorum and go on working. */
    boolean isCutOff(ClusterNode member) {
        Cluster.QuorumPolicy policy = cluster.withoutQuorum();
        return isUnclean(member)
                && !member.up()
                && policy != Cluster.QuorumPolicy.IGNORE
                && policy != Cluster.QuorumPolicy.SUICIDE;
    }

    /** Pacemaker fences nothing while it manages nothing. */
    boolean isToBeFenced(ClusterNode member) {
        return isUnclean(member)
                && !isCutOff(member)
                && !cluster.options().flag("maintenance-mode", false)
                && resources.canFence();
    }

    /** Whether it has vanished or has had a failure that calls for fencing. */
    boolean isUnclean(ClusterNode member) {
        return member.node().mode() != NodeMode.FROZEN
                && (member.standing() == ClusterNode.Standing.UNCLEAN
                        || member.standing() == ClusterNode.Standing.UNSEEN
                        || fencedNodes.contains(member.name()));
    }

    boolean failedToPromote(CibResource primitive, ClusterNode member) {
        return copies(primitive.id()).stream()
                .anyMatch(copy -> copy.member().name().equals(member.name())
                        && copy.promoted()
                        && copy.failure() != null
                        && copy.failure().is("promote"));
    }

    boolean runsOnARemoteNode(CibResource primitive) {
        return cluster.cib().all("status", "node_state").stream()
                .filter(state -> state.flag("remote_node", false))
                .flatMap(state -> state.all("lrm", "lrm_resources", "lrm_resource").stream())
                .anyMatch(entry -> Operation.isOf(entry, primitive) && Operation.leavesActive(entry));
    }

    private void replay(ClusterNode member, Xml entry) {
        Matcher numbered = NUMBERED.matcher(entry.id());
        boolean instance = numbered.matches() && resources.primitive(entry.id()).isEmpty();
        String id = instance ? numbered.group(1) : entry.id();
        Optional<CibResource> primitive = resources.primitive(id);
        boolean active = false;
        boolean foundDown = false;
        boolean promoted = false;
        Operation failure = null;
        OnFail response = OnFail.IGNORE;
        for (Operation operation : Operation.of(entry)) {
            promoted = operation.leavesPromoted(promoted);
            if (operation.isPending()) {
                cluster.warn(
                        operation.xml().id(),
                        "a pending action is not followed; a start or a promotion counts as done");
                active |= operation.is("start");
                continue;
            }
            boolean stopped = operation.showsStopped()
                    || (operation.foundDown()
                            && primitive.filter(cluster::isUnmanaged).isPresent());
            OnFail onFail = stopped || operation.succeeded()
                    ? OnFail.IGNORE
                    : primitive.map(each -> onFail(each, operation)).orElse(OnFail.RESTART);
            boolean expired = primitive
                    .filter(each -> hasExpired(each, operation.time()) && onFail != OnFail.BLOCK)
                    .isPresent();
            if (onFail == OnFail.IGNORE) {
                active = !stopped
                        && (operation.is("migrate_to") ? !hasArrived(entry.id(), operation) : !operation.is("stop"));
                foundDown = false;
                if (failure != null && (stopped || operation.mends(failure))) {
                    failure = null;
                    response = response.outlastsRecovery() ? response : OnFail.IGNORE;
                }
            } else if (!expired) {
                active = true;
                foundDown = operation.foundDown();
                failure = operation;
                response = response.orWorse(onFail);
            }
            if (!expired && (stopped || onFail != OnFail.IGNORE)) {
                primitive.ifPresent(each -> applyBans(member, each, operation));
            }
        }
        if (active) {
            if (member.standing() == ClusterNode.Standing.OFFLINE
                    && !resources.isLeftOut(id)
                    && primitive.filter(cluster::isUnmanaged).isEmpty()) {
                fencedNodes.add(member.name());
            }
            copies.computeIfAbsent(id, key -> new ArrayList<>())
                    .add(new Copy(
                            member, instance ? Integer.parseInt(numbered.group(2)) : 0, failure, foundDown, promoted));
        }
        // Fencing ends a block.
        if (primitive.isPresent() && !(response == OnFail.BLOCK && isUnclean(member))) {
            respond(member, primitive.get(), response, "it has failed");
        }
    }

    /** Whether the target has finished a migration that this node began. */
    private boolean hasArrived(String id, Operation departure) {
        String target = departure.xml().get("migrate_target", "");
        boolean arrived = members.stream()
                .filter(member -> member.name().equalsIgnoreCase(target))
                .flatMap(member -> member.history().stream())
                .filter(entry -> entry.id().equals(id))
                .flatMap(entry -> Operation.of(entry).stream())
                .anyMatch(operation -> operation.succeeded() && !operation.is("stop") && !operation.is("migrate_to"));
        if (!arrived) {
            cluster.warn(id, "its migration is under way, and it counts as still at the source");
        }
        return arrived;
    }

    private void applyBans(ClusterNode member, CibResource primitive, Operation operation) {
        if (operation.bansEverywhere()) {
            members.forEach(each -> ban(primitive, each, "it is misconfigured"));
        } else if (operation.bansNode()) {
            ban(primitive, member, "its agent cannot run there");
        } else if (operation.is("stop")) {
            banInstance(primitive, member, "it has failed to stop there");
        }
    }

    void respond(ClusterNode member, CibResource primitive, OnFail response, String cause) {
        String effect = switch (response) {
            case IGNORE -> "";
            case RESTART -> ", and is taken over as running; nothing restarts it";
            case BLOCK -> {
                blocked.put(primitive.id(), member.name());
                yield " and is blocked, so it is frozen";
            }
            case STOP -> {
                CibResource top = resources.top(primitive);
                if (hasUniqueInstances(top)) {
                    if (cluster.perNode(top) > 1) {
                        yield " with on-fail=stop, which binds one instance, and is left out";
                    }
                    ban(primitive, member, cause + " with on-fail=stop");
                    yield "";
                }
                (top.isClone() ? top : primitive).primitives().forEach(each -> halted.add(each.id()));
                yield " with on-fail=stop, so it is stopped";
            }
            case STANDBY -> {
                emptiedNodes.add(member.name());
                yield " with on-fail=standby, so the node is drained";
            }
            case FENCE -> {
                emptiedNodes.add(member.name());
                fencedNodes.add(member.name());
                yield ", which calls for fencing, so the node counts as unclean";
            }
        };
        if (!effect.isEmpty()) {
            cluster.warn(primitive.id() + " on " + member.name(), cause + effect);
        }
    }

    /** A stop whose agent cannot run is not tried again, so only fencing gets past it. */
    private OnFail onFail(CibResource primitive, Operation operation) {
        boolean hopeless = operation.is("stop") && operation.isHardCode() && !cluster.fencing();
        OnFail given = OnFail.of(cluster, primitive, operation);
        return hopeless && given != OnFail.IGNORE ? OnFail.BLOCK : given;
    }

    private void countFailures(ClusterNode member, CibResource primitive) {
        int threshold = primitive.meta().score("migration-threshold", CibValues.INFINITY);
        int count = failureRecords(member, "fail-count-", primitive)
                .map(CibValues::score)
                .reduce(0, CibValues::add);
        if (threshold <= 0 || count < threshold) {
            return;
        }
        long last = failureRecords(member, "last-failure-", primitive)
                .mapToLong(time -> CibValues.integer(time).orElse(0L))
                .max()
                .orElse(0);
        Set<OnFail> responses = member.entriesOf(primitive).stream()
                .flatMap(entry -> Operation.of(entry).stream())
                .filter(operation -> !operation.succeeded() && !operation.showsStopped() && !operation.isPending())
                .map(operation -> onFail(primitive, operation))
                .collect(Collectors.toSet());
        // The other instances of a clone do not ignore the count, and their ban is the clone's.
        boolean ignored =
                responses.contains(OnFail.IGNORE) && !resources.top(primitive).isClone();
        if (!ignored && (responses.contains(OnFail.BLOCK) || !hasExpired(primitive, last))) {
            banInstance(primitive, member, "its fail count is at migration-threshold");
        }
    }

    private static Stream<String> failureRecords(ClusterNode member, String prefix, CibResource primitive) {
        String name = prefix + primitive.id();
        return member.attributes().values().entrySet().stream()
                .filter(attribute -> attribute.getKey().startsWith(name)
                        && attribute.getKey().substring(name.length()).matches("(:\\d+)?(#.*)?"))
                .map(Map.Entry::getValue);
    }

    private boolean hasExpired(CibResource primitive, long failedAt) {
        long timeout =
                CibValues.interval(primitive.meta().get("failure-timeout", "")).toSeconds();
        return timeout > 0 && failedAt > 0 && cluster.now().getEpochSecond() - failedAt > timeout;
    }

    /** An instance of a unique clone is banned alone, where a never would stop its healthy siblings too. */
    private void banInstance(CibResource primitive, ClusterNode member, String cause) {
        if (hasUniqueInstances(resources.top(primitive))) {
            cluster.warn(
                    primitive.id() + " on " + member.name(), cause + ", which binds one instance, and is left out");
        } else {
            ban(primitive, member, cause);
        }
    }

    private boolean hasUniqueInstances(CibResource top) {
        return cluster.isUnique(top) && top.meta().score("clone-max", members.size()) > 1;
    }

    private void ban(CibResource primitive, ClusterNode member, String cause) {
        CibResource top = resources.top(primitive);
        for (CibResource each : top.isClone() ? top.primitives() : List.of(primitive)) {
            bans.computeIfAbsent(each.id(), id -> new HashSet<>()).add(member.name());
        }
        cluster.warn(primitive.id() + " on " + member.name(), cause + ", which becomes a never that does not expire");
    }
}
