package dev.berth.replay.line;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import dev.berth.client.json.DecisionView;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.Reason;
import dev.berth.core.model.Attribute;
import dev.berth.core.model.Diagnosis;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Promotion;
import dev.berth.core.model.Words;
import dev.berth.replay.cause.Announcement;
import dev.berth.replay.cause.TracedDecision;
import dev.berth.replay.journal.Cause;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of a history.
 *
 * @param seq for a move or a restart, that of the start that completes it
 * @param from for a promotion, the node of the primary that it replaces
 * @param becauseOf the workload that it follows, needs or must be apart from, or the reservation that drained it
 * @param stopped when the stop of such a move or restart was published
 * @param text of a warning, a refusal or a fault
 * @param again for a start that keeps a running copy and adopts nothing, why it was issued again
 * @param earlierRun whether a start has the {@code run} that a rollout has yet to replace
 * @param diagnosis what the host said of the copy that ended or is stuck
 * @param attribute what was written. A score is about the workload that it is for, too
 * @param devices those that it gets, or for a stop those that it had
 * @param fromDevices for a move or a restart, those that it had
 * @param cause the input at the root of it
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record HistoryEvent(
        long seq,
        Instant time,
        Action action,
        @Nullable String workload,
        @Nullable Integer instance,
        @Nullable String node,
        @Nullable String reason,
        @Nullable String from,
        @Nullable String to,
        @JsonProperty("for") @Nullable String madeWayFor,
        @Nullable String becauseOf,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean live,
        @Nullable Instant stopped,
        @Nullable String text,
        @Nullable Announcement again,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean earlierRun,
        @Nullable Diagnosis diagnosis,
        @Nullable Attribute attribute,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> devices,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> fromDevices,
        Cause cause) {
    public enum Action {
        START,
        STOP,
        MOVE,
        RESTART,
        PROMOTE,
        DEMOTE,
        WAIT,
        /** An attribute was written or deleted. */
        ATTRIBUTE,
        /** What already ran was booked on devices, with no restart. */
        ASSIGN,
        /** A copy ended, and no stop in the same pass tells of it. */
        END,
        /** An input that led to no line of its own, or that tells of a try to fence the node. */
        INPUT,
        WARNING,
        REFUSED,
        /** The scheduler gave the input up, and what is listed before this stands. */
        FAULT
    }

    static HistoryEvent of(TracedDecision published, long timeMs, Diagnosis said) {
        TracedDecision.Departure left = published.left();
        DecisionView it = DecisionView.of(published.link().seq(), requireNonNull(published.decision()));
        return new HistoryEvent(
                it.seq(),
                Instant.ofEpochMilli(timeMs),
                Action.valueOf(it.action().name()),
                it.workload(),
                it.instance(),
                it.node(),
                it.reason(),
                published.isPromotion() && left != null ? left.node() : it.from(),
                it.to(),
                it.action() == DecisionView.Action.DEMOTE
                                && left != null
                                && left.reason().makesWay()
                        ? left.other()
                        : it.madeWayFor(),
                left == null || left.reason().makesWay() || published.isPromotion()
                        ? null
                        : left.reason() == Reason.DRAINED ? left.reservation() : left.other(),
                it.live(),
                null,
                null,
                published.announces() == Announcement.ADOPTION ? null : published.announces(),
                published.earlierRun(),
                unlessEmpty(said),
                null,
                it.action() == DecisionView.Action.STOP && left != null ? left.devices() : it.devices(),
                List.of(),
                published.link().root());
    }

    static HistoryEvent of(Action action, Entry entry, @Nullable String text, Diagnosis said, Cause cause) {
        return ofNoInstance(action, entry, null, text, said, null, cause);
    }

    static HistoryEvent of(Attribute written, Entry entry, Cause cause) {
        return ofNoInstance(Action.ATTRIBUTE, entry, written.node(), null, Diagnosis.NONE, written, cause);
    }

    /** The input's summary tells of the try. */
    static HistoryEvent of(NodeFact.FenceTried tried, Entry entry, Cause cause) {
        return ofNoInstance(Action.INPUT, entry, tried.node(), null, Diagnosis.NONE, null, cause);
    }

    private static HistoryEvent ofNoInstance(
            Action action,
            Entry entry,
            @Nullable String node,
            @Nullable String text,
            Diagnosis said,
            @Nullable Attribute written,
            Cause cause) {
        String workload = written == null
                ? null
                : written.workload() != null ? written.workload() : Promotion.scoredBy(written.name());
        return new HistoryEvent(
                entry.seq(),
                Instant.ofEpochMilli(entry.timeMs()),
                action,
                workload,
                null,
                node,
                null,
                null,
                null,
                null,
                null,
                false,
                null,
                text,
                null,
                false,
                unlessEmpty(said),
                written,
                List.of(),
                List.of(),
                cause);
    }

    static HistoryEvent of(CopyEnds.End end, Entry entry, Cause cause) {
        return ofCopy(Action.END, entry, end.instance(), end.node(), Words.of(end.how()), end.said(), List.of(), cause);
    }

    static HistoryEvent of(InstanceFact.Assigned assigned, String node, Entry entry, Cause cause) {
        return ofCopy(Action.ASSIGN, entry, assigned.instance(), node, null, Diagnosis.NONE, assigned.devices(), cause);
    }

    private static HistoryEvent ofCopy(
            Action action,
            Entry entry,
            InstanceId id,
            String node,
            @Nullable String reason,
            Diagnosis said,
            List<String> devices,
            Cause cause) {
        return new HistoryEvent(
                entry.seq(),
                Instant.ofEpochMilli(entry.timeMs()),
                action,
                id.workload(),
                id.number(),
                node,
                reason,
                null,
                null,
                null,
                null,
                false,
                null,
                null,
                null,
                false,
                unlessEmpty(said),
                null,
                devices,
                List.of(),
                cause);
    }

    /** What happened, in words that follow the name of its instance or workload. */
    @JsonProperty
    public String summary() {
        return Phrasing.of(this);
    }

    /** Whether it is about both. A null lets any through. */
    public boolean isAbout(@Nullable String someWorkload, @Nullable String someNode) {
        if (text != null) {
            return (someWorkload == null || names(text, someWorkload)) && (someNode == null || names(text, someNode));
        }
        return (someWorkload == null || someWorkload.equals(workload))
                && (someNode == null || nodes().contains(someNode));
    }

    /** Whether each word of the search is somewhere in what it says, in any case. The kinds of event count as nouns too. */
    public boolean mentions(String search) {
        if (search.isBlank()) {
            return true;
        }
        String all = Stream.of(
                        instance == null ? workload : workload + "/" + instance,
                        summary(),
                        Words.of(action),
                        reason,
                        Phrasing.isEviction(this) ? "evictions" : null,
                        to == null ? null : "moved moves",
                        "#" + seq,
                        cause.by(),
                        cause.note())
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" "))
                .toLowerCase(Locale.ROOT);
        return Splitter.on(' ').splitToStream(search.toLowerCase(Locale.ROOT)).allMatch(all::contains);
    }

    public List<String> nodes() {
        return Stream.of(node, from, to).filter(Objects::nonNull).toList();
    }

    private static boolean names(String text, String name) {
        return text.contains(name)
                && Pattern.compile("(?<![\\w.-])" + Pattern.quote(name) + "(?![\\w-]|\\.\\w)")
                        .matcher(text)
                        .find();
    }

    static @Nullable Diagnosis unlessEmpty(Diagnosis said) {
        return said.equals(Diagnosis.NONE) ? null : said;
    }

    /** This start, together with the stop that it completes. */
    HistoryEvent completing(HistoryEvent stop) {
        boolean moves = !Objects.equals(node, stop.node);
        return new HistoryEvent(
                seq,
                time,
                moves ? Action.MOVE : Action.RESTART,
                workload,
                instance,
                node,
                stop.reason,
                moves ? stop.node : null,
                moves ? node : null,
                stop.madeWayFor,
                stop.becauseOf,
                live,
                stop.time,
                null,
                null,
                earlierRun,
                stop.diagnosis,
                null,
                devices,
                stop.devices,
                stop.cause);
    }
}
