package dev.berth.core.report;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import dev.berth.core.model.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many instances are in each phase. */
public record PhaseCounts(Multiset<Phase> phases) {
    public PhaseCounts {
        phases = ImmutableMultiset.copyOf(phases);
    }

    public static PhaseCounts sum(List<PhaseCounts> parts) {
        Multiset<Phase> all = EnumMultiset.create(Phase.class);
        parts.forEach(part -> all.addAll(part.phases));
        return new PhaseCounts(all);
    }

    public int of(Phase phase) {
        return phases.count(phase);
    }

    /** With every phase, in order. */
    public Map<String, Integer> byWord() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (Phase phase : Phase.values()) {
            counts.put(Words.of(phase), of(phase));
        }
        return counts;
    }
}
