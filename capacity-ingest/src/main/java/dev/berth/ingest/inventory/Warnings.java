package dev.berth.ingest.inventory;

import dev.berth.core.model.Excerpts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What an import dropped or changed. A cause is told once, with the things that it applies to. */
public final class Warnings {
    private final Map<String, Set<String>> subjectsByCause = new LinkedHashMap<>();

    public void add(String subject, String cause) {
        subjectsByCause
                .computeIfAbsent(Excerpts.message(cause), key -> new LinkedHashSet<>())
                .add(subject);
    }

    /** One line for each cause, which names at most this many subjects and counts the rest. */
    public List<String> lines(int named) {
        List<String> lines = new ArrayList<>();
        subjectsByCause.forEach((cause, subjects) ->
                lines.add(subjects.stream().limit(named).map(Excerpts::message).collect(Collectors.joining(", "))
                        + (subjects.size() > named ? " and " + (subjects.size() - named) + " more" : "")
                        + ": " + cause));
        return lines;
    }
}
