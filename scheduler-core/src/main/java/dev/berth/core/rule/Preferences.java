package dev.berth.core.rule;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.berth.core.expression.Usage;
import dev.berth.core.expression.Value;
import dev.berth.core.model.Preference;
import dev.berth.core.model.Words;
import dev.berth.core.report.Candidate;
import dev.berth.core.state.Domains;
import dev.berth.core.state.Evaluations;
import dev.berth.core.state.Instance;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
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

    private final Pool pool;
    private final List<Term> preferTerms = new ArrayList<>();
    private final List<Term> softTerms = new ArrayList<>();
    private final List<Domains> groupings = new ArrayList<>(1);
    private final List<ByDomain> sums = new ArrayList<>(1);

    private Preferences(Pool pool) {
        this.pool = pool;
    }

    /** Those of the workloads together. Null if they have none. */
    public static @Nullable Preferences of(Pool pool, List<Workload> workloads) {
        Preferences preferences = null;
        for (Workload workload : workloads) {
            if (existFor(workload)) {
                preferences = preferences == null ? new Preferences(pool) : preferences;
                String whose = workloads.size() > 1 ? workload.name() + ": " : "";
                preferences.addOwn(workload, whose);
                for (Link link : Links.pointingAt(
                        workload,
                        other -> !other.rule().isHard() && other.rule().pulls() && other.owner() != workload)) {
                    preferences.addSoft(
                            link, by -> pullOf(link.owner(), by), link.owner().name() + ": ");
                }
            }
        }
        return preferences;
    }

    /** Only the rules that the workload itself states, which is its part in the pool's total preference. */
    public static Preferences statedBy(Pool pool, Workload workload) {
        Preferences preferences = new Preferences(pool);
        preferences.addOwn(workload, "");
        return preferences;
    }

    public static boolean existFor(Workload workload) {
        return !workload.spec().prefer().isEmpty()
                || (workload.hasLinks()
                        && (Iterables.any(workload.links(), link -> !link.rule().isHard())
                                || Iterables.any(workload.selectedBy(), Selector::hasSoftLinks)));
    }

    private void addOwn(Workload workload, String whose) {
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
        for (Link link : workload.links()) {
            if (!link.rule().isHard()) {
                addSoft(link, by -> Links.occupied(link.targets(), by), whose);
            }
        }
    }

    /** An instance that is failing neither draws its target nor drives it away. */
    private static BitSet pullOf(Workload owner, Domains domains) {
        if (!owner.anyFailing()) {
            return Links.occupied(List.of(owner), domains);
        }
        BitSet occupied = new BitSet();
        for (Instance instance : owner.placed()) {
            if (instance.failures().inARow() == 0) {
                occupied.set(domains.of(instance.node().slot()));
            }
        }
        occupied.clear(Domains.NONE);
        return occupied;
    }

    private void addSoft(Link link, Function<Domains, BitSet> others, String whose) {
        Domains domains = pool.nodes().domains(link.rule().by());
        BitSet occupied = others.apply(domains);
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
        return sum;
    }

    /** What a node that met every liked rule and no disliked one would get. */
    public double ceiling() {
        return Stream.concat(preferTerms.stream(), softTerms.stream())
                .mapToDouble(term -> Math.max(0, term.score))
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
