package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.client.json.DecisionView;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Takes a thing out of every step at once, where taking it out of one would get another refused. */
enum NameCut implements Cut<String> {
    NODES {
        @Override
        Stream<String> names(ObjectNode step) {
            return step.path("nodes")
                    .valueStream()
                    .map(node -> node.path("name").asText());
        }

        @Override
        void remove(ObjectNode step, Set<String> names) {
            Stream.of("nodes", "lost", "fenced", "silence", "resume")
                    .forEach(key -> drop(step.path(key), "name", names));
            drop(step.path("remove").path("nodes"), "name", names);
            drop(step.path("move"), "to", names);
            drop(step.path("acks"), "node", names);
            drop(step.path("fencing"), "node", names);
            dropAttributes(step, "node", names);
            removeIf(step.path("workloads"), workload -> goesWith(workload, names));
        }
    },
    WORKLOADS {
        @Override
        Stream<String> names(ObjectNode step) {
            return step.path("workloads")
                    .valueStream()
                    .map(it -> it.path("name").asText());
        }

        @Override
        void remove(ObjectNode step, Set<String> names) {
            Stream.of("workloads", "patch", "stop", "start", "clear")
                    .forEach(key -> drop(step.path(key), "name", names));
            drop(step.path("remove").path("workloads"), "name", names);
            Stream.of("cancel", "move", "acks").forEach(key -> drop(step.path(key), "workload", names));
            dropAttributes(step, "workload", names);
        }
    },
    DIMENSIONS {
        @Override
        Stream<String> names(ObjectNode step) {
            return amounts(step).flatMap(ObjectNode::propertyStream).map(amount -> amount.getKey());
        }

        @Override
        void remove(ObjectNode step, Set<String> names) {
            amounts(step).forEach(amounts -> amounts.remove(names));
        }
    };

    abstract Stream<String> names(ObjectNode step);

    abstract void remove(ObjectNode step, Set<String> names);

    @Override
    public List<String> places(List<DraftStep> draft, Goal goal) {
        DecisionView it = goal.decision();
        List<String> needed = switch (this) {
            case NODES -> Arrays.asList(it.node(), it.from(), it.to(), goal.runnerUp());
            case WORKLOADS -> Arrays.asList(it.workload(), it.madeWayFor());
            case DIMENSIONS -> List.of();
        };
        return draft.stream()
                .flatMap(step -> names(step.tree()))
                .distinct()
                .filter(name -> !needed.contains(name))
                .toList();
    }

    @Override
    public List<DraftStep> apply(List<DraftStep> draft, Set<String> names) {
        return draft.stream()
                .map(step -> {
                    ObjectNode tree = step.tree().deepCopy();
                    remove(tree, names);
                    tree.removeIf(value -> value.isArray() && value.isEmpty());
                    return step.with(tree);
                })
                .toList();
    }

    /** Takes away the instances that run on the nodes. True if it had no others. */
    private static boolean goesWith(JsonNode workload, Set<String> nodes) {
        JsonNode runningOn = workload.path("runningOn");
        int before = runningOn.size();
        drop(runningOn, "name", nodes);
        drop(workload.path("promotedOn"), "name", nodes);
        int gone = before - runningOn.size();
        if (gone > 0 && workload.path("instances").isNumber()) {
            int left = workload.path("instances").asInt() - gone;
            ((ObjectNode) workload).put("instances", left);
            return left <= 0;
        }
        return gone > 0 && runningOn.isEmpty();
    }

    private static void dropAttributes(ObjectNode step, String owner, Set<String> names) {
        drop(step.path("attributes"), owner, names);
        step.path("acks").forEach(ack -> drop(ack.path("attributes"), owner, names));
    }

    private static Stream<ObjectNode> amounts(ObjectNode step) {
        return Stream.of("nodes", "workloads", "patch")
                .flatMap(key -> step.path(key).valueStream())
                .flatMap(entry ->
                        Stream.concat(Stream.of(entry), entry.path("devices").valueStream()))
                .flatMap(entry -> Stream.of("capacity", "reserved", "overcommit", "demand", "requireDevice")
                        .map(entry::path))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast);
    }

    /** Drops a list's entries that are one of the names, or have one under the key. */
    private static void drop(JsonNode list, String key, Set<String> names) {
        removeIf(list, entry -> names.contains((entry.isObject() ? entry.path(key) : entry).asText()));
    }

    private static void removeIf(JsonNode list, Predicate<JsonNode> unwanted) {
        if (list instanceof ArrayNode entries) {
            entries.removeIf(unwanted);
        }
    }
}
