package dev.berth.cli;

import static java.util.Objects.requireNonNull;

import dev.berth.client.steps.Step;
import dev.berth.client.topics.Connection;
import dev.berth.replay.follow.Consequences;
import dev.berth.replay.follow.LivePool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** {@code --wait}: sends steps, and then waits until hosts have carried out what followed from them. */
final class ConfirmedApply implements StepSink {
    private record Followed(LivePool pool, Consequences consequences) {}

    private final StepSink live;
    private final Waiter waiter;
    private final Function<Step, String> poolOf;
    private final Map<String, Followed> pools = new LinkedHashMap<>();

    /** It begins to follow the pools now, so that it sees all that the steps do. */
    ConfirmedApply(
            StepSink live, Waiter waiter, Connection connection, Set<String> names, Function<Step, String> poolOf) {
        this.live = live;
        this.waiter = waiter;
        this.poolOf = poolOf;
        names.forEach(name -> pools.put(name, new Followed(new LivePool(connection, name), new Consequences())));
    }

    @Override
    public void take(List<Step> steps, Listener listener) {
        live.take(steps, (step, outcome, changes) -> {
            Consequences consequences = requireNonNull(pools.get(poolOf.apply(step))).consequences;
            if (outcome.refusal() == null && outcome.journal() != null) {
                consequences.expect(StepSink.request(step).orElseThrow());
                consequences.expectEntry(outcome.journal().lastSeq());
            }
            listener.took(step, outcome, changes);
        });
    }

    /** After a refusal there is no use in waiting to say so. */
    @Override
    public ExitCode finish(ExitCode sofar) {
        return sofar == ExitCode.DONE
                        && pools.values().stream()
                                .allMatch(it -> waiter.awaitHosts(
                                        it.pool,
                                        it.consequences,
                                        true,
                                        "Hosts have confirmed it"
                                                + (pools.size() > 1 ? " in pool " + it.pool.name() + "." : ".")))
                ? ExitCode.DONE
                : ExitCode.FINDING;
    }

    @Override
    public void close() {
        pools.values().forEach(it -> it.pool.close());
        live.close();
    }
}
