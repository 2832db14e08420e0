package dev.berth.client.steps;

import com.google.common.base.CharMatcher;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Limits;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a fencer's file. One slip can make a key, an alias or a tag of a password, so unlike {@link YamlValue} this quotes
 * nothing of the file in an error.
 */
public final class DeviceFile {

    private static final List<String> KEYS = List.of("nodes", "agent", "action", "params", "timeout");
    private static final Pattern AGENT = Pattern.compile("(/([^/\\p{Cc}]+/)*)?\\w[\\w.+-]{0,200}");
    private static final Pattern PARAM = Pattern.compile("\\w[\\w.-]*");
    private static final CharMatcher LINE_BREAK = CharMatcher.anyOf("\n\r\0");

    /** With one of these an agent could exit with 0 and leave the power on. */
    private static final Set<String> NO_PARAMS = Set.of("action", "option", "help", "version");

    private static final String QUOTE = "Put quotes around a value with punctuation in it";

    private final String file;

    private DeviceFile(String file) {
        this.file = file;
    }

    /** The devices in order. Throws {@link StepFileException} with the file, the line and the cause. */
    public static List<FenceDevice> read(String file, InputStream in) {
        YamlDocuments documents = YamlDocuments.withSecrets(file, in);
        DeviceFile reader = new DeviceFile(file);
        Tree root = documents.next();
        if (root == null) {
            throw new StepFileException(file + " is empty. It needs devices: [{nodes: [NODE], agent: AGENT}]");
        }
        Tree second = documents.next();
        if (second != null) {
            throw reader.error(second.line(), "a second document begins. List all devices in one");
        }
        Tree devices = reader.required(reader.fields(root, "the file", List.of("devices")), "devices");
        return reader.list(devices, "devices").stream().map(reader::device).toList();
    }

    private FenceDevice device(Tree tree) {
        Tree.Mapping device = fields(tree, "a device", KEYS);
        Tree nodes = required(device, "nodes");
        if (list(nodes, "nodes").isEmpty()) {
            throw error(nodes.line(), "nodes is empty. Name those that the device can switch off");
        }
        Tree action = optional(device, "action");
        Tree params = optional(device, "params");
        Tree timeout = optional(device, "timeout");
        return new FenceDevice(
                list(nodes, "nodes").stream().map(this::node).distinct().toList(),
                agent(required(device, "agent")),
                action == null ? FenceTry.Action.REBOOT : action(action),
                params == null ? Map.of() : params(params),
                timeout == null ? FenceDevice.USUAL_TIMEOUT : timeout(timeout));
    }

    private String node(Tree tree) {
        String name = text(tree, "a node");
        if (name.isEmpty()
                || name.length() > Limits.NAME_LENGTH
                || CharMatcher.javaIsoControl().matchesAnyOf(name)) {
            throw error(
                    tree.line(),
                    "a node needs a name of 1 to " + Limits.NAME_LENGTH + " characters, and no control character");
        }
        return name;
    }

    private String agent(Tree tree) {
        String agent = text(tree, "agent");
        if (!AGENT.matcher(agent).matches()) {
            throw error(
                    tree.line(), "agent must be a name such as fence_ipmilan, or an absolute path, with no arguments");
        }
        return agent;
    }

    private FenceTry.Action action(Tree tree) {
        return switch (text(tree, "action").toLowerCase(Locale.ROOT)) {
            case "reboot" -> FenceTry.Action.REBOOT;
            case "off" -> FenceTry.Action.OFF;
            default -> throw error(tree.line(), "action must be reboot or off");
        };
    }

    private Duration timeout(Tree tree) {
        String problem =
                "timeout must be a time such as 90s, of at most " + Figures.duration(FenceDevice.LONGEST_TIMEOUT);
        Duration timeout;
        try {
            timeout = Quantities.duration(text(tree, "timeout").strip());
        } catch (IllegalArgumentException e) {
            throw error(tree.line(), problem);
        }
        if (timeout.toMillis() == 0 || timeout.compareTo(FenceDevice.LONGEST_TIMEOUT) > 0) {
            throw error(tree.line(), problem);
        }
        return timeout;
    }

    private Map<String, String> params(Tree tree) {
        Map<String, String> params = new LinkedHashMap<>();
        mapping(tree, "params").members().forEach((name, member) -> {
            if (!PARAM.matcher(name).matches()) {
                throw error(member.line(), "a param's name may have only letters, digits, _, . and -. " + QUOTE);
            }
            if (NO_PARAMS.contains(name.toLowerCase(Locale.ROOT))) {
                throw error(
                        member.line(),
                        name + " cannot be a param, as the agent might then succeed with the node still on."
                                + " The device's own action says reboot or off");
            }
            String value = text(member.value(), "a param");
            if (LINE_BREAK.matchesAnyOf(value)) {
                throw error(member.line(), "a param has a line break, and a fence agent reads one param a line");
            }
            params.put(name, value);
        });
        return params;
    }

    private Tree.Mapping fields(Tree tree, String what, List<String> keys) {
        Tree.Mapping mapping = mapping(tree, what);
        mapping.members().forEach((name, member) -> {
            if (!keys.contains(name)) {
                throw error(
                        member.line(),
                        what + " has an unknown key. "
                                + Spelling.suggest(name, keys).orElse("The keys are " + String.join(", ", keys)));
            }
        });
        return mapping;
    }

    private Tree.Mapping mapping(Tree tree, String what) {
        if (!(tree instanceof Tree.Mapping mapping)) {
            throw error(tree.line(), what + " must be a map, {key: value}");
        }
        if (mapping.flaw() != null) {
            throw error(
                    mapping.flaw().line(),
                    "in " + what + ", a key comes twice, is not text or has no value. A colon needs a space after it. "
                            + QUOTE);
        }
        return mapping;
    }

    private Tree required(Tree.Mapping mapping, String key) {
        Tree value = optional(mapping, key);
        if (value == null) {
            throw error(mapping.line(), key + " is missing");
        }
        return value;
    }

    private static @Nullable Tree optional(Tree.Mapping mapping, String key) {
        Tree.Member member = mapping.members().get(key);
        return member == null || member.value() instanceof Tree.Null ? null : member.value();
    }

    private List<Tree> list(Tree tree, String what) {
        if (tree instanceof Tree.Sequence sequence) {
            return sequence.items();
        }
        throw error(tree.line(), what + " must be a list, [...]");
    }

    private String text(Tree tree, String what) {
        if (tree instanceof Tree.Scalar scalar) {
            return scalar.text();
        }
        throw error(
                tree.line(),
                what + (tree instanceof Tree.Null ? " has no value. " : " must be a single value. ") + QUOTE);
    }

    private StepFileException error(int line, String problem) {
        return new StepFileException(file + ":" + line + ": " + problem);
    }
}
