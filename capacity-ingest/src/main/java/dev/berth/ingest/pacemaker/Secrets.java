package dev.berth.ingest.pacemaker;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps secrets out of the steps, since the journal keeps every step for ever. */
record Secrets(Cluster cluster) {
    /** Pacemaker's mark for a value that cibsecret keeps in a file on each node. */
    private static final String KEPT_ELSEWHERE = "lrm://";

    private static final String WORDS =
            "passw|passphrase|(?<![a-z])(db|user|admin|root|bind|auth)?(pass|pw)(?![a-z])|pwd|secret|token|credential|cookie|community"
                    + "|(api|access|private|auth|account|encryption|license|shared)[_-]?key";
    private static final Pattern NAME = Pattern.compile("(?i)" + WORDS);

    /** These say where a secret is, or how it is used. */
    private static final Pattern ABOUT_ONE =
            Pattern.compile("(?i)(file|path|dir|script|cmd|command|method|type|timeout|use_empty)$");

    /** As in a URL, in mount options, or in a command line. */
    private static final Pattern IN_A_VALUE = Pattern.compile(
            "(?i)://[^/\\s:@]*+:[^/\\s@]++@|(passw(or)?d2?|(?<![a-z])pass|pwd|secret|token|api[_-]?key)=[^\\s,;&]|--passw(or)?d\\s+\\S");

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
            if (isLeftOut(name, value) && !isReadByARule(cluster.cib().all("configuration", "constraints"), name)) {
                attributes.remove(name);
                warn(name + " of " + owner, value);
            }
        });
    }

    static boolean isKeptElsewhere(String value) {
        return value.startsWith(KEPT_ELSEWHERE);
    }

    private boolean isLeftOut(String name, String value) {
        boolean named = NAME.matcher(name).find() && !ABOUT_ONE.matcher(name).find() && !value.isEmpty();
        boolean secret = named || IN_A_VALUE.matcher(value).find();
        return isKeptElsewhere(value) || (secret && !cluster.choices().withSecrets());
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
