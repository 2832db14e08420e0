package dev.berth.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.berth.client.steps.Step;
import dev.berth.core.model.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Who sends a command's step, and why. */
final class AuthorOptions {
    @Option(names = "--note", paramLabel = "TEXT", description = "Why, for berth why and berth history to quote.")
    private @Nullable String note;

    @Option(names = "--by", paramLabel = "NAME", description = "Who asks. Default: your user name.")
    private @Nullable String by;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    String user() {
        return requireNonNullElse(by, loginName());
    }

    static String loginName() {
        return System.getProperty("user.name");
    }

    Request.Builder request() {
        return Request.withId(SendOptions.newId()).by(user()).note(note);
    }

    /** It has the command's name for that of a file. */
    Step step(Request request) {
        return Step.of(requireNonNull(command).qualifiedName(), 1, null, request);
    }
}
