package dev.berth.replay.minimize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Lowers a workload's number of instances, by a half of it, a quarter and so on. */
final class CountCut implements Cut<CountCut.Fewer> {
    record Fewer(int step, int workload, int by) {}

    @Override
    public List<Fewer> places(List<DraftStep> draft, Goal goal) {
        List<Fewer> places = new ArrayList<>();
        for (int step = 0; step < draft.size(); step++) {
            JsonNode workloads = draft.get(step).tree().path("workloads");
            for (int workload = 0; workload < workloads.size(); workload++) {
                for (int by = workloads.get(workload).path("instances").intValue() / 2; by > 0; by /= 2) {
                    places.add(new Fewer(step, workload, by));
                }
            }
        }
        return places;
    }

    @Override
    public List<DraftStep> apply(List<DraftStep> draft, Set<Fewer> places) {
        List<DraftStep> fewer = new ArrayList<>(draft);
        for (Fewer place : places) {
            DraftStep step = fewer.get(place.step());
            ObjectNode tree = step.tree().deepCopy();
            ObjectNode workload = (ObjectNode) tree.path("workloads").get(place.workload());
            workload.put("instances", workload.path("instances").intValue() - place.by());
            fewer.set(place.step(), step.with(tree));
        }
        return fewer;
    }
}
