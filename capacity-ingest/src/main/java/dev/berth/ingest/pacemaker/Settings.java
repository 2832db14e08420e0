package dev.berth.ingest.pacemaker;

import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The name and value pairs that apply to something, after the sets that give them have been ranked. */
record Settings(Map<String, String> values) {
    static final Settings NONE = new Settings(Map.of());

    boolean has(String name) {
        return values.containsKey(name);
    }

    String get(String name, String otherwise) {
        return values.getOrDefault(name, otherwise);
    }

    boolean flag(String name, boolean otherwise) {
        return CibValues.flag(get(name, ""), otherwise);
    }

    int score(String name, int otherwise) {
        return has(name) ? CibValues.score(get(name, "")) : otherwise;
    }

    /** These, and the fallback's where these are silent. */
    Settings over(Settings fallback) {
        Map<String, String> merged = new TreeMap<>(fallback.values);
        merged.putAll(values);
        return new Settings(merged);
    }

    /** Reads sets such as {@code meta_attributes}: those whose rules hold, by score, and the later of equals first. */
    static Settings of(List<Xml> sets, Predicate<Xml> ruleHolds) {
        Map<String, String> values = new TreeMap<>();
        Lists.reverse(sets).stream()
                .filter(set ->
                        set.all("rule").isEmpty() || set.all("rule").stream().anyMatch(ruleHolds))
                .sorted(Comparator.comparing((Xml set) -> !set.id().equals("cib-bootstrap-options"))
                        .thenComparing(set -> -CibValues.score(set.get("score", ""))))
                .flatMap(set -> Stream.concat(set.all("nvpair").stream(), set.all("attributes", "nvpair").stream()))
                .filter(pair -> !pair.get("name", "").isEmpty()
                        && !pair.word("value", "#default").equals("#default"))
                .forEach(pair -> values.putIfAbsent(pair.get("name", ""), pair.get("value", "")));
        return new Settings(values);
    }
}
