package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Amounts;
import dev.berth.ingest.inventory.Warnings;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A CIB with its cluster options, and what every part of its import needs. */
record Cluster(Xml cib, Settings options, Instant now, RuleEvaluator rules, Warnings warnings) {
    /** A pe-input file says when it was decided; any other CIB is judged at the given time. */
    static Cluster of(Xml cib, Instant otherwise, Warnings warnings) {
        Instant now = Instant.ofEpochSecond(CibValues.integer(cib.get("execution-date", ""))
                .filter(seconds -> seconds > 0 && seconds < 1L << 36)
                .orElse(otherwise.getEpochSecond()));
        RuleEvaluator rules = new RuleEvaluator(now, warnings);
        Settings options = rules.settings(
                cib.all("configuration", "crm_config", "cluster_property_set"),
                RuleEvaluator.Subject.of(Settings.NONE));
        return new Cluster(cib, options, now, rules, warnings);
    }

    List<Xml> configured(String section, String tag) {
        return cib.all("configuration", section, tag);
    }

    boolean fencing() {
        return options.flag("fencing-enabled", options.flag("stonith-enabled", true));
    }

    String strategy() {
        return options.get("placement-strategy", "default").toLowerCase(Locale.ROOT);
    }

    /** None under the default strategy, which ignores it. */
    Amounts utilization(String owner, Settings given) {
        Map<String, Long> amounts = new TreeMap<>();
        given.values().forEach((dimension, text) -> {
            long amount = CibValues.integer(text).orElse(-1L);
            if (strategy().equals("default")) {
                warn(owner, "utilization is left out, as placement-strategy=default ignores it");
            } else if (amount < 0 || amount > Integer.MAX_VALUE) {
                warn(owner, "its utilization of " + dimension + " is no amount, and is left out");
            } else {
                amounts.put(dimension, amount * 1000);
            }
        });
        return new Amounts(amounts);
    }

    void warn(String subject, String cause) {
        warnings.add(subject, cause);
    }
}
