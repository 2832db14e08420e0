package dev.berth.replay.whatif;

import dev.berth.client.steps.Step;
import dev.berth.replay.journal.Moment;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is to be different.
 *
 * @param from where the histories part. If null, assignments hold from the start, and steps come after the last input.
 * @param without the sequence numbers of inputs to leave out
 */
public record WhatIfChanges(@Nullable Moment from, List<Assignment> set, Set<Long> without, List<Step> with) {}
