package dev.berth.ingest.pacemaker;

import dev.berth.core.model.NodeMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    private final Set<String> blocked = new HashSet<>();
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
        return blocked.contains(primitive.id());
    }

    /** A failure has stopped it for good. */
    boolean isHalted(CibResource primitive) {
        return halted.contains(primitive.id());
    }

    /** A failure has put it in standby, or will have it fenced. */
    boolean isEmptied(ClusterNode member) {
        return emptiedNodes.contains(member.name());
    }

    /** Whether Pacemaker would fence it, as unclean or for a failure. */
    boolean isToBeFenced(ClusterNode member) {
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
        for (Operation operation : Operation.of(entry)) {
            promoted = operation.leavesPromoted(promoted);
            if (operation.isPending()) {
                cluster.warn(
                        operation.xml().id(),
                        "a pending action is not followed; a start or a promotion counts as done");
                active |= operation.is("start");
            } else if (operation.succeeded()) {
                active = operation.is("migrate_to") ? !hasArrived(entry.id(), operation) : !operation.is("stop");
                foundDown = false;
                failure = operation.is("stop") ? null : failure;
            } else if (primitive
                    .filter(each -> hasExpired(each, operation.time()))
                    .isEmpty()) {
                active = !operation.showsStopped();
                foundDown = operation.foundDown();
                failure = active ? operation : failure;
                primitive.ifPresent(each -> applyBans(member, each, operation));
            } else if (operation.showsStopped()) {
                active = false;
            }
        }
        if (active) {
            if (failure != null && primitive.isPresent() && !recover(member, primitive.get(), failure)) {
                failure = null;
                foundDown = false;
            }
            if (member.standing() == ClusterNode.Standing.OFFLINE
                    && !resources.isLeftOut(id)
                    && primitive.filter(cluster::isUnmanaged).isEmpty()) {
                fencedNodes.add(member.name());
            }
            copies.computeIfAbsent(id, key -> new ArrayList<>())
                    .add(new Copy(
                            member, instance ? Integer.parseInt(numbered.group(2)) : 0, failure, foundDown, promoted));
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
        if (onFail(primitive, operation).equals("ignore")) {
            return;
        }
        if (operation.bansEverywhere()) {
            members.forEach(each -> ban(primitive, each, "it is misconfigured"));
        } else if (operation.bansNode()) {
            ban(primitive, member, "its agent cannot run there");
        }
    }

    /** Applies {@code on-fail}, and says whether the failure counts. */
    private boolean recover(ClusterNode member, CibResource primitive, Operation failure) {
        String response = onFail(primitive, failure);
        switch (response) {
            case "ignore" -> {
                return false;
            }
            case "block" -> blocked.add(primitive.id());
            case "stop" -> halted.add(primitive.id());
            case "standby", "fence" -> emptiedNodes.add(member.name());
            default -> {}
        }
        if (response.equals("fence")) {
            fencedNodes.add(member.name());
        }
        cluster.warn(
                primitive.id() + " on " + member.name(),
                switch (response) {
                    case "block" -> "it has failed and is blocked, so it is frozen";
                    case "stop" -> "it has failed with on-fail=stop, so it is stopped";
                    case "standby" -> "it has failed with on-fail=standby, so the node is drained";
                    case "fence" -> "it has failed with on-fail=fence, so the node counts as unclean";
                    default -> "it has failed, and is taken over as running; nothing restarts it";
                });
        return true;
    }

    private String onFail(CibResource primitive, Operation operation) {
        Settings defaults = cluster.operationDefaults(
                primitive, operation.action(), operation.interval().toMillis() + "ms");
        String response = primitive.operations().stream()
                .filter(op -> op.get("name", "").equals(operation.action()) && op.flag("enabled", true))
                .filter(op -> CibValues.interval(op.get("interval", "")).equals(operation.interval()))
                .map(op -> op.get(
                        "on-fail",
                        Settings.of(op.all("meta_attributes"), rule -> false).get("on-fail", "")))
                .filter(given -> !given.isEmpty())
                .findFirst()
                .orElse(defaults.get("on-fail", operation.is("stop") ? "fence" : "restart"))
                .toLowerCase(Locale.ROOT);
        if (response.equals("fence") && !cluster.fencing()) {
            return operation.is("stop") ? "block" : "stop";
        }
        return response;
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
        boolean ignored = member.entriesOf(primitive).stream()
                .flatMap(entry -> Operation.of(entry).stream())
                .anyMatch(operation -> !operation.succeeded()
                        && !operation.showsStopped()
                        && onFail(primitive, operation).equals("ignore"));
        if (!ignored && !hasExpired(primitive, last)) {
            ban(primitive, member, "its fail count is at migration-threshold");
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

    private void ban(CibResource primitive, ClusterNode member, String cause) {
        CibResource top = resources.top(primitive);
        for (CibResource each : top.isClone() ? top.primitives() : List.of(primitive)) {
            bans.computeIfAbsent(each.id(), id -> new HashSet<>()).add(member.name());
        }
        cluster.warn(primitive.id() + " on " + member.name(), cause + ", which becomes a never that does not expire");
    }
}
