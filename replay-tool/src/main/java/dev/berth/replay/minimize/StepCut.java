package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Cuts of whole steps. A place is a step's index. */
enum StepCut implements Cut<Integer> {
    /** The later steps keep their times. */
    DROP {
        @Override
        boolean fits(List<DraftStep> draft, int index) {
            return true;
        }

        @Override
        public List<DraftStep> apply(List<DraftStep> draft, Set<Integer> places) {
            List<DraftStep> kept = new ArrayList<>();
            long advanceMs = 0;
            for (int i = 0; i < draft.size(); i++) {
                advanceMs += draft.get(i).advanceMs();
                if (!places.contains(i)) {
                    kept.add(draft.get(i).after(advanceMs));
                    advanceMs = 0;
                }
            }
            return kept;
        }
    },
    /** No time passes before the step. */
    HURRY {
        @Override
        boolean fits(List<DraftStep> draft, int index) {
            return draft.get(index).advanceMs() > 0;
        }

        @Override
        public List<DraftStep> apply(List<DraftStep> draft, Set<Integer> places) {
            return IntStream.range(0, draft.size())
                    .mapToObj(i -> places.contains(i) ? draft.get(i).after(0) : draft.get(i))
                    .toList();
        }
    },
    /** The step becomes part of the one before. The last stays apart, so that the file reads as scene and event. */
    JOIN {
        @Override
        boolean fits(List<DraftStep> draft, int index) {
            return index > 0 && index < draft.size() - 1 && draft.get(index).advanceMs() == 0;
        }

        @Override
        public List<DraftStep> apply(List<DraftStep> draft, Set<Integer> places) {
            List<DraftStep> joined = new ArrayList<>();
            int next = 0;
            while (next < draft.size()) {
                DraftStep first = draft.get(next++);
                if (places.contains(next)) {
                    ObjectNode tree = first.tree().deepCopy();
                    while (places.contains(next)) {
                        add(draft.get(next++).tree().deepCopy(), tree);
                    }
                    // No one author asked for all of it.
                    first = first.with(tree.remove(List.of("by", "note")));
                }
                joined.add(first);
            }
            return joined;
        }
    };

    abstract boolean fits(List<DraftStep> draft, int index);

    @Override
    public List<Integer> places(List<DraftStep> draft, Goal goal) {
        return IntStream.range(0, draft.size())
                .filter(index -> fits(draft, index))
                .boxed()
                .toList();
    }

    private static void add(ObjectNode step, ObjectNode into) {
        for (Map.Entry<String, JsonNode> field : step.properties()) {
            JsonNode old = into.get(field.getKey());
            if (old instanceof ArrayNode list) {
                list.addAll((ArrayNode) field.getValue());
            } else if (old instanceof ObjectNode map && field.getKey().equals("remove")) {
                add((ObjectNode) field.getValue(), map);
            } else if (old instanceof ObjectNode map) {
                map.setAll((ObjectNode) field.getValue());
            } else {
                into.set(field.getKey(), field.getValue());
            }
        }
    }
}
