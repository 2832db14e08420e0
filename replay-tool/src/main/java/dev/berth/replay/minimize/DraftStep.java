package dev.berth.replay.minimize;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.berth.client.steps.Mapping;
import dev.berth.client.steps.Step;
import dev.berth.client.steps.StepFiles;
import dev.berth.client.steps.StepText;
import dev.berth.simulator.Simulator;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.function.Supplier;

/** A step of the file in the making. Its tree is never changed, so that its text has to be read only once. */
final class DraftStep {
    private final long advanceMs;
    private final ObjectNode tree;
    private final Supplier<Step> read;

    DraftStep(long advanceMs, ObjectNode tree) {
        this(advanceMs, tree, Suppliers.memoize(() -> read(tree)));
    }

    private DraftStep(long advanceMs, ObjectNode tree, Supplier<Step> read) {
        this.advanceMs = advanceMs;
        this.tree = tree;
        this.read = read;
    }

    long advanceMs() {
        return advanceMs;
    }

    /** Without {@code advance}. */
    ObjectNode tree() {
        return tree;
    }

    DraftStep after(long otherAdvanceMs) {
        return new DraftStep(otherAdvanceMs, tree, read);
    }

    DraftStep with(ObjectNode otherTree) {
        return otherTree.equals(tree) ? this : new DraftStep(advanceMs, otherTree);
    }

    /** As {@code simulate} will read it. */
    Step step() {
        Step step = read.get();
        Duration advance = advanceMs == 0 ? null : Duration.ofMillis(advanceMs);
        return new Step(step.file(), 1, 1, null, advance, false, step.silence(), step.resume(), null, step.body());
    }

    ObjectNode wholeTree() {
        ObjectNode whole = new Mapping()
                .unless("advance", Duration.ofMillis(advanceMs), Duration.ZERO)
                .build();
        return whole.setAll(tree);
    }

    private static Step read(ObjectNode tree) {
        byte[] text = String.join("\n", StepText.lines(tree)).getBytes(UTF_8);
        return StepFiles.read("draft", new ByteArrayInputStream(text), Simulator::madeUpId)
                .get(0);
    }
}
