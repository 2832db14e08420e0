package dev.berth.cli;

import dev.berth.cli.terminal.Terminal;
import dev.berth.cli.text.VerifyText;
import dev.berth.replay.verify.Verification;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        header = "Decide the whole history again, and report any difference.",
        description = "Checks every pool, unless one is named. Exits with 1 at a difference.")
final class VerifyCommand extends Subcommand {
    @Mixin
    private JournalOptions source = new JournalOptions();

    @Override
    ExitCode run(Terminal terminal) {
        Verification verification = source.ask(terminal, journal -> Verification.of(journal, source.pool()));
        if (json) {
            terminal.json(verification);
        } else {
            VerifyText.print(terminal, verification);
        }
        return verification.agrees() ? ExitCode.DONE : ExitCode.FINDING;
    }
}
