package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Value;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Words;
import dev.berth.core.report.Candidate;
import dev.berth.core.state.Crowd;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.Link;
import dev.berth.core.state.LinkGroup;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a workload's {@code prefer} entries and soft rules, its own and others', add to each node's score. */
public final class Preferences {
    /** One rule. It adds its score wherever it gives true. */
    private record Term(Supplier<String> name, double score, IntFunction<Value> test) {}

    /** The soft rules that go by one label, summed by domain, so that a node costs the same however many there are. */
    private static final class ByDomain {
        private double[] scores = {};

        void add(BitSet domains, double score) {
            scores = scores.length >= domains.length()
                    ? scores
                    : Arrays.copyOf(scores, Math.max(domains.length(), scores.length * 2));
            domains.stream().forEach(domain -> scores[domain] += score);
        }

        double at(int domain) {
            return domain < scores.length ? scores[domain] : 0;
        }
    }

    /** A soft rule with a large crowd at its other end. It adds its score so many {@code times} on a node, and at {@code most}. */
    private record Counted(double score, int most, IntUnaryOperator times) {}

    private final Pool pool;
    /** Whether every rule has a term of its own, as an explanation needs. */
    private final boolean itemized;

    private final List<Term> preferTerms = new ArrayList<>();
    private final List<Term> softTerms = new ArrayList<>();
    private final List<Domains> groupings = new ArrayList<>(1);
    private final List<ByDomain> sums = new ArrayList<>(1);
    private final List<Counted> counted = new ArrayList<>(0);

    private Preferences(Pool pool, boolean itemized) {
        this.pool = pool;
        this.itemized = itemized;
    }

    /** Those of the workloads together. Null if they have none. */
    public static @Nullable Preferences of(Pool pool, List<Workload> workloads) {
        return Iterables.any(workloads, Preferences::existFor) ? new Preferences(pool, false).addAll(workloads) : null;
    }

    /** The same, for what is to {@link #explain} them. */
    public static Preferences itemized(Pool pool, List<Workload> workloads) {
        return new Preferences(pool, true).addAll(workloads);
    }

    private Preferences addAll(List<Workload> workloads) {
        for (Workload workload : workloads) {
            addOwn(workload, workloads.size() > 1 ? workload.name() + ": " : "");
            addPulls(workload);
        }
        return this;
    }

    private void addPulls(Workload workload) {
        Predicate<Link> pulls = link -> link.isSoft() && link.rule().pulls() && !link.isOfRole();
        Predicate<Link> inBulk = link -> isCounted(link.group().owners());
        for (Link link : Links.pointingAt(workload, pulls.and(inBulk.negate()), owner -> owner != workload)) {
            addSoft(
                    link,
                    link.group().owners().own(link.owner(), domains(link)),
                    link.owner().name() + ": ");
        }
        for (LinkGroup group : Links.groupsPointingAt(workload, pulls.and(inBulk))) {
            Crowd owners = group.owners();
            int others = owners.workloads().size() - (owners.workloads().contains(workload) ? 1 : 0);
            counted.add(new Counted(
                    group.first().softScore(), others, owners.workloadsBeside(domains(group.first()), workload)));
        }
    }

    private boolean isCounted(Crowd crowd) {
        return !itemized && crowd.isLarge();
    }

    private Domains domains(Link link) {
        return pool.nodes().domains(link.rule().by());
    }

    /** Only the rules that the workload itself states, which is its part in the pool's total preference. */
    public static Preferences statedBy(Pool pool, Workload workload) {
        Preferences preferences = new Preferences(pool, false);
        preferences.addOwn(workload, "");
        return preferences;
    }

    /** Only the {@code prefer} entries of the workloads. */
    public static Preferences forNodes(Pool pool, List<Workload> workloads) {
        Preferences preferences = new Preferences(pool, true);
        workloads.forEach(workload -> preferences.addPrefer(workload, workload.name() + ": "));
        return preferences;
    }

    public static boolean existFor(Workload workload) {
        return !workload.spec().prefer().isEmpty() || anySoftRuleFor(workload);
    }

    public static boolean anySoftRuleFor(Workload workload) {
        return workload.hasLinks()
                && (Iterables.any(workload.links(), link -> !link.rule().isHard())
                        || Iterables.any(workload.selectedBy(), Selector::hasSoftLinks));
    }

    private void addPrefer(Workload workload, String whose) {
        for (Preference entry : workload.spec().prefer()) {
            if (entry.where() != null) {
                Evaluations.OnNodes values = pool.evaluations().of(entry.where(), Usage.CONDITION, workload);
                preferTerms.add(new Term(() -> whose + "prefer " + entry.where(), entry.score(), values::at));
            } else {
                Node node = pool.nodes().named(requireNonNull(entry.node()));
                preferTerms.add(new Term(
                        () -> whose + "prefer " + entry.node(),
                        entry.score(),
                        slot -> node != null && node.slot() == slot ? Value.TRUE : Value.FALSE));
            }
        }
    }

    private void addOwn(Workload workload, String whose) {
        addPrefer(workload, whose);
        for (Link link : Iterables.filter(workload.links(), Link::isSoft)) {
            Crowd targets = link.selector().crowd();
            if (isCounted(targets)) {
                IntUnaryOperator beside = targets.workloadsBeside(domains(link), link.spares(workload));
                counted.add(new Counted(link.softScore(), 1, slot -> Math.min(1, beside.applyAsInt(slot))));
            } else {
                addSoft(link, link.occupiedByTargets(domains(link)), whose);
            }
        }
    }

    private void addSoft(Link link, BitSet occupied, String whose) {
        Domains domains = domains(link);
        double score = link.softScore();
        softTerms.add(new Term(
                () -> whose + Words.of(link.kind()) + " " + link.rule().describe(),
                score,
                slot -> occupied.get(domains.of(slot)) ? Value.TRUE : Value.FALSE));
        if (!groupings.contains(domains)) {
            groupings.add(domains);
            sums.add(new ByDomain());
        }
        sums.get(groupings.indexOf(domains)).add(occupied, score);
    }

    public double at(int slot) {
        double sum = 0;
        for (int i = 0; i < preferTerms.size(); i++) {
            Term term = preferTerms.get(i);
            sum += term.test.apply(slot).holds() ? term.score : 0;
        }
        for (int i = 0; i < groupings.size(); i++) {
            sum += sums.get(i).at(groupings.get(i).of(slot));
        }
        for (int i = 0; i < counted.size(); i++) {
            sum += counted.get(i).score * counted.get(i).times.applyAsInt(slot);
        }
        return sum;
    }

    /** What a node that met every liked rule and no disliked one would get. */
    public double ceiling() {
        return Stream.concat(preferTerms.stream(), softTerms.stream())
                        .mapToDouble(term -> Math.max(0, term.score))
                        .sum()
                + counted.stream()
                        .mapToDouble(rule -> Math.max(0, rule.score) * rule.most)
                        .sum();
    }

    /** The rules that count on the node, and those whose expression failed there. */
    public List<Candidate.Liking> explain(int slot) {
        List<Candidate.Liking> likings = new ArrayList<>();
        for (Term term : Iterables.concat(preferTerms, softTerms)) {
            Value value = term.test.apply(slot);
            if (value.holds() || value.failure() != null) {
                likings.add(new Candidate.Liking(term.name.get(), value.holds() ? term.score : 0, value.failure()));
            }
        }
        return likings;
    }
}
