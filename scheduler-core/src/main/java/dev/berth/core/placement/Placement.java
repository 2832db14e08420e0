package dev.berth.core.placement;

import dev.berth.core.fact.Choice;
import dev.berth.core.fact.Round;
import dev.berth.core.state.Node;
import org.jspecify.annotations.Nullable;

/** A node that has been chosen for an instance, and how. */
public record Placement(Node node, Choice choice) {
    public static Placement unscored(Node node, Choice.Basis basis) {
        return new Placement(node, Choice.unscored(basis));
    }

    /** Whether it is part of a move, in which an instance has not lost its place. */
    public boolean isByChoice() {
        return choice.basis() != Choice.Basis.SCORE
                && choice.basis() != Choice.Basis.WITHIN
                && choice.basis() != Choice.Basis.EVICTION;
    }

    public Placement servedIn(@Nullable Round round) {
        return round == null ? this : new Placement(node, choice.servedIn(round));
    }
}
