package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Promotion;
import dev.berth.ingest.inventory.SecretSigns;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps secrets out of the steps, since the journal keeps every step for ever. */
record Secrets(Cluster cluster) {
    /** Pacemaker's mark for a value that cibsecret keeps in a file on each node. */
    private static final String KEPT_ELSEWHERE = "lrm://";

    /** The parameters that may go into its {@code run}. A warning names each of the others. */
    Map<String, String> passedOn(CibResource primitive) {
        Map<String, String> params = new TreeMap<>(primitive.params().values());
        primitive.params().values().forEach((name, value) -> {
            if (isLeftOut(name, value)) {
                params.remove(name);
                warn(name + " of " + primitive.id(), value);
            }
        });
        return params;
    }

    boolean areMissingFrom(CibResource primitive) {
        return primitive.params().values().entrySet().stream()
                .anyMatch(param -> isLeftOut(param.getKey(), param.getValue()));
    }

    /** One that a rule reads must stay, or the rule would place differently. */
    void removeFrom(Map<String, String> attributes, String owner) {
        Map.copyOf(attributes).forEach((name, value) -> {
            if (isLeftOut(name, value)
                    && isLeftOut(withoutIds(name), value)
                    && !isReadByARule(cluster.cib().all("configuration", "constraints"), name)) {
                attributes.remove(name);
                warn(name + " of " + owner, value);
            }
        });
    }

    static boolean isKeptElsewhere(String value) {
        return value.startsWith(KEPT_ELSEWHERE);
    }

    private boolean isLeftOut(String name, String value) {
        boolean secret = (SecretSigns.inName(name) && !value.isEmpty()) || SecretSigns.inValue(value);
        return isKeptElsewhere(value) || (secret && !cluster.choices().withSecrets());
    }

    /** A ticket's label, a promotion score and an agent's notes are named after something, which may be a token store. */
    private String withoutIds(String name) {
        if (Tickets.labels(cluster).containsKey(name)) {
            return "";
        }
        return primitiveIds(cluster.cib().all("configuration", "resources"))
                .filter(id -> SecretSigns.inName(id)
                        && (name.startsWith(id + "_")
                                || name.startsWith(id + "-")
                                || name.startsWith(Promotion.scoreName(id))))
                .map(id -> name.replace(id, ""))
                .findFirst()
                .orElse(name);
    }

    private static Stream<String> primitiveIds(List<Xml> parents) {
        return parents.stream()
                .flatMap(parent ->
                        Stream.concat(parent.all("primitive").stream().map(Xml::id), primitiveIds(parent.children())));
    }

    private static boolean isReadByARule(List<Xml> elements, String name) {
        return elements.stream()
                .anyMatch(each -> Stream.of("attribute", "score-attribute", "node-attribute")
                                .anyMatch(key -> each.get(key, "").equals(name))
                        || isReadByARule(each.children(), name));
    }

    private void warn(String subject, String value) {
        cluster.warn(
                subject,
                isKeptElsewhere(value)
                        ? "it is a secret that is kept outside the CIB (lrm://), so it is left out; cibsecret get prints it"
                        : "it looks like a secret, which the journal would keep for ever, so it is left out; --with-secrets keeps it");
    }
}
