package dev.berth.core.history;

import static java.util.Objects.requireNonNull;

import dev.berth.core.example.Specs;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Dependency;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Recovery;
import dev.berth.core.model.Role;
import dev.berth.core.model.Run;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import dev.berth.core.reference.Conditions;
import dev.berth.core.reference.Twins;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws workloads from few names, labels and sizes, so that their rules meet. */
final class RandomWorkloads {
    static final int NAMES = 8;

    private static final List<Map<String, String>> LABELS = List.of(Map.of("tier", "web"), Map.of("tier", "db"));
    private static final List<Double> SCORES = List.of(-3.0, -1.0, 0.5, 1.0, 2.0, 5.0);

    static final List<String> PROMOTABLE = List.of("w0", "w2");

    private final Dice dice;

    RandomWorkloads(Dice dice) {
        this.dice = dice;
    }

    /** Takes one or two fields from a fresh draw, as an operator's edit would. */
    WorkloadSpec edit(int number, WorkloadSpec old) {
        if (dice.percent(70, Feature.ROLLOUTS)) {
            return old.toBuilder()
                    .demand(demand())
                    .run(new Run.Command(
                            List.of("v" + dice.between(1, 4)),
                            dice.percent(4, Feature.PATCHES) ? Map.of("MODE", "a") : Map.of(),
                            null))
                    .build();
        }
        Map<String, @Nullable Object> fresh = Records.fields(draw(number));
        Map<String, @Nullable Object> before = Records.fields(old);
        List<String> differing = fresh.keySet().stream()
                .filter(field -> !Objects.equals(fresh.get(field), before.get(field)))
                .toList();
        Record edited = old;
        for (int edits = dice.between(1, 2); edits > 0 && !differing.isEmpty(); edits--) {
            String field = dice.oneOf(differing);
            edited = Records.with(edited, field, fresh.get(field));
        }
        return (WorkloadSpec) edited;
    }

    WorkloadSpec draw(int number) {
        WorkloadSpec.Builder spec = WorkloadSpec.named("w" + number)
                .demand(demand())
                .instances(count())
                .labels(dice.percent(50) ? dice.oneOf(LABELS) : Map.of())
                .priority(dice.percent(50) ? dice.between(-1, 3) : 0)
                .stickiness(dice.maybe(20, List.of(0.0, 1.0, Double.POSITIVE_INFINITY)))
                .preemptible(dice.percent(dice.has(Feature.QUOTA_MAPS) ? 55 : 88))
                .gang(dice.percent(25, Feature.GANGS))
                .frozen(dice.percent(8, Feature.FREEZING))
                .migrate(dice.percent(25, Feature.MOVES))
                .spread(dice.has(Feature.SPREAD) ? dice.maybe(40, List.of("node", "rack")) : null)
                .run(dice.percent(50, Feature.RUNS) ? new Run.Command(List.of("v" + dice.between(1, 2))) : null);
        if (dice.percent(dice.has(Feature.MOSTLY_JOBS) ? 90 : 45, Feature.JOBS)) {
            spec.kind(WorkloadKind.JOB).duration(dice.percent(85) ? Duration.ofMinutes(dice.between(1, 40)) : null);
        }
        if (spec.build().kind() == WorkloadKind.JOB && dice.percent(75, Feature.LIMITS)) {
            spec.timeLimit(Duration.ofMinutes(dice.between(1, 50)));
        }
        if (dice.percent(60, Feature.CROWDED)) {
            spec.priority(0).demand(withCards(Specs.amounts("cpu", dice.oneOf(List.of(1, 1, 1, 3, 4)))));
        }
        spec.requireDevice(new RandomDevices(dice).conditions())
                .within(dice.percent(40, Feature.WITHIN) ? dice.oneOf(List.of("rack", "rack", "rack", "node")) : null);
        spec.notBefore(dice.percent(12, Feature.CALENDAR) ? dice.soon() : null);
        if (dice.has(Feature.AGENTS)) {
            // A name mostly keeps its promise, since one that was ever replaced may run twice.
            Recovery.IfNodeLost ifNodeLost =
                    List.of(Recovery.IfNodeLost.values()).get((number + (dice.percent(5) ? 1 : 0)) % 3);
            spec.recovery(new Recovery(
                    dice.between(1, 2),
                    dice.between(1, 3),
                    Duration.ofMinutes(10),
                    dice.between(0, 2),
                    dice.percent(30, Feature.FAILURES) ? null : ifNodeLost,
                    dice.percent(30, Feature.FAILURES)
                            ? Duration.ofMinutes(dice.between(0, 3))
                            : Recovery.DEFAULT.minReady(),
                    dice.percent(15, Feature.FAILURES),
                    0));
        }
        if (PROMOTABLE.contains("w" + number) && dice.percent(95, Feature.ROLES)) {
            addRoles(spec, number);
        }
        if (dice.has(Feature.NODE_RULES)) {
            spec.only(dice.percent(15) ? dice.someOf(dice.nodes()) : null)
                    .never(dice.percent(15) ? List.of(dice.oneOf(dice.nodes())) : List.of())
                    .require(dice.maybe(20, Twins.CONDITIONS))
                    .maxPerNode(dice.maybe(15, List.of(1, 2)));
        }
        return spec.prefer(dice.few(40, Feature.PREFER, this::preference))
                .with(dice.few(35, Feature.WITH, () -> affinity(earlier(number), !dice.percent(30, Feature.FAILURES))))
                .apart(dice.few(25, Feature.APART, () -> affinity("w" + dice.between(0, NAMES - 1), true)))
                .after(dice.few(number == 0 ? 0 : 35, Feature.AFTER, () -> dependency(number)))
                .group(
                        dice.has(Feature.GROUPS)
                                ? dice.maybe(88, List.of("x", "x.p", "x.q", "y", "Y", "z", "x.p.other"))
                                : null)
                .user(dice.has(Feature.USERS) ? dice.maybe(80, List.of("ada", "bob", "eve")) : null)
                .counters(
                        dice.percent(35, Feature.COUNTERS)
                                ? Specs.amounts("licence", dice.between(1, 2))
                                : Amounts.NONE)
                .build();
    }

    private void addRoles(WorkloadSpec.Builder spec, int number) {
        spec.kind(WorkloadKind.SERVICE)
                .migrate(false)
                .demand(Specs.amounts("cpu", dice.between(0, 1)))
                .instances(
                        dice.percent(15, Feature.TIED)
                                ? new InstanceCount.All()
                                : new InstanceCount.Fixed(dice.between(1, 4)))
                .maxPerNode(dice.maybe(70, List.of(1)))
                .promote(new Promotion(
                        dice.percent(80) ? 1 : 2,
                        dice.maybe(50, List.of(Conditions.LOAD)),
                        dice.few(number == 0 ? 0 : 25, Feature.ROLES, () -> {
                            String target = requireNonNull(earlier(number));
                            return new Affinity(
                                    target, Map.of(), dice.maybe(25, List.of("rack")), null, true, role(target));
                        }),
                        dice.few(number == 0 ? 0 : 15, Feature.ROLES, () -> dependency(number))));
    }

    /** Without the keys that would have it refused. */
    static WorkloadSpec consistent(WorkloadSpec spec) {
        return spec.toBuilder()
                .requireDevice(spec.demand().of("gpu") > 0 ? spec.requireDevice() : Map.of())
                .within(
                        spec.instances() instanceof InstanceCount.Fixed && !Objects.equals(spec.within(), spec.spread())
                                ? spec.within()
                                : null)
                .build();
    }

    /** Only a plain service may surge. */
    WorkloadSpec withSurge(WorkloadSpec spec) {
        boolean may =
                spec.kind() == WorkloadKind.SERVICE && spec.instances() instanceof InstanceCount.Fixed && !spec.gang();
        int surge = may && dice.percent(85, Feature.SURGES) ? dice.between(1, 2) : 0;
        return spec.toBuilder()
                .recovery(spec.recovery().toBuilder()
                        .maxSurge(surge)
                        .maxUnavailable(
                                surge > 0 && dice.percent(30)
                                        ? 0
                                        : spec.recovery().atATime())
                        .build())
                .build();
    }

    private Amounts demand() {
        Map<String, Long> demand = new TreeMap<>();
        if (dice.percent(90)) {
            demand.put("cpu", dice.oneOf(List.of(0L, 500L, 1000L, 1000L, 1000L, 1000L, 2000L, 2000L, 3000L, 4000L)));
        }
        if (dice.percent(30)) {
            demand.put("memory", 1000L * dice.between(1, 3));
        }
        return withCards(new Amounts(demand));
    }

    private Amounts withCards(Amounts demand) {
        return dice.percent(75, Feature.DEVICES) ? new RandomDevices(dice).withCards(demand) : demand;
    }

    private InstanceCount count() {
        if (dice.percent(10, Feature.TIED)) {
            return new InstanceCount.All();
        } else if (dice.percent(10, Feature.TIED)) {
            Map<String, Integer> counts = new TreeMap<>();
            dice.someOf(dice.nodes()).forEach(node -> counts.put(node, dice.between(0, 2)));
            return new InstanceCount.PerNode(counts);
        }
        return dice.percent(dice.has(Feature.WITH) ? 65 : 40)
                ? InstanceCount.ONE
                : new InstanceCount.Fixed(dice.between(0, 5));
    }

    private Preference preference() {
        return dice.percent(60)
                ? new Preference(dice.oneOf(dice.nodes()), null, dice.oneOf(SCORES))
                : new Preference(null, dice.oneOf(Twins.CONDITIONS), dice.oneOf(SCORES));
    }

    private Affinity affinity(@Nullable String target, boolean pulls) {
        String by = dice.maybe(25, List.of("rack"));
        Double score = dice.percent(45, Feature.SOFT_RULES) ? dice.oneOf(SCORES) : null;
        return target != null && dice.percent(75)
                ? new Affinity(target, Map.of(), by, score, pulls, role(target))
                : new Affinity(
                        null,
                        dice.oneOf(LABELS),
                        by,
                        score,
                        pulls,
                        dice.percent(20, Feature.ROLES) ? Role.PROMOTED : null);
    }

    private Dependency dependency(int number) {
        List<String> names = Stream.generate(() -> requireNonNull(earlier(number)))
                .limit(dice.between(1, 2))
                .distinct()
                .toList();
        return new Dependency(names, dice.percent(80) ? 1 : 2, dice.percent(25), role(names.get(0)));
    }

    private @Nullable Role role(String target) {
        return dice.percent(PROMOTABLE.contains(target) ? 85 : 3, Feature.ROLES)
                ? (dice.percent(80) ? Role.PROMOTED : Role.UNPROMOTED)
                : null;
    }

    /** Needs point at lower numbers, but for the odd slip that may close a cycle. */
    private @Nullable String earlier(int number) {
        return number == 0 ? null : "w" + dice.between(0, dice.percent(5, Feature.SLIPS) ? NAMES - 1 : number - 1);
    }
}
