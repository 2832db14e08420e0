package dev.berth.client.wire;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import java.util.ArrayList;
import java.util.List;

/** A decision with its place in the journal. A start's {@code seq} is its generation. */
public record SequencedDecision(long seq, long timeMs, Decision decision) {
    public static List<SequencedDecision> among(List<Entry> entries) {
        List<SequencedDecision> decisions = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.event() instanceof Decision decision) {
                decisions.add(new SequencedDecision(entry.seq(), entry.timeMs(), decision));
            }
        }
        return decisions;
    }
}
