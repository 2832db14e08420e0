package dev.berth.replay.journal;

import dev.berth.core.model.Ack;
import dev.berth.core.model.CapacityReport;
import dev.berth.core.model.Figures;
import dev.berth.core.model.Input;
import dev.berth.core.model.NodeChange;
import dev.berth.core.model.Request;
import dev.berth.core.model.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input that opened a pass.
 *
 * @param id the request's, as are {@code by} and {@code note}
 * @param summary what it asked or told, in a few words
 */
public record Cause(
        long seq,
        Instant time,
        Kind kind,
        @Nullable String id,
        @Nullable String by,
        @Nullable String note,
        String summary) {

    public enum Kind {
        REQUEST,
        TIMER,
        REPORT,
        ACK
    }

    public static Cause of(Pass pass) {
        Input input = pass.opened().input();
        Instant time = Instant.ofEpochMilli(pass.timeMs());
        if (input instanceof Request request) {
            return new Cause(
                    pass.seq(), time, Kind.REQUEST, request.id(), request.by(), request.note(), summary(request));
        }
        if (input instanceof CapacityReport report) {
            return new Cause(pass.seq(), time, Kind.REPORT, null, null, null, report.node() + " reported its capacity");
        }
        if (input instanceof Ack ack) {
            String summary = "a host reported " + ack.instance() + " as " + Words.of(ack.outcome());
            return new Cause(pass.seq(), time, Kind.ACK, null, null, null, summary);
        }
        return new Cause(pass.seq(), time, Kind.TIMER, null, null, null, "a timer fired");
    }

    private static String summary(Request request) {
        List<String> parts = new ArrayList<>();
        if (request.policy() != null) {
            part(
                    parts,
                    "set policy",
                    request.policy().keys().stream().map(Words::key).toList());
        }
        part(
                parts,
                request.nodes().size() == 1 ? "set node" : "set nodes",
                request.nodes().stream().map(Cause::describe).toList());
        part(
                parts,
                "submit",
                request.workloads().stream().map(it -> it.spec().name()).toList());
        part(parts, "remove", request.removeWorkloads());
        part(parts, "remove node", request.removeNodes());
        part(parts, "stop", request.stop());
        part(parts, "start", request.start());
        part(
                parts,
                "move",
                request.moves().stream()
                        .map(it -> it.workload() + (it.to() == null ? "" : " to " + it.to()))
                        .toList());
        part(parts, "clear", request.clear());
        part(parts, "fenced", request.fenced());
        part(
                parts,
                "ack",
                request.acks().stream()
                        .map(it -> it.instance() + " " + Words.of(it.outcome()))
                        .toList());
        if (request.rebalanceMaxMoves() != null) {
            parts.add("rebalance");
        }
        return parts.isEmpty() ? "an empty step" : String.join("; ", parts);
    }

    private static String describe(NodeChange node) {
        return node.name() + (node.mode() == null ? "" : " to " + Words.of(node.mode()));
    }

    private static void part(List<String> parts, String verb, List<String> names) {
        if (!names.isEmpty()) {
            parts.add(verb + " " + Figures.some(names));
        }
    }
}
