package dev.berth.client.steps;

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
}
