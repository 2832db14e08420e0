package dev.berth.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.cli.terminal.StyledLine;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.StepText;
import java.util.List;

/** Prints steps as a step file. */
final class StepOutput {
    private StepOutput() {}

    static void print(Terminal terminal, boolean json, List<ObjectNode> steps) {
        for (ObjectNode step : steps) {
            // In YAML even the first step begins so, to let the output of several commands be joined.
            if (!json || steps.size() > 1) {
                terminal.print(StyledLine.of("---"));
            }
            if (json) {
                terminal.json(step);
            } else {
                StepText.lines(step).forEach(line -> terminal.print(StyledLine.of(line)));
            }
        }
    }
}
