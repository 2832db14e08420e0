package dev.berth.replay.why;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.berth.client.json.DecisionView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change that gives another outcome. Each was checked by deciding again.
 *
 * @param set as {@code berth what-if --set} takes it; null if the change is to go {@code without} an input
 * @param from the input just before which the change was made; null if it was made to the pool as it stands
 * @param breakEven for a multiplier or a stickiness, the value at which the outcome turns
 * @param node where the instance then is
 * @param decisions the first of those that are then published, and were not before
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Remedy(
        @Nullable String set,
        @Nullable Long without,
        @Nullable Long from,
        @Nullable Double breakEven,
        String node,
        String outcome,
        List<DecisionView> decisions) {}
