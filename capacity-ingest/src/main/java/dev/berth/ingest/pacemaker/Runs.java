package dev.berth.ingest.pacemaker;

import dev.berth.core.model.Limits;
import dev.berth.core.model.Run;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a primitive's {@code run} from its agent, parameters and operations. */
record Runs(Cluster cluster) {

    private static final Pattern UNIT = Pattern.compile(".+\\.(service|socket|mount|timer|path)");
    private static final Duration LEAST_INTERVAL = Duration.ofMillis(Limits.LEAST_INTERVAL_MS);

    /** What Berth does anyway: it restarts what fails, and starts nothing elsewhere after a stop that failed. */
    private static final Set<String> USUAL_RESPONSES = Set.of("", "restart");

    private static final Set<String> USUAL_RESPONSES_TO_A_STOP = Set.of("", "fence", "block");

    @Nullable
    Run of(CibResource primitive, CibResource top) {
        String type = primitive.agent().get("type", "");
        String standard = primitive.agent().get("class", "").toLowerCase(Locale.ROOT);
        if (primitive.isFenceDevice()) {
            cluster.warn(
                    primitive.id(),
                    "a fence device is placed, but has no run and fences nothing; --devices FILE writes it for berth fencer");
            return null;
        }
        warnOfOperations(primitive);
        if (standard.equals("ocf")) {
            return ocf(primitive, top);
        }
        if (!Set.of("systemd", "service", "lsb").contains(standard) || type.isEmpty() || type.contains("/")) {
            cluster.warn(primitive.id(), "only OCF agents and services carry over, so it is placed but has no run");
            return null;
        }
        if (!standard.equals("systemd")) {
            cluster.warn(
                    primitive.id(),
                    "it runs as the systemd unit of that name, which systemd also makes of an init script");
        }
        if (!primitive.operations().isEmpty()) {
            cluster.warn(primitive.id(), "a systemd unit takes no timeouts or intervals from its operations");
        }
        return new Run.Systemd(UNIT.matcher(type).matches() ? type : type + ".service");
    }

    private Run ocf(CibResource primitive, CibResource top) {
        Map<String, String> params = new Secrets(cluster).passedOn(primitive);
        // Each is written only where the host agent would assume otherwise.
        boolean notified = top.isClone() && top.meta().flag("notify", false);
        if (notified != top.isPromotable()) {
            params.put("CRM_meta_notify", String.valueOf(notified));
        }
        if (cluster.isUnique(top) && cluster.perNode(top) == 1) {
            params.put("CRM_meta_globally_unique", "true");
        }
        Map<Run.OcfAction, Duration> timeouts = new EnumMap<>(Run.OcfAction.class);
        Map<Run.OcfAction, Duration> intervals = new EnumMap<>(Run.OcfAction.class);
        for (Run.OcfAction action : Run.OcfAction.values()) {
            boolean used = switch (action) {
                case PROMOTE, DEMOTE, MONITOR_PROMOTED -> top.isPromotable();
                case NOTIFY -> notified;
                default -> true;
            };
            if (used) {
                List<Settings> given = operations(primitive, action);
                timeout(primitive, action, given).ifPresent(timeout -> timeouts.put(action, timeout));
                first(given, "interval", LEAST_INTERVAL)
                        .filter(interval -> Run.OcfAction.RECURRING.contains(action))
                        .ifPresent(interval -> intervals.put(action, interval));
            }
        }
        return new Run.Ocf(
                primitive.agent().get("provider", "heartbeat") + ":"
                        + primitive.agent().get("type", ""),
                params,
                timeouts,
                intervals);
    }

    /** A recurring monitor comes before a probe. */
    private static List<Settings> operations(CibResource primitive, Run.OcfAction action) {
        return primitive.operations().stream()
                .map(Runs::settings)
                .filter(op -> op.get("name", "").equals(name(action)) && op.flag("enabled", true))
                .filter(op -> !op.get("role", "").equalsIgnoreCase("stopped"))
                .filter(op -> !Run.OcfAction.RECURRING.contains(action)
                        || CibValues.isPromoted(op.get("role", "")) == (action == Run.OcfAction.MONITOR_PROMOTED))
                .sorted(Comparator.comparing(
                        op -> CibValues.interval(op.get("interval", "")).isZero()))
                .toList();
    }

    private Optional<Duration> timeout(CibResource primitive, Run.OcfAction action, List<Settings> given) {
        String interval = given.isEmpty() ? "0" : given.get(0).get("interval", "0");
        Duration least = Duration.ofMillis(1);
        return first(given, "timeout", least)
                .or(() ->
                        first(List.of(cluster.operationDefaults(primitive, name(action), interval)), "timeout", least));
    }

    private void warnOfOperations(CibResource primitive) {
        for (Xml xml : primitive.operations()) {
            Settings op = settings(xml);
            String name = op.get("name", "");
            String response = op.over(cluster.operationDefaults(primitive, name, op.get("interval", "0")))
                    .get("on-fail", "");
            if (!(name.equals("stop") ? USUAL_RESPONSES_TO_A_STOP : USUAL_RESPONSES)
                    .contains(response.toLowerCase(Locale.ROOT))) {
                cluster.warn(primitive.id(), "on-fail is left out, so whatever fails from now on is restarted");
            }
            if (!xml.all("instance_attributes", "nvpair").isEmpty()) {
                cluster.warn(xml.id(), "an operation's own parameters, such as OCF_CHECK_LEVEL, are left out");
            }
        }
    }

    private static String name(Run.OcfAction action) {
        return action == Run.OcfAction.MONITOR_PROMOTED ? "monitor" : action.word();
    }

    private static Settings settings(Xml op) {
        return op.attributes().over(Settings.of(op.all("meta_attributes"), rule -> false));
    }

    private static Optional<Duration> first(List<Settings> operations, String key, Duration least) {
        return operations.stream()
                .map(op -> CibValues.interval(op.get(key, "")))
                .filter(time -> time.compareTo(least) >= 0 && time.compareTo(Limits.DURATION) <= 0)
                .findFirst();
    }
}
