package dev.berth.cli;

import static java.util.Objects.requireNonNull;

import dev.berth.cli.fencer.FenceRequests;
import dev.berth.cli.fencer.FenceRounds;
import dev.berth.cli.terminal.Style;
import dev.berth.cli.terminal.Terminal;
import dev.berth.client.steps.FenceDevice;
import dev.berth.client.topics.Connection;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.FenceTry.Stage;
import dev.berth.replay.follow.LivePool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fence",
        header = "Switch a node off now, so that its work may start elsewhere.",
        description =
                "It asks a running berth fencer, and waits for the outcome. It does so even if the node is healthy"
                        + " or frozen, or the brake is on. For a node that is off already, see berth fenced.")
final class FenceCommand extends Subcommand {
    record Tried(
            String node,
            Stage stage,
            @Nullable String fencer,
            FenceTry.@Nullable Device device,
            @Nullable String cause) {}

    @Parameters(paramLabel = "NODE")
    String node = "";

    @Option(names = "--devices", paramLabel = "FILE", description = "Run this file's devices here, with no fencer.")
    private @Nullable Path file;

    @Mixin
    private AuthorOptions author = new AuthorOptions();

    @Mixin
    private PoolOption pool = new PoolOption();

    @Mixin
    private ConnectionOptions options = new ConnectionOptions();

    @Override
    ExitCode run(Terminal terminal) throws InterruptedException {
        List<FenceDevice> devices = file == null ? List.of() : DeviceOption.read(file, terminal);
        Connection connection = options.connection();
        try (LivePool live = new LivePool(connection, pool.orDefault());
                FenceRequests requests = new FenceRequests(connection, pool.orDefault(), author::request)) {
            KnownNames.require(
                    "node", node, pool.orDefault(), live.definitions().nodes(), ExitCode.FINDING);
            return file == null ? ask(terminal, live, requests) : runDevices(terminal, live, requests, devices);
        }
    }

    private ExitCode ask(Terminal terminal, LivePool live, FenceRequests requests) throws InterruptedException {
        FenceTry asked = FenceTry.asked(node);
        RequestOutcome answer = requests.open(List.of(asked))
                .orElseThrow(() -> new CommandFailure(ExitCode.UNAVAILABLE, requests.trouble()));
        if (answer.refusal() != null) {
            throw new CommandFailure(ExitCode.FINDING, answer.refusal());
        }
        long askedSeq = requireNonNull(answer.journal()).firstSeq();
        boolean takenUp = false;
        while (live.seq() <= askedSeq + 1 || stands(live)) {
            for (FenceTry it : next(live, askedSeq)) {
                takenUp |= it.stage() != Stage.ASKED;
                print(terminal, it);
                Optional<ExitCode> end = end(terminal, it);
                if (end.isPresent()) {
                    return end.get();
                }
            }
        }
        // By the scheduler's clock it may stand a little longer.
        requests.callOff(asked);
        throw new CommandFailure(
                ExitCode.UNAVAILABLE,
                takenUp
                        ? "the fencer has not said how its try ended, so " + node + " does not count as fenced."
                        : "no fencer took it up. Start berth fencer, or give --devices FILE.");
    }

    private boolean stands(LivePool live) {
        return live.node(node)
                .map(state -> state.fencing().isAsked(live.entryTimeMs()))
                .orElse(false);
    }

    private ExitCode runDevices(Terminal terminal, LivePool live, FenceRequests requests, List<FenceDevice> devices)
            throws InterruptedException {
        FenceRounds rounds = new FenceRounds(
                FencerCommand.newName(FencerCommand.hostName()),
                devices,
                requests,
                it -> print(terminal, it),
                () -> false);
        if (rounds.devicesOf(node).isEmpty()) {
            throw new CommandFailure(ExitCode.USAGE, file + " has no device for " + node + ".");
        }
        FenceRounds.Round round = rounds.run(node, true);
        return switch (round.end()) {
            case FAILED -> throw notFenced();
            case REFUSED -> throw new CommandFailure(ExitCode.FINDING, round.cause());
            case UNANSWERED -> throw new CommandFailure(ExitCode.UNAVAILABLE, round.cause());
            case SWITCHED_OFF -> verdict(terminal, live, rounds.fencer());
        };
    }

    /** Only the journal says what the scheduler made of a success. */
    private ExitCode verdict(Terminal terminal, LivePool live, String fencer) {
        while (true) {
            for (FenceTry it : next(live, 0)) {
                Optional<ExitCode> end = fencer.equals(it.fencer()) ? end(terminal, it) : Optional.empty();
                if (end.isPresent()) {
                    return end.get();
                }
            }
        }
    }

    private List<FenceTry> next(LivePool live, long afterSeq) {
        List<FenceTry> tries = new ArrayList<>();
        live.poll(entry -> {
            if (entry.seq() > afterSeq
                    && entry.event() instanceof NodeFact.FenceTried tried
                    && tried.node().equals(node)) {
                tries.add(tried.attempt());
            }
        });
        return tries;
    }

    /** Empty while there is more to come. */
    private Optional<ExitCode> end(Terminal terminal, FenceTry it) {
        if (it.endsInFailure() || it.stage() == Stage.LATE || it.stage() == Stage.CALLED_OFF) {
            throw notFenced();
        }
        if (it.stage() != Stage.SUCCEEDED && it.stage() != Stage.RETURNED) {
            return Optional.empty();
        }
        if (!json) {
            terminal.paragraph(
                    Style.GOOD,
                    node + (it.stage() == Stage.SUCCEEDED ? " is fenced." : " is back already, and keeps its work."));
        }
        return Optional.of(ExitCode.DONE);
    }

    private CommandFailure notFenced() {
        return new CommandFailure(
                ExitCode.FINDING, node + " is not fenced. berth history --node " + node + " has each try.");
    }

    private void print(Terminal terminal, FenceTry it) {
        if (json) {
            terminal.json(new Tried(it.node(), it.stage(), it.fencer(), it.device(), it.cause()));
        } else {
            terminal.paragraph(it.stage() == Stage.FAILED ? Style.BAD : Style.PLAIN, it.describe());
        }
        terminal.flush();
    }
}
