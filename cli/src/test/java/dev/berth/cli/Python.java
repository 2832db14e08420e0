package dev.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the programs in {@code examples/python}. */
record Python(String program, Path scratch) {
    /** Skips the test if there is no Python. */
    static Python required(Path scratch) {
        return new Python(requiredProperty("berth.python"), scratch);
    }

    /** A system property that names something which {@code .ci/run} installs. Without it, the test is skipped. */
    static String requiredProperty(String name) {
        String value = System.getProperty(name, "");
        if (value.isEmpty()) {
            String why = "A test is skipped, as -D" + name + " is not given. See .ci/run.";
            // Maven counts a skipped test, and does not say why.
            System.err.println(why);
            abort(why);
        }
        return value;
    }

    /** Asserts that it succeeds, and gives its output. */
    String run(Map<String, String> variables, String... arguments) throws Exception {
        Path output = scratch.resolve("python.txt");
        Process process = builder(variables, arguments)
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Does not wait for it. The caller ends it. */
    BerthProcess start(Map<String, String> variables, String... arguments) throws IOException {
        return new BerthProcess(scratch, builder(variables, arguments));
    }

    private ProcessBuilder builder(Map<String, String> variables, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(program, "-B"), Stream.of(arguments))
                        .toList())
                .directory(new File("../examples/python"));
        builder.environment().putAll(variables);
        return builder;
    }
}
