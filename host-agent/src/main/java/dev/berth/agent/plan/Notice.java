package dev.berth.agent.plan;

import dev.berth.agent.state.Copy;
import dev.berth.client.api.Resource.Peer;
import dev.berth.client.api.Resource.State;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One notification of a copy: that some of its workload's copies are about to do something, or have done it.
 *
 * @param subjects those that do it
 * @param all every copy but the notified one, as they are while it is being done
 */
public record Notice(boolean done, Operation operation, List<Peer> subjects, List<Peer> all) {
    /** In the order in which Pacemaker does them. */
    public enum Operation {
        DEMOTE(State.DEMOTING),
        STOP(State.STOPPING),
        START(State.STARTING),
        PROMOTE(State.PROMOTING);

        public final State during;

        Operation(State during) {
            this.during = during;
        }
    }

    private record Step(Operation operation, boolean done) {}

    private static final Comparator<Step> ORDER =
            Comparator.comparing(Step::operation).thenComparing(Step::done);

    /** The first of those that lead from what the copy was told to what its peers are now. */
    static Optional<Notice> next(Copy copy, List<Peer> now) {
        List<Peer> others = copy.toldOf(now).peers();
        SortedMap<Step, List<Peer>> due = new TreeMap<>(ORDER);
        for (Peer told : copy.peers()) {
            Step step = step(told.state(), find(others, told).orElse(null));
            if (step != null) {
                due.computeIfAbsent(step, key -> new ArrayList<>()).add(told);
            }
        }
        for (Peer peer : others) {
            if (find(copy.peers(), peer).isEmpty()
                    && !peer.lost()
                    && peer.state() != State.STOPPING
                    && peer.state() != State.UNKNOWN) {
                due.computeIfAbsent(new Step(Operation.START, false), key -> new ArrayList<>())
                        .add(peer);
            }
        }
        return due.entrySet().stream().findFirst().map(first -> {
            Operation operation = first.getKey().operation();
            List<Peer> subjects = first.getValue().stream()
                    .map(peer -> in(operation.during, peer))
                    .toList();
            return new Notice(first.getKey().done(), operation, subjects, replaced(copy.peers(), subjects, subjects));
        });
    }

    /** Of what the notified copy does itself. */
    public static Notice own(Copy copy, String node, Operation operation, boolean done) {
        return new Notice(
                done,
                operation,
                List.of(new Peer(copy.instance().number(), node, operation.during, false)),
                copy.peers());
    }

    /** What the copy knows once it has been told. */
    public List<Peer> after() {
        if (!done) {
            return all;
        }
        State next = operation == Operation.PROMOTE ? State.PROMOTED : State.UNPROMOTED;
        return replaced(
                all,
                subjects,
                operation == Operation.STOP
                        ? List.of()
                        : subjects.stream().map(peer -> in(next, peer)).toList());
    }

    /** Nothing is known of a peer on a lost node until it is gone, and then it has been demoted and stopped. */
    private static @Nullable Step step(State told, @Nullable Peer peer) {
        if (peer != null && (peer.lost() || peer.state() == told || peer.state() == State.UNKNOWN)) {
            return null;
        }
        State now = peer == null ? State.STOPPING : peer.state();
        boolean ends = now == State.STOPPING || now == State.STARTING;
        return switch (told) {
            case STARTING -> ends ? new Step(Operation.STOP, false) : new Step(Operation.START, true);
            case UNPROMOTED, UNKNOWN -> new Step(ends ? Operation.STOP : Operation.PROMOTE, false);
            case PROMOTING ->
                now == State.PROMOTED ? new Step(Operation.PROMOTE, true) : new Step(Operation.DEMOTE, false);
            // A primary is told its role again in each epoch of its host.
            case PROMOTED -> now == State.PROMOTING ? null : new Step(Operation.DEMOTE, false);
            case DEMOTING -> new Step(Operation.DEMOTE, true);
            case STOPPING -> new Step(Operation.STOP, true);
        };
    }

    private static Optional<Peer> find(List<Peer> peers, Peer wanted) {
        return peers.stream()
                .filter(peer ->
                        peer.instance() == wanted.instance() && peer.node().equals(wanted.node()))
                .findFirst();
    }

    private static Peer in(State state, Peer peer) {
        return new Peer(peer.instance(), peer.node(), state, false);
    }

    private static List<Peer> replaced(List<Peer> peers, List<Peer> old, List<Peer> next) {
        return Stream.concat(peers.stream().filter(peer -> find(old, peer).isEmpty()), next.stream())
                .toList();
    }
}
