package dev.berth.core.history;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Decision;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.Event;
import dev.berth.core.fact.InstanceFact;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.fact.WorkloadFact;
import dev.berth.core.model.Amounts;
import dev.berth.core.model.Figures;
import dev.berth.core.model.InstanceId;
import dev.berth.core.model.Patch;
import dev.berth.core.model.PolicyChange;
import dev.berth.core.model.Role;
import dev.berth.core.model.Words;
import dev.berth.core.model.WorkloadChange;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes passes for people to read, close to the way of a step file. */
public final class Transcript {
    private Transcript() {}

    static String of(List<Pass> passes) {
        StringBuilder text = new StringBuilder();
        for (Pass pass : passes) {
            text.append("\nat ")
                    .append(Figures.duration(Duration.ofMillis(pass.timeMs())))
                    .append(": ");
            text.append(pass.input().getClass().getSimpleName()).append(' ').append(show(pass.input()));
            for (Entry entry : pass.entries()) {
                if (entry.event() instanceof Decision decision) {
                    text.append("\n    #").append(entry.seq()).append(" => ").append(line(decision));
                } else if (isWorthShowing(entry.event())) {
                    text.append("\n    #").append(entry.seq()).append(' ');
                    text.append(entry.event().getClass().getSimpleName())
                            .append(' ')
                            .append(show(entry.event()));
                }
            }
        }
        return text.toString();
    }

    private static boolean isWorthShowing(Event event) {
        return event instanceof Event.Closed closed
                ? closed.cause() != null
                : !(event instanceof Event.Opened
                        || event instanceof InstanceFact.Asked
                        || event instanceof WorkloadFact.WorkloadSet
                        || event instanceof NodeFact.NodeSet
                        || event instanceof NodeFact.NodeReported
                        || event instanceof PoolFact.PolicySet
                        || event instanceof PoolFact.ShareSet);
    }

    /** Such as {@code stop web/0 on a: drained to b}. */
    public static String line(Decision decision) {
        if (decision instanceof Decision.Start start) {
            return "start " + start.instance() + " on " + start.node() + ": " + Words.of(start.reason());
        } else if (decision instanceof Decision.Stop stop) {
            return "stop " + stop.instance() + " on " + stop.node() + ": " + Words.of(stop.reason())
                    + (stop.live() ? " live" : "")
                    + (stop.to() == null ? "" : " to " + stop.to())
                    + (stop.madeWayFor() == null ? "" : " for " + stop.madeWayFor());
        }
        if (decision instanceof Decision.RoleChange change) {
            return (change.role() == Role.PROMOTED ? "promote " : "demote ") + change.instance() + " on "
                    + change.node() + ": " + Words.of(change.reason());
        }
        return "wait " + decision.workload() + ": " + Words.of(((Decision.Wait) decision).reason());
    }

    private static String show(@Nullable Object value) {
        if (value instanceof Amounts amounts) {
            return show(amounts.thousandths());
        } else if (value instanceof Patch<?> patch) {
            return show(patch.set()) + (patch.deleted().isEmpty() ? "" : " without " + patch.deleted());
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> entry.getKey() + ": "
                            + (entry.getValue() instanceof Long amount
                                    ? Figures.amount(amount)
                                    : show(entry.getValue())))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof Collection<?> items) {
            return items.stream().map(Transcript::show).collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof WorkloadChange change && change.equals(WorkloadChange.of(change.spec()))) {
            return show(change.spec());
        } else if (value instanceof PolicyChange change) {
            Map<String, @Nullable Object> fields = Records.fields(change.values());
            fields.keySet().retainAll(change.keys().stream().map(Words::key).toList());
            return show(fields);
        } else if (value instanceof Choice choice) {
            return Words.of(choice.basis()) + (choice.round() == null ? "" : " in " + Words.of(choice.round()));
        } else if (value instanceof Record record && !(value instanceof InstanceId)) {
            return Records.given(record).entrySet().stream()
                    .map(field -> field.getKey() + ": " + show(field.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return value instanceof Enum<?> constant ? Words.of(constant) : String.valueOf(value);
    }
}
