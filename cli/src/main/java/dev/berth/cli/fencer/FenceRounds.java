package dev.berth.cli.fencer;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.FenceDevice;
import dev.berth.client.wire.RequestOutcome;
import dev.berth.core.entity.FenceState;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.FenceTry.Stage;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Tries a node's devices in order, each only with the scheduler's leave.
 *
 * @param fencer this process's name, which no other has
 * @param onlooker hears of each try as it begins and ends
 * @param stopping once true, no other device is begun
 */
public record FenceRounds(
        String fencer,
        List<FenceDevice> devices,
        FenceRequests requests,
        Consumer<FenceTry> onlooker,
        BooleanSupplier stopping) {

    public enum End {
        SWITCHED_OFF,
        FAILED,
        REFUSED,
        UNANSWERED
    }

    /** {@code seq} is where the journal has its last request, or 0. */
    public record Round(End end, String cause, long seq) {}

    public List<FenceDevice> devicesOf(String node) {
        return devices.stream().filter(it -> it.nodes().contains(node)).toList();
    }

    /** With {@code asking}, the first try brings an operator's request with it, so that no other fencer takes that up. */
    public Round run(String node, boolean asking) throws InterruptedException {
        List<FenceDevice> own = devicesOf(node);
        Round round = new Round(End.REFUSED, "the fencer is stopping", 0);
        for (int number = 1; number <= own.size() && !stopping.getAsBoolean(); number++) {
            FenceDevice device = own.get(number - 1);
            FenceAgent agent = new FenceAgent(device);
            FenceTry begun = new FenceTry(
                    node,
                    Stage.BEGUN,
                    fencer,
                    new FenceTry.Device(agent.name(), device.action(), number, own.size()),
                    device.timeout(),
                    null);
            round = attempt(agent, begun, asking && number == 1);
            if (round.end() != End.FAILED) {
                break;
            }
        }
        return round;
    }

    /** Records that this fencer has nothing to try. */
    Round decline(String node, String cause) throws InterruptedException {
        FenceTry failed = new FenceTry(node, Stage.FAILED, fencer, null, null, cause);
        return ended(requests.report(failed, FenceRequests.PATIENCE), End.FAILED, cause);
    }

    private Round attempt(FenceAgent agent, FenceTry begun, boolean asking) throws InterruptedException {
        Optional<RequestOutcome> leave =
                requests.open(asking ? List.of(FenceTry.asked(begun.node()), begun) : List.of(begun));
        if (leave.isEmpty() || leave.get().refusal() != null) {
            return ended(leave, End.REFUSED, "");
        }
        onlooker.accept(begun);
        Optional<String> failure = agent.switchOff(begun.node());
        FenceTry outcome = begun.then(failure.isPresent() ? Stage.FAILED : Stage.SUCCEEDED, failure.orElse(null));
        onlooker.accept(outcome);
        // The outcome counts for as long as the try is this fencer's, so it is worth sending through an outage.
        return ended(
                requests.report(outcome, agent.device().timeout().plus(FenceState.GRACE)),
                failure.isPresent() ? End.FAILED : End.SWITCHED_OFF,
                failure.orElse(""));
    }

    private Round ended(Optional<RequestOutcome> answer, End ifAccepted, String cause) {
        if (answer.isEmpty()) {
            return new Round(End.UNANSWERED, requests.trouble(), 0);
        }
        RequestOutcome outcome = answer.get();
        long seq = outcome.journal() == null ? 0 : outcome.journal().lastSeq();
        return outcome.refusal() == null
                ? new Round(ifAccepted, cause, seq)
                : new Round(End.REFUSED, requireNonNull(outcome.refusal()), seq);
    }
}
