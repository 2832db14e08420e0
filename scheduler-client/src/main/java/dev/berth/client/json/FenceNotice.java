package dev.berth.client.json;

import dev.berth.core.report.FenceNeed;
import dev.berth.core.report.FenceWait;
import dev.berth.core.report.NodeUse;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Work that waits for {@code fenced}, as commands, routes and the page tell of it.
 *
 * @param step what to send once the host is surely off
 */
public record FenceNotice(
        String node, FenceWait.Cause cause, int instances, List<String> workloads, String step, String message) {
    /** What YAML surely reads as this very text. */
    private static final Pattern PLAIN = Pattern.compile("(?!(?i:null|true|false)$)[A-Za-z][\\w.-]*");

    /** The {@code needs} tell where fencing is held back. */
    public static List<FenceNotice> of(List<NodeUse> nodes, List<FenceNeed> needs) {
        Map<String, FenceNeed.@Nullable Obstacle> obstacles = new HashMap<>();
        needs.forEach(need -> obstacles.put(need.node(), need.obstacle()));
        return nodes.stream()
                .flatMap(node -> node.awaitingFence().stream()
                        .map(wait -> of(node.node(), wait, progress(node.fencing(), obstacles.get(node.node())))))
                .toList();
    }

    private static FenceNotice of(String node, FenceWait wait, String progress) {
        String step = "fenced: [" + (PLAIN.matcher(node).matches() ? node : Json.of(node)) + "]";
        String work = String.join(", ", wait.workloads())
                + (wait.moreWorkloads() == 0 ? "" : " and " + wait.moreWorkloads() + " more");
        String lost = work + " may still run on " + node + ", which is lost";
        String message = switch (wait.cause()) {
            case LOST -> lost + ". Make sure that the host is off, then send " + step;
            case BRAKE -> lost + ", and the brake is on. Make sure that the host is off, then send " + step;
            case STUCK ->
                work + " could not be stopped on " + node
                        + ". Stop it there by hand, or make sure that the host is off and send " + step;
        };
        return new FenceNotice(node, wait.cause(), wait.instances(), wait.workloads(), step, message + progress);
    }

    private static String progress(NodeUse.@Nullable LastTry tried, FenceNeed.@Nullable Obstacle obstacle) {
        if (obstacle != null) {
            return ". " + obstacle.sentence();
        }
        if (tried == null) {
            return "";
        }
        return (tried.failing() ? ". Fencing is failing. At " : ". At ")
                + tried.at().truncatedTo(ChronoUnit.SECONDS) + ", "
                + tried.last().describe();
    }
}
