package dev.berth.replay.cause;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.berth.core.fact.Entry;
import dev.berth.core.fact.NodeFact;
import dev.berth.core.model.FenceTry.Stage;
import dev.berth.core.model.Liveness;
import dev.berth.core.model.Request;
import dev.berth.replay.journal.Cause;
import dev.berth.replay.journal.Pass;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For each node that may yet be fenced, the chain from its loss, its stuck copy or an operator's request through each try. */
final class FenceChains {
    /** Fencers may fail for days, so a chain keeps its root and only so many later links. */
    private static final int MOST_KEPT = 40;

    final Map<String, CauseLink> byNode = new HashMap<>();

    /** What led up to a request that does nothing but have one node fenced, if anybody tried or asked for that. */
    @Nullable
    CauseLink behind(Pass pass) {
        if (!(pass.opened().input() instanceof Request request)
                || request.fenced().size() != 1
                || request.policy() != null
                || request.entries() > 1 + request.fencing().size()) {
            return null;
        }
        CauseLink chain = byNode.get(request.fenced().get(0));
        return chain != null && chain.parent() != null ? chain : null;
    }

    void see(Pass pass, Entry entry, NodeFact fact, DirectCauses why) {
        if (fact instanceof NodeFact.FenceTried tried) {
            tried(pass, entry, tried, why);
        } else if (fact instanceof NodeFact.LivenessSet set && set.liveness() == Liveness.LOST) {
            heldUp(fact.node(), why.input());
        } else if (fact instanceof NodeFact.NodeFenced
                || fact instanceof NodeFact.NodeRemoved
                || (fact instanceof NodeFact.LivenessSet set
                        && set.liveness() == Liveness.LIVE
                        && !isUnderWay(fact.node()))) {
            byNode.remove(fact.node());
        }
    }

    /** The input says that the node is lost, or that a copy is stuck there. A device that is running may be the cause of that. */
    void heldUp(String node, CauseLink input) {
        if (!isUnderWay(node)) {
            byNode.put(node, input);
        }
    }

    private void tried(Pass pass, Entry entry, NodeFact.FenceTried tried, DirectCauses why) {
        String node = tried.node();
        CauseLink chain = byNode.get(node);
        switch (tried.attempt().stage()) {
            case ASKED -> {
                boolean goesOn = chain != null && (chain.root().kind() == Cause.Kind.LIVENESS || isUnderWay(node));
                byNode.put(node, goesOn ? why.input().after(shortened(requireNonNull(chain))) : why.input());
            }
            case SUCCEEDED, RETURNED -> byNode.remove(node);
            case BEGUN, FAILED, CALLED_OFF, LATE ->
                byNode.put(node, CauseLink.fact(pass, entry, chain == null ? why.input() : shortened(chain)));
        }
    }

    private boolean isUnderWay(String node) {
        CauseLink chain = byNode.get(node);
        return chain != null
                && chain.event() instanceof NodeFact.FenceTried last
                && (last.attempt().stage() == Stage.BEGUN
                        || (last.attempt().stage() == Stage.FAILED
                                && !last.attempt().endsInFailure()));
    }

    private static CauseLink shortened(CauseLink chain) {
        List<CauseLink> links = chain.chain();
        return links.size() <= MOST_KEPT ? chain : relinked(links.subList(0, MOST_KEPT - 1), chain.rootLink());
    }

    /** The trigger after the reason, and between them whatever of its own chain came later than that. */
    static CauseLink spliced(CauseLink trigger, CauseLink reason) {
        return relinked(
                trigger.chain().stream()
                        .takeWhile(it -> it.passSeq() > reason.passSeq())
                        .toList(),
                reason);
    }

    private static CauseLink relinked(List<CauseLink> nearestFirst, CauseLink base) {
        CauseLink head = base;
        for (CauseLink link : Lists.reverse(nearestFirst)) {
            head = link.after(head);
        }
        return head;
    }
}
