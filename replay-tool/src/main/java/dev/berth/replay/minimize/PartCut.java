package dev.berth.replay.minimize;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Removes keys and list entries at one depth of the steps. */
record PartCut(int depth) implements Cut<PartCut.Part> {
    /** As deep as a label in a workload's {@code with}. */
    static final int DEEPEST = 6;

    /** Without these the file would be shorter, but tell another story, or not who is behind it. */
    private static final Set<String> KEPT = Set.of("name", "capacity", "demand", "score", "multiplier", "by", "note");

    record Part(int step, JsonPointer path) {}

    @Override
    public List<Part> places(List<DraftStep> draft, Goal goal) {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < draft.size(); i++) {
            collect(draft.get(i).tree(), new Part(i, JsonPointer.empty()), depth, parts);
        }
        return parts;
    }

    @Override
    public List<DraftStep> apply(List<DraftStep> draft, Set<Part> places) {
        Map<Integer, List<Part>> byStep = places.stream().collect(Collectors.groupingBy(Part::step));
        return IntStream.range(0, draft.size())
                .mapToObj(i -> byStep.containsKey(i) ? without(draft.get(i), byStep.get(i)) : draft.get(i))
                .toList();
    }

    private static DraftStep without(DraftStep step, List<Part> parts) {
        ObjectNode tree = step.tree().deepCopy();
        // From the end of a list, so that the other indexes still hold.
        parts.stream()
                .map(Part::path)
                .sorted(Comparator.comparingInt(path -> -path.last().getMatchingIndex()))
                .forEach(path -> {
                    if (tree.at(path.head()) instanceof ArrayNode list) {
                        list.remove(path.last().getMatchingIndex());
                    } else {
                        ((ObjectNode) tree.at(path.head())).remove(path.last().getMatchingProperty());
                    }
                });
        return step.with(tree);
    }

    private static void collect(JsonNode value, Part part, int depth, List<Part> parts) {
        if (depth == 0) {
            parts.add(part);
        } else if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                collect(value.get(i), new Part(part.step(), part.path().appendIndex(i)), depth - 1, parts);
            }
        } else {
            value.forEachEntry((key, member) -> {
                if (!KEPT.contains(key) || (member.isObject() && member.isEmpty())) {
                    collect(member, new Part(part.step(), part.path().appendProperty(key)), depth - 1, parts);
                }
            });
        }
    }
}
