package dev.berth.client.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.berth.core.fact.Decision;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A decision as commands print it. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DecisionView(
        long seq,
        Action action,
        String workload,
        @Nullable Integer instance,
        @Nullable String node,
        String reason,
        @Nullable String from,
        @Nullable String to,
        @JsonProperty("for") @Nullable String madeWayFor,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean live,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> devices) {

    public enum Action {
        START,
        STOP,
        WAIT,
        PROMOTE,
        DEMOTE;

        public String noun() {
            return this == PROMOTE ? "promotion" : this == DEMOTE ? "demotion" : Words.of(this);
        }
    }

    public static DecisionView of(long seq, Decision decision) {
        if (decision instanceof Decision.Start start) {
            return new DecisionView(
                    seq,
                    Action.START,
                    start.workload(),
                    start.instance().number(),
                    start.node(),
                    Words.of(start.reason()),
                    start.from(),
                    null,
                    null,
                    start.live(),
                    start.devices());
        }
        if (decision instanceof Decision.Stop stop) {
            return new DecisionView(
                    seq,
                    Action.STOP,
                    stop.workload(),
                    stop.instance().number(),
                    stop.node(),
                    Words.of(stop.reason()),
                    null,
                    stop.to(),
                    stop.madeWayFor(),
                    stop.live(),
                    List.of());
        }
        if (decision instanceof Decision.RoleChange change) {
            return new DecisionView(
                    seq,
                    change.role() == Role.PROMOTED ? Action.PROMOTE : Action.DEMOTE,
                    change.workload(),
                    change.instance().number(),
                    change.node(),
                    Words.of(change.reason()),
                    null,
                    null,
                    null,
                    false,
                    List.of());
        }
        Decision.Wait wait = (Decision.Wait) decision;
        return new DecisionView(
                seq,
                Action.WAIT,
                wait.workload(),
                null,
                null,
                Words.of(wait.reason()),
                null,
                null,
                null,
                false,
                List.of());
    }

    /** All but the action, as in {@code web/1 on a (drained, to b)}. */
    public String describe() {
        return workload
                + (instance == null ? "" : "/" + instance + " on " + node) + (devices.isEmpty() ? "" : " " + devices)
                + " (" + reason
                + (from == null ? "" : ", from " + from)
                + (to == null ? "" : ", to " + to)
                + (madeWayFor == null ? "" : ", for " + madeWayFor)
                + (live ? ", live" : "")
                + ")";
    }
}
