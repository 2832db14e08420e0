package dev.berth.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An import, and what its steps do in a simulation. */
record Imported(String steps, String warnings, List<JsonNode> decisions) {
    static String sample(String name) {
        return "src/test/resources/imports/" + name;
    }

    static Imported of(String input, String... arguments) {
        Invocation imported = Invocation.piping(
                        input,
                        Stream.concat(Stream.of("import"), Stream.of(arguments)).toArray(String[]::new))
                .exits(0);
        List<JsonNode> decisions =
                Invocation.piping(imported.out(), "simulate", "-", "--json").exits(0).jsonLines().stream()
                        .flatMap(step -> step.path("decisions").valueStream())
                        .toList();
        return new Imported(imported.out(), imported.err(), decisions);
    }

    /** Where a workload's instances run at the end, in name order. */
    List<String> nodesOf(String workload) {
        Map<Integer, String> nodes = new HashMap<>();
        for (JsonNode decision : decisions) {
            if (decision.path("workload").asText().equals(workload)) {
                switch (decision.path("action").asText()) {
                    case "start" ->
                        nodes.put(
                                decision.path("instance").asInt(),
                                decision.path("node").asText());
                    case "stop" -> nodes.remove(decision.path("instance").asInt());
                    default -> {}
                }
            }
        }
        return nodes.values().stream().sorted().toList();
    }

    boolean stopsNothing() {
        return decisions.stream()
                .noneMatch(decision -> decision.path("action").asText().equals("stop"));
    }
}
