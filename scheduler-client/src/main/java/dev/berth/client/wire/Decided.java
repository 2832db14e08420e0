package dev.berth.client.wire;

import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import java.util.ArrayList;
import java.util.List;

/** A decision with its place in the journal. A start's {@code seq} is its generation. */
public record Decided(long seq, long timeMs, Decision decision) {
    public static List<Decided> among(List<Entry> entries) {
        List<Decided> decisions = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.event() instanceof Decision decision) {
                decisions.add(new Decided(entry.seq(), entry.timeMs(), decision));
            }
        }
        return decisions;
    }
}
