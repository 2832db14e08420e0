package dev.berth.core.report;

import dev.berth.core.entity.FenceState;
import dev.berth.core.model.Figures;
import org.jspecify.annotations.Nullable;

/** A node that is to be switched off, once nothing is in the way. */
public record FenceNeed(
        String node, Ground ground, @Nullable Obstacle obstacle, FenceState state) {
    public enum Ground {
        ASKED("an operator asked for it"),
        LOST("it is lost, and work waits"),
        STUCK("a copy there could not be stopped");

        private final String words;

        Ground(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public enum Obstacle {
        PAUSED("the pool is paused"),
        BRAKE("the brake is on"),
        ALL_OUT_OF_TOUCH("no other node is in touch either"),
        OTHERS_JUST_BACK("other nodes have only just come back, so it has one more lease to do the same"),
        JUST_FENCED("it was switched off less than " + Figures.duration(FenceState.REST) + " ago");

        private final String words;

        Obstacle(String words) {
            this.words = words;
        }

        /** Without its full stop. */
        public String sentence() {
            return "Fencing is held back, as " + words;
        }

        public String words() {
            return words;
        }
    }
}
