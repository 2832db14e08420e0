package dev.berth.core.history;

import static dev.berth.core.reference.Violation.check;

import com.google.common.collect.Sets;
import dev.berth.core.engine.Engine;
import dev.berth.core.engine.Slice;
import dev.berth.core.entity.Entity;
import dev.berth.core.entity.Head;
import dev.berth.core.entity.PolicyState;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Fact;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Input;
import dev.berth.core.model.Policy;
import dev.berth.core.model.Request;
import dev.berth.core.report.Finding;
import dev.berth.core.report.PlacementEvidence;
import dev.berth.core.report.WaitEvidence;
import dev.berth.core.report.WorkloadUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** However an engine came by its state, it decides what the one that never stopped did. */
final class Determinism {
    private static final Request EMPTY = Request.withId("").build();

    private Determinism() {}

    static void checkAll(List<Pass> passes, long seed) {
        checkRefusals(passes);
        checkEmptySteps(passes);
        checkSlicesAndRestores(passes, new Random(seed));
        checkFoldsAndExplanations(passes, new Random(seed));
        checkRenaming(passes);
    }

    private static void checkRefusals(List<Pass> passes) {
        List<Entity> before = Engine.empty().entities();
        for (Pass pass : passes) {
            if (pass.wasRefused()) {
                String promise = "a refused step changes nothing";
                check(pass.entries().size() == 2, promise, pass.entries());
                checkSame(promise, headless(before), headless(pass.after()));
            }
            before = pass.after();
        }
    }

    /** A restored engine looks at everything anew, so this also finds whatever the first forgot to look at. */
    private static void checkEmptySteps(List<Pass> passes) {
        for (Pass pass : passes) {
            if (pass.input().equals(EMPTY)) {
                checkIdle("an empty step decides nothing", pass.entries());
            }
            Engine restored = Engine.restore(pass.after());
            checkIdle("an empty step decides nothing on a restored engine", restored.decide(EMPTY, pass.timeMs()));
            long beforeTimerMs =
                    pass.nextTimerMs().orElse(pass.timeMs() + Duration.ofDays(3).toMillis()) - 1;
            checkIdle(
                    "time decides nothing before a timer is due",
                    Engine.restore(pass.after()).decide(EMPTY, beforeTimerMs));
        }
    }

    private static void checkIdle(String promise, List<Entry> entries) {
        List<Entry> decided = entries.stream()
                .filter(entry -> entry.event() instanceof Fact fact
                        && !(fact instanceof PoolFact.Warned warned
                                && warned.text().startsWith("groupOrder"))
                        && !(fact instanceof WorkloadFact.JobForgotten))
                .toList();
        check(decided.isEmpty(), promise, decided);
    }

    private static void checkSlicesAndRestores(List<Pass> passes, Random random) {
        Store store = new Store();
        Engine engine = Engine.empty();
        int restoreOneIn = 1 + random.nextInt(12);
        for (Pass pass : passes) {
            List<Entry> entries = new ArrayList<>();
            for (boolean done = false; !done && entries.size() <= pass.entries().size(); ) {
                int work = 1 + random.nextInt(1 << random.nextInt(5));
                Slice slice = entries.isEmpty()
                        ? engine.begin(pass.input(), pass.timeMs(), work)
                        : engine.resume(pass.input(), work);
                entries.addAll(slice.entries());
                store.write(slice);
                done = slice.done();
                // A slice that only looked stores nothing, so a restore after each of those would never get on.
                if (!slice.entries().isEmpty() && random.nextInt(restoreOneIn) == 0) {
                    engine = Engine.restore(store.shuffled(random));
                }
            }
            checkEntries("slices and restores change no entry", pass.entries(), entries);
            checkSame("the slices write the whole state", stored(pass.after()), stored(store.shuffled(random)));
        }
    }

    private static void checkFoldsAndExplanations(List<Pass> passes, Random random) {
        Engine engine = Engine.empty();
        for (Pass pass : passes) {
            if (random.nextInt(6) == 0) {
                checkEntries(
                        "a folded engine decides the same", pass.entries(), engine.decide(pass.input(), pass.timeMs()));
            }
            for (Entry entry : pass.entries()) {
                if (entry.seq() > engine.head().seq()) {
                    explain(engine, entry, pass);
                    engine.fold(entry);
                }
            }
            for (WorkloadUse use : engine.status().workloads()) {
                Optional<WaitEvidence> evidence = engine.explainWait(use.workload());
                check(use.waiting() == 0 || evidence.isPresent(), "a wait is explained", use);
            }
            checkSame(
                    "folding and explaining give the same state",
                    Set.copyOf(pass.after()),
                    Set.copyOf(engine.entities()));
        }
    }

    private static void explain(Engine engine, Entry entry, Pass pass) {
        if (entry.event() instanceof InstanceFact.Placed placed) {
            PlacementEvidence evidence = engine.explain(placed);
            check(evidence.agrees(), "the explanation of a placement agrees", entry, evidence);
            evidence.findings().forEach(finding -> check(!finding.detail().isBlank(), "a finding has words", entry));
            evidence.rejected()
                    .forEach(node -> check(!node.rejection().detail().isBlank(), "a rejection has words", entry));
        } else if (entry.event() instanceof InstanceFact.Unplaced unplaced) {
            String to = pass.entries().stream()
                    .filter(later -> later.seq() > entry.seq())
                    .flatMap(later -> later.event() instanceof InstanceFact.Placed placed
                                    && placed.instance().equals(unplaced.instance())
                            ? Stream.of(placed.node())
                            : Stream.empty())
                    .findFirst()
                    .orElse(null);
            List<Finding> findings = engine.explain(unplaced, to);
            findings.forEach(finding -> check(!finding.detail().isBlank(), "a finding has words", entry));
        }
    }

    /** The new names sort the other way round, and hash otherwise. */
    private static void checkRenaming(List<Pass> passes) {
        Pattern name = Pattern.compile("\\bw(\\d)\\b");
        UnaryOperator<String> rename =
                text -> name.matcher(text).replaceAll(found -> (char) ('Z' - Integer.parseInt(found.group(1))) + "x");
        Engine engine = Engine.empty();
        for (Pass pass : passes) {
            checkEntries(
                    "renaming workloads changes nothing",
                    (List<?>) Records.withStrings(withoutForgetting(pass.entries()), rename),
                    withoutForgetting(engine.decide((Input) Records.withStrings(pass.input(), rename), pass.timeMs())));
        }
    }

    /** Jobs that finished at one instant are forgotten in the order of their names, which decides nothing. */
    private static List<Entry> withoutForgetting(List<Entry> entries) {
        return entries.stream()
                .filter(entry -> !(entry.event() instanceof WorkloadFact.JobForgotten))
                .toList();
    }

    private static void checkEntries(String promise, List<?> expected, List<?> actual) {
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            check(expected.get(i).equals(actual.get(i)), promise, expected.get(i), actual.get(i));
        }
        check(expected.size() == actual.size(), promise, expected, actual);
    }

    private static void checkSame(String promise, Set<Entity> expected, Set<Entity> actual) {
        check(expected.equals(actual), promise, Sets.difference(expected, actual), Sets.difference(actual, expected));
    }

    private static Set<Entity> headless(List<Entity> entities) {
        return entities.stream().filter(entity -> !(entity instanceof Head)).collect(Collectors.toSet());
    }

    /** The default policy need not be stored. */
    private static Set<Entity> stored(List<Entity> entities) {
        return Sets.difference(Set.copyOf(entities), Set.of(new PolicyState(Policy.DEFAULT)));
    }
}
