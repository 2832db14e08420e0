package dev.berth.ingest.pacemaker;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import dev.berth.client.steps.FenceDevice;
import dev.berth.core.model.FenceTry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns stonith primitives and the fencing topology into the fencer's devices. */
record StonithDevices(Cluster cluster, List<ClusterNode> members, Resources resources) {
    /** These switch the one machine at their address, whichever node they are asked to fence. */
    private static final Pattern ONE_MACHINE =
            Pattern.compile("fence_(ipmilan(plus)?|ilo.*|idrac|drac5?|imm|redfish|amt.*|rsa|rsb|alom)");

    /** These cut a node off from storage, which has no reboot. */
    private static final Set<String> FABRIC = Set.of("fence_scsi", "fence_mpath", "fence_brocade", "fence_cisco_mds");

    private static final Pattern NOT_FOR_THE_AGENT =
            Pattern.compile("pcmk_.*|(?i:action|option|help|version)|priority|provides|stonith-timeout");

    private static final Pattern MAP_SEPARATOR = Pattern.compile("(?<!\\\\)[;\\s]+");

    /** Node by node, in the order in which they are to be tried. */
    List<FenceDevice> all() {
        List<CibResource> usable =
                resources.fenceDevices().stream().filter(this::isUsable).toList();
        List<FenceDevice> all = new ArrayList<>();
        for (ClusterNode member : members) {
            List<CibResource> able =
                    usable.stream().filter(device -> canFence(device, member)).toList();
            List<CibResource> ordered = inTopology(member, able);
            if (ordered.isEmpty()) {
                cluster.warn(member.name(), "no device fences it, so its work waits until you send fenced");
            }
            ordered.forEach(device -> all.add(entry(device, member)));
        }
        return all;
    }

    private boolean isUsable(CibResource device) {
        String agent = agent(device);
        Settings params = device.params();
        String obstacle;
        if (!agent.matches("fence_[\\w.-]+")
                || Set.of("fence_legacy", "fence_watchdog").contains(agent)) {
            obstacle = "the fencer runs only the standard fence_* agents";
        } else if (device.meta().get("target-role", "").equalsIgnoreCase("stopped")) {
            obstacle = "it is disabled";
        } else if (params.values().entrySet().stream().anyMatch(StonithDevices::isUnwritable)) {
            obstacle = "a parameter has a line break, or a name that no fence agent takes";
        } else if (device.paramsVaryByNode()) {
            obstacle = "its parameters differ by node";
        } else if (!listsNodes(device)
                && (hasFixedPlug(params) || ONE_MACHINE.matcher(agent).matches())) {
            obstacle = "it switches one machine, and no pcmk_host_list says which";
        } else {
            if (FABRIC.contains(agent) || device.meta().get("provides", "").equals("unfencing")) {
                cluster.warn(device.id(), "the fencer does not unfence, so let a fenced node back in yourself");
            }
            return true;
        }
        cluster.warn(device.id(), obstacle + ", so the device is left out");
        return false;
    }

    private static boolean isUnwritable(Map.Entry<String, String> param) {
        return !NOT_FOR_THE_AGENT.matcher(param.getKey()).matches()
                && !(param.getKey().matches("\\w[\\w.-]*") && param.getValue().matches("[^\\n\\r]*"));
    }

    private static boolean listsNodes(CibResource device) {
        return device.params().has("pcmk_host_list") || device.params().has("pcmk_host_map");
    }

    private static boolean canFence(CibResource device, ClusterNode member) {
        return !listsNodes(device)
                || hostMap(device).containsKey(member.name())
                || CibValues.words(device.params().get("pcmk_host_list", "")).stream()
                        .anyMatch(member.name()::equalsIgnoreCase);
    }

    /** A node follows the levels that name it, else those of a pattern, else those of an attribute. */
    private List<CibResource> inTopology(ClusterNode member, List<CibResource> able) {
        Optional<List<Xml>> levels = Stream.<Predicate<Xml>>of(
                        level -> level.get("target", "").equalsIgnoreCase(member.name()),
                        level -> level.has("target-pattern")
                                && CibValues.pattern(level.get("target-pattern", ""))
                                        .filter(pattern ->
                                                pattern.matcher(member.name()).find())
                                        .isPresent(),
                        level -> level.get("target-value", "")
                                .equals(member.attributes().values().get(level.get("target-attribute", ""))))
                .map(test -> cluster.configured("fencing-topology", "fencing-level").stream()
                        .filter(test)
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst();
        return levels.map(found -> found.stream()
                        .sorted(Comparator.comparingInt(level -> CibValues.score(level.get("index", ""))))
                        .flatMap(level -> ofLevel(level, able))
                        .distinct()
                        .toList())
                .orElse(able);
    }

    private Stream<CibResource> ofLevel(Xml level, List<CibResource> able) {
        List<String> ids = CibValues.words(level.get("devices", ""));
        if (ids.size() > 1) {
            cluster.warn(
                    level.id(),
                    "the level needs several devices at once, and the fencer is content with one, so it is left out");
            return Stream.empty();
        }
        return able.stream().filter(device -> ids.contains(device.id()));
    }

    private FenceDevice entry(CibResource device, ClusterNode member) {
        Settings given = device.params();
        Map<String, String> params = new TreeMap<>(given.values());
        params.keySet().removeIf(NOT_FOR_THE_AGENT.asMatchPredicate());
        given.values().forEach((name, value) -> {
            if (Secrets.isKeptElsewhere(value) && params.remove(name) != null) {
                cluster.warn(
                        name + " of " + device.id(),
                        "it is a secret that is kept outside the CIB (lrm://); add it to the fencer's file, or fencing will fail");
            }
        });
        params.entrySet()
                .removeIf(param -> isPlug(param.getKey()) && param.getValue().equals("dynamic"));
        String plug = hostMap(device).get(member.name());
        String argument = given.get("pcmk_host_argument", "plug");
        if (plug != null && !argument.equals("none") && !(isPlug(argument) && hasFixedPlug(given))) {
            params.putIfAbsent(argument, plug);
        } else if (!isPlug(argument) && !argument.equals("none")) {
            params.putIfAbsent(argument, member.name());
        }
        String asked = cluster.options().get("stonith-action", "reboot").equalsIgnoreCase("reboot") ? "reboot" : "off";
        String done = asked.equals("off") ? asked : given.get("pcmk_reboot_action", given.get("action", asked));
        boolean off = done.toLowerCase(Locale.ROOT).endsWith("off") || FABRIC.contains(agent(device));
        Duration timeout = CibValues.interval(
                given.get("pcmk_" + asked + "_timeout", cluster.options().get("stonith-timeout", "")));
        return new FenceDevice(
                List.of(member.name()),
                agent(device),
                off ? FenceTry.Action.OFF : FenceTry.Action.REBOOT,
                params,
                timeout.toMillis() > 0
                        ? Comparators.min(timeout, FenceDevice.LONGEST_TIMEOUT)
                        : FenceDevice.USUAL_TIMEOUT);
    }

    /** From {@code a:1;b:2,3}, where a backslash keeps the next character in the plug. */
    private static Map<String, String> hostMap(CibResource device) {
        Map<String, String> plugs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String pair : Splitter.on(MAP_SEPARATOR).split(device.params().get("pcmk_host_map", ""))) {
            List<String> sides = Splitter.onPattern("[:=]").limit(2).splitToList(pair);
            if (sides.size() == 2) {
                plugs.put(sides.get(0), sides.get(1).replaceAll("\\\\(.)", "$1"));
            }
        }
        return plugs;
    }

    private static boolean hasFixedPlug(Settings params) {
        return !params.get("plug", params.get("port", "dynamic")).equals("dynamic");
    }

    private static boolean isPlug(String name) {
        return name.equals("plug") || name.equals("port");
    }

    private static String agent(CibResource device) {
        return device.agent().get("type", "");
    }
}
