package dev.berth.client.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.berth.core.model.DeviceSpec;
import dev.berth.core.model.RefusedException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Reads step files. A file is read whole, so that a syntax error late in it is found before any step is taken. */
public final class StepFiles {
    private StepFiles() {}

    /**
     * The steps in a stream, in order.
     *
     * @param file the name that steps and errors carry
     * @param madeUpId gives the request id of a step that has none, from the step's number
     * @throws StepFileException if the stream is not YAML or cannot be read
     */
    public static List<Step> read(String file, InputStream in, IntFunction<String> madeUpId) {
        YamlDocuments documents = new YamlDocuments(file, in);
        List<Step> steps = new ArrayList<>();
        for (Tree document = documents.next(); document != null; document = documents.next()) {
            steps.add(new StepReader(document).read(file, steps.size() + 1, madeUpId));
        }
        return steps;
    }

    /**
     * One entry of a node's {@code devices}.
     *
     * @param source the name that errors carry
     * @throws StepFileException if it is none
     */
    public static DeviceSpec device(String source, String text) {
        Tree entry = new YamlDocuments(source, new ByteArrayInputStream(text.getBytes(UTF_8))).next();
        if (entry == null) {
            throw new StepFileException(source + ": it is empty");
        }
        try {
            return NodeReader.device(YamlValue.root(entry));
        } catch (RefusedException e) {
            throw new StepFileException(source + ": " + e.getMessage());
        }
    }
}
