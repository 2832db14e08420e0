package dev.berth.core.history;

import dev.berth.core.model.Input;
import java.time.Duration;
import java.util.List;

/**
 * One step of a history: time passes and timers fire, the input comes, and then hosts act.
 *
 * @param cutOff the nodes that cannot be reached from this step's start until the next
 * @param luck seeds what goes wrong on hosts and with their acks; at 0 nothing does, and below 0 copies fail often
 */
record Step(Duration advance, Input input, List<String> cutOff, long luck) {}
