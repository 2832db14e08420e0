package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Amounts;
import dev.berth.ingest.inventory.Warnings;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** A CIB with its cluster options, and what every part of its import needs. */
record Cluster(
        Xml cib,
        Settings options,
        Instant now,
        ZoneId zone,
        RuleEvaluator rules,
        PacemakerImporter.Choices choices,
        Warnings warnings) {
    enum QuorumPolicy {
        IGNORE,
        FREEZE,
        DEMOTE,
        STOP,
        SUICIDE
    }

    /** A pe-input file says when it was decided; any other CIB is judged at the given time. */
    static Cluster of(Xml cib, Clock clock, PacemakerImporter.Choices choices, Warnings warnings) {
        Instant now = Instant.ofEpochSecond(CibValues.integer(cib.get("execution-date", ""))
                .filter(seconds -> seconds > 0 && seconds < 1L << 36)
                .orElse(clock.instant().getEpochSecond()));
        RuleEvaluator rules = new RuleEvaluator(now.atZone(clock.getZone()), warnings);
        Settings options = rules.settings(
                cib.all("configuration", "crm_config", "cluster_property_set"),
                RuleEvaluator.Subject.of(Settings.NONE));
        return new Cluster(cib, options, now, clock.getZone(), rules, choices, warnings);
    }

    /** The same with its rules judged at another time, and no warnings. */
    Cluster at(Instant time) {
        Warnings unheard = new Warnings();
        return new Cluster(cib, options, time, zone, new RuleEvaluator(time.atZone(zone), unheard), choices, unheard);
    }

    List<Xml> configured(String section, String tag) {
        return cib.all("configuration", section, tag);
    }

    /** A configuration alone, as on disk or from crm configure show, says nothing of nodes, quorum or what runs. */
    boolean hasStatus() {
        return !cib.all("status", "node_state").isEmpty();
    }

    boolean fencing() {
        return options.flag("fencing-enabled", options.flag("stonith-enabled", true));
    }

    /** What the lack of quorum does to the primitive: nothing, while there is quorum. */
    QuorumPolicy withoutQuorum(CibResource primitive) {
        return primitive.meta().get("requires", "").equalsIgnoreCase("nothing") ? QuorumPolicy.IGNORE : withoutQuorum();
    }

    QuorumPolicy withoutQuorum() {
        if (!hasStatus() || cib.flag("have-quorum", true)) {
            return QuorumPolicy.IGNORE;
        }
        return switch (options.get("no-quorum-policy", "stop").toLowerCase(Locale.ROOT)) {
            case "ignore" -> QuorumPolicy.IGNORE;
            case "freeze" -> QuorumPolicy.FREEZE;
            case "demote" -> QuorumPolicy.DEMOTE;
            // It holds only for a partition that has had quorum.
            case "suicide", "fence" ->
                fencing() && cib.flag("no-quorum-panic", false) ? QuorumPolicy.SUICIDE : QuorumPolicy.STOP;
            default -> QuorumPolicy.STOP;
        };
    }

    /** Agents keep theirs in sets of their own. */
    Settings agentsProperties() {
        return Settings.of(
                configured("crm_config", "cluster_property_set").stream()
                        .filter(set -> !set.id().equals("cib-bootstrap-options"))
                        .toList(),
                rule -> false);
    }

    Settings operationDefaults(CibResource primitive, String name, String interval) {
        return rules.settings(
                configured("op_defaults", "meta_attributes"),
                new RuleEvaluator.Subject(
                        Settings.NONE,
                        primitive.agent(),
                        Settings.NONE,
                        Settings.NONE,
                        new Settings(Map.of("name", name, "interval", interval))));
    }

    boolean isUnmanaged(CibResource primitive) {
        return options.flag("maintenance-mode", false)
                || !primitive.meta().flag("is-managed", options.flag("is-managed-default", true))
                || primitive.meta().flag("maintenance", false);
    }

    int stickiness(CibResource primitive, CibResource top) {
        int usual = options.score("default-resource-stickiness", top.isClone() ? 1 : 0);
        return Math.max(0, primitive.meta().score("resource-stickiness", usual));
    }

    boolean isUnique(CibResource top) {
        boolean implied = top.meta().score("clone-node-max", 1) > 1
                && CibValues.compareVersions(cib.get("crm_feature_set", ""), "3.20") >= 0;
        return top.isClone() && top.meta().flag("globally-unique", implied);
    }

    /** How many instances a node may have. */
    int perNode(CibResource top) {
        return isUnique(top) ? Math.max(1, top.meta().score("clone-node-max", 1)) : 1;
    }

    String healthStrategy() {
        return options.get("node-health-strategy", "none").toLowerCase(Locale.ROOT);
    }

    /** Reads a score that may be a colour of health. */
    int score(String text) {
        String colour = text.toLowerCase(Locale.ROOT);
        int red = colour.equals("red") ? -CibValues.INFINITY : 0;
        if (!List.of("red", "yellow", "green").contains(colour)) {
            return CibValues.score(text);
        }
        return switch (healthStrategy()) {
            case "migrate-on-red" -> red;
            case "only-green" -> colour.equals("green") ? 0 : -CibValues.INFINITY;
            case "progressive", "custom" -> options.score("node-health-" + colour, red);
            default -> 0;
        };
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
