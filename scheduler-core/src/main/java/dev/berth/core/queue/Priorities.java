package dev.berth.core.queue;

import com.google.common.collect.Iterables;
import dev.berth.core.state.Changes;
import dev.berth.core.state.Link;
import dev.berth.core.state.Links;
import dev.berth.core.state.Selector;
import dev.berth.core.state.Workload;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/** Lends each workload's priority to those that it needs, however indirectly. */
public final class Priorities {
    private record Loan(int priority, Selector to) {}

    private Priorities() {}

    /** Works out again those that the changes may have touched, and adds the ones that differ to the changes. */
    public static void update(Changes changes) {
        if (changes.rechecked().isEmpty()
                || (changes.neighbours().isEmpty()
                        && !changes.rechecked().any(workload -> workload.hasLinks() || workload.hasLentPriority()))) {
            return;
        }
        Map<Workload, Integer> before = new LinkedHashMap<>();
        for (Workload workload : downstreamOf(Iterables.concat(changes.rechecked(), changes.neighbours()))) {
            before.put(workload, workload.priority());
            workload.lend(Integer.MIN_VALUE);
        }
        if (before.isEmpty()) {
            return;
        }
        PriorityQueue<Loan> loans =
                new PriorityQueue<>(Comparator.comparingInt(Loan::priority).reversed());
        before.keySet().stream()
                .flatMap(workload -> workload.selectedBy().stream())
                .distinct()
                .forEach(selector -> selector.links().stream()
                        .filter(link -> link.isNeed() && link.owner().wantsInstances())
                        .mapToInt(link -> link.owner().priority())
                        .max()
                        .ifPresent(highest -> loans.add(new Loan(highest, selector))));
        Set<Selector> served = new HashSet<>();
        while (!loans.isEmpty()) {
            Loan loan = loans.poll();
            if (served.add(loan.to)) {
                loan.to.members().stream()
                        .filter(member -> before.containsKey(member) && loan.priority > member.priority())
                        .forEach(member -> lend(member, loan.priority, loans));
            }
        }
        before.forEach((workload, priority) -> {
            if (workload.priority() != priority) {
                changes.recheck(workload);
            }
        });
    }

    private static void lend(Workload member, int priority, PriorityQueue<Loan> loans) {
        member.lend(priority);
        if (member.wantsInstances()) {
            member.links().stream()
                    .filter(Link::isNeed)
                    .forEach(link -> loans.add(new Loan(priority, link.selector())));
        }
    }

    private static Set<Workload> downstreamOf(Iterable<Workload> touched) {
        Set<Workload> found = new LinkedHashSet<>();
        for (Workload workload : touched) {
            if (workload.hasLentPriority() || Links.hasNeeds(workload)) {
                found.add(workload);
            }
        }
        if (!found.isEmpty()) {
            found.addAll(Links.allNeededBy(found));
        }
        return found;
    }
}
