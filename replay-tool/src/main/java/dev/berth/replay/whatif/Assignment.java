package dev.berth.replay.whatif;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFileException;
import dev.berth.client.steps.StepFiles;
import dev.berth.core.engine.Engine;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.Figures;
import dev.berth.core.model.GroupSpec;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Patch;
import dev.berth.core.model.Policy;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadKey;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.placement.Weighers;
import dev.berth.core.quota.GroupTree;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code KEY=VALUE}: a change to the policy, to one workload, or to the devices of one node. Values are written as in step files. */
public final class Assignment {
    private static final List<String> GROUP_FIELDS = List.of("quota", "share", "limit", "acceptSurplus", "autoregroup");

    private static final List<String> NODE_FIELDS = List.of("devices", "brokenDevices");
    private static final List<WorkloadKey> OF_PLACING = List.of(
            WorkloadKey.PRIORITY,
            WorkloadKey.STICKINESS,
            WorkloadKey.PREEMPTIBLE,
            WorkloadKey.WITHIN,
            WorkloadKey.REQUIRE_DEVICE);
    private static final List<WorkloadKey> WORKLOAD_KEYS = Stream.concat(
                    Stream.concat(OF_PLACING.stream(), Stream.of(WorkloadKey.TIME_LIMIT, WorkloadKey.NOT_BEFORE)),
                    EnumSet.range(WorkloadKey.MAX_UNAVAILABLE, WorkloadKey.START_FAILURE_IS_FATAL).stream())
            .toList();

    private final String text;
    private final String head;
    private final @Nullable String name;
    private final String field;
    private final Request values;

    private Assignment(String text, String head, @Nullable String name, String field, String yaml) {
        this.text = text;
        this.head = head;
        this.name = name;
        this.field = field;
        this.values = read(yaml);
    }

    /** Throws {@link IllegalArgumentException} with what is wrong. */
    public static Assignment parse(String text) {
        int equals = text.indexOf('=');
        String value = text.substring(equals + 1).strip();
        if (equals < 1 || value.isEmpty() || text.lines().count() > 1) {
            throw new IllegalArgumentException("write KEY=VALUE on one line, as in preemption=false");
        }
        String key = text.substring(0, equals).strip().replaceFirst("^policy\\.", "");
        int dot = key.indexOf('.');
        if (dot < 0) {
            boolean expression = List.of("groupOrder", "quotaNodes").contains(key) && !value.matches("null|\".*\"");
            return new Assignment(
                    text, key, null, "", "policy:\n  " + quoted(key) + ": " + (expression ? quoted(value) : value));
        }
        String head = key.substring(0, dot);
        String rest = key.substring(dot + 1);
        return switch (head) {
            case "weighers", "counters", "overcommit", "userFactors" ->
                new Assignment(text, head, rest, "", "policy:\n  " + head + ":\n    " + quoted(rest) + ": " + value);
            case "groups" -> listed(text, "policy:\n  ", head, rest, GROUP_FIELDS, value);
            case "nodes" -> listed(text, "", head, rest, NODE_FIELDS, value);
            case "workloads" -> listed(text, "", head, rest, Lists.transform(WORKLOAD_KEYS, Words::key), value);
            default ->
                throw new IllegalArgumentException(
                        "only weighers, counters, overcommit, userFactors, groups, nodes and workloads take a name after a dot");
        };
    }

    private static Assignment listed(
            String text, String parent, String head, String path, List<String> fields, String value) {
        int dot = path.lastIndexOf('.');
        String field = path.substring(dot + 1);
        if (dot < 1 || !fields.contains(field)) {
            throw new IllegalArgumentException(
                    "write " + head + ".NAME.FIELD, where FIELD is one of " + String.join(", ", fields));
        }
        String name = path.substring(0, dot);
        return new Assignment(
                text,
                head,
                name,
                field,
                parent + head + ":\n    - name: " + quoted(name) + "\n      " + field + ": " + value);
    }

    private static Request read(String yaml) {
        Step step;
        try {
            InputStream in = new ByteArrayInputStream(yaml.getBytes(StandardCharsets.UTF_8));
            step = StepFiles.read("the value", in, number -> "set").get(0);
        } catch (StepFileException e) {
            throw new IllegalArgumentException("the value is not YAML. Write it as in a step file", e);
        }
        if (step.body() instanceof Step.Malformed malformed) {
            throw new IllegalArgumentException(malformed.refusal());
        }
        return ((Step.Valid) step.body()).request();
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    public String toString() {
        return text;
    }

    /** The policy's key that it changes, or none for a workload's or a node's. */
    Set<PolicyChange.Key> keys() {
        return values.policy() == null ? Set.of() : values.policy().keys();
    }

    /** Whether a timer may be due at another time before any decision differs. A workload's times and recovery keys may do that. */
    boolean movesTimers() {
        return values.policy() == null
                ? values.nodes().isEmpty() && !OF_PLACING.contains(workloadKey())
                : keys().stream()
                        .anyMatch(key -> key == PolicyChange.Key.HOLD_AFTER
                                || key == PolicyChange.Key.PAUSED
                                || key == PolicyChange.Key.ACK_TIMEOUT
                                || key == PolicyChange.Key.IF_NODE_LOST);
    }

    /** False for a workload's, and while the group or the weigher's expression that it needs is not declared. */
    boolean bearsOn(Policy policy) {
        PolicyChange change = values.policy();
        if (change == null || name == null) {
            return change != null;
        }
        if (head.equals("weighers")) {
            return weighers(policy, requireNonNull(change.values().weighers()).get(0)).stream()
                    .allMatch(it -> it.expr() != null || Weighers.isBuiltIn(it.name()));
        }
        return field.isEmpty()
                || policy.groups().stream().anyMatch(it -> it.name().equalsIgnoreCase(name));
    }

    /** What to tell of a quota or a share that the pool, as it stands, does not give in full. */
    Optional<String> scaledDown(Engine engine) {
        if (!head.equals("groups") || name == null) {
            return Optional.empty();
        }
        GroupSpec given = requireNonNull(values.policy()).values().groups().get(0);
        double shares = engine.policy().groups().stream()
                .filter(it -> Objects.equals(parentOf(it.name()), parentOf(name)))
                .mapToDouble(it -> requireNonNullElse(it.share(), 0.0))
                .sum();
        Amounts quota = given.quota() == null
                ? Amounts.NONE
                : given.quota().amounts(engine.policy().plainDimension());
        return engine.groups().stream()
                .filter(group -> group.name().equalsIgnoreCase(name))
                .flatMap(group -> group.dimensions().stream()
                        .filter(in -> Math.round(in.subtreeQuota() * 1000) < quota.of(in.dimension())
                                || (given.share() != null && shares > 1 + 1e-9))
                        .map(in -> text + " is scaled down to a quota of " + Figures.amount(in.subtreeQuota() * 1000)
                                + (group.dimensions().size() > 1 ? " " + in.dimension() : "")
                                + ", as it and the groups beside it ask for more than there is"))
                .findFirst();
    }

    private static @Nullable String parentOf(String group) {
        return GroupTree.parentPath(GroupTree.fold(group));
    }

    boolean bearsOn(WorkloadSpec spec) {
        return !values.workloads().isEmpty() && spec.name().equals(name);
    }

    boolean bearsOnNode(String node) {
        return !values.nodes().isEmpty() && node.equals(name);
    }

    NodeChange applyTo(NodeChange old) {
        NodeChange given = values.nodes().get(0);
        return old.withDevices(
                given.devices() != null ? given.devices() : old.devices(),
                given.brokenDevices() != null ? given.brokenDevices() : old.brokenDevices());
    }

    /** For a node that no request sets, as one that only its host makes known. */
    CapacityReport applyTo(CapacityReport old) {
        NodeChange given = values.nodes().get(0);
        List<DeviceSpec> devices = given.devices() != null
                ? given.devices()
                : given.withDevices(old.devices(), given.brokenDevices())
                        .applyTo(NodeSpec.blank(old.node()))
                        .eachDevice();
        return new CapacityReport(
                old.node(),
                old.capacity(),
                old.labels(),
                old.metrics(),
                old.confirms(),
                old.lease(),
                old.epoch(),
                old.abilities(),
                old.agent(),
                devices);
    }

    Policy applyTo(Policy policy) {
        PolicyChange change = values.policy();
        if (change == null || !bearsOn(policy)) {
            return policy;
        }
        if (name == null) {
            return change.applyTo(policy);
        }
        Policy given = change.values();
        Policy.Builder merged = switch (head) {
            case "weighers" ->
                policy.toBuilder()
                        .weighers(weighers(
                                policy, requireNonNull(given.weighers()).get(0)));
            case "counters" -> policy.toBuilder().counters(merge(policy.counters(), given.counters()));
            case "overcommit" -> policy.toBuilder().overcommit(merge(policy.overcommit(), given.overcommit()));
            case "userFactors" ->
                policy.toBuilder()
                        .userFactors(Patch.setting(given.userFactors()).applyTo(policy.userFactors()));
            default ->
                policy.toBuilder()
                        .groups(policy.groups().stream()
                                .map(group -> group(group, given.groups().get(0)))
                                .toList());
        };
        return merged.build();
    }

    WorkloadSpec applyTo(WorkloadSpec old) {
        if (!bearsOn(old)) {
            return old;
        }
        return workloadKey().copy(old, values.workloads().get(0).spec());
    }

    private WorkloadKey workloadKey() {
        return WORKLOAD_KEYS.get(Lists.transform(WORKLOAD_KEYS, Words::key).indexOf(field));
    }

    /** A bare multiplier keeps the weigher's expression. */
    private static List<WeigherSpec> weighers(Policy policy, WeigherSpec given) {
        Map<String, WeigherSpec> weighers = new LinkedHashMap<>();
        Objects.requireNonNullElse(policy.weighers(), List.<WeigherSpec>of())
                .forEach(it -> weighers.put(it.name(), it));
        weighers.merge(
                given.name(),
                given,
                (old, next) -> next.expr() == null ? new WeigherSpec(old.name(), next.multiplier(), old.expr()) : next);
        return List.copyOf(weighers.values());
    }

    private GroupSpec group(GroupSpec old, GroupSpec given) {
        if (!old.name().equalsIgnoreCase(name)) {
            return old;
        }
        GroupSpec size = field.equals("quota") || field.equals("share") ? given : old;
        return new GroupSpec(
                old.name(),
                size.quota(),
                size.share(),
                (field.equals("acceptSurplus") ? given : old).acceptSurplus(),
                (field.equals("autoregroup") ? given : old).autoregroup(),
                (field.equals("limit") ? given : old).limit());
    }

    private static Amounts merge(Amounts old, Amounts given) {
        return new Amounts(Patch.setting(given.thousandths()).applyTo(old.thousandths()));
    }
}
