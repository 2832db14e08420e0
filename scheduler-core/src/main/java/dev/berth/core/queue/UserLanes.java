package dev.berth.core.queue;

import java.util.List;

/** One user's lines. The jobs with a {@code timeLimit} go by size among themselves, and so have a lane of their own. */
record UserLanes(Lane byArrival, Lane bySize) {
    UserLanes() {
        this(new Lane(), new Lane());
    }

    Lane of(Line line) {
        return line.key.bySize() ? bySize : byArrival;
    }

    List<Lane> both() {
        return List.of(byArrival, bySize);
    }

    boolean isEmpty() {
        return byArrival.isEmpty() && bySize.isEmpty();
    }
}
