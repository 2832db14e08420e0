package dev.berth.core.explain;

import dev.berth.core.model.Figures;
import dev.berth.core.model.Role;
import dev.berth.core.report.Candidate;
import dev.berth.core.report.Finding;
import dev.berth.core.role.Contender;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The evidence about primaries, and about what follows them. */
public final class RoleFindings {
    static final String BESIDE_PRIMARY = "shares its node with a primary";

    private RoleFindings() {}

    /** A score may be a position in a log, whose last digits matter. */
    public static String exact(double score) {
        return Double.isFinite(score)
                ? BigDecimal.valueOf(score)
                        .setScale(6, RoundingMode.HALF_EVEN)
                        .stripTrailingZeros()
                        .toPlainString()
                : Figures.number(score);
    }

    /** As in "the primary of pg". */
    public static String holder(Role role, String workload) {
        return (role == Role.PROMOTED ? "the primary of " : "a replica of ") + workload;
    }

    private static String primaries(int count) {
        return count + (count == 1 ? " primary" : " primaries");
    }

    /**
     * One instance as a candidate for promotion.
     *
     * @param failure why it has no score
     * @param preferences those of its followers that count on its node
     * @param shutOut the followers that could not run there
     * @param stickiness 0 unless its host runs it as a primary
     * @param chosen whether it is to be a primary already
     * @param besidePrimary whether another instance on its node is chosen
     * @param lacks the workloads that {@code promote} needs, and that it does not have
     */
    public record Standing(
            String instance,
            String node,
            double total,
            double score,
            @Nullable String failure,
            List<Candidate.Liking> preferences,
            List<String> shutOut,
            double stickiness,
            boolean chosen,
            boolean evacuating,
            boolean besidePrimary,
            Contender.@Nullable Bar bar,
            List<String> lacks)
            implements Finding {
        @Override
        public String topic() {
            return "Candidate";
        }

        /** Whether it could be chosen next. */
        public boolean mayBeChosen() {
            return bar == null && !chosen && !besidePrimary;
        }

        @Override
        public String detail() {
            StringBuilder parts = new StringBuilder();
            preferences.forEach(it -> parts.append(it.score() < 0 ? " - " : " + ")
                    .append(exact(Math.abs(it.score())))
                    .append(" (")
                    .append(it.rule())
                    .append(')'));
            shutOut.forEach(name -> parts.append(" - ")
                    .append(exact(Contender.SHUT_OUT))
                    .append(" (")
                    .append(name)
                    .append(" could not run there)"));
            parts.append(stickiness == 0 ? "" : " + stickiness " + exact(stickiness));
            String figures = failure != null
                    ? "no score (" + failure + ")"
                    : (parts.isEmpty() ? "" : exact(total) + " = ") + "score " + exact(score) + parts;
            return instance + " on " + node + ": " + figures + (chosen ? "; chosen" : "")
                    + (evacuating ? "; its node is being evacuated, so it comes last" : "")
                    + (bar == null
                            ? besidePrimary && !chosen ? "; ruled out, as it " + BESIDE_PRIMARY : ""
                            : bar == Contender.Bar.NO_SCORE
                                    ? "; ruled out"
                                    : "; ruled out, as it " + words(bar, lacks));
        }
    }

    static String words(Contender.Bar bar, List<String> lacks) {
        return bar.words() + (bar == Contender.Bar.NEEDS ? " (" + Figures.some(lacks) + ")" : "");
    }

    private interface OfRole extends Finding {
        @Override
        default String topic() {
            return "Role";
        }
    }

    /** A primary that could not stay one. */
    public record Unfit(String instance, Contender.Bar bar, List<String> lacks) implements OfRole {
        @Override
        public String detail() {
            return instance
                    + switch (bar) {
                        case NOT_RUNNING -> " was not running";
                        case OUT_OF_TOUCH -> " was out of touch";
                        case FROZEN -> " was frozen";
                        case NO_SCORE -> " had no score";
                        case NEGATIVE_SCORE -> " had a negative score";
                        case NEEDS -> " lacked what promote needs (" + Figures.some(lacks) + ")";
                    }
                    + ", so it could not be a primary";
        }
    }

    /** For a healthy primary that gave way so that its follower could run. */
    public record FollowerBanned(String follower, String node) implements OfRole {
        @Override
        public String detail() {
            return "failures had banned " + follower + ", which follows the primary, from " + node;
        }
    }

    /** {@code count} is 0 for a workload that no longer has roles. */
    public record TooMany(int count, int chosen) implements OfRole {
        @Override
        public String detail() {
            return count == 0
                    ? "the workload asks for no primary any more"
                    : "promote asks for " + primaries(count) + ", and there were " + chosen;
        }
    }

    public record TwoOnANode(String node) implements OfRole {
        @Override
        public String detail() {
            return node + " had another primary of the workload, and a node has at most one";
        }
    }

    public record Pinned() implements OfRole {
        @Override
        public String detail() {
            return "a move asked for it, and so pinned it against better scores until a clear, or a change of promote";
        }
    }

    /** A workload that has fewer primaries than it asks for. */
    public record Vacant(String workload, int count, int chosen, int replicas) implements OfRole {
        @Override
        public String detail() {
            return workload
                    + (chosen == 0 ? " has no primary" : " has " + chosen + " of " + primaries(count))
                    + (replicas == 0
                            ? ", as no " + (chosen == 0 ? "" : "other ") + "instance has a place"
                            : ", as no replica can be chosen");
        }
    }

    /**
     * A replica that does not take over, although it has the higher total or the primary's node is being evacuated.
     *
     * @param lead over the primary, without stickiness
     * @param obstacle for {@code BARRED} and {@code FOLLOWER}, in words
     */
    public record PassedOver(
            String instance,
            String primary,
            double lead,
            double stickiness,
            Ground ground,
            @Nullable String obstacle) implements OfRole {
        public enum Ground {
            BARRED,
            FIXED,
            EVACUATING,
            UNSCORED,
            PINNED,
            STICKINESS,
            STARTING,
            FAILED,
            FOLLOWER
        }

        @Override
        public String detail() {
            return instance
                    + (lead > 0 && ground != Ground.UNSCORED
                            ? " is ahead of " + primary + " by " + exact(lead) + ", but does not take over: "
                            : " does not take over from " + primary + ": ")
                    + switch (ground) {
                        case BARRED -> "it " + obstacle;
                        case FIXED -> "the primary is frozen, migrating or on a lost node";
                        case EVACUATING -> "its node is being evacuated";
                        case UNSCORED -> "the primary's score cannot be worked out, which says nothing against it";
                        case PINNED -> "a move chose the primary, and that holds until a clear, or a change of promote";
                        case STICKINESS -> "that is not above the stickiness of " + exact(stickiness);
                        case STARTING -> "it is not running yet";
                        case FAILED ->
                            "it has yet to stay up, or lost the role there for a failure, which a clear forgets";
                        case FOLLOWER -> obstacle;
                    };
        }
    }

    /** A promotion or a demotion that is published, and not confirmed. */
    public record Unanswered(String instance, String node, Role role, long sinceMs) implements Finding {
        @Override
        public String topic() {
            return role == Role.PROMOTED ? "Promoting" : "Demoting";
        }

        @Override
        public String detail() {
            return node + " was told to " + (role == Role.PROMOTED ? "promote " : "demote ") + instance + " at "
                    + Instant.ofEpochMilli(sinceMs) + ", and has not confirmed it";
        }
    }

    /** For a workload that waits for the role. */
    public record LostPrimary(String instance, String node) implements OfRole {
        @Override
        public String detail() {
            return instance + " may still be a primary on " + node
                    + ", which is lost, and keeps the role until its copy counts as ended";
        }
    }

    /** A hard {@code with} or {@code apart} on a role that no longer holds. The {@code nodes} are to have that role. */
    public record RuleOnRole(boolean apart, String target, Role role, List<String> nodes) implements Finding {
        @Override
        public String topic() {
            return apart ? "Apart" : "With";
        }

        @Override
        public String detail() {
            return "it must be " + rule()
                    + (nodes.isEmpty() ? ", and there was none" : ", and that role was now on " + Figures.some(nodes));
        }

        public String rule() {
            return (apart ? "apart from " : "with ") + holder(role, target);
        }
    }

    /** For an instance that goes where a hard {@code with} on a role holds. */
    public record Beside(String target, Role role, String instance, String node) implements Finding {
        @Override
        public String topic() {
            return "With";
        }

        @Override
        public String detail() {
            return "it must be with " + holder(role, target) + ", which was " + instance + " on " + node;
        }
    }

    public record Stray(String node) implements Finding {
        @Override
        public String topic() {
            return "Stray";
        }

        @Override
        public String detail() {
            return node
                    + " reported a copy that it had no order for, which is stopped before another starts in its place";
        }
    }
}
