package dev.berth.client.wire;

import static dev.berth.client.wire.WireFields.each;
import static dev.berth.client.wire.WireFields.ifPresent;
import static dev.berth.client.wire.WireFields.symbol;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.report.GroupUse;
import dev.berth.schemas.avro.DimensionStanding;
import dev.berth.schemas.avro.GroupStanding;
import dev.berth.schemas.avro.JournalRange;
import dev.berth.schemas.avro.Result;
import dev.berth.schemas.avro.Source;
import dev.berth.schemas.avro.Verdict;
import java.util.ArrayList;
import java.util.List;

/** An outcome as the numbered parts of a result, none of which grows with the pass. */
public final class ResultWire {
    /** A part is full at about this many characters. */
    private static final int PART_WEIGHT = 256 * 1024;
    /** What an item's names may come to, at a guess that needs no counting. */
    private static final int ITEM_WEIGHT = 512;

    private final List<Result> parts = new ArrayList<>();
    private final String pool;
    private final String id;
    private final Source source;
    private final int firstPart;
    private int weight;

    private ResultWire(String pool, String id, Source source, int firstPart) {
        this.pool = pool;
        this.id = id;
        this.source = source;
        this.firstPart = firstPart;
    }

    /** The parts for a slice that leaves its pass open. With nothing to tell there are none, or one empty {@code signOfLife}. */
    public static List<Result> earlyParts(
            String pool, String id, List<Entry> slice, Source source, int firstPart, boolean signOfLife) {
        ResultWire result = new ResultWire(pool, id, source, firstPart);
        result.add(RequestOutcome.warningsAmong(slice), SequencedDecision.among(slice));
        if (signOfLife) {
            result.partFor(0);
        }
        return result.parts;
    }

    /** The parts that end a result. {@code firstPart} is 0 unless early parts were sent. */
    public static List<Result> parts(RequestOutcome outcome, Source source, int firstPart) {
        ResultWire result = new ResultWire(outcome.pool(), outcome.id(), source, firstPart);
        result.add(outcome.warnings(), outcome.decisions());
        for (GroupUse group : outcome.groups()) {
            result.partFor(ITEM_WEIGHT).getGroups().add(groupToAvro(group));
        }
        Result last = result.partFor(0);
        last.setVerdict(symbol(outcome.verdict(), Verdict.class));
        last.setRefusal(outcome.refusal());
        last.setRepeat(outcome.repeat());
        last.setJournal(ifPresent(outcome.journal(), range -> new JournalRange(range.firstSeq(), range.lastSeq())));
        return result.parts;
    }

    public static boolean isLast(Result part) {
        return part.getVerdict() != null;
    }

    /**
     * Joins all the parts of one result, which share a source, in their order.
     *
     * @throws UnreadableRecordException if a part is missing, or a later release wrote what this one cannot read
     */
    public static RequestOutcome outcome(List<Result> parts) {
        ResultJoiner joiner = new ResultJoiner(Integer.MAX_VALUE);
        parts.forEach(joiner::add);
        return joiner.outcome();
    }

    private void add(List<String> warnings, List<SequencedDecision> decisions) {
        for (String warning : warnings) {
            partFor(warning.length()).getWarnings().add(warning);
        }
        for (SequencedDecision decided : decisions) {
            partFor(weightOf(decided.decision())).getDecisions().add(DecisionWire.toAvro(pool, decided));
        }
    }

    @CanIgnoreReturnValue
    private Result partFor(int itemWeight) {
        if (parts.isEmpty() || (itemWeight > 0 && weight + itemWeight > PART_WEIGHT)) {
            parts.add(new Result(
                    pool,
                    id,
                    source,
                    firstPart + parts.size(),
                    null,
                    null,
                    false,
                    null,
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>()));
            weight = 0;
        }
        weight += itemWeight;
        return parts.get(parts.size() - 1);
    }

    private static int weightOf(Decision decision) {
        int weight = ITEM_WEIGHT;
        if (decision instanceof Decision.Start start) {
            for (String dimension : start.demand().dimensions()) {
                weight += dimension.length() + Long.BYTES;
            }
        }
        return weight;
    }

    private static GroupStanding groupToAvro(GroupUse it) {
        return new GroupStanding(
                it.name(),
                it.parent(),
                it.key(),
                it.quota(),
                it.inUse(),
                it.waiting(),
                it.subtreeQuota(),
                it.subtreeUse(),
                it.borrowed(),
                it.capped(),
                it.autoregroup(),
                each(
                        it.dimensions(),
                        in -> new DimensionStanding(
                                in.dimension(),
                                in.promised(),
                                in.quota(),
                                in.inUse(),
                                in.waiting(),
                                in.subtreeQuota(),
                                in.subtreeUse(),
                                in.borrowed(),
                                in.limit())));
    }

    static GroupUse group(GroupStanding it) {
        return new GroupUse(
                it.getName(),
                it.getParent(),
                it.getKey(),
                it.getQuota(),
                it.getInUse(),
                it.getWaiting(),
                it.getSubtreeQuota(),
                it.getSubtreeUse(),
                it.getBorrowed(),
                it.getCapped(),
                it.getAutoregroup(),
                List.of(),
                each(
                        it.getDimensions(),
                        in -> new GroupUse.InDimension(
                                in.getDimension(),
                                in.getPromised(),
                                in.getQuota(),
                                in.getInUse(),
                                in.getWaiting(),
                                in.getSubtreeQuota(),
                                in.getSubtreeUse(),
                                in.getBorrowed(),
                                in.getLimit())));
    }
}
