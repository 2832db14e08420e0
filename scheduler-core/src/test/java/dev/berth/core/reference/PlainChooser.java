package dev.berth.core.reference;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.core.fact.WorkloadStatus;
import dev.berth.core.model.Affinity;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.InstanceCount;
import dev.berth.core.model.NodeSpec;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Strategy;
import dev.berth.core.model.WeigherSpec;
import dev.berth.core.model.WorkloadKind;
import dev.berth.core.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Chooses a node the slow way: every rule and weigher on every node, with nothing remembered. */
record PlainChooser(Model pool, HardRules rules, Quotas quotas) {
    static final double TIE = 1e-9;

    List<String> allowed(Seat seat) {
        return allowedUnlessReserved(seat).stream()
                .filter(node -> !PlainWindows.keepOff(pool, node, pool.spec(seat)))
                .toList();
    }

    List<String> allowedUnlessReserved(Seat seat) {
        return pool.nodes.values().stream()
                .filter(node -> pool.takesNew(node.name())
                        && rules.allow(seat, node.name())
                        && !pool.failures.bans(seat, node.name())
                        && !rules.hasStuckRival(seat, node.name())
                        && !rules.drivesOutWhatItNeeds(seat, node.name())
                        && !rules.hasStuckSibling(seat, node.name())
                        && rules.mayStartAfter(seat, node.name()))
                .map(NodeSpec::name)
                .toList();
    }

    boolean hasRoom(Seat seat, String node) {
        Amounts demand = pool.spec(seat).demand();
        return pool.demanded(seat).stream()
                        .allMatch(dimension -> demand.of(dimension)
                                        <= pool.node(node).capacity().of(dimension)
                                && pool.used(node, dimension) + demand.of(dimension) <= pool.ceiling(node, dimension))
                && devices().fit(seat, node);
    }

    PlainDevices devices() {
        return new PlainDevices(pool);
    }

    /** How many like it the node has room for. */
    long times(Seat seat, String node) {
        return !hasRoom(seat, node)
                ? 0
                : Math.min(
                        pool.node(node).devices().isEmpty()
                                        || devices().unusedKinds(seat, node)
                                                == devices().empty(node).kinds().size()
                                ? Integer.MAX_VALUE
                                : devices().times(seat, node),
                        pool.demanded(seat).stream()
                                .mapToLong(dimension -> (pool.ceiling(node, dimension) - pool.used(node, dimension))
                                        / pool.spec(seat).demand().of(dimension))
                                .min()
                                .orElse(Integer.MAX_VALUE));
    }

    /** Without the nodes whose devices it has no use for, unless it prefers them or has no other. */
    private List<String> sparing(Seat seat, List<String> nodes) {
        List<String> plain = lowest(nodes, node -> devices().unusedKinds(seat, node));
        return nodes.stream()
                .filter(node -> plain.contains(node)
                        || plain.stream().allMatch(other -> preference(seat, node) > preference(seat, other)))
                .toList();
    }

    /** For the first of a workload with {@code within}: the values that take it whole, for a gang the tightest, or else the most of it. */
    private List<String> wholeFit(Seat seat, List<String> nodes) {
        WorkloadSpec spec = pool.spec(seat);
        int wanted = pool.waitingOf(spec.name()).size();
        if (spec.within() == null || rules.domainOf(spec).isPresent() || (wanted == 1 && !spec.gang())) {
            return nodes;
        }
        long most = spec.apart().stream().anyMatch(rule -> rule.isHard() && HardRules.matches(spec, rule, spec))
                ? 1
                : requireNonNullElse(spec.maxPerNode(), Integer.MAX_VALUE);
        ToLongBiFunction<List<String>, String> room = (among, node) -> among.stream()
                .filter(other -> Objects.equals(rules.domainOf(spec, other), rules.domainOf(spec, node)))
                .mapToLong(other -> Math.min(most, times(seat, other)))
                .sum();
        for (List<String> among : List.of(sparing(seat, nodes), nodes)) {
            List<String> whole = nodes.stream()
                    .filter(node -> room.applyAsLong(among, node) >= wanted)
                    .toList();
            if (!whole.isEmpty()) {
                return spec.gang()
                        ? lowest(
                                lowest(whole, node -> room.applyAsLong(among, node)),
                                node -> nodes.stream()
                                        .filter(other ->
                                                Objects.equals(rules.domainOf(spec, other), rules.domainOf(spec, node)))
                                        .mapToLong(other -> pool.demanded(seat).stream()
                                                .mapToLong(dimension -> 1000
                                                        * (pool.ceiling(other, dimension) - pool.used(other, dimension))
                                                        / spec.demand().of(dimension))
                                                .min()
                                                .orElse(0))
                                        .sum())
                        : whole;
            }
        }
        return lowest(nodes, node -> -room.applyAsLong(nodes, node));
    }

    boolean isHeldAgainst(Seat seat, String node, boolean byChoice) {
        return new PlainHolds(pool, rules, quotas).keepOff(seat, node, byChoice);
    }

    List<String> candidates(Seat seat, boolean byChoice) {
        return allowed(seat).stream()
                .filter(node -> hasRoom(seat, node) && !isHeldAgainst(seat, node, byChoice))
                .toList();
    }

    /** The totals of the candidates that its unit and its spread leave. */
    Map<String, Double> totals(Seat seat, List<String> candidates, boolean byChoice) {
        List<Seat> mates = mates(seat);
        boolean alone = pool.spec(seat).kind() == WorkloadKind.JOB || pool.keepsEarlierRun(seat);
        List<String> untried = lowest(candidates, node -> alone && seat.failedOn.contains(node) ? 1 : 0);
        List<String> trusted = lowest(untried, node -> pool.failures.isSuspect(node) ? 1 : 0);
        List<String> even = lowest(byChoice ? trusted : wholeFit(seat, trusted), node -> spreadCount(seat, node));
        List<String> roomy =
                lowest(even, node -> -devices().supposing(seat, node, () -> fitting(mates, node, byChoice)));
        List<String> kept = lowest(sparing(seat, roomy), node -> byChoice || isFreeNow(seat, node) ? 0 : 1);

        Map<String, Double> totals = new TreeMap<>();
        for (String node : kept) {
            double total = preference(seat, node)
                    + mates.stream()
                            .filter(mate -> mate.node == null)
                            .mapToDouble(mate -> preference(mate, node))
                            .sum();
            for (WeigherSpec weigher : weighers(seat)) {
                double largest = kept.stream()
                        .mapToDouble(other -> raw(weigher, seat, other))
                        .max()
                        .orElseThrow();
                total += largest == 0 ? 0 : weigher.multiplier() * raw(weigher, seat, node) / largest;
            }
            totals.put(node, total);
        }
        return totals;
    }

    Optional<String> best(Seat seat, Map<String, Double> totals) {
        double top = totals.values().stream().mapToDouble(total -> total).max().orElse(0);
        return totals.entrySet().stream()
                .filter(total -> total.getValue() >= top - TIE)
                .map(Map.Entry::getKey)
                .min(Comparator.comparing((String node) -> !node.equals(seat.lastNode))
                        .thenComparingInt(node -> pool.placedOn(node).size())
                        .thenComparing(Comparator.naturalOrder()));
    }

    private static List<String> lowest(List<String> nodes, ToLongFunction<String> measure) {
        long least = nodes.stream().mapToLong(measure).min().orElse(0);
        return nodes.stream().filter(node -> measure.applyAsLong(node) == least).toList();
    }

    /** Whether a start there would wait for no stop to be confirmed. */
    private boolean isFreeNow(Seat seat, String node) {
        return !pool.confirms(node)
                || (devices()
                                .taken(node, other -> other != seat || seat.stuck)
                                .pick(pool.spec(seat))
                                .isPresent()
                        && pool.demanded(seat).stream()
                                .allMatch(dimension -> pool.spec(seat).demand().of(dimension)
                                                + pool.taken(node, dimension, other -> other != seat || seat.stuck)
                                        <= pool.ceilingOfCopies(node, dimension)));
    }

    private long spreadCount(Seat seat, String node) {
        String spread = pool.spec(seat).spread();
        Function<String, Optional<String>> value = name -> Optional.ofNullable(
                "node".equals(spread) ? name : pool.node(name).labels().get(requireNonNull(spread)));
        return spread == null
                ? 0
                : pool.placedOf(seat.workload()).stream()
                        .filter(other -> value.apply(requireNonNull(other.node)).equals(value.apply(node)))
                        .filter(other -> pool.successorOf(other) == null)
                        .count();
    }

    /** The rest of its unit, targets first. */
    private List<Seat> mates(Seat seat) {
        Set<Seat> unit = new HashSet<>(List.of(seat));
        for (boolean grew = true; grew; ) {
            grew = unit.addAll(pool.seats.values().stream()
                    .filter(other -> unit.stream().anyMatch(member -> follows(member, other) || follows(other, member)))
                    .toList());
        }
        List<Seat> ordered = new ArrayList<>();
        while (!unit.isEmpty()) {
            Seat next = pool.workloads.keySet().stream()
                    .flatMap(name ->
                            unit.stream().filter(member -> member.workload().equals(name)))
                    .filter(member -> unit.stream().noneMatch(target -> follows(member, target)))
                    .findFirst()
                    .orElseThrow();
            unit.remove(next);
            ordered.add(next);
        }
        ordered.remove(seat);
        return ordered;
    }

    private boolean follows(Seat follower, Seat target) {
        return HardRules.hardWith(pool.spec(follower)).stream()
                        .anyMatch(rule -> rule.by() == null
                                && rule.pulls()
                                && rule.role() == null
                                && target.workload().equals(rule.workload()))
                && Stream.of(follower, target)
                        .allMatch(seat -> (seat.waiting || seat.node != null)
                                && pool.spec(seat).instances().equals(InstanceCount.ONE)
                                && pool.statuses.get(seat.workload()) == WorkloadStatus.ACTIVE
                                && pool.placedOf(seat.workload()).size()
                                                + pool.waitingOf(seat.workload())
                                                        .size()
                                        == 1);
    }

    private int fitting(List<Seat> mates, String node, boolean byChoice) {
        if (mates.isEmpty()) {
            return 0;
        }
        Seat mate = mates.get(0);
        List<Seat> rest = mates.subList(1, mates.size());
        if (mate.node != null) {
            return (mate.node.equals(node) ? 1 : 0) + fitting(rest, node, byChoice);
        }
        return !pool.spec(mate).frozen()
                        && !pool.isDeferred(pool.spec(mate))
                        && !PlainWindows.keepOff(pool, node, pool.spec(mate))
                        && rules.couldEverStart(mate)
                        && !mate.failedOn.contains(node)
                        && !pool.failures.bans(mate, node)
                        && rules.allow(mate, node)
                        && hasRoom(mate, node)
                        && !isHeldAgainst(mate, node, byChoice)
                ? 1 + devices().supposing(mate, node, () -> fitting(rest, node, byChoice))
                : fitting(rest, node, byChoice);
    }

    double preference(Seat seat, String node) {
        WorkloadSpec spec = pool.spec(seat);
        double sum = spec.prefer().stream()
                .filter(entry -> entry.node() != null
                        ? entry.node().equals(node)
                        : Twins.holds(entry.where(), pool.node(node), spec))
                .mapToDouble(Preference::score)
                .sum();
        for (WorkloadSpec owner : pool.workloads.values()) {
            sum += softScore(seat, node, owner, owner.with()) - softScore(seat, node, owner, owner.apart());
        }
        return sum;
    }

    private double softScore(Seat seat, String node, WorkloadSpec owner, List<Affinity> stated) {
        double sum = 0;
        for (Affinity rule : stated) {
            boolean met = owner.name().equals(seat.workload())
                    ? rules.isNear(seat, rule, node)
                    : rule.pulls()
                            && rule.role() == null
                            && HardRules.matches(owner, rule, pool.spec(seat))
                            && pool.placedOf(owner.name()).stream()
                                    .anyMatch(
                                            other -> other.failuresInARow == 0 && rules.share(rule, node, other.node));
            sum += met ? requireNonNullElse(rule.score(), 0.0) : 0;
        }
        return sum;
    }

    private List<WeigherSpec> weighers(Seat seat) {
        if (pool.policy.weighers() == null && pool.policy.strategy() == Strategy.FIT) {
            return List.of(new WeigherSpec("fit/loss", -1, null), new WeigherSpec("fit/order", -0.001, null));
        }
        double sign = pool.policy.strategy() == Strategy.SPREAD ? 1 : -1;
        return requireNonNullElse(
                pool.policy.weighers(),
                pool.demanded(seat).stream()
                        .map(dimension -> new WeigherSpec("free/" + dimension, sign, null))
                        .toList());
    }

    private double raw(WeigherSpec weigher, Seat seat, String node) {
        String of = weigher.name().substring(weigher.name().indexOf('/') + 1);
        double raw = switch (weigher.name().replaceAll("/.*", "")) {
            case "free" -> pool.ceiling(node, of) - pool.used(node, of);
            case "usage" -> pool.limit(node, of) == 0 ? 0 : (double) pool.used(node, of) / pool.limit(node, of);
            case "metric" -> pool.node(node).metrics().getOrDefault(of, 0.0);
            case "fit" ->
                of.equals("loss")
                        ? new PlainFit(pool).loss(pool.spec(seat), node)
                        : pool.nodes.keySet().stream()
                                .filter(other -> other.compareTo(node) < 0)
                                .count();
            case "instances" -> pool.placedOn(node).size();
            default -> Twins.value(requireNonNull(weigher.expr()), pool.node(node), pool.spec(seat));
        };
        return Math.max(0, raw);
    }
}
