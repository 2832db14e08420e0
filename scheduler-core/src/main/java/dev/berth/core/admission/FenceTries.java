package dev.berth.core.admission;

import static java.util.Objects.requireNonNull;

import dev.berth.core.entity.FenceState;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.fact.PoolFact;
import dev.berth.core.host.FenceNeeds;
import dev.berth.core.model.FenceTry;
import dev.berth.core.model.FenceTry.Stage;
import dev.berth.core.model.Field;
import dev.berth.core.model.Limits;
import dev.berth.core.model.RefusedException;
import dev.berth.core.model.Words;
import dev.berth.core.report.FenceNeed;
import dev.berth.core.state.Node;
import dev.berth.core.state.Pool;

/** Takes in {@code fencing} and {@code fenced}. A fencer runs no device until its try is admitted here. */
record FenceTries(Pool pool) {
    static void check(FenceTry it) {
        Field.STEP.reference("fencing", it.node());
        Field field = new Field("fencing of", it.node());
        Stage stage = it.stage();
        String word = Words.of(stage);
        field.require(
                stage != Stage.RETURNED && stage != Stage.LATE, word + " is for the scheduler to say. Send succeeded");
        field.name("fencer", it.fencer());
        field.require(
                it.fencer() != null || stage == Stage.ASKED || stage == Stage.CALLED_OFF, word + " needs a fencer");
        FenceTry.Device device = it.device();
        field.require(device != null || (stage != Stage.BEGUN && stage != Stage.SUCCEEDED), word + " needs a device");
        if (device != null) {
            field.name("device.agent", device.agent());
            field.atLeast("device.number", device.number(), 1);
            field.atLeast("device.of", device.of(), device.number());
        }
        field.require(
                (it.timeout() != null) == (stage == Stage.BEGUN), "begun needs a timeout, and nothing else has one");
        field.duration("timeout", it.timeout(), 1);
        if (it.cause() != null) {
            field.text("cause", it.cause(), Limits.CAUSE_LENGTH);
        }
    }

    void take(FenceTry it) {
        Node node = named("fencing", it.node());
        FenceState state = node.state().fencing();
        Field field = new Field("fencing of", it.node());
        if (it.stage() == Stage.BEGUN || (it.stage() == Stage.FAILED && it.device() == null)) {
            checkTurn(node, it, field);
        } else if (it.stage() == Stage.FAILED || it.stage() == Stage.SUCCEEDED) {
            field.require(
                    state.isUnderWayBy(it.fencer())
                            && requireNonNull(it.device())
                                    .equals(requireNonNull(state.last()).device()),
                    "fencer " + it.fencer() + " has no try under way with that device");
        }
        FenceTry judged = it.stage() == Stage.SUCCEEDED ? it.then(worth(state), null) : it;
        pool.record(new NodeFact.FenceTried(judged));
        if (judged.stage() != it.stage()) {
            warn(judged.describe());
        } else if (it.endsInFailure()) {
            warn("node " + node + " is not fenced, as fencer " + it.fencer() + " has no device left to try");
        }
    }

    private void checkTurn(Node node, FenceTry it, Field field) {
        FenceNeed need = new FenceNeeds(pool, pool.timeMs())
                .of(node)
                .orElseThrow(() -> field.refusal("no work waits for it, and nobody has asked for it"));
        if (need.obstacle() != null) {
            throw field.refusal(need.obstacle().words());
        }
        String claimant = need.state().claimant(pool.timeMs());
        field.require(claimant == null || claimant.equals(it.fencer()), "fencer " + claimant + " is at it already");
    }

    /** A host that has booted again may be running its work, and after a long delay its report may be yet to be read. */
    private Stage worth(FenceState state) {
        if (state.returned()) {
            return Stage.RETURNED;
        }
        return pool.timeMs() < state.claimedUntilMs() ? Stage.SUCCEEDED : Stage.LATE;
    }

    /** Where the request also tells of a device's success, it vouches for no more than that was worth. */
    void fence(String name, boolean byDevice) {
        Node node = named("fenced", name);
        if (byDevice && requireNonNull(node.state().fencing().last()).stage() != Stage.SUCCEEDED) {
            return;
        }
        if (!byDevice && node.spec().lease() != null && node.health().isFine()) {
            warn("fenced: node " + name
                    + " is still reporting. Its work is replaced now, and runs twice unless the host is off."
                    + " If that was a slip, nodes: [{name: " + name + "}] brings the node back");
        }
        pool.record(new NodeFact.NodeFenced(name));
    }

    private Node named(String key, String name) {
        Node node = pool.nodes().named(name);
        if (node == null) {
            throw new RefusedException(key + ": there is no node " + name);
        }
        return node;
    }

    private void warn(String text) {
        pool.record(new PoolFact.Warned(text));
    }
}
