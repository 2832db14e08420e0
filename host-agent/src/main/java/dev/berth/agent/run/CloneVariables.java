package dev.berth.agent.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.agent.plan.Notice;
import dev.berth.agent.state.Copy;
import dev.berth.agent.state.StatePaths;
import dev.berth.client.api.Clone;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import dev.berth.core.model.Limits;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code CRM_meta_} variables that Pacemaker gives an instance of a clone, without that prefix. */
final class CloneVariables {
    private CloneVariables() {}

    static String name(String workload, @Nullable Integer suffix) {
        return StatePaths.plain(workload) + (suffix == null ? "" : ":" + suffix);
    }

    /** Resource agents know the roles by their old names, their new ones or both. */
    static Map<String, String> of(Copy copy) {
        Map<String, String> meta = new HashMap<>();
        Clone copies = copy.copies();
        if (copies != null) {
            meta.put(
                    "clone",
                    Integer.toString(
                            requireNonNullElse(copy.suffix(), copy.instance().number())));
            meta.put("clone_max", Integer.toString(copies.max()));
            meta.put("clone_node_max", Integer.toString(copies.nodeMax()));
            meta.put("globally_unique", Boolean.toString(copy.suffix() != null));
            meta.put("notify", Boolean.toString(copy.isNotified()));
        }
        if (copies != null && copy.hasRoles()) {
            meta.put("promotable", "true");
            for (String role : List.of("promoted", "master")) {
                meta.put(role + "_max", Integer.toString(Math.max(1, copies.promotedMax())));
                meta.put(role + "_node_max", "1");
            }
        }
        return meta;
    }

    /** For a notification, and for the action that it is about. Both before and after, the lists say what was so before. */
    static Map<String, String> of(Copy copy, String node, Notice notice) {
        if (!copy.isNotified()) {
            return Map.of();
        }
        int number = copy.instance().number();
        Peer self = notice.subjects().stream()
                .filter(peer -> peer.instance() == number)
                .findFirst()
                .orElse(new Peer(number, node, copy.mayBePromoted() ? State.PROMOTED : State.UNPROMOTED, false));
        List<Peer> all = Stream.concat(notice.all().stream(), Stream.of(self))
                .sorted(Comparator.comparing(Peer::instance))
                .toList();
        List<Peer> active =
                all.stream().filter(peer -> peer.state() != State.STARTING).toList();
        List<Peer> primaries = active.stream()
                .filter(peer -> peer.state() == State.PROMOTED || peer.state() == State.DEMOTING)
                .toList();
        List<Peer> replicas = active.stream()
                .filter(peer -> copy.hasRoles() && !primaries.contains(peer))
                .toList();
        Map<String, List<Peer>> lists = new HashMap<>(Map.of(
                "active",
                active,
                "promoted",
                primaries,
                "master",
                primaries,
                "unpromoted",
                replicas,
                "slave",
                replicas));
        for (Notice.Operation operation : Notice.Operation.values()) {
            lists.put(word(operation), operation == notice.operation() ? notice.subjects() : List.of());
        }
        String workload = copy.instance().workload();
        Map<String, String> meta = new HashMap<>();
        lists.forEach((list, peers) -> {
            meta.put(
                    "notify_" + list + "_resource", words(peers.stream().map(peer -> name(workload, peer.instance()))));
            meta.put("notify_" + list + "_uname", words(nodes(peers)));
        });
        meta.put(
                "notify_inactive_resource",
                words(IntStream.range(0, Math.min(requireNonNull(copy.copies()).max(), Limits.PEERS))
                        .filter(other -> active.stream().noneMatch(peer -> peer.instance() == other))
                        .mapToObj(other -> name(workload, other))));
        meta.put("notify_all_uname", words(nodes(all).distinct()));
        meta.put("notify_available_uname", words(nodes(all).distinct()));
        return meta;
    }

    static String word(Notice.Operation operation) {
        return operation.name().toLowerCase(Locale.ROOT);
    }

    private static Stream<String> nodes(List<Peer> peers) {
        return peers.stream().map(peer -> StatePaths.plain(peer.node()));
    }

    /** Pacemaker gives an empty list as one space, and the pgsql agent tests for that. */
    private static String words(Stream<String> words) {
        String joined = words.collect(Collectors.joining(" "));
        return joined.isEmpty() ? " " : joined;
    }
}
